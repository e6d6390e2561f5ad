"""Runs the runtime's pattern compiler, runtime/core/regexp/compiler.js, inside this process.

It is built for the host on first use and cached, so patterns have one parser at compile time and at run time.
"""

import ctypes
import os
import struct
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from jsvm.cache import cached
from jsvm.codegen.jit import LoadedObject
from jsvm.codegen.llvm import OptimisedModule
from jsvm.codegen.module import emit_module
from jsvm.codegen.options import Options
from jsvm.codegen.targets import Target
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import CFunction, Constant, Edge, Function, Rep, Storage
from jsvm.ir.memory import WORD_SIZE, Access, Data
from jsvm.ir.reachability import Reachable
from jsvm.unicode.tables import get_data_version, load_table

_ENTRY_POINT = "jsvm_compile_pattern"
_ALLOCATORS = ("allocate", "allocateUninitializedBytes")
_STACK_CHECK = "checkStack"
_ARENA_CHUNK_BYTES = 1 << 14


class PatternError(Exception):
    """The pattern or its flags are malformed, or past a limit."""


class CompiledPattern(NamedTuple):
    """The contents of a `Pattern` record. `fields` holds its integer fields, by name."""

    source: str
    fields: Mapping[str, int]
    code: tuple[int, ...]
    sets: bytes
    prefix_table: bytes
    group_names: tuple[str | None, ...]  # Empty if no group has a name.


