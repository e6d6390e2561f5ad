"""Links relocatable objects into one, as `ld -r` does, and makes the result compact.

A hidden symbol joins one partition to another, and becomes local. Calls within an output section are resolved, and
equal constant pools and unwinding prologues are shared.
"""

import struct
from collections.abc import Hashable, Sequence
from typing import final

from jsvm.codegen.elf import format as elf
from jsvm.codegen.elf.format import InputObject, InputSection, ParsedObject, SectionHeader, Symbol
from jsvm.codegen.elf.grouping import choose_section_names
from jsvm.ir.cfg import find_reachable

_PROPERTY_SECTION = b".note.gnu.property"  # Every partition has the same, and an object may have only one.
_R_X86_64_PC32, _R_X86_64_PLT32 = 2, 4
_R_AARCH64_JUMP26, _R_AARCH64_CALL26 = 282, 283
_MAX_BRANCH_DISTANCE = 1 << 27  # AArch64's.
_WORD = struct.Struct("<I")
_FRAME_RECORD = struct.Struct("<II")  # Its length, and the distance back to its CIE, which is 0 in a CIE.


@final
class _OutputSymbol:
    def __init__(self, fields: Symbol) -> None:
        self.fields = fields
        self.index = 0  # Assigned last, since local symbols must come first.


@final
class _OutputSection:
    def __init__(self, name: bytes, header: SectionHeader, index: int) -> None:
        self.name, self.header, self.index = name, header, index
        self.contents = bytearray()
        self.size = 0
        self.alignment = 1
        self.relocations: list[tuple[int, int, _OutputSymbol, int]] = []
        self.symbol = _OutputSymbol(Symbol(b"", elf.STT_SECTION, 0, index, 0, 0))
        self._shared_offsets: dict[tuple[bytes, int], int] = {}

    def append(self, contents: bytes, size: int, alignment: int) -> int:
        """Returns the offset of `contents`."""
        self.alignment = max(self.alignment, alignment)
        offset = self.size + -self.size % max(alignment, 1)
        if self.header.type != elf.SHT_NOBITS:
            self.contents += bytes(offset - self.size) + contents
        self.size = offset + size
        return offset

    def append_shared(self, contents: bytes, alignment: int) -> int:
        """As `append`, unless the same contents have been shared before."""
        if (contents, alignment) not in self._shared_offsets:
            self._shared_offsets[contents, alignment] = self.append(contents, len(contents), alignment)
        return self._shared_offsets[contents, alignment]

    def add_relocation(self, offset: int, kind: int, target: _OutputSymbol, addend: int) -> None:
        """Applies it at once, if it is relative and its target is private to this section."""
        symbol = target.fields
        if symbol.section == self.index and symbol.is_local:
            distance = symbol.value + addend - offset
            if kind in (_R_X86_64_PC32, _R_X86_64_PLT32):
                return _WORD.pack_into(self.contents, offset, distance % (1 << 32))
            if kind in (_R_AARCH64_JUMP26, _R_AARCH64_CALL26) and abs(distance) < _MAX_BRANCH_DISTANCE:
                (instruction,) = _WORD.unpack_from(self.contents, offset)
                return _WORD.pack_into(self.contents, offset, instruction | (distance >> 2) % (1 << 26))
        return self.relocations.append((offset, kind, target, addend))


type _Reference = tuple[_OutputSymbol, int]  # A symbol and an addend.


def link_objects(sources: Sequence[InputObject]) -> bytes:
    """An object is left out unless it defines a public symbol, or one that is kept refers to it."""
    objects = [ParsedObject(source) for source in sources]
    definitions = {
        each.get_identity(symbol): each.sections[symbol.section]
        for each in objects
        for symbol in each.globals
        if symbol.section
    }
    used = find_reachable(
        [each for each in objects if any(symbol.section and symbol.is_public for symbol in each.globals)] or objects,
        lambda user: [found.owner for each in user.globals if (found := definitions.get(user.get_identity(each)))],
    )
    objects = [each for each in objects if each in used]
    return _Linker(objects, choose_section_names(objects, definitions)).write_object()


