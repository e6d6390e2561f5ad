"""The core's inner loops get LLVM's full pipeline, even where they are written in a function that is inlined."""

import pytest

from jsvm.codegen.budget import OptimizationBudget
from jsvm.codegen.options import Options, Pipeline
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.reachability import Reachable


@pytest.mark.parametrize("name", ["addLimbs", "multiplySchoolbook", "interpretNarrow", "findNarrowCandidate"])
def test_a_kernel_is_fully_optimised(name):
    function = CoreLibrary("linux", "x86_64").get_function(name)
    budget = OptimizationBudget([function], Reachable([function]), Options("2"), is_divisible=True)
    assert budget.get_pipeline(function) is Pipeline.FULL
