"""Binary operators on operands of one type: the op that each becomes, and its value on constants."""

import math
import operator
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from jsvm.ir import folding, ops
from jsvm.ir.graph import CFunction, Rep, Storage

FMOD = CFunction("fmod", (Storage.F64, Storage.F64), Storage.F64, ("pure",))
_FOLDS: dict[ops.Op | None, Callable[..., Any]] = dict(
    chain(folding.NUMBER_OPS.items(), folding.INTEGER_OPS.items(), folding.COMPARISONS.items())
)


class Operator(NamedTuple):
    """If `op` is None, the operator applies only to constants."""

    op: ops.Op | None
    is_swapped: bool = False
    is_negated: bool = False
    evaluate: Callable[[Any, Any], Any] | None = None  # In place of the op's entry in `folding`.

    def fold(self, left: Any, right: Any) -> Any:
        evaluate = self.evaluate or _FOLDS[self.op]
        result = evaluate(right, left) if self.is_swapped else evaluate(left, right)
        return not result if self.is_negated else result


def _make_ordering_operators(less: ops.Op, less_equal: ops.Op) -> dict[str, Operator]:
    return {
        "<": Operator(less),
        "<=": Operator(less_equal),
        ">": Operator(less, is_swapped=True),
        ">=": Operator(less_equal, is_swapped=True),
    }


_ON_WORDS = {
    "+": Operator(ops.IADD),
    "-": Operator(ops.ISUB),
    "*": Operator(ops.IMUL),
    "/": Operator(ops.IDIV),
    "%": Operator(ops.IREM),
    "**": Operator(None, evaluate=operator.pow),
    "&": Operator(ops.IAND),
    "|": Operator(ops.IOR),
    "^": Operator(ops.IXOR),
    "<<": Operator(ops.SHL),
    ">>": Operator(ops.SAR),
    ">>>": Operator(ops.SHR),
    "===": Operator(ops.IEQ),
    "!==": Operator(ops.INE),
    **_make_ordering_operators(ops.ILT, ops.ILE),
}

BY_REP: dict[Rep, dict[str, Operator]] = {
    Rep.INT: _ON_WORDS,
    Rep.TAGGED: _ON_WORDS,
    Rep.FLOAT: {
        "+": Operator(ops.FADD),
        "-": Operator(ops.FSUB),
        "*": Operator(ops.FMUL),
        "/": Operator(ops.FDIV),
        "%": Operator(ops.CALL_C, evaluate=folding.NUMBER_OPS[ops.FREM]),
        "**": Operator(None, evaluate=math.pow),
        "===": Operator(ops.FEQ),
        "!==": Operator(ops.FEQ, is_negated=True),
        **_make_ordering_operators(ops.FLT, ops.FLE),
    },
    Rep.BOOL: {
        "&": Operator(ops.BAND),
        "|": Operator(ops.BOR),
        "^": Operator(ops.BXOR),
        "===": Operator(ops.BXOR, is_negated=True),
        "!==": Operator(ops.BXOR),
    },
}

ON_STRINGS: dict[str, Callable[[str, str], Any]] = {"+": operator.add, "===": operator.eq, "!==": operator.ne}
