"""The lattice of types.

A type is a set of kinds, sharpened by what is known within them: the one number or BigInt that it can be, the few
strings and symbols, and the abstract objects. Joining two numbers forgets both, and joining many strings
forgets them all, so every chain is finite.
"""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, final

from jsvm.ir import model
from jsvm.ir.arithmetic import as_integer, is_same_number
from jsvm.ir.entities import Key, Symbol
from jsvm.ir.graph import Rep

if TYPE_CHECKING:
    from jsvm.infer.objects import AbstractObject

ANY_STRING = Symbol("<any string>")
FRESH_SYMBOL = Symbol("<any symbol made at run time>")
MAX_STRINGS = 400  # Enough for the keys of most tables. Any string at all can name a method, or `__proto__`.
_FEW_OBJECTS = 32
_CACHED_STRING_COUNT = 4096

_by_number = attrgetter("number")


@final
class Type:
    __slots__ = (
        "_joins", "_ordered", "_parts", "bigint", "kinds", "number", "objects", "saturated", "strings", "symbols",
    )  # fmt: skip

    def __init__(
        self,
        kinds: int,
        number: float | None = None,
        strings: frozenset[str] | None = None,
        symbols: tuple[Symbol, ...] = (),
        objects: frozenset[AbstractObject] = frozenset(),
        saturated: int = 0,
        bigint: int | None = None,
    ) -> None:
        self.kinds = kinds
        self.number = number  # None: any number, if `kinds` has numbers.
        self.strings = strings  # None: any string, if `kinds` has strings.
        self.bigint = bigint  # None: any BigInt, if `kinds` has BigInts.
        self.symbols = symbols
        self.objects = objects
        self.saturated = saturated  # The kinds whose unknown object is among `objects`; see saturation.py.
        self._ordered: list[AbstractObject] | None = None
        self._parts: dict[int, Type] | None = None  # By their kinds.
        # Saturated types are few, large and used often, so they cache their joins.
        self._joins: dict[Type, Type] | None = {} if saturated else None

    @property
    def ordered(self) -> list[AbstractObject]:
        """The objects, in an order that is the same in every build."""
        if self._ordered is None:
            self._ordered = sorted(self.objects, key=_by_number) if len(self.objects) > 1 else [*self.objects]
        return self._ordered

    def join(self, other: Type) -> Type:
        """The union. It is `self` itself if `other` adds nothing."""
        if other is self or not other.kinds:
            return self
        if not self.kinds:
            return other
        if (joins := self._joins) is None:
            return self._compute_join(other)
        return joins.get(other) or joins.setdefault(other, self._compute_join(other))

    def forget_joins(self) -> None:
        if self._joins:
            self._joins.clear()

    def _compute_join(self, other: Type) -> Type:
        number, strings, symbols, objects = self.number, self.strings, self.symbols, self.objects
        if other.kinds & model.NUMBER:
            if not self.kinds & model.NUMBER:
                number = other.number
            elif number is not None and (other.number is None or not is_same_number(number, other.number)):
                number = None
        if other.kinds & model.STRING:
            if not self.kinds & model.STRING:
                strings = other.strings
            elif strings is not None and (other.strings is None or not other.strings <= strings):
                both = None if other.strings is None else strings | other.strings
                strings = both if both is not None and len(both) <= MAX_STRINGS else None
        bigint = self.bigint
        if other.kinds & model.BIGINT and other.bigint != bigint:
            bigint = None if self.kinds & model.BIGINT else other.bigint
        if other.symbols and other.symbols is not symbols and (new := set(other.symbols).difference(symbols)):
            symbols = symbols + tuple(filter(new.__contains__, other.symbols)) if symbols else other.symbols
        if other.objects is not objects and not other.objects <= objects:
            objects = other.objects if objects <= other.objects else objects | other.objects
        kinds = self.kinds | other.kinds
        is_same = kinds == self.kinds and number is self.number and strings is self.strings
        if is_same and symbols is self.symbols and objects is self.objects and bigint is self.bigint:
            return self
        return Type(kinds, number, strings, symbols, objects, self.saturated | other.saturated, bigint)

    def only(self, kinds: int) -> Type:
        """The part that is of these kinds."""
        kept = self.kinds & kinds
        if kept == self.kinds:
            return self
        if not kept:
            return NOTHING
        if (parts := self._parts) is None:
            parts = self._parts = {}
        return parts.get(kept) or parts.setdefault(kept, self._compute_part(kept))

    def _compute_part(self, kept: int) -> Type:
        objects = self.objects
        if not kept & model.OBJECT:
            objects = frozenset()
        elif kept & model.OBJECT != self.kinds & model.OBJECT:
            objects = frozenset([each for each in objects if each.kind & kept])
        return Type(
            kept,
            self.number if kept & model.NUMBER else None,
            self.strings if kept & model.STRING else None,
            self.symbols if kept & model.SYMBOL else (),
            objects,
            self.saturated & kept,
            self.bigint if kept & model.BIGINT else None,
        )

    def get_identity(self) -> Hashable:
        """Equal for types that have the same values."""
        return self.kinds, repr(self.number), self.strings, frozenset(self.symbols), self.objects, self.bigint

    def without(self, kinds: int) -> Type:
        return self.only(~kinds) if self.kinds & kinds else self

    def is_within(self, kinds: int) -> bool:
        return not self.kinds & ~kinds

    @property
    def sole_number(self) -> float | None:
        return None if self.kinds & ~model.NUMBER else self.number

    @property
    def sole_bigint(self) -> int | None:
        return self.bigint if self.kinds == model.BIGINT else None

    @property
    def sole_string(self) -> str | None:
        if self.kinds == model.STRING and self.strings is not None and len(self.strings) == 1:
            return next(iter(self.strings))
        return None

    @property
    def sole_key(self) -> Key | None:
        if self.kinds == model.SYMBOL and len(self.symbols) == 1 and self.symbols[0] is not FRESH_SYMBOL:
            return self.symbols[0]
        return self.sole_string

    @property
    def sole_object(self) -> AbstractObject | None:
        is_sole = len(self.objects) == 1 and not self.kinds & ~model.OBJECT and not self.saturated
        return self.ordered[0] if is_sole else None

    def truthy(self) -> Type:
        falsy = model.NULLISH | model.FALSE | model.HOLE
        if self.number is not None and not abs(self.number) > 0:
            falsy |= model.NUMBER
        if self.strings == frozenset([""]):
            falsy |= model.STRING
        return self.without(falsy)

    def falsy(self) -> Type:
        kinds = model.NULLISH | model.FALSE | model.HOLE | model.BIGINT
        if self.number is None or not abs(self.number) > 0:
            kinds |= model.NUMBER
        may_be_empty = self.kinds & model.STRING and (self.strings is None or "" in self.strings)
        return self.only(kinds).join(of_key("")) if may_be_empty else self.only(kinds)


