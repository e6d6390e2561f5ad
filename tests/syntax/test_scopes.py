"""Scope analysis, and the analysis of uses before initialisation."""

import re

import pytest

from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.limits import MAX_NESTING
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.runtime_files import deserialize_program, serialize_program
from jsvm.syntax.scopes.variables import ArgumentsUse, VariableKind
from jsvm.syntax.source import Source


def analyse(text):
    return ModuleGraph.from_source(Source("test.js", text)).entry.program


def find(program, node_type):
    return [node for node in ast.walk(program) if isinstance(node, node_type)]


def last_variable(text, name="x"):
    return [node for node in find(analyse(text), ast.Identifier) if node.name == name][-1].variable


# A ? follows exactly the uses that may come too early.
EARLY_USES = """
x?; let x; x
x? = 1; let x; x = 2
let x = x?
x?; var x = 1; x
var x; x?; x = 1; x
if (c) var x = 1; x?
if (c) { var x = 1 } else { x = 2 } x
var x; c && (x = 1); x?
var x; a?.[x = 1]; x?
var x; try { x = f() } catch { } x?
var x; try { x = f() } finally { x? } x
var x; out: { if (c) break out; x = 1 } x?
var x; do { if (c) continue; x = 1 } while (x?)
var x; for (;; x?) { if (c) continue; x = 1 }
for (var k in o) k; k?
for (const x of x?) x
while (c) { if (d) x?; let x = 1; x }
switch (c) { case 0: let x = 1; x; case 1: x? }
switch (c) { case 0: let x = 1; function f() { x? } case 1: f() }
function f(a = b?, b = a) { return a + b }
function f(a = () => b?, c = a(), b) {}
const { a = b?, b, c = a } = o
function f() { return x } g(); const x = 1; f()
function f() { return x? } f(); const x = 1
function f() { return x? } function g() { f() } g(); const x = 1
function f() { return x } function g() { f() } h(); const x = 1; g()
function f() { x? } const g = f, o = { g }; o.g(); const x = 1
const f = () => x; g(); const x = 1; f()
const f = () => f()
const o = { m() { return x }, n: -1 }; g(); const x = 1; o.m()
let f; f = () => x; const y = 1 + 2; class A {} const x = 1; f()
let f; f = () => x?; g(); const x = 1
let f; const g = (f = () => x?); f(); const x = 1
g(() => x?); const x = 1
const x = g(() => x?)
var x; `${{ toString: () => x? }}${x = 1}`
function f() { return g; let x; function g() { x? } }
function f() { if (c) return g; let x; return g; function g() { x? } }
let f; try { f = () => x?; missing; let x } catch { f() }
for (;;) { if (c) { var g = () => x?; continue } let x; g?() }
{ function f() { x? } } f(); let x
function f(g) { arguments[0](); let x; function g() { x? } }
class A { m() { return [A, B, x] } } class B extends A {} const x = 1; new B()
class A { static a = A.m(); static m() { return x? } } const x = 1
class A { field = x? } new A(); const x = 1
class A extends A? { [A?]() {} static { A } }
class A extends Object { constructor() { this?; super(this?); this; (() => this)() } }
class A extends Object { constructor() { const f = () => super(); f(); this? } }
exports.f = f; const x = g(); function f() { x? }
module.exports = f; exports.g = f; const x = []; function f() { x }
g(exports); exports.f = f; const x = 1; function f() { x? }
export function f() { return x } g(); const x = 1
export function f() { return x? } var x; if (c) x = 1
"""


