"""Functions, blocks and values in SSA form, with block parameters in place of phi nodes.

Values keep no lists of their uses. A pass sets `replacement` on a value that it replaces, and
`cfg.apply_replacements` rewrites all uses in one sweep.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, Flag
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, final

from jsvm.ir import model
lazy from jsvm.syntax.source import Span


class Rep(Enum):
    """A value's representation in a register."""

    VOID = "void"
    TAGGED = "value"  # i64
    INT = "int"  # i64: an integer or an address
    FLOAT = "float"  # double
    FLOAT64_OR_UNDEFINED = "float?"  # double: a number or undefined, encoded as in a float slot
    BOOL = "bool"  # i1

    __hash__ = object.__hash__


FLOAT_REPS = (Rep.FLOAT, Rep.FLOAT64_OR_UNDEFINED)


class Tier(Flag):
    """The forms that a function's IR goes through. An op belongs to one or more."""

    GENERIC = 1
    TYPED = 2
    MACHINE = 4
    ALL = GENERIC | TYPED | MACHINE


class ValueType(NamedTuple):
    """What an op accepts as one of its operands."""

    reps: tuple[Rep, ...]
    is_optional: bool = False
    is_variadic: bool = False  # It stands for any number of operands, and is the last.

    @property
    def optional(self) -> ValueType:
        return self._replace(is_optional=True)

    @property
    def variadic(self) -> ValueType:
        return self._replace(is_variadic=True)


type AttrType = type | Enum  # An attribute is an instance of that class, or is that enum member.


@final
class Op:
    """The declaration of an operation. `ops.py` has them all."""

    __slots__ = (
        "attr_types",
        "edge_count",
        "effects",
        "is_terminator",
        "name",
        "operands",
        "result",
        "results",
        "tiers",
    )

    def __init__(
        self,
        name: str,
        tiers: Tier,
        operands: dict[str, ValueType],
        results: tuple[Rep, ...],
        attr_types: tuple[AttrType, ...],
        effects: int,
        edge_count: int | None,
        is_terminator: bool,
    ) -> None:
        self.name = name
        self.tiers = tiers
        self.operands = operands
        self.results = results
        self.result = results[0]  # The default.
        self.attr_types = attr_types
        self.effects = effects
        self.edge_count = edge_count
        self.is_terminator = is_terminator

    def match_operands(self, count: int) -> list[str] | None:
        """The name of each of `count` operands, or None if the op can't have that many."""
        spare = count - sum(not (each.is_optional or each.is_variadic) for each in self.operands.values())
        names: list[str] = []
        for name, operand in self.operands.items():
            if operand.is_optional or operand.is_variadic:
                repeats = spare if operand.is_variadic else min(spare, 1)
                names += [name] * repeats
                spare -= max(repeats, 0)
            else:
                names.append(name)
        return names if spare == 0 else None

    def __repr__(self) -> str:
        return self.name


class Special(Enum):
    """The constants that Python has no type for."""

    UNDEFINED = "undefined"
    NULL = "null"
    HOLE = "hole"
    UNSET = "unset"  # For a path on which no value can arrive at run time. Its bits are arbitrary.

    __hash__ = object.__hash__


class Value:
    """Anything that an instruction can use. `kinds` bounds the JavaScript values that it may be."""

    __slots__ = ("kinds", "rep", "replacement")

    def __init__(self, rep: Rep, kinds: int = model.ANY) -> None:
        self.rep = rep
        self.kinds = kinds
        self.replacement: Value | None = None


@final
class Constant(Value):
    """A value known at compile time. It belongs to no block and may be shared freely.

    TAGGED: a float, bool, str (UTF-16 code units), Special, or a Symbol, StaticError or
    StaticObject.
    INT: an int, or the address of a Data, Function or named CFunction.
    FLOAT and FLOAT64_OR_UNDEFINED: a float. BOOL: a bool.
    By code generation, a TAGGED constant has been encoded as an int or a Data.
    """

    __slots__ = ("value",)

    def __init__(self, value: object, rep: Rep = Rep.TAGGED, kinds: int = model.ANY) -> None:
        self.rep = rep
        self.kinds = kinds
        self.replacement = None
        self.value = value

    def get_value[T](self, expected: type[T]) -> T:
        """The value, which the caller knows to be of type `expected`."""
        value = self.value
        assert isinstance(value, expected), value
        return value


