"""The entities that generic ops refer to: source functions, scopes, symbols, static errors and built-in objects."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple, Protocol, final

from jsvm.ir.graph import Constant, Function, Rep
lazy from jsvm.syntax.source import Span


class FunctionInfo(ABC):
    """A function as written, of which closures are made. Its bodies are lowered when first reached."""

    name: str  # The `name` property.
    length: int  # The `length` property.
    span: Span | None
    is_runtime: bool = False
    is_constructor: bool = False  # `new` may be applied to it.
    is_class: bool = False
    makes_prototype: bool = False  # An ordinary function: each closure comes with a `prototype` object.
    defines_prototype: bool = False  # A class or a generator: `define` gives each closure its `prototype`.
    is_sloppy: bool = False  # An ordinary function in sloppy mode, whose `caller` and `arguments` may be read.
    runs_once: bool = False  # Lowering guarantees it: the body of a CommonJS module, say.
    tags: frozenset[str] = frozenset()  # The JSDoc tags of a runtime function, without their @.

    @abstractmethod
    def body(self, construct: bool) -> Function:
        """The generic IR of a call, or of `new`. Each is lowered once, in SSA form, and has no parameters."""

    def get_compact_construct_body(self) -> Function:
        """A body for `new` that may call the function rather than repeat its code."""
        return self.body(construct=True)

    def get_source_span(self) -> Span | None:
        """The text that `toString` returns; None for a function that has none."""
        return None

    def __str__(self) -> str:
        return self.name or "anonymous"


@final
class ScopeRecord:
    """A scope that has captured variables. Inference decides whether it lives in the heap or is static."""

    def __init__(self, name: str, parent: ScopeRecord | None) -> None:
        self.name = name
        self.parent = parent  # The nearest enclosing record.

    def __str__(self) -> str:
        return self.name


@final
class Captured:
    """A variable that outlives its frame. With no record, it belongs to a module and is always static."""

    def __init__(self, name: str, record: ScopeRecord | None, initial: Constant | None = None) -> None:
        self.name = name
        self.record = record
        # What a read sees before the first store. None promises that there is no such read.
        self.initial = initial
        self.is_reread = False  # Only a second call of its function reads it, never the first.

    def __str__(self) -> str:
        return self.name


@final
class Symbol:
    """A symbol that exists at compile time. A private one is a `#name`: own, hidden, and an error to miss."""

    def __init__(self, description: str, is_private: bool = False) -> None:
        self.description = description
        self.is_private = is_private

    def __repr__(self) -> str:
        return self.description


Key = str | Symbol


@final
class BigInt(NamedTuple):
    """The value of a BigInt constant. A bare `int` in a tagged constant is an encoded word."""

    value: int

    def __bool__(self) -> bool:
        return self.value != 0

    def __repr__(self) -> str:
        return f"{self.value:#x}n"


class StaticError(NamedTuple):
    """An error with a fixed message. It is static data, so throwing one needs no heap."""

    error: int  # model.TYPE_ERROR, model.RANGE_ERROR, and so on
    message: str


class Member(NamedTuple):
    """A property of a static object: a value, or with IS_ACCESSOR in its flags a getter and a setter."""

    flags: int
    value: Constant | None = None
    getter: StaticObject | None = None
    setter: StaticObject | None = None


class StaticObject(ABC):
    """An object that is laid out at compile time: a built-in. Only the members that are reached are loaded."""

    name: str
    kind: int  # model.PLAIN, model.FUNCTION or model.ARRAY
    function_info: FunctionInfo | None = None  # For a function. It captures nothing.
    is_builtin: bool = True  # False for globalThis, which is modified like an ordinary object.

    @abstractmethod
    def prototype(self) -> StaticObject | None: ...

    @abstractmethod
    def list_member_keys(self) -> list[Key]:
        """Own keys in order, `length`, `name` and `prototype` included. An array's are its indices, as text."""

    @abstractmethod
    def member(self, key: Key) -> Member | None: ...

    def __repr__(self) -> str:
        return self.name


class CoreSignature(NamedTuple):
    """How ordinary JavaScript sees a function of the runtime's core."""

    name: str
    params: tuple[Rep, ...]
    result: Rep
    result_kinds: int  # Zero if the result is an arbitrary value, which ordinary JavaScript may not receive.

    def __str__(self) -> str:
        return self.name


class PatternTable(Protocol):
    """Compiles the regular expressions whose source and flags are constants."""

    def find_error(self, source: str, flags: str) -> str | None:
        """The message of the pattern's early error, or None if it is valid."""

    def get_getter(self, source: str, flags: str) -> Function:
        """A core function that returns the static record of a pattern in which `find_error` found no error."""


class Realm(ABC):
    """The built-ins, as inference and specialisation need them."""

    patterns: PatternTable

    @abstractmethod
    def builtin(self, path: str) -> StaticObject:
        """A global or a member of one, such as "Array.prototype"."""

    @abstractmethod
    def operator(self, name: str) -> StaticObject:
        """A function exported by runtime/operators.js."""

    @property
    @abstractmethod
    def well_known_symbols(self) -> Mapping[str, Symbol]:
        """By their names on `Symbol`: "iterator" and so on."""

    @property
    @abstractmethod
    def spells_prototype_path(self) -> bool:
        """Whether a string in the user's own files may lead a computed key to a prototype, as "__proto__.x" does."""

    @abstractmethod
    def is_spelled(self, text: str) -> bool:
        """Whether `text` occurs in the program's own modules as a string literal, or as a name within one."""
