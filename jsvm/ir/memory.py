"""Memory as the IR sees it: accesses, the layouts of records, and static data."""

import struct
from collections.abc import Sequence
from typing import NamedTuple, final

from jsvm.ir.graph import Function, Storage

WORD_SIZE = 8  # Of a pointer, a tagged value and a slot, on every target.
FORMATS = dict(zip(Storage, "bBhHiIqfd?", strict=True))  # As the `struct` module spells them.
_STRUCTS = {storage: struct.Struct(f"<{code}") for storage, code in FORMATS.items()}


class AliasClass(NamedTuple):
    """A set of memory locations. Two accesses can touch the same bytes only if their classes overlap.

    A class without a `member` contains all those of its `family`, and `ANY_MEMORY` contains every class.
    """

    family: str
    member: str = ""

    def get_subclass(self, member: str) -> AliasClass:
        return AliasClass(self.family, member)

    def is_within(self, other: AliasClass) -> bool:
        return not other.family or (self.family == other.family and other.member in ("", self.member))

    def overlaps(self, other: AliasClass) -> bool:
        if self.family != other.family:
            return not self.family or not other.family
        return self.member == other.member or not self.member or not other.member

    def __str__(self) -> str:
        return f"{self.family}/{self.member}" if self.member else self.family


ANY_MEMORY = AliasClass("")
PROPERTIES = AliasClass("property")  # A subclass for each key.
VARIABLES = AliasClass("variable")  # Captured variables, with a subclass for each name.
ARRAY_ELEMENTS = AliasClass("elements")  # A subclass for each group of arrays.
TYPED_ELEMENTS = AliasClass("bytes")  # A subclass for each group of typed arrays.
CORE_STATICS = AliasClass("static")  # A subclass for each static variable of the core.
STACK_BUFFERS = AliasClass("buffer")


def get_field_class(record: str, field: str) -> AliasClass:
    """The alias class of a field, under the name of the core's record that declares it."""
    return AliasClass(f"{record}.{field}")


class Access(NamedTuple):
    """A load or store at `base + offset + index * storage.size`."""

    storage: Storage
    offset: int = 0
    alias_class: AliasClass = ANY_MEMORY

    def __str__(self) -> str:
        return f"{self.storage.value} {self.offset:+} {self.alias_class}".rstrip()


class Elements(NamedTuple):
    """The elements of some arrays."""

    access: Access
    kinds: int  # Of the values that are stored. HOLE means that there may be holes.
    header: str = ""  # For plain arrays: the member that selects these arrays in a header field's alias class.
    is_presized: bool = False  # For plain arrays: they are given their length first, so a store is likely inside it.
    may_be_sparse: bool = True  # For plain arrays: they may keep elements outside their dense part.

    def __str__(self) -> str:
        return str(self.access)


class Cell(NamedTuple):
    """What `allocate` makes."""

    size: int
    class_number: int | None = None  # If it is known.

    def __str__(self) -> str:
        return f"{self.size} bytes"


class Address(NamedTuple):
    """A pointer within static data."""

    target: Data | Function
    offset: int = 0


Chunk = bytes | Address


@final
class Data:
    """A static object, aligned to 8 bytes. Only those that code can reach are emitted."""

    __slots__ = ("chunks", "class_number", "is_mutable", "is_root", "is_root_table", "name", "section")

    def __init__(
        self, name: str, chunks: Sequence[Chunk] = (), is_mutable: bool = False, is_root: bool = False
    ) -> None:
        self.name = name
        self.chunks = list(chunks)
        self.is_mutable = is_mutable
        self.is_root = is_root  # It may come to point into the heap, so the collector scans it.
        self.is_root_table = False  # It holds the start and the end of each root, and then a zero.
        self.class_number: int | None = None  # If it is a JavaScript object.
        self.section = ""  # An ELF section that it must be in.

    @property
    def size(self) -> int:
        return sum([WORD_SIZE if type(chunk) is Address else len(chunk) for chunk in self.chunks])

    @property
    def is_zero_filled(self) -> bool:
        return all(isinstance(chunk, bytes) and chunk.count(0) == len(chunk) for chunk in self.chunks)

    def __repr__(self) -> str:
        return f"@{self.name}"


Word = int | float | Address | Data | Function


def encode(storage: Storage, word: Word) -> Chunk:
    if type(word) is Address:
        return word
    if type(word) is Data or type(word) is Function:
        return Address(word)
    return _STRUCTS[storage].pack(word)


@final
class Struct:
    """The layout of a record that the runtime's core declares. Its size is a multiple of 8."""

    def __init__(self, name: str, base: Struct | None, fields: Sequence[tuple[str, Storage]]) -> None:
        self.name = name
        self.fields: dict[str, Access] = dict(base.fields) if base else {}
        end = base.size if base else 0
        for field, storage in fields:
            end += -end % storage.size
            self.fields[field] = Access(storage, end, get_field_class(name, field))
            end += storage.size
        self.size: int = end + -end % WORD_SIZE

    def record(self, **values: Word) -> list[Chunk]:
        """The contents of one record. Fields that are not given are zero."""
        chunks: list[Chunk] = []
        end = 0
        assert values.keys() <= self.fields.keys(), values
        for field, (storage, offset, _) in self.fields.items():
            if field in values:
                if offset > end:
                    chunks.append(bytes(offset - end))
                chunks.append(encode(storage, values[field]))
                end = offset + storage.size
        return [*chunks, bytes(self.size - end)] if end < self.size else chunks
