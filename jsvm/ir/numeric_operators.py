"""The operators that apply to both numbers and BigInts: the attribute of the `numeric` op is a key of this table."""

from typing import NamedTuple

from jsvm.ir import ops


class NumericOperator(NamedTuple):
    number_op: ops.Op  # The generic op for numbers. `math` stands for its function "pow".
    bigint_function: str | None  # The core function for BigInts, or None if they are a TypeError.
    implicit_operand: int | None = None  # The right operand of a unary operator, of the same type as the left.


NUMERIC_OPERATORS = {
    "-": NumericOperator(ops.SUBTRACT, "subtractBigInts"),
    "*": NumericOperator(ops.MULTIPLY, "multiplyBigInts"),
    "/": NumericOperator(ops.DIVIDE, "divideBigInts"),
    "%": NumericOperator(ops.REMAINDER, "computeBigIntRemainder"),
    "**": NumericOperator(ops.MATH, "exponentiateBigInt"),
    "&": NumericOperator(ops.BIT_AND, "andBigInts"),
    "|": NumericOperator(ops.BIT_OR, "orBigInts"),
    "^": NumericOperator(ops.BIT_XOR, "xorBigInts"),
    "<<": NumericOperator(ops.SHIFT_LEFT, "shiftBigIntLeft"),
    ">>": NumericOperator(ops.SHIFT_RIGHT, "shiftBigIntRight"),
    ">>>": NumericOperator(ops.SHIFT_RIGHT_UNSIGNED, None),
    "++": NumericOperator(ops.ADD, "addBigInts", 1),
    "--": NumericOperator(ops.SUBTRACT, "subtractBigInts", 1),
    "~": NumericOperator(ops.BIT_XOR, "xorBigInts", -1),
    "negate": NumericOperator(ops.NEGATE, "negateBigInt"),
}
