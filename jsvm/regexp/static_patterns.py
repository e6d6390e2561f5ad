"""Turns the patterns that a program spells out into static `Pattern` records with native matchers."""

import struct
from functools import cached_property

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
lazy from jsvm.core_compiler.library import CoreLibrary
lazy from jsvm.ir import ops
lazy from jsvm.ir.builder import Builder
lazy from jsvm.ir.graph import Constant, Function, Inlining, Rep, Storage
lazy from jsvm.ir.memory import Data, Word, encode
lazy from jsvm.regexp import bytecode, compiler, native, set_tests

# Native code costs compile time, so a pattern past these limits stays bytecode. Sizes are in bytecode instructions.
_MAX_NATIVE_PATTERN_SIZE = 400
_MAX_TOTAL_NARROW_SIZE = 4000
_MAX_TOTAL_WIDE_SIZE = 1000


class StaticPatterns:
    """Implements `jsvm.ir.entities.PatternTable` for one compilation."""

    def __init__(self, core: CoreLibrary, emits_native_code: bool = False) -> None:
        self._core = core
        self._emits_native_code = emits_native_code
        self._results: dict[tuple[str, str], compiler.CompiledPattern | str] = {}
        self._getters: dict[tuple[str, str], Function] = {}
        self._native_size = 0

    @cached_property
    def _compiler(self) -> compiler.PatternCompiler:
        return compiler.PatternCompiler(self._core)

    @cached_property
    def _set_tests(self) -> set_tests.SetTests:
        return set_tests.SetTests(self._core)

    def find_error(self, source: str, flags: str) -> str | None:
        if (source, flags) not in self._results:
            try:
                self._results[source, flags] = self._compiler.compile(source, flags)
            except compiler.PatternError as error:
                self._results[source, flags] = f"invalid regular expression: {str(error)[0].lower()}{str(error)[1:]}"
        result = self._results[source, flags]
        return result if isinstance(result, str) else None

    def get_getter(self, source: str, flags: str) -> Function:
        if (source, flags) not in self._getters:
            pattern = self._results[source, flags]
            assert not isinstance(pattern, str), pattern
            getter = self._getters[source, flags] = Function("getStaticPattern")
            getter.is_core, getter.effects, getter.inlining = True, ops.PURE, Inlining.ALWAYS
            Builder(getter).terminate(ops.RETURN, Constant(self._make_record(pattern), Rep.INT))
        return self._getters[source, flags]

    def _make_record(self, pattern: compiler.CompiledPattern) -> Data:
        core = self._core
        fields: dict[str, Word] = {**pattern.fields, **self._translate_matchers(pattern)}
        for field, interpreter in (("narrowMatcher", "interpretNarrow"), ("wideMatcher", "interpretWide")):
            if field not in fields:
                fields[field] = core.get_function(interpreter)
                fields["code"] = Data("code", [struct.pack(f"<{len(pattern.code)}i", *pattern.code)])
                fields["sets"] = Data("sets", [pattern.sets])
        if pattern.prefix_table:
            fields["prefixTable"] = Data("prefix", [pattern.prefix_table])
        if pattern.group_names:
            names = [encode(Storage.I64, core.get_string(name) if name else 0) for name in pattern.group_names]
            fields["groupNames"] = Data("groupNames", names)
        fields |= {"shape": core.get_data("STRING_SHAPE"), "source": core.get_string(pattern.source)}
        return Data("pattern", core.get_struct("Pattern").record(**fields))

    def _translate_matchers(self, pattern: compiler.CompiledPattern) -> dict[str, Function]:
        if not self._emits_native_code or len(pattern.code) > bytecode.MAX_INSTRUCTION_WORDS * _MAX_NATIVE_PATTERN_SIZE:
            return {}
        code = bytecode.decode_instructions(self._core, pattern)
        if len(code) > min(_MAX_NATIVE_PATTERN_SIZE, _MAX_TOTAL_NARROW_SIZE - self._native_size):
            return {}
        self._native_size += len(code)
        widths = {"narrowMatcher": False} | ({"wideMatcher": True} if self._native_size <= _MAX_TOTAL_WIDE_SIZE else {})
        return {
            field: native.translate_pattern(self._core, self._set_tests, pattern, code, is_wide)
            for field, is_wide in widths.items()
        }


def check_literals(graph: ModuleGraph) -> None:
    """Raise one `CompileError` for the malformed regular expression literals in the user's own files."""
    literals = [
        (module.span(node), *node.regex)
        for module in graph.modules
        if module.is_own
        for node in module.nodes
        if type(node) is ast.Literal and node.regex
    ]
    if not literals:
        return
    patterns = StaticPatterns(CoreLibrary("linux", "x86_64"))  # Only its record layouts are used; they never vary.
    messages = [(span, patterns.find_error(source, flags)) for span, source, flags in literals]
    if errors := [Diagnostic("error", message, span) for span, message in messages if message]:
        raise CompileError(errors)
