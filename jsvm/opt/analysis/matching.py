"""Pattern matching on values, shared by many passes."""

from collections.abc import Iterable, Sequence

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.cfg import find_reachable
from jsvm.ir.graph import Block, Constant, Instr, Rep, Storage, Value, make_int
from jsvm.ir.memory import Access

# The accesses that still have their own bounds check.
ELEMENT_ACCESSES = (ops.ELEMENT, ops.PUT_ELEMENT, ops.PUT_ARRAY_ELEMENT)


def match_operand(value: Value, op: ops.Op) -> Value | None:
    """The first operand of `value`, if its op is `op`."""
    return value.args[0] if type(value) is Instr and value.op is op else None


def match_operands(value: Value, op: ops.Op) -> list[Value]:
    """The operands of `value` if its op is `op`, else an empty list."""
    return value.args if type(value) is Instr and value.op is op else []


def get_operands(value: Value) -> list[Value]:
    """Empty for a constant or a parameter."""
    return value.args if type(value) is Instr else []


def find_transitive_operands(values: Iterable[Value]) -> set[Value]:
    """`values`, and all that they are computed from without passing through a parameter."""
    return find_reachable(values, get_operands)


def match_int_constant(value: Value) -> int | None:
    return value.value if type(value) is Constant and value.rep is Rep.INT and type(value.value) is int else None


def match_float_constant(value: Value) -> float | None:
    if type(value) is Constant and type(value.value) is float and value.kinds & model.NUMBER:
        return value.value
    return None


def match_integer(value: Value) -> Value | None:
    """The int value that the number `value` is known to equal."""
    if (known := match_float_constant(value)) is not None:
        exact = as_integer(known)
        return None if exact is None else make_int(exact)
    source = match_operand(value, ops.CONVERT)
    return source if source is not None and source.rep is Rep.INT else None


def split_offset(value: Value) -> tuple[Value | None, int]:
    """An int as a variable part, if it has one, plus a constant."""
    if (known := match_int_constant(value)) is not None:
        return None, known
    if (parts := match_operands(value, ops.IADD)) and (offset := match_int_constant(parts[1])) is not None:
        return parts[0], offset
    return value, 0


def is_positive_constant(value: Value) -> bool:
    known = match_int_constant(value)
    return known is not None and known > 0


def match_integer_quotient(value: Value) -> tuple[Value, Value] | None:
    """The dividend and the divisor, if `value` is an `fdiv` of two integers."""
    if not isinstance(value, Instr) or value.op is not ops.FDIV:
        return None
    dividend, divisor = map(match_integer, value.args)
    return (dividend, divisor) if dividend and divisor else None


def has_index(instr: Instr) -> bool:
    """Whether `instr` is a load or a store with an index operand."""
    return (instr.op is ops.LOAD and len(instr.args) == 2) or (instr.op is ops.STORE and len(instr.args) == 3)


def find_overwritten_load(preceding: Sequence[Instr], store: Instr) -> Instr | None:
    """The load in `preceding` of the element that `store` overwrites, if storing its result again changes no bit."""
    for instr in reversed(preceding):
        if instr.op is ops.LOAD and instr.args == store.args[:2] and instr.attr == store.attr:
            is_exact = instr.get_attr(Access).storage is not Storage.F32
            return instr if is_exact and instr.rep is store.args[2].rep else None
        if instr.op.effects & ops.WRITES:
            break
    return None


def find_checkpoint(block: Block) -> Instr | None:
    """The first checkpoint in `block`."""
    return next((instr for instr in block.instrs if instr.op is ops.CHECKPOINT), None)


def match_optional_number(value: Value) -> Value | None:
    """The tagged value that `value` converts to a number, if that may be undefined."""
    source = match_operand(value, ops.AS_NUMBER)
    return source if source and source.rep is Rep.TAGGED and source.kinds & model.UNDEFINED else None
