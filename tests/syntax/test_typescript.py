"""TypeScript is parsed into the tree of the JavaScript that it stands for. tests/cases/typescript/ runs some."""

import json
import random
import re

import pytest
from harness import TESTS, run_jsvm, write_file

from jsvm.deep import call_with_deep_stack
from jsvm.diagnostics import CompileError
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.parse.parser import parse
from jsvm.syntax.source import Source
from jsvm.syntax.typescript.config import CompilerOptions
from jsvm.syntax.typescript.parser import parse_typescript


def parse_text(text, **options):
    return parse_typescript(Source("a.ts", text), "module", CompilerOptions(**options))


def assert_same_tree(typescript, javascript, **options):
    assert repr(parse_text(typescript, **options)) == repr(parse(Source("a.js", javascript)))


# What is between « and » is erased.
ERASED = [
    "let a«: A<B<C>>»= 1, b«!: keyof typeof import('m', { with: {} }).x<T>[number][]»",
    "«type A<T> = T extends [infer U extends string, ...infer _] ? U : T extends (infer V extends 1 ? 1 : 0) ? V : 0»",
    "«type E<T> = (<V>() => V extends T ? 1 : 2) extends <V>() => V extends 0 ? 1 : 2 ? true : false»",
    "«type M = { -readonly [K in keyof T as `get${Capitalize<K & string>}`]+?: T[K] }»",
    "«type U = | -1 | 1n | unique symbol | readonly [a: 1, b?: 2, ...c: 3[]] | (abstract new ({ a }: A) => B);»",
    "«interface I<in out T> extends A<T>, B.C { (a): b\n new <T>(): I; get x(): 1, get?(): 2; [Symbol.species](): I }»",
    "«declare module 'm' { export function f(): void; export = f }» «declare module 'n';» «export as namespace X;»",
    "«declare class A { m(): void; static x: 1 }» «declare let a, b;» «declare enum E { A }» «declare function f();»",
    "function f«<T>»(«this: A, »a«?», ...b«: T[]»)«: asserts a is T» {} function g(asserts)«: asserts is T» {}",
    "«export default function f(): void;» export default function f() {}",
    "export default «abstract» class «implements I» { «abstract get a(): 1;» «private» static async *m«?<T>»() {} }",
    "class A { public\n static x; get«: 1»; set«?»; «m(): void»\n [k]«: 2»\n «static [k: string]: 1» }",
    "a «as T» || b «satisfies U» && c «as number» < d; e «as T»\nf",
    "new A«<T>»; f«<T>»`a`; f«<<T>() => T>»(); a < b > c; a < b >= c; a < b >> c; f«<T>»\nf«<T>»?.()",
    "a ? (b) : c => d; a ? x => (b) : c => d; a ? (b)«: c» => d : e; a ? (b«: B»)«: c» => d : e",
    "switch (a) { case (b): c }; ({ a }«: A», b = /[)]/)«: B» => 1; async «<T>»(a«: T») => await a; async(a)",
    "type\nA\nnamespace\nb\n{}\ndeclare\nlet c\nabstract\nclass D {}\nlet e\n!e; module.exports; type in global",
    "import { «type A, »type, «type as, »type as b, «type as as c» } from 'm'; type; b",
    "import type from 'm'; «import type from from 'n';» «import type * as o from 'o';» type",
    "«import type P = require('p');» export {}",
    "import { a«, Unused» } from 'm'; «import B from 'n';» import 'o'; let x«: B» = a; { let B; B }",
    "«import { A } from 'a';» export const A«: A» = 1; export { A as B }",
    "«interface A {}» const b = 1; export { «A, »b }; «export default A;» «export type { C } from 'c';»",
    "«namespace N { export type T = 1; namespace M {} }» «import T = N.T;» «export import U = N.T;»",
]


@pytest.mark.parametrize("text", ERASED)
def test_types_are_erased(text):
    assert_same_tree(re.sub("[«»]", "", text), re.sub("(?s)«.*?»", " ", text))


def test_javascript_is_read_the_same_way():
    for path in sorted(TESTS.glob("cases/language/*.mjs")) + sorted(TESTS.glob("cases/modules/*.mjs")):
        text = path.read_text("utf-8")
        assert_same_tree(text, text, keeps_imports=True)