@pytest.mark.parametrize("marked", EARLY_USES.strip().splitlines())
def test_early_uses(marked):
    text = re.sub(r"\?(?!\.)", "", marked)
    uses = find(analyse(text), ast.Identifier | ast.ThisExpression)
    for end in sorted((use.end for use in uses if use.may_be_uninitialized), reverse=True):
        text = text[:end] + "?" + text[end:]
    assert text == marked


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("{ let x } x", None),
        ("{ function x() {} } x", "VAR"),
        ("if (c) function x() {} x", "VAR"),
        ("'use strict'; { function x() {} } x", None),
        ("{ let x; { function x() {} } } x", None),
        ("function f(x) { { function x() {} } x }", "PARAMETER"),
        ("(function x() { x })", "FUNCTION_NAME"),
        ("(function x() { var x; x })", "VAR"),
        ("(function x() {}); x", None),
        ("class x { m() { x } }", "CLASS_NAME"),
        ("class x {} x", "CLASS"),
        ("try {} catch (x) { var x = 1 }", "CATCH"),
        ("function f(a = 1) { var x } x", None),
    ],
)
def test_resolution(text, kind):
    variable = last_variable(text)
    assert (variable and variable.kind.name) == kind


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("function f() { var x = 1; x }", ""),
        ("function f() { var x = 1; var x = 2 }", "reassigned"),
        ("function f() { while (c) var x = 1 }", "reassigned"),
        ("function f() { for (var x in o); }", "reassigned"),
        ("function f() { for (const x of o) g(() => x) }", "captured"),
        ("function f() { for (let x = 0; ; x++) g(() => x) }", "captured reassigned"),
        ("function f(x) { function g() { x } }", "captured"),
        ("function f() { const x = 1; function g() { x } }", "captured"),
        ("function f() { const x = () => x }", "captured"),
        ("function f(x) { class A { y = x } }", "captured"),
        ("function f(x) { class A { [x] = 1 } }", ""),
        ("function f(x) { arguments[0] = 1 }", "reassigned"),
        ("{ const x = 1; () => x }", "captured is_module_level"),
        ("while (c) { const x = 1 }", ""),
    ],
)
def test_variable_flags(text, flags):
    variable = last_variable(text)
    names = ("captured", "reassigned", "is_module_level")
    assert " ".join(name for name in names if getattr(variable, name)) == flags


@pytest.mark.parametrize(
    "text",
    [
        "let x; let x",
        "let x; { var x }",
        "{ var x; let x }",
        "function x() {} let x",
        "export function x() {} function x() {}",
        "'use strict'; { function x() {} function x() {} }",
        "function f(x) { let x }",
        "function f(x = 1) { let x }",
        "(x, x) => 1",
        "try {} catch (x) { let x }",
        "try {} catch ([x]) { var x }",
        "for (let x of o) { var x }",
        "switch (c) { case 0: let x; case 1: class x {} }",
    ],
)
def test_redeclaration_is_reported_at_the_second_name(text):
    with pytest.raises(CompileError, match="'x' is already declared") as caught:
        analyse(text)
    assert caught.value.diagnostics[0].span.start == text.rindex("x")


@pytest.mark.parametrize(
    ("body", "use"),
    [
        ("function g() { arguments }", ArgumentsUse.NONE),
        ("arguments[arguments.length - 1]", ArgumentsUse.READS),
        ("arguments[0]()", ArgumentsUse.OBJECT),
        ("arguments[0]++", ArgumentsUse.OBJECT),
        ("() => arguments[0]", ArgumentsUse.OBJECT),
        ("a = 1; arguments[0]", ArgumentsUse.OBJECT),
        ("'use strict'; a = 1; arguments[0]", ArgumentsUse.READS),
    ],
)
def test_arguments(body, use):
    assert analyse(f"function f(a) {{ {body} }}").body[0].scope.arguments_use is use


def test_a_body_var_starts_as_its_parameter():
    function = analyse("function f(x, g = () => x) { var x }").body[0]
    assert function.body.scope.variables["x"].copied_from is function.scope.variables["x"]


def test_arrows_capture_pseudo_variables():
    program = analyse("() => class extends B { constructor() { () => () => super(new.target) } static { super.x } }")
    scope = find(program, ast.ClassAST)[0].scope
    _, constructor, outer, inner = (function.scope for function in find(program, ast.FunctionAST))
    assert (
        list(outer.captures) == list(inner.captures) == [scope.active_class, constructor.this, constructor.new_target]
    )
    assert list(scope.static_initializer.captures) == [scope.active_class]


def test_home_objects_and_private_names():
    program = analyse("({ m() { super.m } }); class A { get #x() {} set #x(v) {} m() { class B { #x } this.#x } }")
    assert find(program, ast.Super)[0].variable.kind is VariableKind.HOME_OBJECT
    getter, setter, shadow, use = (name.variable for name in find(program, ast.PrivateIdentifier))
    assert getter is setter is use is not shadow


@pytest.mark.parametrize(
    "text", ["x" + "+x" * (MAX_NESTING - 10), "()=>" * (MAX_NESTING // 2) + "x"], ids=["sum", "arrow"]
)
def test_deep_trees(text):
    assert last_variable("let x;" + text).kind is VariableKind.LET


def test_cached_functions_load_on_demand():
    program = deserialize_program(
        serialize_program(analyse("const k = 1; function f() { return k } class A { m() { return A } }"))
    )
    function = program.scope.variables["f"].definition
    with pytest.raises(AttributeError):
        object.__getattribute__(function, "body")
    assert function.body.body[0].argument.variable is program.scope.variables["k"]
    assert function.scope.node is function
    assert find(program, ast.Identifier)[-1].variable is program.body[2].scope.own_name
