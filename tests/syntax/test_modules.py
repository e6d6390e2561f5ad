"""Finding, loading and linking modules."""

import json

import pytest

from jsvm.diagnostics import CompileError
from jsvm.syntax.checks.subset import check_subset
from jsvm.syntax.modules import loading
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import ExportsValue, ModuleKind, Namespace, Unavailable, VirtualBinding

VALUE = "export const v = 1"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write files, and load the first. `@/` is short for the directory of the package `p`."""
    monkeypatch.chdir(tmp_path)

    def load(main, files=None, name="main.js"):
        for relative, content in {name: main, **(files or {})}.items():
            path = tmp_path / relative.replace("@/", "node_modules/p/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        return ModuleGraph.from_path(name)

    return load


def order(graph):
    return " ".join(module.name.replace("node_modules/p/", "@/") for module in graph.get_evaluation_order())


def imported(graph, name):
    return graph.resolve_import(graph.entry.scope.variables[name])


@pytest.mark.parametrize(
    ("statement", "manifest", "found"),
    [
        ("import {v} from 'p'", {}, "index.js"),
        ("import {v} from 'p'", {"main": "a"}, "a.js"),
        ("import {v} from 'p'", {"main": "lib"}, "lib/index.js"),
        ("import {v} from 'p'", {"main": "a.js", "module": "b.js", "type": "commonjs"}, "b.js"),
        ("import d, {v} from 'p'", {"main": "a.js", "module": "b.js"}, "a.js"),
        ("import {v} from 'p'", {"exports": "./a.js", "module": "b.js"}, "a.js"),
        ("import {v} from 'p'", {"exports": {"require": "./a.js", "node": {"import": "./b.js"}}}, "b.js"),
        ("import {v} from 'p'", {"exports": {".": [{"browser": "./a.js"}, "../x", "./b.js"]}}, "b.js"),
        ("import {v} from 'p'", {"exports": {"import": [{"browser": "./a.js"}], "default": "./b.js"}}, "b.js"),
        ("import * as p from 'p'; p.default", {"main": "a.js", "module": "b.js"}, "a.js"),
        ("import {v} from 'p/x/index'", {"exports": {"./*": "./a.js", "./x/*": "./lib/*.js"}}, "lib/index.js"),
        ("import {v} from 'p/a.js'", {}, "a.js"),
    ],
)
def test_packages(load, statement, manifest, found):
    files = dict.fromkeys(["@/index.js", "@/a.js", "@/b.js", "@/lib/index.js"], VALUE + "; export default 2")
    graph = load(statement, {**files, "@/package.json": manifest})
    assert order(graph) == f"@/{found} main.js"
    assert sorted(graph.files_read) == sorted(["main.js", f"node_modules/p/{found}", "node_modules/p/package.json"])


def test_imports_self_reference_and_symlinks(load, tmp_path):
    (tmp_path / "link.js").symlink_to("a.js")
    manifest = {"name": "me", "exports": "./a.js", "imports": {"#x/*": "./*.js"}}
    graph = load("import 'me'; import '#x/a'; import './link.js'", {"package.json": manifest, "a.js": VALUE})
    assert order(graph) == "a.js main.js"


@pytest.mark.parametrize(
    ("name", "text", "package_type", "kind"),
    [
        ("main.js", "with (a) return", None, ModuleKind.COMMONJS),
        ("main.js", "`\nimport x`", None, ModuleKind.COMMONJS),
        ("main.js", "/* */ export {}", None, ModuleKind.ES),
        ("main.js", "1", "module", ModuleKind.ES),
        ("main.cjs", "1", "module", ModuleKind.COMMONJS),
        ("main.mjs", "1", "commonjs", ModuleKind.ES),
    ],
)
def test_kinds(load, name, text, package_type, kind):
    assert load(text, {"package.json": {"type": package_type}}, name).entry.kind is kind


def test_bindings(load):
    graph = load(
        "import {w, ns, c, h, v} from './a.js'; import data from './d.json' with {type: 'json'}",
        {
            "a.js": "export * from './b.js'; export * from './c.js'; export {v as w} from './b.js';"
            "export * as ns from './b.js'; export {h} from 'jsvm:host'",
            "b.js": f"export * from './a.js'; {VALUE}; export default 1",
            "c.js": "exports.c = 1",
            "d.json": '{"__proto__": [-0, "\U0001f600"]}',
        },
    )
    b, c, a, d, _ = graph.get_evaluation_order()
    assert imported(graph, "w") is imported(graph, "v") is b.scope.variables["v"]
    assert imported(graph, "ns") == Namespace(b)
    assert imported(graph, "c") == ExportsValue(c, "c")
    assert imported(graph, "h") == VirtualBinding("jsvm:host", "h")
    assert imported(graph, "data") == ExportsValue(d, None)
    assert graph.list_export_names(a) == ["w", "ns", "h", "v", "c"]
    (member,) = d.json_value.properties
    assert member.computed
    assert [repr(element.value) for element in member.value.elements] == ["-0.0", r"'\ud83d\ude00'"]


def test_only_a_cycle_sees_exports_early(load):
    graph = load(
        "import {v} from './a.js'; v",
        {"a.js": f"import './b.js'; {VALUE}; export function f() {{}}", "b.js": "import {v, f} from './a.js'; v; f"},
    )
    b, _, main = graph.get_evaluation_order()
    assert [variable.may_be_uninitialized for variable in (*b.imports, *main.imports)] == [True, False, False]


PURE = {
    "@/package.json": {"sideEffects": False},
    "@/index.js": "export {a} from './a.js'; export {b} from './b'; export {broken} from './broken.js'",
    "@/a.js": "import {b} from './index.js'; export function a() {}",
    "@/b.js": "export function b() { return this }",
    "@/broken.js": "export const broken = 1",
}


@pytest.mark.parametrize(
    ("main", "changes", "expected"),
    [
        ("import {a} from 'p'; a()", {"@/broken.js": "("}, "@/a.js main.js"),
        ("import * as p from 'p'; p.a()", {}, "@/a.js main.js"),
        ("import * as p from 'p'; p.b()", {}, "@/a.js @/b.js @/broken.js main.js"),
        ("export {a} from 'p'", {}, "main.js @/a.js"),
        ("import {a} from 'p'; a()", {"@/package.json": {}}, "@/a.js @/b.js @/broken.js @/index.js main.js"),
        (
            "import {b} from 'p'; b",
            {
                "@/a.js": "import {b} from './b.js'; export let a = b",
                "@/b.js": "import {a} from './a.js'; export let b = () => a",
            },
            "@/b.js @/a.js @/broken.js @/index.js main.js",
        ),
    ],
)
def test_modules_without_side_effects_are_skipped(load, main, changes, expected):
    assert order(load(main, PURE | changes)) == expected


@pytest.mark.parametrize(
    ("code", "is_evaluated"),
    [
        ("console.log(1)", True),
        ("globalThis.x = 1", True),
        ("Object.assign(Math, {})", True),
        ("list.push(1)", True),
        ("a.prototype.method = 1", True),
        ("const id = next()", True),
        ("(function () { register(1) })()", True),
        ("((target) => { target.x = 1 })(list)", True),
        ("const x = a(Math.sqrt(2)); const own = []; own.push(x)", False),
        ("function later() { next() }", False),
    ],
)
def test_side_effects_false_is_checked(load, code, is_evaluated):
    state = "export const list = []; let n = 0; export const next = () => n++, register = (x) => list.push(x);"
    changes = {
        "@/a.js": state + "export function a() {}",
        "@/broken.js": f"import {{a, list, next, register}} from './a.js'; {code}; export const broken = 1",
    }
    assert ("broken" in order(load("import {a} from 'p'; a()", PURE | changes))) == is_evaluated


def test_require(load):
    graph = load("", {"lib/index.js": "", "data.json": "1", "@/index.js": ""})
    node = graph.entry.program
    assert [graph.require(graph.entry, name, node).name for name in ("./lib", "./data")] == [
        "lib/index.js",
        "data.json",
    ]
    package = graph.require(graph.entry, "p", node)
    for name, is_builtin in (("fs", True), ("absent", False)):
        result = graph.require(package, name, node)
        assert isinstance(result, Unavailable)
        assert result.is_node_builtin == is_builtin
        with pytest.raises(CompileError, match=name):
            check_subset(load(f"require('{name}')"))
        check_subset(load(f"try {{ require('{name}') }} catch {{}}"))


@pytest.mark.parametrize(
    ("source", "manifest", "expected"),
    [
        ("require('fs')", {"browser": "web.js"}, "web.js"),
        ("require('fs')", {"browser": {"./index.js": "./web.js"}}, "web.js"),
        ("require('./node')", {"browser": {"./node": "./web"}}, "index.js web.js"),
        ("require('./node')", {"browser": {"node.js": False}}, "index.js empty.cjs"),
        ("require('node:fs')", {"browser": {"fs": "events"}}, "index.js emitter.js"),
        ("require('events')", {"dependencies": {"events": "*"}}, "index.js emitter.js"),
        ("require('events')", {}, "index.js"),
        ("import 'fs'", {"exports": {"node": "./index.js", "default": "./web.js"}}, "web.js"),
        ("import './node.js'", {"exports": {"browser": "./web.js", "default": "./index.js"}}, "web.js"),
        ("exports.encode = (text) => Buffer.from(text)", {"browser": "web.js"}, "web.js"),
        ("if (typeof Buffer === 'function') Buffer.from('')", {"browser": "web.js"}, "index.js"),
        ("", {"browser": "web.js"}, "index.js"),
        ("try { require('fs') } catch {}", {"browser": "web.js"}, "index.js"),
        ("exports.read = () => require('fs')", {"browser": "web.js"}, "index.js"),
    ],
)
def test_a_package_that_needs_node_uses_its_browser_build(load, source, manifest, expected):
    files = {"@/index.js": source, "@/package.json": manifest, "@/node.js": "require('util')", "@/web.js": ""}
    files |= {"node_modules/events/package.json": {"main": "emitter.js"}, "node_modules/events/emitter.js": ""}
    modules = load("import 'p'", files).discovered_modules[1:]
    assert [module.name.rpartition("/")[2] for module in modules] == expected.split()


def test_require_continues_in_outer_node_modules(load):
    graph = load("require('p/only-outer')", {"@/only-outer.js": "", "app/node_modules/p/index.js": ""}, "app/main.js")
    check_subset(graph)
    assert graph.modules[-1].source.path == "node_modules/p/only-outer.js"


def test_symlinked_package_is_a_dependency(load, tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/p").symlink_to("../packages/p")
    files = {"packages/p/index.js": "export * from './v'; import 'fs'; export let f = () => eval('')"}
    graph = load("import {v} from 'p'", files | {"packages/p/v.js": VALUE})
    check_subset(graph)
    assert [module.is_own for module in graph.modules] == [False, False, True]


@pytest.mark.parametrize("other", ["require('p')", "require('p/a.js')", "import p from 'p'", "import('p')"])
def test_a_package_is_loaded_through_one_build(load, other):
    files = {"@/package.json": {"main": "a.js", "module": "b.js"}, "@/a.js": "exports.v = 1", "@/b.js": VALUE}
    graph = load("import {v} from 'p'; import 'q'", files | {"node_modules/q/index.js": other})
    assert imported(graph, "v").module.name == "node_modules/p/a.js"


@pytest.mark.parametrize(
    ("main", "expected"),
    [
        ("require('./a'); require('./a')", []),
        ("try { require('./a') } catch {}", []),
        ("(function (f) { f() })(function () { require('./a') })", []),
        ("try { require('./a') } catch {} require('./b')", ["b.js"]),
        ("exports.f = () => require('./a')", ["a.js", "b.js"]),
    ],
)
def test_only_modules_that_can_run_again_are_restartable(load, main, expected):
    graph = load(main, {"a.js": "require('./b')", "b.js": ""})
    assert [module.name for module in graph.discovered_modules if module.is_restartable] == expected


@pytest.mark.parametrize(
    ("main", "files", "expected"),
    [
        ("import './a'", {"a.js": ""}, "write './a.js'"),
        ("import './helpers.js'", {"helper.js": ""}, "did you mean './helper.js'"),
        ("import 'absent'", {}, "npm install absent"),
        ("import 'node:fs'", {}, "built-in module 'node:fs'"),
        ("import 'jsvm:intrinsics'", {}, "cannot find module"),
        ("import 'p/a.js'", {"@/package.json": {"exports": "./a.js"}, "@/a.js": ""}, "does not export './a.js'"),
        ("import 'p/../x'", {"@/package.json": {"exports": {"./*": "./*.js"}}}, "not inside the package"),
        ("import 'p'", {"@/package.json": "{"}, "cannot read .*package.json"),
        ("import './a.json'", {"a.json": "[1,\n?]"}, "a.json:2:1: error: invalid JSON"),
        ("import './a.json'", {"a.json": "[1,\n]"}, "a.json:1:3: error: invalid JSON: illegal trailing comma"),
        ("import './a.json'", {"a.json": "[" * 100_000}, "nested more than"),
        ("import {valeu} from './a.js'", {"a.js": "export let value"}, "did you mean 'value'"),
        ("import v from './a.js'", {"a.js": VALUE}, "no default export"),
        ("export {v} from './main.js'", {}, "no module declares it"),
        ("export let v; export {v}", {}, "exported twice"),
        ("export {v}", {}, "never declared"),
        (
            "import {v} from './a.js'",
            {"a.js": "export * from './b.js'; export * from './c.js'", "b.js": VALUE, "c.js": VALUE},
            "ambiguous",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors(load, main, files, expected):
    with pytest.raises(CompileError, match=expected) as caught:
        load(main, files)
    assert [bool(diagnostic.span) for diagnostic in caught.value.diagnostics] == [True]


def test_module_limit(load, monkeypatch):
    monkeypatch.setattr(loading, "MAX_MODULES", 2)
    with pytest.raises(CompileError, match="more than 2 modules"):
        load("import './a.js'; import './b.js'", {"a.js": "", "b.js": ""})


def test_large_dependencies_are_parsed_once(load, monkeypatch, tmp_path):
    monkeypatch.setenv("JSVM_CACHE_DIR", str(tmp_path / "cache"))
    text = "/** Doc. */ export class A { #x = /a/g; m(...[y = `${1n}`]) {} }\n" + "// padding\n" * 2000
    files = {"@/package.json": {"type": "module"}, "@/index.js": text}

    def load_dependency():
        return load('import { A } from "p"; new A()', files).entry.dependencies[0].program

    parsed = load_dependency()
    parse_calls = []
    parse = loading.parse
    monkeypatch.setattr(loading, "parse", lambda source, goal: parse_calls.append(source.text) or parse(source, goal))
    cached = load_dependency()
    assert text not in parse_calls
    assert repr((cached, cached.comments, cached.strict)) == repr((parsed, parsed.comments, parsed.strict))
