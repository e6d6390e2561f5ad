"""Records the JavaScript frames that an exception passes through, on exceptional edges only.

It runs on machine IR, so it influences no optimisation. Inlined frames come from `InlinedSpan`s. Stateless functions
are left alone, since the trace is module state; they throw only static errors, which carry their own location.
"""

import struct
from bisect import bisect_right
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Rep, Value, make_int
from jsvm.ir.memory import Data
from jsvm.ir.spans import list_source_frames
from jsvm.specialise.program import CompiledProgram
from jsvm.syntax.source import Source, Span

_SOURCE_FRAME = struct.Struct("<3i")  # The core's record of that name.
_MAX_NAME_LENGTH = 80


def insert_stack_traces(program: CompiledProgram, functions: list[Function]) -> None:
    names = _FunctionNames(program)
    for function in functions:
        if function not in program.stateless:
            _Tracer(function, program, names).run()


@final
class _FunctionNames:
    """Finds the innermost source function around a span."""

    def __init__(self, program: CompiledProgram) -> None:
        infos = {each.function.function_info for each in program.specializations.values() if each.function}
        self._ranges: dict[Source, list[tuple[int, int, str]]] = {}
        for info in infos:
            if info and info.span:
                self._ranges.setdefault(info.span.source, []).append((info.span.start, -info.span.end, info.name))
        for ranges in self._ranges.values():
            ranges.sort()

    def find_name(self, span: Span) -> str:
        ranges = self._ranges.get(span.source, [])
        for index in reversed(range(bisect_right(ranges, (span.start, 1 - span.end)))):
            if -ranges[index][1] >= span.end:
                return ranges[index][2][:_MAX_NAME_LENGTH] or "<anonymous>"
        return "<top level>"


@final
class _Tracer:
    def __init__(self, function: Function, program: CompiledProgram, names: _FunctionNames) -> None:
        self._builder = Builder(function)
        self._core: CoreLibrary = program.core
        self._stateless = program.stateless
        self._names = names
        self._table = Data("frames")
        self._bytes = bytearray()
        self._offsets: dict[object, int] = {}  # Of the prefixes and the frames in the table.
        self._exit: Block | None = None

    def run(self) -> None:
        builder, note_throw = self._builder, self._core.get_function("noteThrow")
        for block in list(builder.function.blocks):
            instrs = block.take_instrs()
            last = instrs[-1]
            builder.enter(block)
            for instr in instrs:
                builder.span = instr.span
                if instr.op is ops.THROW and isinstance(instr.args[0], Constant) and (site := self._find_site(instr)):
                    builder.jump(self._get_exit(), instr.args[0], site)
                    continue
                builder.append(instr)
                if instr.attr is note_throw and (site := self._find_site(instr)):
                    self._record(builder, instr.args[0], site)
                elif _may_throw(instr) and (site := self._find_site(instr)):
                    if last.op is ops.CHECK and last.args[0] is instr:
                        self._trace_handler(last, site)
                    else:
                        check, rest = Instr(ops.CHECK, [instr], span=instr.span), builder.new_block()
                        check.edges = [Edge(rest), Edge(self._get_exit(), [check, site])]
                        builder.append(check)
                        builder.enter(rest)
        self._table.chunks = [bytes(self._bytes)]

    def _trace_handler(self, check: Instr, site: Value) -> None:
        normal, handler = check.edges
        builder = Builder(self._builder.function)
        builder.enter(block := builder.function.new_block(cold=True))
        builder.span, exception = check.span, block.add_param()
        self._record(builder, exception, site)
        builder.jump(handler.target, *(exception if value is check else value for value in handler.args))
        check.edges = [normal, Edge(block, [check])]

    def _get_exit(self) -> Block:
        """The block that records a site and leaves the function with an exception."""
        if self._exit is None:
            builder = Builder(self._builder.function)
            self._exit = builder.function.new_block(cold=True)
            builder.enter(self._exit)
            exception = self._exit.add_param()
            self._record(builder, exception, self._exit.add_param(Rep.INT))
            builder.throw(exception)
        return self._exit

    def _record(self, builder: Builder, exception: Value, site: Value) -> None:
        address = builder.emit(ops.IADD, Constant(self._table, Rep.INT), site)
        builder.invoke(self._core.get_function("recordFrame"), exception, address)

    def _find_site(self, instr: Instr) -> Value | None:
        """The offset of the instruction's innermost frame in the table, with its flags. None in the runtime."""
        offset = None
        for span in reversed(list_source_frames(instr.span)):
            offset = self._add_frame(span, offset)
        if offset is None:
            return None
        callee = instr.attr
        if isinstance(callee, Function) and callee.name == "noteThrow":
            offset |= self._core.get_constant("THROW_SITE")
        elif instr.op is ops.THROW or callee in self._stateless or _is_leaf_of_core(callee):
            offset |= self._core.get_constant("ORIGIN_SITE")
        return make_int(offset)

    def _add_frame(self, span: Span, caller: int | None) -> int:
        file, _, line = span.brief.rpartition(":")
        prefix = self._intern(text := f"{self._names.find_name(span)} ({file}:", _encode_prefix(text))
        here = len(self._bytes)
        frame = _SOURCE_FRAME.pack(int(line), prefix - here, 0 if caller is None else caller - here)
        return self._intern((prefix, line, caller), frame)

    def _intern(self, key: object, encoded: bytes) -> int:
        if key not in self._offsets:
            self._offsets[key] = len(self._bytes)
            self._bytes += encoded
        return self._offsets[key]


def _encode_prefix(text: str) -> bytes:
    encoded = text.replace("\0", " ").encode(errors="replace")
    return encoded + bytes(4 - len(encoded) % 4)


def _may_throw(instr: Instr) -> bool:
    return instr.op is ops.INVOKE_POINTER or (isinstance(instr.attr, Function) and instr.attr.may_throw)


def _is_leaf_of_core(callee: object) -> bool:
    return isinstance(callee, Function) and callee.is_core and not callee.calls_back
