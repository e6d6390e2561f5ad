"""The block of a loop that polls for an interrupt."""

import pytest

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.reader import parse_functions
from jsvm.opt.analysis.long_loops import find_long_loops
from jsvm.syntax.source import Source, Span

LOOP = """
function f -> void {
  b0(%0: int):
    jump -> b1(0)
  b1(%1: int):HINT
    %2: bool = ilt %1, %0
    branch %2 -> b2, b3
  b2:
    %3: int = iadd %1, 1
    jump -> b1(%3)
  b3:
    return
}
"""


@pytest.mark.parametrize(("hint", "block_index"), [("", 2), (" lanes", 1)])
def test_poll_follows_the_exit_test_unless_the_loop_is_interleaved(hint, block_index):
    (function,) = parse_functions(LOOP.replace("HINT", hint), CoreLibrary("linux", "x86_64").get_function)
    for block in function.blocks:  # Without a span it counts as the runtime's code, which doesn't poll.
        block.terminator.span = Span(Source("loop.js", ""), 0, 0)
    assert find_long_loops(function) == [function.blocks[block_index]]
