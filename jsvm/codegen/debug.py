"""DWARF for -g: JavaScript's files, lines and function names, and at -O0 its variables.

The runtime is left out, so a debugger steps over it, and code inlined from it takes the line of what came before.
"""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from jsvm.codegen.options import Options
from jsvm.codegen.targets import Target
from jsvm.codegen.text import Metadata, quote_string
from jsvm.ir import model, ops
from jsvm.ir.graph import FLOAT_REPS, Function, Rep, Value, get_op
from jsvm.syntax.source import Source, Span

_DWARF_VERSION = 4
_LAST_COLUMN = 0xFFFF
_DOUBLE = '!DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)'
_BOOL = '!DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)'
_CONSTANTS = {
    model.HOLE_BITS: "uninitialized",
    model.NULL_BITS: "null",
    model.FALSE_BITS: "false",
    model.TRUE_BITS: "true",
    model.UNDEFINED_BITS: "undefined",
}


class _CodeWriter(Protocol):
    """The part of `InstructionWriter` that storing a variable needs."""

    lines: list[str]
    location: str

    def do(self, text: str) -> None: ...
    def slot(self, type: str) -> str: ...
    def pointer(self, value: Value) -> str: ...
    def narrow(self, value: Value, type: str) -> str: ...


class DebugInfo:
    def __init__(self, metadata: Metadata, target: Target, options: Options) -> None:
        self.node = metadata.node
        self.is_optimised = options.level != "0"
        self._uses_codeview = target.is_msvc
        self._unit: str | None = None

    def describe(self, function: Function) -> FunctionDebugInfo | None:
        for span in (function.span, *(instr.span for instr in function.instrs())):
            if span and not span.source.is_runtime:
                return FunctionDebugInfo(self, function, span)
        return None

    def file(self, source: Source) -> str:
        return self.node(f"!DIFile(filename: {quote_string(source.path)}, directory: {quote_string(os.getcwd())})")

    def unit(self, file: str) -> str:
        """There is one, named after the first file to ask. Debuggers know no JavaScript, so it claims to be C."""
        self._unit = self._unit or self.node(
            f'distinct !DICompileUnit(language: DW_LANG_C99, file: {file}, producer: "jsvm", '
            f"isOptimized: {str(self.is_optimised).lower()}, emissionKind: FullDebug)"
        )
        return self._unit

    @cached_property
    def value_type(self) -> str:
        """The core's DebugValue, as a variant record. A debugger shows only the member that `variant` selects."""
        node = self.node

        def format_list(items: Iterable[str]) -> str:
            return node(f"!{{{', '.join(map(node, items))}}}")

        character = node('!DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)')
        word = node('!DIBasicType(name: "int64_t", size: 64, encoding: DW_ATE_signed)')
        pointer = node("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)")

        def make_enumeration(members: Iterable[tuple[int, str]]) -> str:
            names = format_list(f'!DIEnumerator(name: "{name}", value: {bits})' for bits, name in members)
            return node(
                f"!DICompositeType(tag: DW_TAG_enumeration_type, baseType: {word}, size: 64, elements: {names})"
            )

        variants = [
            ("constant", make_enumeration(_CONSTANTS.items())),
            ("number", node(_DOUBLE)),
            ("string", node(f"!DIDerivedType(tag: DW_TAG_pointer_type, baseType: {character}, size: 64)")),
            *((name, pointer) for name in ("rope", "symbol", "bigint", "array", "function", "object")),
        ]
        member = "!DIDerivedType(tag: DW_TAG_member, "
        members = format_list(
            f'{member}name: "value", baseType: {type}, size: 64, offset: 64, extraData: i64 {index})'
            for index, (_, type) in enumerate(variants)
        )
        names = make_enumeration(enumerate(name for name, _ in variants))
        selector = node(f'{member}name: "type", baseType: {names}, size: 64)')
        part = f"!DICompositeType(tag: DW_TAG_variant_part, size: 192, elements: {members}, discriminator: {selector})"
        return node(
            '!DICompositeType(tag: DW_TAG_structure_type, name: "JavaScriptValue", size: 192, '
            f"elements: {format_list([part])})"
        )

    def format_named_metadata(self) -> list[str]:
        return [] if self._unit is None else [f"!llvm.dbg.cu = !{{{self._unit}}}"]

    def list_flags(self) -> list[str]:
        if self._unit is None:
            return []
        format = '!"CodeView", i32 1' if self._uses_codeview else f'!"Dwarf Version", i32 {_DWARF_VERSION}'
        return [f"!{{i32 2, {flag}}}" for flag in (format, '!"Debug Info Version", i32 3')]


class FunctionDebugInfo:
    def __init__(self, info: DebugInfo, function: Function, span: Span) -> None:
        self._info = info
        self._span = span
        self._file = file = info.file(span.source)
        type = info.node("!DISubroutineType(types: !{})")
        flags = "DISPFlagDefinition | DISPFlagOptimized" if info.is_optimised else "DISPFlagDefinition"
        self.subprogram = info.node(
            f"distinct !DISubprogram(name: {quote_string(function.name)}, scope: {file}, file: {file}, "
            f"line: {span.line}, scopeLine: {span.line}, type: {type}, spFlags: {flags}, unit: {info.unit(file)})"
        )
        self._location = self._first_location = self._make_location(span)
        self._slots: dict[str, str] = {}

    def location(self, span: Span | None) -> str:
        if span and not span.source.is_runtime:
            self._location = self._make_location(span)
        elif span and self._is_in_prologue():
            return ""
        return f", !dbg {self._location}"

    def _is_in_prologue(self) -> bool:
        """There, code that stores a variable has no location, so parameters are in place at a function's breakpoint."""
        return self._location == self._first_location and not self._info.is_optimised

    def assign(self, writer: _CodeWriter, name: str, value: Value) -> None:
        """Stores a value where a debugger looks for its variable; see jsvm/opt/late/debug_values.py."""
        if self._info.is_optimised or value.rep is Rep.VOID:
            return
        if get_op(value) is ops.STACK_SLOT:
            self._declare(writer, name, writer.pointer(value), self._info.value_type)
            return
        type, debug_type = ("double", _DOUBLE) if value.rep in FLOAT_REPS else ("i8", _BOOL)
        if name not in self._slots:
            self._slots[name] = writer.slot(type)
            self._declare(writer, name, self._slots[name], self._info.node(debug_type))
        if self._is_in_prologue():
            writer.location = ""
        writer.do(f"store {type} {writer.narrow(value, type)}, ptr {self._slots[name]}")

    def _declare(self, writer: _CodeWriter, name: str, slot: str, type: str) -> None:
        variable = self._info.node(
            f"!DILocalVariable(name: {quote_string(name)}, scope: {self.subprogram}, file: {self._file}, type: {type})"
        )
        writer.lines.append(f"  #dbg_declare(ptr {slot}, {variable}, !DIExpression(), {self._first_location})")

    def _make_location(self, span: Span) -> str:
        scope = self.subprogram
        if span.source is not self._span.source:
            file = self._info.file(span.source)
            scope = self._info.node(f"!DILexicalBlockFile(scope: {scope}, file: {file}, discriminator: 0)")
        line, column = span.source.location(span.start)
        return self._info.node(f"!DILocation(line: {line}, column: {min(column, _LAST_COLUMN)}, scope: {scope})")
