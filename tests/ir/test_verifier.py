"""The verifier rejects each kind of invalid IR, and the reader and the printer agree."""

import pytest

from jsvm.ir.attributes import Flag
from jsvm.ir.graph import Tier
from jsvm.ir.memory import ANY_MEMORY, ARRAY_ELEMENTS, PROPERTIES
from jsvm.ir.printer import format_function
from jsvm.ir.reader import IRSyntaxError, parse_functions
from jsvm.ir.verify import InvalidIR, verify


def parse_body(*lines):
    header = ["function f -> void {", "b0(%i: int, %f: float, %v: value, %b: bool):"]
    return parse_functions("\n".join([*header, *lines, "}"]))[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%r: int = iadd %f, %f", "iadd expects int or value for operand 'left', got float"),
        ("%r: int = iadd %i", r"iadd expects the operands \(left, right\), got 1"),
        ("%r: int = iadd %i, %i, %i", "got 3"),
        ("%r: float = iadd %i, %i", "expects a result of int or value, got float"),
        ("%r: int = load %i", "expects an attribute of type Access, got None"),
        ("%r: int = load[f64 +0] %i", r"load expects values of \(float\), got \(int\)"),
        ("store[i32 +0] %i, %i, %f", r"store expects values of \(int\), got \(float\)"),
        ("store[i32 +0] %i", "expects the operands"),
        ("%r: int = select %b, %i, %f", "select expects values of"),
        ("invoke[f] %i", "invoke expects values of"),
        ("%r: value = add %v, %v\n%s: int = iadd %i, %i", "iadd is not an op of the generic tier"),
        ("return", "does not end with its only terminator"),
        ("branch %b\nb1:", "branch expects 2 edges, got 0"),
        ("switch[1 2] %i -> b1, b1\nb1:", "switch expects 3 edges, got 2"),
        ("%r: int = iadd %i, %i\nbranch %i -> b1, b1\nb1:", "the condition of a branch must be a bool"),
        ("jump -> b1(%f)\nb1(%p: int):", "jump expects values of"),
        ("branch %b -> b1, b2\nb1:\n%r: int = iadd %i, 1\njump -> b2\nb2:\npin %r", "not defined there"),
    ],
)
def test_invalid_instruction_is_rejected(line, message):
    with pytest.raises(InvalidIR, match=message):
        verify(parse_body(line, "return"))


@pytest.mark.parametrize("attr", [True, Flag.STRICT, 1])
def test_attribute_of_another_op_is_rejected(attr):
    function = parse_body("%r: int = iadd[no_wrap] %i, 1", "return")
    verify(function)
    function.entry.instrs[0].attr = attr
    with pytest.raises(InvalidIR, match="expects an attribute"):
        verify(function)


def test_typed_op_is_rejected_in_the_machine_tier():
    function = parse_body("%r: int = to_int32 %f", "return")
    verify(function, tiers=Tier.TYPED)
    with pytest.raises(InvalidIR, match="to_int32 is not an op of the machine tier"):
        verify(function, tiers=Tier.MACHINE)


def test_text_round_trips():
    text = r"""function f -> value throws {
  b0(%0: float<likely_integer>, %1: string|plain):
    %2: bool = same %1, "a, \"b\" -> c"
    %3: int = float_to_int[-1 1] %0
    store[i64 -8 property/x] @global, value<1.5>
    switch[1 2] %3 -> b1(null), b1(%1), b2
  b1(%4: value):
    return %4
  b2: cold
    throw undefined
}
"""
    assert format_function(parse_functions(text)[0]) == text


@pytest.mark.parametrize("line", ["pin %missing", "no_such_op", "jump -> nowhere", "%r: nothing = stack_pointer"])
def test_syntax_error_gives_the_line(line):
    with pytest.raises(IRSyntaxError, match=r"line [34]:"):
        parse_body(line)


def test_alias_classes_overlap_only_along_containment():
    x, y = PROPERTIES.get_subclass("x"), PROPERTIES.get_subclass("y")
    assert all(x.overlaps(other) and other.overlaps(x) for other in (x, PROPERTIES, ANY_MEMORY))
    assert not any(x.overlaps(other) for other in (y, ARRAY_ELEMENTS, ARRAY_ELEMENTS.get_subclass("x")))
    assert x.is_within(PROPERTIES)
    assert not PROPERTIES.is_within(x)