UNDEFINED = Constant(Special.UNDEFINED, kinds=model.UNDEFINED)
NULL = Constant(Special.NULL, kinds=model.NULL)
HOLE = Constant(Special.HOLE, kinds=model.HOLE)


def make_int(value: int) -> Constant:
    return Constant(value, Rep.INT, model.LIKELY_INTEGER)


def make_bool(value: bool) -> Constant:
    return Constant(value, Rep.BOOL, model.TRUE if value else model.FALSE)


def make_unset(rep: Rep) -> Constant:
    return Constant(Special.UNSET, rep, 0)


@final
class Param(Value):
    """A block's parameter. Those of the entry block are the function's."""

    __slots__ = ("is_int32",)

    def __init__(self, rep: Rep, kinds: int = model.ANY) -> None:
        self.rep = rep
        self.kinds = kinds
        self.replacement = None
        self.is_int32 = False  # It fits 32 bits and the loop computes it in 32 bits, so its phi node is an i32.


@final
class Edge:
    __slots__ = ("args", "target")

    def __init__(self, target: Block, args: Sequence[Value] = ()) -> None:
        self.target = target
        self.args = [*args]


@final
class Instr(Value):
    """One operation. `attr` is its compile-time operand, of a type that the op declares."""

    __slots__ = ("args", "attr", "edges", "op", "span")

    def __init__(
        self,
        op: Op,
        args: Sequence[Value] = (),
        attr: object = None,
        rep: Rep | None = None,
        span: Span | None = None,
        edges: Sequence[Edge] = (),
        kinds: int = model.ANY,
    ) -> None:
        self.rep = rep or op.result
        self.kinds = kinds
        self.replacement = None
        self.op = op
        self.args = [*args]
        self.attr = attr
        self.span = span
        self.edges = edges

    def get_attr[T](self, expected: type[T]) -> T:
        """The attribute, which the op declares to be of type `expected`."""
        attr = self.attr
        assert isinstance(attr, expected), (self.op, attr)
        return attr

    def operands(self) -> list[Value]:
        """Every value used here, on edges too."""
        operands = self.args
        for edge in self.edges:
            if edge.args:
                operands = operands + edge.args
        return operands


def get_op(value: Value) -> Op | None:
    """The op that makes the value, unless it is a constant or a parameter."""
    return value.op if type(value) is Instr else None


class LoopHint(Enum):
    """What LLVM is told about a loop."""

    LANES = "lanes"  # Its body has independent lanes, which LLVM may pack into vectors. It must not be unrolled.
    PARALLEL = "parallel"  # Nearby iterations have no dependence through memory that vectorisation would break.


@final
class Block:
    """Parameters, then instructions, of which the last is a terminator. A cold block is not expected to run."""

    __slots__ = ("cold", "instrs", "loop_hint", "loop_tag", "params")

    def __init__(self, cold: bool = False) -> None:
        self.params: list[Param] = []
        self.instrs: list[Instr] = []
        self.cold = cold
        self.loop_hint: LoopHint | None = None  # Only for a loop's header.
        self.loop_tag: int | None = None  # Likewise: identifies the loop in LLVM's output.

    def add_param(self, rep: Rep = Rep.TAGGED, kinds: int = model.ANY) -> Param:
        self.params.append(Param(rep, kinds))
        return self.params[-1]

    def values(self) -> list[Value]:
        """The values that the block defines."""
        return [*self.params, *self.instrs]

    def take_instrs(self) -> list[Instr]:
        """Remove and return the instructions, so that a pass can emit the block again."""
        instrs, self.instrs = self.instrs, []
        return instrs

    @property
    def terminator(self) -> Instr:
        return self.instrs[-1]

    @property
    def edges(self) -> Sequence[Edge]:
        return self.instrs[-1].edges


