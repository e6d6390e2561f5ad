"""Random patterns give Node's results, as bytecode and as native code."""

import pytest
from harness import require_tool, run_command, run_jsvm, write_file
from regexp.pattern_generator import generate_dynamic_program, generate_static_program


@pytest.mark.parametrize(("generate", "count"), [(generate_dynamic_program, 4000), (generate_static_program, 80)])
def test_random_patterns_match_as_in_node(generate, count, tmp_path):
    program = write_file(tmp_path / "patterns.js", generate(1, count))
    expected = run_command(require_tool("node"), program).stdout.split("\n")
    assert len(expected) > count
    assert run_jsvm("run", "-O1", program).stdout.split("\n") == expected