@final
class _Linker:
    def __init__(self, objects: list[ParsedObject], group_names: dict[InputSection, bytes]) -> None:
        self._file_header = objects[0].file_header
        self._sections: dict[Hashable, _OutputSection] = {}
        self._placements: dict[InputSection, tuple[_OutputSection, int]] = {}  # A destination, and the offset there.
        self._symbols: list[_OutputSymbol] = []
        self._globals: dict[Hashable, _Reference] = {}
        self._name_counts: dict[bytes, int] = {}
        sections = [section for each in objects for section in each.sections.values()]
        for section in sorted(sections, key=lambda each: each.name.startswith(b".text.unlikely")):
            self._add_section(section, group_names.get(section))
        for each in objects:
            for symbol in each.globals:
                if symbol.section != elf.SHN_UNDEF:
                    self._globals[each.get_identity(symbol)] = self._define_symbol(each, symbol)
        for each in objects:
            self._add_relocations(each)

    def _add_section(self, source: InputSection, group_name: bytes | None) -> None:
        header = source.header
        if group_name and not header.size and not self._has_symbols(source):
            return
        if group_name:
            header = header._replace(
                flags=header.flags & (elf.SHF_WRITE | elf.SHF_ALLOC | elf.SHF_EXECINSTR), entry_size=0
            )
        name = group_name or source.name
        key = name, header.type, header.flags, header.entry_size
        if key not in self._sections:
            self._sections[key] = _OutputSection(name, header, len(self._sections) + 1)
        section = self._sections[key]
        if name == b".eh_frame":
            offset = _append_frames(section, source)
        elif name == _PROPERTY_SECTION or (group_name and source.header.flags & elf.SHF_MERGE):
            offset = section.append_shared(source.contents, header.alignment)
        else:
            offset = section.append(source.contents, header.size, header.alignment)
        self._placements[source] = section, offset

    def _has_symbols(self, section: InputSection) -> bool:
        return any(section.owner.sections.get(symbol.section) is section for symbol in section.owner.symbols)

    def _define_symbol(self, source: ParsedObject, symbol: Symbol) -> _Reference:
        input_section = source.sections[symbol.section]
        section, offset = self._placements[input_section]
        kind = symbol.info & 0xF
        is_constant = input_section.header.flags & elf.SHF_MERGE and not section.header.flags & elf.SHF_MERGE
        if kind == elf.STT_SECTION or is_constant or (kind == elf.STT_OBJECT and not symbol.is_public):
            return section.symbol, offset + symbol.value  # Static data needs no name.
        symbol = symbol._replace(section=section.index, value=offset + symbol.value)
        if not symbol.is_public:
            symbol = symbol._replace(name=self._make_unique_name(symbol.name), info=kind, visibility=0)
        return self._add_symbol(symbol), 0

    def _add_symbol(self, symbol: Symbol) -> _OutputSymbol:
        self._symbols.append(_OutputSymbol(symbol))
        return self._symbols[-1]

    def _make_unique_name(self, name: bytes) -> bytes:
        """LLVM's JIT looks up even local symbols by name."""
        unique_name = name
        while unique_name in self._name_counts:
            self._name_counts[name] += 1
            unique_name = b"%s.%d" % (name, self._name_counts[name])
        self._name_counts[unique_name] = 1
        return unique_name

    def _add_relocations(self, source: ParsedObject) -> None:
        references: dict[int, _Reference] = {}
        for index, symbol in enumerate(source.symbols):
            if not symbol.is_local:
                identity = source.get_identity(symbol)
                if identity not in self._globals:
                    assert symbol.is_public, f"no partition defines {symbol.name!r}"
                    self._globals[identity] = self._add_symbol(symbol), 0
                references[index] = self._globals[identity]
            elif index and symbol.info != elf.STT_FILE:
                references[index] = self._define_symbol(source, symbol)
        for input_section in source.sections.values():
            for offset, kind, index, addend in input_section.relocations:
                section, start = self._placements[input_section]
                target, target_offset = references[index]
                section.add_relocation(start + offset, kind, target, addend + target_offset)

    def write_object(self) -> bytes:
        sections = list(self._sections.values())
        targets = {target for section in sections for _, _, target, _ in section.relocations}
        symbols = [*(each.symbol for each in sections if each.symbol in targets), *self._symbols]
        symbols.sort(key=lambda symbol: not symbol.fields.is_local)
        for index, symbol in enumerate(symbols, 1):
            symbol.index = index
        output, strings = bytearray(elf.HEADER.size), bytearray(1)
        headers = [bytes(elf.SECTION_HEADER.size)]
        symbol_table_index = len(sections) + 1
        string_table_index = symbol_table_index + 1

        def add_string(text: bytes) -> int:
            strings.extend(text + b"\0" if text else b"")
            return len(strings) - len(text) - 1

        def write_section(header: SectionHeader, contents: bytes | bytearray) -> bytes:
            output.extend(bytes(-len(output) % min(header.alignment, 16)))
            header = header._replace(offset=len(output), size=max(header.size, len(contents)))
            output.extend(contents)
            return elf.SECTION_HEADER.pack(*header)

        relocation_headers = []
        for section in sections:
            prefix = b".rela" if section.relocations else b""
            name = add_string(prefix + section.name)
            header = section.header._replace(name=name + len(prefix), size=section.size, alignment=section.alignment)
            headers.append(write_section(header, section.contents))
            if section.relocations:
                pack = elf.RELOCATION.pack
                table = b"".join([pack(at, kind, to.index, addend) for at, kind, to, addend in section.relocations])
                links = symbol_table_index, section.index
                header = SectionHeader(name, elf.SHT_RELA, elf.SHF_INFO_LINK, 0, 0, 0, *links, 8, elf.RELOCATION.size)
                relocation_headers.append(write_section(header, table))

        table = b"".join(elf.SYMBOL.pack(add_string(each.fields.name), *each.fields[1:]) for each in symbols)
        links = string_table_index, 1 + sum(each.fields.is_local for each in symbols)
        header = SectionHeader(add_string(b".symtab"), elf.SHT_SYMTAB, 0, 0, 0, 0, *links, 8, elf.SYMBOL.size)
        headers.append(write_section(header, bytes(elf.SYMBOL.size) + table))
        header = SectionHeader(add_string(b".strtab"), elf.SHT_STRTAB, 0, 0, 0, 0, 0, 0, 1, 0)
        headers += [write_section(header, strings), *relocation_headers]

        output.extend(bytes(-len(output) % 8))
        fields = self._file_header
        elf.HEADER.pack_into(output, 0, *fields[:6], len(output), *fields[7:12], len(headers), string_table_index)
        return bytes(output) + b"".join(headers)


def _append_frames(section: _OutputSection, source: InputSection) -> int:
    """Appends unwinding records, sharing the CIE that starts them. Returns where `source` would start in `section`."""
    contents = bytearray(source.contents)
    cie_size: int = _FRAME_RECORD.unpack_from(contents)[0] + _WORD.size
    cie_offset = section.append_shared(source.contents[:cie_size], _WORD.size)
    start, offset = section.size - cie_size, cie_size
    while offset < len(contents):
        length, distance = _FRAME_RECORD.unpack_from(contents, offset)
        if distance == offset + _WORD.size:
            _FRAME_RECORD.pack_into(contents, offset, length, distance + start - cie_offset)
        offset += length + _WORD.size
    section.append(bytes(contents[cie_size:]), len(contents) - cie_size, _WORD.size)
    return start
