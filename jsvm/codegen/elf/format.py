"""The records of a little-endian ELF64 relocatable object, and a reader for one."""

import struct
from collections.abc import Hashable, Mapping
from typing import NamedTuple, final

HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
SECTION_HEADER = struct.Struct("<IIQQQQIIQQ")
SYMBOL = struct.Struct("<IBBHQQ")
RELOCATION = struct.Struct("<QIIq")  # An offset, a type, a symbol's index and an addend.

SHT_NULL, SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_RELA, SHT_NOBITS = 0, 1, 2, 3, 4, 8
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_INFO_LINK = 0x1, 0x2, 0x4, 0x10, 0x40
STB_LOCAL = 0
STT_OBJECT, STT_SECTION, STT_FILE = 1, 3, 4
STV_HIDDEN = 2
SHN_UNDEF = 0
_TABLE_TYPES = (SHT_NULL, SHT_SYMTAB, SHT_STRTAB, SHT_RELA)


class InputObject(NamedTuple):
    """`identities` gives a key for each symbol that is local to the program. Equal keys mean the same symbol."""

    code: bytes
    identities: Mapping[bytes, Hashable]


class SectionHeader(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Symbol(NamedTuple):
    name: bytes
    info: int
    visibility: int
    section: int
    value: int
    size: int

    @property
    def is_local(self) -> bool:
        return self.info >> 4 == STB_LOCAL

    @property
    def is_public(self) -> bool:
        return not self.is_local and self.visibility != STV_HIDDEN


@final
class InputSection:
    def __init__(self, owner: ParsedObject, name: bytes, header: SectionHeader, contents: bytes) -> None:
        self.owner, self.name, self.header, self.contents = owner, name, header, contents
        self.relocations: list[tuple[int, int, int, int]] = []


@final
class ParsedObject:
    def __init__(self, source: InputObject) -> None:
        self._code, self._identities = source
        self.file_header = HEADER.unpack_from(self._code)
        *_, table_offset, _, _, _, _, _, count, names_index = self.file_header
        table = self._code[table_offset : table_offset + count * SECTION_HEADER.size]
        headers = list(map(SectionHeader._make, SECTION_HEADER.iter_unpack(table)))
        symbol_table = next(each for each in headers if each.type == SHT_SYMTAB)
        self.symbols = [
            Symbol(self._read_string(headers[symbol_table.link], name), *fields)
            for name, *fields in SYMBOL.iter_unpack(self._read_contents(symbol_table))
        ]
        self.globals = self.symbols[symbol_table.info :]
        self.sections = {
            index: InputSection(
                self, self._read_string(headers[names_index], each.name), each, self._read_contents(each)
            )
            for index, each in enumerate(headers)
            if each.type not in _TABLE_TYPES
        }
        for header in headers:
            if header.type == SHT_RELA:
                self.sections[header.info].relocations += RELOCATION.iter_unpack(self._read_contents(header))

    def get_identity(self, symbol: Symbol) -> Hashable:
        return self._identities.get(symbol.name, symbol.name)

    def _read_contents(self, header: SectionHeader) -> bytes:
        return b"" if header.type == SHT_NOBITS else self._code[header.offset : header.offset + header.size]

    def _read_string(self, table: SectionHeader, offset: int) -> bytes:
        start = table.offset + offset
        return self._code[start : self._code.index(0, start)]
