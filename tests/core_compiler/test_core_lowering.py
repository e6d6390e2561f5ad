"""What programs in the core dialect mean, and what their authors are told about mistakes."""

import math

import pytest
from machine import load

from jsvm.core_compiler.library import CoreLibrary
from jsvm.diagnostics import CompileError
from jsvm.ir import model, ops
from jsvm.ir.graph import Inlining, Rep


@pytest.fixture
def core(tmp_path):
    def make(text, **others):
        for name, source in {"main": text, **others}.items():
            (tmp_path / f"{name}.js").write_text(source)
        return CoreLibrary("linux", "x86_64", directory=str(tmp_path))

    return make


def function(type, body, name="f", tags=""):
    params = ", ".join("abc"[: len(type.split(",")) - type.startswith("()")])
    return f"/** @type {{{type}}} {tags} */\nexport function {name}({params}) {{ {body} }}\n"


INTEGER_EXPRESSIONS = [
    ("a / b", -7, 2, -3),
    ("a % b", -7, 2, -1),
    ("a >> b", -8, 1, -4),
    ("a >>> b", -8, 60, 15),
    ("a << b", 3, 65, 6),
    ("a * b", 1 << 62, 2, -(1 << 63)),
    ("~a ^ -b", 5, 3, ~5 ^ -3),
    ("i8(a) + u16(b)", 200, -1, -56 + 65535),
    ("i64(a > b) + 2 * i64(a >= a) + 4 * i64(ult(a, b))", -1, 1, 2),
    ("i64(a < b && !(b === 0) || a === 9)", 1, 2, 1),
    ("i64(f64(a) / 2 * 3) + i64(f32(f64(b)))", 5, (1 << 24) + 1, 7 + (1 << 24)),
    ("umulh(a, b) + clz(b) + ctz(0) + popcount(a)", -1, 4, 3 + 61 + 64 + 64),
    ("min(a, b) - max(a, b) + udiv(a, b) + urem(a, b)", -1, 4, -5 + (1 << 62) - 1 + 3),
    ("a > 0 ? select(b > 0, 1, 2) : 3", 1, -1, 2),
    ("floatToBits(-0) + (0xffffffffffffffffn & a) + 9007199254740993", 0, 0, -(1 << 63) + 9007199254740993),
]


@pytest.mark.parametrize(("expression", "a", "b", "expected"), INTEGER_EXPRESSIONS)
def test_constants_fold_to_what_the_machine_computes(core, expression, a, b, expected):
    library = core(
        function("(i64, i64) => i64", f"return {expression};")
        + function("() => i64", f"const a = {a}n, b = {b}n; return {expression};", "folded")
    )
    assert load(library.get_function("f"), "0")(a, b) == expected
    assert load(library.get_function("folded"), "0")() == expected


def test_doubles(core):
    body = "return a !== a ? Infinity : copySign(floor(a) + sqrt(abs(b)) + a % 2, -b) * 2 ** 3;"
    f = load(core(function("(f64, number) => f64", body)).get_function("f"))
    assert (f(5.5, 4), f(math.nan, 0)) == (-68.0, math.inf)


@pytest.mark.parametrize("level", ["0", "2"])
def test_control_flow(core, level):
    body = """
      let sum = 0;
      outer: for (let i = 0; i < a; i++) {
        let j = 0;
        do {
          switch (i + j) {
            case 1: sum += 1;
            case 2: case 3: sum += 10; break;
            default: sum += 100; continue;
            case 5: continue outer;
            case 8: break outer;
          }
          sum *= 2;
        } while (++j < 3);
      }
      found: { while (true) if (sum-- % 7 === 0) break found; }
      return sum;"""
    f = load(core(function("(i64) => i64", body)).get_function("f"), level)
    assert [f(n) for n in (0, 1, 3, 20)] == [-1, 461, 15595, 31618]  # As in Node.


def test_records_and_static_data(core):
    cells = """
export class Base { tag = u8; next = Node; }
export class Node extends Base { small = i16; weight = f32; isSet = bool; }
export const LAST = record(Node, { tag: 255, small: -2 });
"""
    text = """
import { LAST, Node } from "./cells.js";
import { STRING } from "jsvm:intrinsics";
const FIRST = record(Node, { next: LAST, weight: 1.5 });
const TAIL = table(u16, [1, 2, 65535]) + 2;
const strlen = extern(OS === "linux" ? "strlen" : "other", "(ptr) => i64", "pure");
let calls = i64(STRING);
let held = Node(0);
""" + function("(i64) => i64", "return a + 1;", "next")
    body = """
      const copied = Node(stackSlot(sizeOf(Node)));
      copy(copied, FIRST, sizeOf(Node));
      copied.tag--;
      copied.isSet ||= a > 0;
      if (OS !== "linux") neverLookedAt();
      calls = callPointer("(i64) => i64", addressOf(next), calls);
      return copied.tag + copied.next.small + i64(copied.weight * 2) + i64(copied.isSet) + load(u16, TAIL, 1)
        + offsetOf(Node, "weight") + strlen(text("four")) + calls;"""
    library = core(text + function("(i64) => i64", body), cells=cells)
    f = load(library.get_function("f"))
    total = 255 - 2 + 3 + 65535 + 20 + 4 + model.STRING
    assert (f(0), f(1)) == (total + 1, total + 3)
    assert (library.get_data("held").is_root, library.get_data("calls").is_root) == (True, False)
    assert library.get_struct("Node").size == 32


def test_effects_and_coldness(core):
    library = core(
        function("(i64) => i64", "return a === 0 ? 0 : odd(a - 1);", "even", "@pure")
        + function("(i64) => i64", 'if (a < 0) throw rangeError("negative"); return even(a - 1);', "odd")
        + function("() => void", "", "quiet", "@hot @readonly @allocates")
        + function("(value, ptr) => number", "if (unlikely(a === b)) quiet(); quiet(); return 1;")
    )
    even, quiet, f = map(library.get_function, ("even", "quiet", "f"))
    assert (even.may_throw, even.effects) == (True, ops.THROWS)
    assert (quiet.may_throw, quiet.effects, quiet.inlining) == (False, ops.READS | ops.ALLOCATES, Inlining.WHEN_HOT)
    calls = [(instr.op, block.cold) for block in f.blocks for instr in block.instrs if instr.attr is quiet]
    assert calls == [(ops.INVOKE, True), (ops.INVOKE_HOT, False)]
    assert library.get_signature("f") == ("f", (Rep.TAGGED, Rep.INT), Rep.FLOAT, model.UNKNOWN_NUMBER)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("if (a) return 1; return 2;", "expected bool, but this is i64"),
        ("return a + 0.5;", "expected f64, but this is i64"),
        ("return a.length;", "i64 has no fields"),
        ("if (a > 0) return 1;", "can end without returning i64"),
        ("return g(a);", "'g' is not declared"),
        ("return f();", "expected 1 argument, but got 0"),
        ("const x = 1; x++; return x;", "can't be assigned"),
        ("let x; return 1;", "needs an initialiser"),
        ("return stackSlot(a);", "must be a constant"),
        ("return a == 1 ? 1 : 0;", "`==` is not defined"),
        ("return [a];", "no such expression"),
    ],
)
def test_mistakes_are_located(core, body, message):
    with pytest.raises(CompileError, match=r"main\.js:2:\d+: error: ") as raised:
        core(function("(i64) => i64", body)).get_function("f")
    assert message in str(raised.value)
