"""Errors for what is outside the subset, and warnings."""

import pytest

from jsvm.diagnostics import CompileError
from jsvm.syntax.checks.subset import check_subset
from jsvm.syntax.checks.warnings import find_warnings
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.source import Source


def load_graph(text, path="test.js"):
    return ModuleGraph.from_source(Source(path, text))


def rejected(text, path="test.js"):
    try:
        check_subset(load_graph(text, path))
    except CompileError as error:
        return error.diagnostics
    return []


OUTSIDE = {
    "with (Math) { floor }": "'with'",
    "eval('1')": "'eval'",
    "new Function('')": "Function()",
    "Temporal.Now": "'Temporal'",
    "import(String(1))": "import()",
    "require('a' + 1)": "computed",
    "require('fs')": "'fs'",
    "process.exit()": "'process'",
    "never++": "'never' is not defined",
}


def test_everything_outside_the_subset_is_reported_in_one_run():
    errors = rejected(";\n".join(OUTSIDE))
    assert [error.span.line for error in errors] == list(range(1, len(OUTSIDE) + 1))
    for error, words in zip(errors, OUTSIDE.values(), strict=True):
        assert words in error.message


def test_dependencies_are_not_rejected():
    assert not rejected(";\n".join(OUTSIDE), "node_modules/p/index.js")


@pytest.mark.parametrize(
    "text",
    [
        "typeof window",
        "if (typeof window !== 'undefined' && window.x) document.title",
        "const has = typeof SharedArrayBuffer === 'function'; if (has) new SharedArrayBuffer(8)",
        "function f() { return total } total = 1",
        "globalThis.total = 1; total",
        "Object.assign(globalThis, { total: 1 }); total",
        "function f(Date, Math) { Math.x = new Date() }",
        "Object.assign({}, Math); Function.prototype.call",
    ],
)
def test_inside_the_subset(text):
    assert not rejected(text)


def test_unknown_names_get_a_visible_suggestion():
    errors = rejected("function f(length) { return lenght + math.PI } lengthy")
    assert [error.suggestion for error in errors[:2]] == ["did you mean 'length'?", "did you mean 'Math'?"]
    assert "length" not in errors[2].suggestion


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("function f(unused) { let a, _b; const { c, ...d } = f; return d }", "unused-variable a"),
        ("export function f() {} function g() {}", "unused-variable g"),
        ("function f() { { function g() {} } g() }", ""),
        ("function f(a) { if (a) return g; else throw a; f(1); function g() {} }", "unreachable-code f(1);"),
        ("function f(a) { return a } f(1, 2)", "argument-count 2"),
        ("class A { constructor(a, b) { a * b } } new A(1)", "argument-count new A(1)"),
        ("function f(a, b = 1, c) { return c === undefined ? a : b } f(1); f(...[])", ""),
        ("const a = 1; a += 1", "always-throws a += 1"),
        ("class A {} A()", "always-throws A()"),
        ("const a = 2; a(3)", "always-throws a(3)"),
        ("const a = null; a.b; a?.b", "always-throws a.b"),
        ("a; const a = 1", "always-throws a"),
        ("g(() => a); const a = 1", ""),
    ],
)
def test_warnings(text, expected):
    warnings = find_warnings(load_graph(text))
    assert ", ".join(f"{warning.id} {warning.span.text}" for warning in warnings) == expected
    assert all(warning.suggestion for warning in warnings)
    assert not find_warnings(load_graph(text, "node_modules/p/index.js"))
