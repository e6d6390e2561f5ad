"""Each file in passes/ gives one pass its input and its expected output, as IR text.

The file is named after the pass, with an optional `.variant`. The pass runs on the last function of the input. A line
`; setup: NAME...` lists passes to run first, for those that need their results. A line `; after` separates the input
from the expected output.
"""

import re
from pathlib import Path

import pytest

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.printer import format_function
from jsvm.ir.reader import parse_functions
from jsvm.opt.analysis.call_graph import CallGraph
from jsvm.opt.analysis.frequency import Frequency
from jsvm.opt.loops.predication import predicate_loops
from jsvm.opt.manager import Context, ProgramContext, Settings, run_pass
from jsvm.opt.passes import PASSES
from jsvm.opt.scalar.simplify import simplify

CASES = sorted(Path(__file__).with_name("passes").glob("*.ir"))
CORE = CoreLibrary("linux", "x86_64")
ANALYSES = {"specialise", "analyse-loops"}  # They change no instruction.


def get_pass_name(case):
    return case.name.partition(".")[0]


def prepare_case(source, disabled_passes=()):
    """Returns the context of the last function, after the case's setup passes."""
    *callees, function = parse_functions(source, CORE.get_function)
    program = ProgramContext(Settings(verify=True, disabled_passes=disabled_passes), CORE)
    for component in CallGraph([function]).components:
        program.effects.summarise(component, ())
    for callee in callees:
        program.inliner.add_candidate(callee)
    context = Context(function, program, Frequency.REPEATED)
    context.hot_blocks = set(function.blocks)
    for setup_name in " ".join(re.findall(r"(?m)^; setup: (.*)", source)).split():
        run_pass(PASSES[setup_name], context)
    return context


def run_case(name, source, disabled_passes=()):
    """Returns the function's text before and after the pass."""
    context = prepare_case(source, disabled_passes)
    before = format_function(context.function)
    run_pass(PASSES[name], context)
    return before, format_function(context.function)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_pass_output(case, monkeypatch):
    monkeypatch.setattr("jsvm.opt.interprocedural.outline._MIN_REMAINING_SIZE", 1)  # So that its case can be short.
    source, expected = case.read_text().split("\n; after\n")
    before, after = run_case(get_pass_name(case), source)
    assert after == expected
    assert after != before


def test_reentry_is_refused_if_the_fallback_writes_more():
    def has_reentry(source):
        context = prepare_case(source)
        run_pass(PASSES["deoptimization"], context)
        simplify(context.fallback, context.effects)
        return ", 1\n" in "".join(re.findall(r"store\[i64 -8 buffer\].*\n", format_function(context.fallback)))

    source = next(case for case in CASES if case.stem == "deoptimization.reentry").read_text().split("\n; after\n")[0]
    store = "put_array_element[f64 +0 elements of number] %data, %n, %index, 0.0, undefined, undefined"
    assert has_reentry(source)
    assert not has_reentry(source.replace("    %next:", f"    {store}\n    %next:"))


@pytest.mark.parametrize(("offset", "is_predicated"), [(0, True), (-1, False)])
def test_outer_loop_keeps_a_guard_that_fails_its_first_iteration(offset, is_predicated):
    (function,) = parse_functions(f"""
        function f -> void {{
          entry(%width: int, %height: int, %count: int):
            %state: int = checkpoint[fallback]
            jump -> outer(0)
          outer(%y: int):
            %more: bool = ilt %y, %height
            branch %more -> row, exit
          row:
            %start: int = imul %y, %width
            %index: int = iadd %start, {offset}
            %ok: bool = ult %index, %count
            guard[bounds] %state, %ok
            jump -> inner
          inner:
            branch %ok -> latch, inner
          latch:
            %next: int = iadd %y, 1
            jump -> outer(%next)
          exit:
            return
        }}""")
    assert predicate_loops(function, height=1) == is_predicated


def test_every_pass_has_a_case():
    assert set(map(get_pass_name, CASES)) == PASSES.keys() - ANALYSES


def test_disabled_pass_changes_nothing():
    source = next(case for case in CASES if case.stem == "licm").read_text().split("\n; after\n")[0]
    before, after = run_case("licm", source, disabled_passes=["licm"])
    assert after == before