class _Arena:
    """Zeroed memory that stands in for the runtime's heap. It is never freed, as static variables may point into it."""

    def __init__(self) -> None:
        self._chunks: list[ctypes.Array[ctypes.c_int64]] = []
        self._next = self._end = 0

    def allocate(self, size: int) -> int:
        size += -size % WORD_SIZE
        if self._next + size >= self._end:
            chunk_size = max(size + WORD_SIZE, _ARENA_CHUNK_BYTES)
            self._chunks.append((ctypes.c_int64 * (chunk_size // WORD_SIZE))())
            self._next = ctypes.addressof(self._chunks[-1])
            self._end = self._next + chunk_size
        self._next += size
        return self._next - size

    def store(self, data: bytes) -> int:
        address = self.allocate(len(data))
        ctypes.memmove(address, data, len(data))
        return address


class PatternCompiler:
    def __init__(self, core: CoreLibrary) -> None:
        self._core = core
        self._arena = _Arena()
        self._table_addresses: dict[str, int] = {}
        self._callbacks = {
            **dict.fromkeys(_ALLOCATORS, ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(self._allocate)),
            _STACK_CHECK: ctypes.CFUNCTYPE(None)(lambda: None),  # The nesting limit fits the compiler's deep stack.
        }
        imports = {name: ctypes.cast(each, ctypes.c_void_p).value or 0 for name, each in self._callbacks.items()}
        self._library = LoadedObject(_load_object_code(), [_ENTRY_POINT], imports)
        self._entry_point = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 6)(self._library.address(_ENTRY_POINT))

    def compile(self, source: str, flags: str) -> CompiledPattern:
        """Raises `PatternError`. `source` is UTF-16 code units."""
        has_properties = "\\p" in source.lower()
        strings = [self._store_string(source), self._store_string(flags)]
        for name, letters in (("character_properties", "uv"), ("string_properties", "v")):
            is_needed = has_properties and not set(flags).isdisjoint(letters)
            strings.append(self._store_table(name) if is_needed else self._store_string(""))
        error_slot = self._arena.allocate(WORD_SIZE)
        if address := self._entry_point(*strings, error_slot):
            return self._read_pattern(source, address)
        raise PatternError(ctypes.string_at(_read_integer(error_slot)).decode())

    def _allocate(self, size: int) -> int:
        return self._arena.allocate(size)

    def _store_table(self, name: str) -> int:
        if name not in self._table_addresses:
            self._table_addresses[name] = self._store_string(load_table(name).decode("latin-1"))
        return self._table_addresses[name]

    def _store_string(self, text: str) -> int:
        is_wide = not text.isascii() and max(text) > "\xff"
        data = self._arena.store(text.encode("utf-16-le" if is_wide else "latin-1", "surrogatepass"))
        chunks = self._core.get_struct("StringCell").record(data=data, length=len(text), wide=is_wide)
        return self._arena.store(b"".join(chunk for chunk in chunks if isinstance(chunk, bytes)))

    def _read_record(self, name: str, address: int) -> dict[str, int]:
        fields = self._core.get_struct(name).fields
        return {field: _read_integer(address + access.offset, access.storage) for field, access in fields.items()}

    def _read_string(self, address: int) -> str:
        cell = self._read_record("StringCell", address)
        data = ctypes.string_at(cell["data"], cell["length"] << cell["wide"])
        return "".join(map(chr, memoryview(data).cast("H"))) if cell["wide"] else data.decode("latin-1")

    def _read_pattern(self, source: str, address: int) -> CompiledPattern:
        record = self._read_record("Pattern", address)
        layout = self._core.get_struct("Pattern").fields
        name_count = record["groupCount"] + 1 if record["groupNames"] else 0
        names = [_read_integer(record["groupNames"] + WORD_SIZE * group) for group in range(name_count)]
        prefix_size = self._core.get_constant("PREFIX_TABLE_BYTES") if record["prefixLength"] else 0
        return CompiledPattern(
            source,
            {field: value for field, value in record.items() if layout[field].storage is Storage.I32},
            struct.unpack(f"{record['codeLength']}i", ctypes.string_at(record["code"], 4 * record["codeLength"])),
            ctypes.string_at(record["sets"], 4 * record["setsLength"]),
            ctypes.string_at(record["prefixTable"], prefix_size),
            tuple(self._read_string(name) if name else None for name in names),
        )


def _read_integer(address: int, storage: Storage = Storage.I64) -> int:
    return int.from_bytes(ctypes.string_at(address, storage.size), "little", signed=storage.is_signed)


@cache
def _load_object_code() -> bytes:
    target = Target.parse()
    core = CoreLibrary(target.os, target.arch)
    own_paths = [__file__, *(path for path in core.directory.list_paths() if _is_compiler_source(path))]
    stamps = [(path, os.stat(path).st_mtime_ns) for path in own_paths]
    return cached("pattern-compiler", f"{target.triple} {get_data_version()} {stamps}", lambda: _build(core, target))


def _is_compiler_source(path: str) -> bool:
    return os.path.basename(os.path.dirname(path)) in ("core", "regexp", "string", "unicode")


def _build(core: CoreLibrary, target: Target) -> bytes:
    for name in (*_ALLOCATORS, _STACK_CHECK):
        core.replace_with_extern(name)
    entry_point = _make_entry_point(core)
    for function in Reachable([entry_point]).functions:
        for instr in function.instrs():
            for values in (instr.args, *(edge.args for edge in instr.edges)):
                values[:] = [_encode_constant(core, each) if isinstance(each, Constant) else each for each in values]
    options = Options("0")  # Building it costs far more than all the patterns that it will compile.
    return OptimisedModule(emit_module([entry_point], target, options), target, options).object_code()


def _encode_constant(core: CoreLibrary, constant: Constant) -> Constant:
    """No JavaScript catches an error here, so each is just its message."""
    match constant.value:
        case StaticError(message=message):
            return Constant(Data("message", [message.encode() + b"\0"]))
        case str() as text:
            return Constant(core.get_string(text))
    return constant


def _make_entry_point(core: CoreLibrary) -> Function:
    """Returns a `Pattern`, or returns 0 and stores a message in its last parameter."""
    function = Function(_ENTRY_POINT, Rep.INT)
    function.export = CFunction(_ENTRY_POINT, [Storage.I64] * 5, Storage.I64)
    source, letters, *tables, error_slot = (function.entry.add_param(Rep.INT) for _ in function.export.params)
    builder = Builder(function)
    handler = builder.new_block()
    builder.handler = Edge(handler)
    flags = builder.invoke(core.get_function("parsePatternFlags"), letters)
    builder.terminate(ops.RETURN, builder.invoke(core.get_function("compilePattern"), source, flags, *tables))
    builder.enter(handler)
    builder.emit(ops.STORE, error_slot, handler.add_param(), attr=Access(Storage.I64))
    builder.terminate(ops.RETURN, Constant(0, Rep.INT))
    return function
