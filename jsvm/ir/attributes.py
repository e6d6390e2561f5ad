"""The types of instruction attributes that exist for no other purpose. `ops.py` says which op takes which."""

from enum import Enum
from typing import NamedTuple, final

from jsvm.ir.entities import StaticError
from jsvm.ir.graph import Instr, Value


class Flag(Enum):
    """The attribute of an op that has one option. Without the option, the attribute is None."""

    STRICT = "strict"  # set: a failed assignment throws. append: it is such an assignment, to any list.
    OWN = "own"  # get: the receiver is known to own the property. set: it defines an element of a new array.
    READ_ONLY = "read_only"  # borrow_typed_array: the host's memory must not be written.
    NARROWS_CLASS = "narrows_class"  # assume: the class is narrower too, so equal kinds don't make it redundant.
    NO_WRAP = "no_wrap"  # iadd, isub, imul: the result is known not to overflow.
    LIKELY = "likely"  # select: the condition almost always holds.
    UNPREDICTABLE = "unpredictable"  # branch: LLVM must not split a compound condition into several jumps.
    INT32 = "int32"  # int_to_float: the operand is known to fit 32 signed bits.
    EXACT = "exact"  # float_to_int: a guard checks that the conversion loses nothing.

    __hash__ = object.__hash__

    def when(self, condition: bool) -> Flag | None:
        return self if condition else None


class GuardKind(Enum):
    """What a guard checks. The value is the text that `--explain` shows."""

    BOUNDS = "bounds check: expected an index in range"
    POSITION = "range check: expected a position in range"
    TYPE = "type guard: expected the most likely type"
    INTEGER = "type guard: expected an integer"
    OVERFLOW = "overflow check: expected a result below 2**53"
    NEGATIVE_ZERO = "sign check: expected a result other than -0"
    TRIP_COUNT = "trip count check: expected the loop to terminate"

    __hash__ = object.__hash__


class Interval(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    def __and__(self, other: Interval) -> Interval:
        if other.low <= self.low <= self.high <= other.high:
            return self
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Interval(low, high) if low <= high else EMPTY

    def __le__(self, other: tuple[int, ...]) -> bool:
        """Whether it is a subset of `other`."""
        return other[0] <= self.low and self.high <= other[1]


FULL = Interval(-(1 << 63), (1 << 63) - 1)
EMPTY = Interval(FULL.high, FULL.low)


class Requirement(NamedTuple):
    """`require` throws `error` unless its operand is of one of `kinds`."""

    kinds: int
    error: StaticError


class CopyKeys(NamedTuple):
    """For `new_copy`: the keys that the copy leaves out, and those that are defined on it next."""

    omitted: tuple[str, ...]
    added: tuple[str, ...]


class KeyFilter(NamedTuple):
    """For `own_keys`: `kinds` is STRING, SYMBOL or both."""

    kinds: int
    is_enumerable_only: bool


class SwitchCases(tuple[int, ...]):
    """The value that selects each edge of a `switch` but the last, which is the default."""

    __slots__ = ()


@final
class FrameState:
    """Where deoptimization continues: an instruction of the fallback, and the fallback's values that are live there."""

    def __init__(self, before: Instr, live: list[Value]) -> None:
        self.before = before
        self.live = live
        self.is_pinned = True  # Later passes may add guards, so the checkpoint is kept even while it has none.
        # For the state at a loop's header: what the passes have assumed, which re-entry must preserve.
        self.is_resumable = True
        self.counters: set[Value] = set()
        self.ranges: dict[Value, Interval] = {}

    def __str__(self) -> str:
        return "fallback"
