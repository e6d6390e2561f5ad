"""A search that skips the core still finds the data through which the core reaches compiled code."""

import pytest

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.reachability import Reachable


@pytest.mark.parametrize(
    ("function", "variable"),
    [("getNamed", "PRIMITIVE_PROTOTYPES"), ("getKeyed", "proxyGetFunction"), ("setKeyed", "toElementValueFunction")],
)
def test_data_that_the_compiler_fills_is_found(function, variable):
    core = CoreLibrary("linux", "x86_64")
    assert core.get_data(variable) in Reachable([core.get_function(function)], enters_core=False).data
