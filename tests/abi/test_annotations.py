"""Where annotations are read, and the C declarations that they give. Nothing here is compiled."""

import pytest
from harness import strip_nullability, write_file

from jsvm.abi.exports import read_api
from jsvm.abi.header import write_header
from jsvm.syntax.modules.graph import ModuleGraph


def read_header(text):
    graph = ModuleGraph.from_path(write_file("geo.js", text))
    header = write_header(read_api(graph, "", has_exports=True)[0], ())
    return " ".join(strip_nullability(header).split()).replace("( ", "("), graph


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    "text",
    [
        "export const f = /** @param {string} a @returns {boolean} */ (a) => a;",
        "export const f = /** @type {(a: string) => boolean} */ ((a) => a);",
        "/** @returns {boolean} */ export function f(/** @type {string} */ a) {}",
        "/** @param {string} a @returns {boolean} */\n// eslint-disable-next-line\n/* x */ export function f(a) {}",
        "/** @param a {string} text\n @returns {boolean} */ export function f(a) {}",
        "/** @satisfies {(a: string) => boolean} */ export const f = (a) => a;",
        "/** See `x @returns {string}` and {@link g}.\n * @param {string} a\n * @returns {boolean} */ "
        "export function f(a) {}",
        "/** @type (a: string) => boolean */ export const f = (a) => a;",
        "/**\n * @param {string} a\n * @returns {boolean}\n * @typedef {number} Unused\n */ export function f(a) {}",
        "/** @typedef {string} Text\n@param {Text} a\n@returns {boolean} */ export function f(a) {}",
        "/** @param {string} a @returns {boolean} */\n/** @typedef {number} Unused */ export function f(a) {}",
        "/** @overload @param {number} a @returns {number} */\n"
        "/** @param {string} a @returns {boolean} */ export function f(a) {}",
        "/** @template {string} T @param {T} a @returns {a is 'x'} */ export function f(a) {}",
        "/** @param {string} [a=[1]] @returns {Promise<boolean>} */ export async function f(a) {}",
        "/** @param {!string} a @returns {true | false} */ export function f(a) {}",
        "/** @param {string & {__brand: 'id'}} a @returns {boolean} */ export function f(a) {}",
        "exports.f = /** @param {string} a @returns {boolean} */ function (a) {};",
        "/** @type {{ (a: string): boolean }} */ export const f = (a) => a;",
    ],
)
def test_annotation_is_read(text):
    assert "bool f(const char *a);" in read_header(text)[0]


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("@param {number} [a]", "double f(double a);"),
        ("@param {?number} a @returns {number | undefined}", "bool f(const double *a, double *result);"),
        ("@param {string[]} a @returns {string[]}", "char **f(const char *const *a, size_t a_length, size_t *length);"),
        ("@param {bigint} a @returns {unknown}", "char *f(int64_t a);"),
        ("@param {number[][]} a", "struct geo_js_NumberList { double *data; size_t length; }"),
        (
            "@param {Object} a @param {number} a.x @param {boolean} [a.y]",
            "struct f_a { double x; bool has_y; bool y; }",
        ),
        ("@param {Object[]} a @param {string} a[].name", "struct f_a_element { const char *name; }"),
        ("@param {T} a @typedef {Object} T @property {number=} n", "struct T { bool has_n; double n; }"),
        ("@param {T} a @typedef {'low' | 'very high'} T", "enum T { T_low = 0, T_very_high = 1 } T;"),
        ("@returns {T} @typedef {{ children: T[] }} T", "{ struct T *children; size_t children_length; } T;"),
        ("@returns {T} @typedef {{ name: string }} T", "void T_free(T *value);"),
        ("@param {J} a @typedef {string | J[] | {[key: string]: J}} J", "JSON text: `a`."),
        ("@param {{ x?: number, has_x: string }} a", "{ bool has_x_; double x; const char *has_x; }"),
    ],
)
def test_declaration(comment, expected):
    assert expected in read_header(f"/** {comment} */ export function f(a) {{}}")[0]


@pytest.mark.usefixtures("working_directory")
def test_types_from_other_files():
    write_file(
        "types.d.ts",
        """
        import type { Money as Amount } from "money";
        export * from "./more";
        // interface Item { commentedOut: 1 }
        type Unused<T> = T extends string ? { [K in keyof T]: 1 } : never;
        interface Named { readonly name: string }
        /** One line. */
        export interface Item extends Named {
          /** In cents. */
          price: Amount
          level?: Level
        }
        export declare const enum Level { Low = 1, High, Top = 0x10 }
        export interface Page<T> { items: readonly T[]; next: Item["name"] | null }
        """,
    )
    write_file("more.js", "/** @typedef {Partial<Omit<import('./types').Item, 'level'>>} Patch */")
    write_file("node_modules/money/package.json", '{"exports": {".": {"types": "./dist/money.d.ts"}}}')
    write_file("node_modules/money/dist/money.d.ts", "type Cents = bigint; export type { Cents as Money };")
    header, graph = read_header("""
        /** @import { Item, Page } from "./types.js" */
        /** @import * as types from "./types.js" */
        /** @enum {string} */
        const Color = Object.freeze({ Red: "r", Green: "g" });
        /** @param {Page<Item>} page @param {types.Patch} patch @param {Color} color */
        export function f(page, patch, color) {}
    """)
    for expected in (
        "enum Level { Level_Low = 1, Level_High = 2, Level_Top = 16 }",
        "enum Color { Color_Red = 0, Color_Green = 1 }",
        "/** One line. */ typedef struct Item { const char *name; int64_t price; /**< In cents. */ bool has_level;",
        "struct Page_Item { Item *items; size_t items_length; const char *next;",
        "struct Patch { const char *name; /**< NULL if absent. */ bool has_price; int64_t price;",
    ):
        assert expected in header
    assert {"types.d.ts", "more.js", "money.d.ts"} <= {path.rpartition("/")[2] for path in graph.files_read}


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("@param {string} a @returns {string}", "char *JSVM_NULLABLE f(const char *a);"),
        ("@param {?string} a", "f(const char *JSVM_NULLABLE a);"),
        ("@param {string[]} a", "f(const char *JSVM_NONNULL const *JSVM_NULLABLE a, size_t length);"),
        ("@param {(string | null)[]} a", "f(const char *JSVM_NULLABLE const *JSVM_NULLABLE a, size_t length);"),
        ("@param {() => string} a", "const char *JSVM_NONNULL (*JSVM_NONNULL a)(void *JSVM_NULLABLE context),"),
    ],
)
def test_nullability(working_directory, comment, expected):
    graph = ModuleGraph.from_path(write_file("geo.js", f"/** {comment} */ export function f(a) {{}}"))
    assert expected in write_header(read_api(graph, "", has_exports=True)[0], ())
