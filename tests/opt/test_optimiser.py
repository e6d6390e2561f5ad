"""Asserts optimisations through `--explain`, so that a slowdown fails without a stopwatch.

In tests/opt/optimised/NAME.js, a line ends `// => WORD...` with the kinds of remark that it must get. No other line may
get any.
"""

import re

import pytest
from harness import TESTS, list_programs, run_jsvm, write_file


@pytest.mark.parametrize("case", list_programs(TESTS / "opt" / "optimised"), ids=lambda case: case.stem)
def test_remarks(case, tmp_path):
    notes = run_jsvm(case, "--explain", "-o", tmp_path / "case.o").stderr
    found = {(int(line), word) for line, word in re.findall(r"(?m)^\S+:(\d+):\d+: note: (\w+):", notes)}
    expected = {
        (number, word)
        for number, line in enumerate(case.read_text().splitlines(), 1)
        for word in line.partition("// =>")[2].split()
    }
    assert found == expected, notes


def test_equal_recursive_calls_are_made_once(tmp_path):
    """Without that, this makes 10**14 calls and never ends."""
    source = write_file(tmp_path / "a.js", "const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2));\nconsole.log(f(70));\n")
    assert run_jsvm("run", source).stdout == "190392490709135\n"
