"""What is exported, under which name and signature, and what is rejected."""

import pytest
from harness import strip_nullability

from jsvm import pipeline
from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError
from jsvm.options import Options
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.source import Source


def compiled(text, name="geo.js", prefix=""):
    graph = ModuleGraph.from_source(Source(name, text))
    return pipeline.compile_program(graph, Options(Target.parse(), prefix=prefix))


@pytest.mark.parametrize(
    ("text", "prototype"),
    [
        ("export default function area(w, h) { return w * h; }", "double area(double w, double h);"),
        ("export default (x) => x;", "double geo(double x);"),
        ("module.exports = function twice(x) { return 2 * x; };", "double twice(double x);"),
        ("const f = (x) => x; export { f as g };", "double g(double x);"),
        ("export function f(int, $x, NULL) {}", "double f(double int_, double _x, double NULL_);"),
        ("/** @type {(x: number) => number} */ export const root = Math.sqrt;", "double root(double x);"),
        ("/** @param {number} [x=1] @return {boolean} */ export function f(x = 1) { return !x; }", "bool f(double x);"),
        ("/** @param {readonly number[]} a */ export const f = (a) => a[0];", "f(const double *a, size_t length);"),
        ("/** @typedef {number} Metres */\n/** @param {Metres} m */ export const f = (m) => m;", "f(double m);"),
        ("export function f(x) { return typeof x === 'number' ? x : x.length; }", "double f(double x);"),
        ("const at = (i) => (i < 0 ? 'none' : i); export const f = (i) => 1 + at(i * i);", "double f(double i);"),
        ("function ev(x) { if (x < 0) return [x]; return x; } export const f = (x) => ev(x);", "double f(double x);"),
        (
            "/** @callback Step @param {number} by @returns {number} */\n"
            "/** @returns {Step} */ export const stepper = () => (by) => by;",
            "double Step_call(Step *self, double by);",
        ),
    ],
)
def test_prototype(text, prototype):
    assert prototype in strip_nullability(compiled(text).header())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("export function first(a) { return a[0]; }", "/** @param {Float64Array} a */"),
        ("const at = (a) => a[0]; export const f = (x, list) => x + at(list);", "@param {Float64Array} list"),
        ("export function name(n) { return 'n' + n; }", "@returns {string}"),
        ("export const sign = (n) => (n === 0 ? 0 : n < 0 ? '-' : 1);", "@returns {string}"),
        ("const names = { a: 'x' }; export const f = () => names.a;", "@returns {string}"),
        ("export const table = [1, 2];", "@type {number[]}"),
        ("export const f = (g) => g(1);", "@param {(x: number) => number} g"),
        ("export function f(...all) {}", "rest parameter"),
        (
            "/** @param {Date} x */ export function f(x) {}",
            "geo.js:1:13: error: unsupported type 'Date' for parameter 'x'",
        ),
        (
            "/** @typedef {{items: {at: Date}[]}} Order */\n/** @param {Order} order */ export function f(order) {}",
            "unsupported type 'Date' for 'items[].at' of parameter 'order'",
        ),
        (
            "export const f = (order) => order.items.length + order.fee;",
            "@param {{ items: number[], fee: number }} order",
        ),
        ("/** @param {Missing} x */ export function f(x) {}", "'Missing' is not declared"),
        ("/** @param {number | Missing} x */ export function f(x) {}", "'Missing' is not declared"),
        ("/** @param {keyof Thing} x */ export function f(x) {}", "unsupported type 'keyof Thing'"),
        ("/** @param {string x */ export function f(x) {}", "invalid type annotation"),
        ("/** @param {} x */ export function f(x) {}", "invalid type annotation"),
        ("/** @param string x */ export function f(x) {}", "write @param {string} x"),
        ("/** @type {Missing} */ export const f = (x) => x;", "'Missing' is not declared"),
        ("/** @param {import('./none.js').T} x */ export function f(x) {}", "cannot find the types of './none.js'"),
        ("/** @param {Promise<number>} x */ export function f(x) {}", "only a result can be a promise"),
        ("/** @param {{g: () => void}} x */ export function f(x) {}", "must be a parameter of its own"),
        ("/** @param {string | bigint} x */ export function f(x) {}", "passed as JSON"),
        ("/** @param {number} y */ export function f(x) {}", "has no parameter 'y'"),
        ("/** @typedef {{next: L}} L */\n/** @param {L} l */ export function f(l) {}", "contains itself"),
        ("class P {}\n/** @param {P} p */ export function f(p) {}", "if it is a class, export it"),
        ("/** @param {() => () => void} g */ export function f(g) {}", "the result of the callback 'g'"),
        ("export class P { at(list) { return list[0]; } }", "@private"),
        ("export class P { release() {} }", "two things would be called 'P_release'"),
        ("export function log(x) {}", "--prefix geo_"),
        ("function main() {}", "--prefix geo_"),
        ("export function union() {}", "not a valid name in C or C++"),
        ("export function caf\u00e9() {}", "not a valid name in C or C++"),
        ("import { h } from 'jsvm:host'; export const f = () => h(1) + h(1, 2);", "fixed number of doubles"),
    ],
)
def test_rejection(text, expected):
    with pytest.raises(CompileError) as caught:
        compiled(text).header()
    assert expected in str(caught.value)


def test_a_prefix_applies_to_every_name():
    header = compiled("export function log(x) {} export class Box {}", prefix="my_").header()
    assert "my_log(" in header and "my_Box *JSVM_NULLABLE my_Box_new(void);" in header and "my_geo_js_error(" in header


def test_a_file_without_exports_leaves_out_what_cannot_cross():
    compilation = compiled(
        "const names = { a: 'x' }; function first(a) { return a[0]; } function name() { return names.a; }"
        "function three() { return first([3]); }"
    )
    header = compilation.header()
    assert "three(" in header and "first(" not in header and "name(" not in header
    notes = [each.message.partition(":")[0] for each in compilation.diagnostics]
    assert notes == ["'first' is not exported", "'name' is not exported"]
