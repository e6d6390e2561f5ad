"""Patterns that are known at compile time: their errors, their limits, and what they link."""

import os

import pytest
from harness import require_tool, run_command, run_jsvm, write_file

from jsvm.core_compiler.library import CoreLibrary
from jsvm.deep import call_with_deep_stack
from jsvm.regexp.static_patterns import StaticPatterns

pytestmark = pytest.mark.usefixtures("working_directory")


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        ("a", "gg", "invalid flags"),
        ("\\p{letter}", "u", "invalid property name"),
        ("[^\\q{ab}]", "v", "negated character class may contain strings"),
        ("(" * 1000 + ")" * 1000, "", None),
        ("(" * 1001 + ")" * 1001, "", "too deeply nested"),
        ("()" * 32768, "", "too many captures"),
        ("a" * (2**20 + 1), "", "too large"),
    ],
    ids=["flags", "property", "strings", "max depth", "depth", "groups", "length"],
)
def test_early_errors(source, flags, expected):
    message = call_with_deep_stack(lambda: StaticPatterns(CoreLibrary("linux", "x86_64")).find_error(source, flags))
    assert message is None if expected is None else message.endswith(expected)


def test_a_malformed_literal_in_a_package_is_located():
    write_file("node_modules/broken/index.js", "module.exports =\n  /a{2,1}/;")
    result = run_jsvm(write_file("main.js", 'console.log(`${require("broken")}`);'), "--emit", "exe", status=1)
    assert "index.js:2:3: error: invalid regular expression: numbers out of order" in result.stderr


@pytest.mark.parametrize(
    ("declarations", "pattern", "max_kilobytes"),
    [("", r"/^\d+$/", 40), (r'const DIGIT = "\\d", NUMBER = new RegExp(`^${DIGIT}+` + "$");', "NUMBER", 48)],
    ids=["literal", "concatenated"],
)
def test_constant_patterns_link_neither_the_compiler_nor_the_interpreter(declarations, pattern, max_kilobytes):
    source = f"""
        {declarations}
        /** @param {{string}} text @returns {{boolean}} */
        export function isNumber(text) {{ return {pattern}.test(text); }}
    """
    run_jsvm(write_file("number.mjs", source), "-o", "number.o")
    symbols = run_command(require_tool("nm"), "number.o").stdout
    assert "matchNarrow" in symbols and "interpret" not in symbols and "compilePattern" not in symbols
    assert os.path.getsize("number.o") < max_kilobytes << 10