@pytest.mark.parametrize(("name", "expected"), [("main.ts", "default"), ("main.mts", None)])
def test_default_import_of_compiled_commonjs(working_directory, name, expected):
    write_file("a.cjs", 'Object.defineProperty(exports, "__esModule", { value: true }); exports.default = 1')
    graph = ModuleGraph.from_path(write_file(name, "import a from './a.cjs'; a"))
    assert graph.resolve_import(graph.entry.scope.variables["a"]).name == expected


def test_imports_of_types_and_constants_are_not_evaluated(working_directory):
    write_file("types.ts", "export type T = 1; export const enum E { A }; console.log(1)")
    write_file("main.ts", "import { E } from './types'; export { T } from './types'; console.log(E.A)")
    assert [module.name for module in ModuleGraph.from_path("main.ts").modules] == ["main.ts"]


def test_commonjs_variables_beside_imports(working_directory):
    write_file("b.cjs", "module.exports = 2")
    write_file("types.ts", "export const enum E { A = 1 }; console.log('never')")
    text = "import { E } from './types'; if (require.main === module) console.log(`${E.A} ${require('./b.cjs')}`);"
    assert run_jsvm("run", "-O0", write_file("main.ts", text)).stdout == "1 2\n"
    assert "can't be mixed" in run_jsvm("check", write_file("main.ts", text + "exports.a = 1"), status=1).stderr


def test_fields_without_define_semantics():
    assert_same_tree(
        "class A extends B { x: 1; y = this.p; #z = 2; static s; constructor(private p) { f(); super(); g() } }",
        "class A extends B { #z; constructor(p) { f(); super(); this.p = p; this.y = this.p; this.#z = 2; g() } }",
        defines_fields=False,
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let a: = 1", "1:8: error: expected a type but found '='"),
        ("let a: A<B = 1", "1:12: error: expected '>'"),
        ("interface A { a: 1 b: 2 }", "1:20: error: expected ';'"),
        ("function f(private a) {}", "1:20: error: a parameter property is only allowed in a constructor"),
        ("enum E { 1 }", "1:10: error: the name of an enum member"),
        ("@sealed class A {}", "1:1: error: decorators are not supported"),
        ("class A { accessor x }", "1:11: error: 'accessor' is not supported"),
        ("{ export = 1 }", "1:3: error: 'export =' is only allowed at the top level"),
        ("namespace N { export { a } }", "1:15: error: 'export' is only allowed at the top level"),
        ("let a: " + "[" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(text, expected):
    with pytest.raises(CompileError, match=re.escape(expected)):
        call_with_deep_stack(lambda: parse_text(text))


def test_damaged_input_is_parsed_or_rejected():
    generator = random.Random(1)
    texts = [re.sub("[«»]", "", text) for text in ERASED] + (TESTS / "cases/typescript/syntax.ts").read_text().split(
        "\n"
    )
    samples = [re.findall(r"\w+\s*|\W", text) for text in texts if text]
    rejected_count = 0
    for _ in range(1500):
        pieces = list(generator.choice(samples))
        index = generator.randrange(len(pieces))
        pieces[index : index + generator.randint(0, 2)] = [generator.choice(generator.choice(samples))]
        try:
            parse_text("".join(pieces))
        except CompileError as error:
            assert error.diagnostics[0].span
            rejected_count += 1
    assert 500 < rejected_count < 1500


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./a.js", ["a.ts", "a.js"], "a.ts"),
        ("./a.mjs", ["a.mts"], "a.mts"),
        ("./a", ["a.js", "a.d.ts"], "a.js"),
        ("./a", ["a/index.ts"], "a/index.ts"),
        ("./a.ts", ["a.ts"], "a.ts"),
        ("@/a", ["base/src/a.ts"], "base/src/a.ts"),
        ("p", ["node_modules/p/index.js", "node_modules/p/index.ts"], "node_modules/p/index.js"),
    ],
)
def test_resolution(working_directory, specifier, files, expected):
    write_file("tsconfig.json", '\ufeff{ /* "a": */ "extends": ["./base/config", "absent"], // b\n }')
    write_file("base/config.json", json.dumps({"compilerOptions": {"paths": {"@/*": ["./absent/*", "./src/*"]}}}))
    for name in files:
        write_file(name, "")
    graph = ModuleGraph.from_path(write_file("main.ts", f"import '{specifier}'"))
    assert graph.modules[0].name == expected
    assert "base/config.json" in graph.files_read