_get_instrs = attrgetter("instrs")


class Inlining(Enum):
    """The inlining attribute that LLVM is given for a function."""

    AUTOMATIC = "automatic"
    ALWAYS = "always"
    WHEN_HOT = "when hot"  # At the calls marked hot, and at no others.
    NEVER = "never"


@final
class Function:
    """A graph of blocks. The first is the entry, and no edge leads to it."""

    def __init__(self, name: str, result: Rep = Rep.TAGGED, span: Span | None = None) -> None:
        self.name = name  # For diagnostics; code generation makes it unique.
        self.result = result
        self.span = span
        self.blocks: list[Block] = [Block()]
        self.effects = -1  # What a call may do, as a mask of the effects in `ops`.
        self.may_throw = False  # If so, the machine function returns the exception, or 0, beside its result.
        self.inlining = Inlining.AUTOMATIC
        self.is_cold = False
        self.is_core = False  # Written in the runtime's core dialect.
        self.calls_back = False  # A core function that may call a generic entry.
        self.is_fallback = False  # It runs only after a guard has failed.
        self.is_recursive = False
        self.is_vectorisable = False  # Code generation emits a second version of it for AVX2.
        self.export: CFunction | None = None  # Set when C calls it, under that name and signature.
        self.cached_dominators: object = None  # Private to `cfg.py`, which tests whether it is stale.

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    @property
    def params(self) -> list[Param]:
        return self.blocks[0].params

    def new_block(self, cold: bool = False) -> Block:
        self.blocks.append(Block(cold))
        return self.blocks[-1]

    def instrs(self) -> Iterator[Instr]:
        return chain.from_iterable(map(_get_instrs, self.blocks))

    def size(self) -> int:
        return sum([len(block.instrs) for block in self.blocks])

    def __repr__(self) -> str:
        return f"<function {self.name}>"


class Storage(Enum):
    """A type in memory or in a C signature. Loaded, it widens to INT or FLOAT."""

    I8 = "i8"
    U8 = "u8"
    I16 = "i16"
    U16 = "u16"
    I32 = "i32"
    U32 = "u32"
    I64 = "i64"
    F32 = "f32"
    F64 = "f64"
    BOOL = "bool"

    __hash__ = object.__hash__

    def __init__(self, text: str) -> None:
        self.size = 1 if text == "bool" else int(text[1:]) // 8
        self.is_signed = text[0] == "i"
        self.rep = {"f": Rep.FLOAT, "b": Rep.BOOL}.get(text[0], Rep.INT)


@final
class CFunction:
    """A C signature, and the symbol that has it. Pointers are I64; no result is void; no name is a pointer call."""

    __slots__ = ("attributes", "name", "params", "pointer_section", "result", "split_params", "stores_result")

    def __init__(
        self, name: str | None, params: Sequence[Storage], result: Storage | None, attributes: Sequence[str] = ()
    ) -> None:
        self.name = name
        self.params = tuple(params)
        self.result = result
        self.attributes = tuple(attributes)  # LLVM's: "noreturn", "returns_twice".
        # No number can hold any 64 bits. A generic call passes each of these parameters as its high and low halves,
        self.split_params: frozenset[int] = frozenset()
        self.stores_result = False  # and gives, as a last argument, the address at which to store such a result.
        self.pointer_section = ""  # For a definition: a section to hold its address, such as ".fini_array".

    def __str__(self) -> str:
        return self.name or "pointer"


@final
class Local:
    """A variable that `read` and `write` name, until `ssa.promote_locals` removes them."""

    __slots__ = ("name", "rep")

    def __init__(self, name: str, rep: Rep = Rep.TAGGED) -> None:
        self.name = name
        self.rep = rep

    def __str__(self) -> str:
        return self.name
