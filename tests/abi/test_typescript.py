"""TypeScript's annotations give the same C interface as JSDoc's."""

import pytest
from harness import run_jsvm, strip_nullability, write_file

from jsvm import abi
from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError
from jsvm.options import Options
from jsvm.syntax.modules.graph import ModuleGraph

pytestmark = pytest.mark.usefixtures("working_directory")


def read_header(text):
    interface = abi.plan(ModuleGraph.from_path(write_file("a.ts", text)), Options(Target.parse()))
    return strip_nullability(interface.format_header())


@pytest.mark.parametrize(
    "text",
    [
        "export function f(a: string): boolean { return g(a) }",
        "export const f = (a: string) => a > 'a' && !a;",
        "export const f: (a: string) => boolean = (a) => g(a);",
        "type F = (a: string) => boolean; const g: F = h; export { g as f };",
        "export function f(a: 1): 1; export function f(this: void, a: string): a is 'x' { return g(a) }",
        "export async function f<T extends string>(a: T): Promise<boolean> { return g(a) }",
        "/** @param {number} a @returns {number} */ export default function f(a = 'x') { return isX(a) }\n"
        "function isX(a): boolean { return g(a) }",
        "namespace N { export type B = string; export type A = B } export function f(a: N.A) { return true }",
        "function f(a: string) { const yes = true; return a ? f('') : yes } export = f;",
    ],
)
def test_function(text):
    assert "bool f(const char *a);" in read_header(text)


@pytest.mark.parametrize("defines_fields", ["true", "false"])
def test_class(defines_fields):
    write_file("tsconfig.json", f'{{"compilerOptions": {{"useDefineForClassFields": {defines_fields}}}}}')
    header = read_header("""export class Account {
        label: string; private secret: number; isOpen = true;
        constructor(readonly id: bigint, protected owner: string) { this.label = g(); this.secret = 1 }
        get name() { return this.owner }
        get unknown() { return this.owner.at(0) }
        private audit(entry: Map<1, 2>) {}
        rename(owner: string) { this.owner = owner }
    }""")
    for declaration in (
        "Account *Account_new(int64_t id, const char *owner);",
        "int64_t Account_get_id(",
        "bool Account_get_isOpen(",
        "char *Account_get_label(",
        "char *Account_get_name(",
        "void Account_rename(Account *self, const char *owner);",
    ):
        assert declaration in header
    assert not any(word in header for word in ("secret", "get_owner", "audit", "get_unknown"))


def test_imported_types_and_host_functions():
    write_file("model/index.ts", "export * from './order'; export type { Money as Price } from 'money';")
    write_file("model/order.d.ts", "/** One line. */ export interface Item { sku: string; note?: string }")
    write_file("node_modules/money/index.js", "")
    write_file("node_modules/@types/money/index.d.ts", "export type Money = bigint;")
    write_file("host.d.ts", 'declare module "jsvm:host" { export function log_line(text: string): void }')
    header = read_header("""/// <reference path="host.d.ts" />
        import { log_line } from "jsvm:host";
        import { Item, type Price } from "./model";
        export enum Tier { Standard, Gold }
        export namespace Limits { export const items = 9 }
        /** Prices an order.\n @param tier The customer's. */
        export function price(items: Item[], tier: Tier): Price { log_line(""); return 1n }""")
    for text in (
        "int64_t price(const Item *items, size_t length, Tier tier);",
        "void log_line(const char *text);",
        "Tier_Gold",
        "One line.",
        "Prices an order.",
        "The customer's.",
    ):
        assert text in header


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("export function f(a: { b: string }) { return a.b }", "a.ts:1:17: error: 'f' needs a return type"),
        ("export function f(\n  a: Map<1, 2>): void {}", "a.ts:2:6: error: unsupported type .* parameter 'a'"),
        ("import type { A } from './b'; export function f(a: A): void {}", "cannot find the types of './b'"),
        pytest.param(
            "".join(f"interface T{i + 1} {{ a: T{i}; b: T{i} }}" for i in range(40))
            + "type T0 = number; export function f(a: T40): void {}",
            "unsupported type 'T13'",
            id="too many fields",
        ),
        pytest.param(
            "".join(f"type A{i + 1}<T> = A{i}<A{i}<T>>;" for i in range(30))
            + "type A0<T> = { a: T[] }; export function f(a: A30<number>): void {}",
            "unsupported type",
            id="too many generic types",
        ),
    ],
)
def test_errors(text, expected):
    with pytest.raises(CompileError, match=expected):
        read_header(text)


def test_types_never_reach_inference():
    write_file("a.ts", "const twice = (x: number): number => x + x;\nconsole.log(twice('a' as any) as number);")
    assert run_jsvm("run", "-O1", "a.ts").stdout == "aa\n"