NOTHING = Type(0)
UNDEFINED = Type(model.UNDEFINED)
NULL = Type(model.NULL)
HOLE = Type(model.HOLE)
TRUE = Type(model.TRUE)
FALSE = Type(model.FALSE)
BOOLEAN = Type(model.BOOLEAN)
INTEGRAL32 = Type(model.INTEGRAL32)
INTEGER = Type(model.LIKELY_INTEGER)
NUMBER = Type(model.UNKNOWN_NUMBER)
FRACTION = Type(model.LIKELY_FRACTION)
STRING = Type(model.STRING)
BIGINT = Type(model.BIGINT)
ACCESSOR = Type(model.ACCESSOR)
STATIC_ERROR = Type(model.STATIC_ERROR)
SCOPE = Type(model.SCOPE)


def of_kinds(kinds: int) -> Type:
    """Any primitive of these kinds."""
    return Type(kinds, symbols=(FRESH_SYMBOL,) if kinds & model.SYMBOL else ())


def of_number(number: float) -> Type:
    if as_integer(number) is None:
        return Type(model.LIKELY_FRACTION, number)
    return Type(model.INTEGRAL32 if -(2**31) <= number < 2**32 else model.LIKELY_INTEGER, number)


def of_bigint(value: int) -> Type:
    return Type(model.BIGINT, bigint=value)


@lru_cache(_CACHED_STRING_COUNT)
def _of_string(text: str) -> Type:
    return Type(model.STRING, strings=frozenset([text]))


def of_key(key: Key) -> Type:
    if isinstance(key, str):
        return _of_string(key)
    return STRING if key is ANY_STRING else Type(model.SYMBOL, symbols=(key,))


def of_truth(may_be_true: object, may_be_false: object) -> Type:
    if may_be_true:
        return BOOLEAN if may_be_false else TRUE
    return FALSE if may_be_false else NOTHING


def union(types: Iterable[Type]) -> Type:
    result = NOTHING
    objects: set[AbstractObject] = set()
    for each in types:
        if len(result.objects) < _FEW_OBJECTS:
            result = result.join(each)
        else:  # Each join would copy the whole set.
            objects |= each.objects
            if each.kinds & ~model.OBJECT:
                result = result.join(each.without(model.OBJECT))
    return result.join(of_objects(objects)) if objects else result


def of_objects(objects: Iterable[AbstractObject]) -> Type:
    members = frozenset(objects)
    kinds = saturated = 0
    for each in members:
        kinds |= each.kind
        if each.is_unknown:
            saturated |= each.kind
    return Type(kinds, objects=members, saturated=saturated)


def of_rep(rep: Rep) -> Type:
    """The type of a value that C passes in this representation."""
    return {Rep.FLOAT: NUMBER, Rep.INT: INTEGER, Rep.BOOL: BOOLEAN, Rep.VOID: UNDEFINED}[rep]
