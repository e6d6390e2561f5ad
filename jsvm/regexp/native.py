"""Translates a pattern's bytecode to a matcher in machine IR, for one width of subject.

It has the interpreter's registers and backtrack stack, but defers the push of a choice point: a failure in the
straight-line code after it jumps to the alternative directly, and a match that comes first never pushes it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Block, Constant, Edge, Function, Local, Op, Rep, Storage, Value, make_bool, make_int
from jsvm.ir.memory import Access
from jsvm.ir.ssa import promote_locals
from jsvm.regexp.bytecode import NARROW_UNIT_COUNT, CharacterSet, Instruction
from jsvm.regexp.compiler import CompiledPattern
from jsvm.regexp.set_tests import SetTests

_WORD = Storage.I32  # Of a register, and of each part of a backtrack entry.
_LITERAL_STORAGES = (Storage.U32, Storage.U16, Storage.U8)
_FIXED_WIDTH_INSTRUCTIONS = ("UNIT", "SET")


class _DeferredChoice(NamedTuple):
    """A choice point that is not on the stack yet. A failure goes to `alternative`; `push` emits the push."""

    alternative: Block
    push: Callable[[], None]


def translate_pattern(
    core: CoreLibrary, set_tests: SetTests, pattern: CompiledPattern, code: Sequence[Instruction], is_wide: bool
) -> Function:
    return _Translator(core, set_tests, pattern, is_wide).translate(code)


class _Translator:
    def __init__(self, core: CoreLibrary, set_tests: SetTests, pattern: CompiledPattern, is_wide: bool) -> None:
        self._core = core
        self._set_tests = set_tests
        self._fields = pattern.fields
        self._is_wide = is_wide
        self._unit_storage = Storage.U16 if is_wide else Storage.U8
        self._entry_size: int = core.get_constant("BACKTRACK_ENTRY_BYTES")
        self._function = function = Function("matchWide" if is_wide else "matchNarrow", Rep.INT)
        function.is_core, function.effects = True, ops.USES_MEMORY
        self._builder = Builder(function)
        parameters = [function.entry.add_param(Rep.INT) for _ in range(5)]
        self._pattern, self._subject, first_start, self._last_start, self._registers = parameters
        self._position, self._next_start, self._top, self._span_minimum = (Local("", Rep.INT) for _ in range(4))

        self._data = self._call("getStringData", self._subject)
        self._length = self._load_field(self._subject, "StringCell", "length")
        self._stack = self._builder.emit(ops.STACK_SLOT, attr=core.get_constant("BACKTRACK_STACK_BYTES"))
        self._write(self._top, self._call("initializeBacktrackStack", self._stack))
        self._write(self._next_start, first_start)
        self._write(self._position, first_start)
        for group in range(1, pattern.fields["groupCount"] + 1):
            self._store(self._registers, 2 * group * _WORD.size, make_int(-1), Storage.I64)

        self._labels: dict[int, Block] = {}
        self._resume_blocks: list[Block] = []  # An entry resumes at the block whose index, plus 1, it starts with.
        self._deferred: _DeferredChoice | None = None
        self._is_stack_empty = True  # At the current instruction, on every path.
        self._has_pushes = False
        self._last_span_minimum: Value = first_start  # A BACK_OFF always follows its span.
        self._attempt, self._backtrack = function.new_block(), function.new_block()
        self._overflow = function.new_block(cold=True)

    def translate(self, code: Sequence[Instruction]) -> Function:
        self._labels = {each.target: self._function.new_block() for each in code if each.target is not None}
        loop_heads = {each.target for each in code if each.target is not None and each.target <= each.offset}
        run: list[Instruction] = []
        for instruction in code:
            label = self._labels.get(instruction.offset)
            if run and (label or instruction.name not in _FIXED_WIDTH_INSTRUCTIONS):
                self._translate_run(run)
                run = []
            if label:
                self._push_deferred()
                self._continue_in(label)
                self._is_stack_empty &= instruction.offset not in loop_heads
            if instruction.name in _FIXED_WIDTH_INSTRUCTIONS:
                run.append(instruction)
            else:
                getattr(self, f"_translate_{instruction.name.lower()}")(*instruction.operands)
        self._emit_backtrack()
        self._builder.enter(self._overflow)
        self._return("BACKTRACK_OVERFLOW")
        promote_locals(self._function)
        return self._function

    # Values and control flow

    def _emit(self, op: Op, *operands: Value | int) -> Value:
        return self._builder.emit(op, *(make_int(each) if isinstance(each, int) else each for each in operands))

    def _call(self, name: str, *arguments: Value | int) -> Value:
        values = (make_int(each) if isinstance(each, int) else each for each in arguments)
        return self._builder.invoke(self._core.get_function(name), *values)

    def _read(self, local: Local) -> Value:
        return self._builder.emit(ops.READ, attr=local, rep=Rep.INT)

    def _write(self, local: Local, value: Value) -> None:
        self._builder.emit(ops.WRITE, value, attr=local)

    def _load(self, base: Value, offset: int, storage: Storage = _WORD) -> Value:
        return self._builder.emit(ops.LOAD, base, attr=Access(storage, offset))

    def _store(self, base: Value, offset: int, value: Value, storage: Storage = _WORD) -> None:
        self._builder.emit(ops.STORE, base, value, attr=Access(storage, offset))

    def _load_field(self, base: Value, record: str, field: str) -> Value:
        return self._builder.emit(ops.LOAD, base, attr=self._core.get_struct(record).fields[field])

    def _load_register(self, register: int) -> Value:
        return self._load(self._registers, register * _WORD.size)

    def _store_register(self, register: int, value: Value) -> None:
        self._store(self._registers, register * _WORD.size, value)

    def _has_mode(self, mode: int, name: str) -> bool:
        return bool(mode & self._core.get_constant(name))

    def _return(self, result_name: str) -> None:
        self._builder.terminate(ops.RETURN, make_int(self._core.get_constant(result_name)))

    def _continue_in(self, block: Block) -> None:
        self._builder.jump(block)
        self._builder.enter(block)

    def _continue_if(self, condition: Value, otherwise: Block) -> None:
        rest = self._function.new_block()
        if isinstance(condition, Constant):
            self._builder.jump(rest if condition.value else otherwise)
        else:
            self._builder.branch(condition, rest, otherwise)
        self._builder.enter(rest)

    def _get_failure_block(self) -> Block:
        if self._deferred:
            return self._deferred.alternative
        return self._attempt if self._is_stack_empty else self._backtrack

    def _require(self, condition: Value) -> None:
        self._continue_if(condition, self._get_failure_block())

    def _move_to(self, position: Value) -> None:
        """Fails if `position` is negative."""
        self._require(self._emit(ops.ILE, 0, position))
        self._write(self._position, position)

    # The subject

    def _test_unit(self, members: CharacterSet, index: Value) -> Value:
        unit = self._builder.emit(ops.LOAD, self._data, index, attr=Access(self._unit_storage))
        return self._set_tests.emit_test(self._builder, members, unit, self._is_wide)

    def _test_index(self, members: CharacterSet, index: Value) -> Value:
        """As `_test_unit`, for an index that may be outside the subject, where the result is false."""
        inside, outside, done = (self._function.new_block() for _ in range(3))
        self._builder.branch(self._emit(ops.ULT, index, self._length), inside, outside)
        self._builder.enter(inside)
        self._builder.jump(done, self._test_unit(members, index))
        self._builder.enter(outside)
        self._builder.jump(done, make_bool(False))
        self._builder.enter(done)
        return done.add_param(Rep.BOOL)

    def _continue_if_next(self, members: CharacterSet, position: Value, otherwise: Block) -> None:
        matched = self._function.new_block()
        self._continue_if(self._emit(ops.ILT, position, self._length), matched if members.includes_end else otherwise)
        self._continue_if(self._test_unit(members, position), otherwise)
        self._continue_in(matched)

    # The backtrack stack

    def _push(self, *words: Value) -> None:
        self._has_pushes, self._is_stack_empty = True, False
        top = self._read(self._top)
        for index, word in enumerate(words):
            self._store(top, index * _WORD.size, word)
        top = self._emit(ops.IADD, top, self._entry_size)
        self._write(self._top, top)
        grow, done = self._function.new_block(cold=True), self._function.new_block()
        self._builder.branch(
            self._emit(ops.IEQ, top, self._load_field(self._stack, "BacktrackStack", "limit")), grow, done
        )
        self._builder.enter(grow)
        top = self._call("growBacktrackStack", self._stack)
        self._write(self._top, top)
        self._builder.branch(self._emit(ops.IEQ, top, 0), self._overflow, done)
        self._builder.enter(done)

    def _push_choice(self, resume: Block, *state: Value) -> None:
        self._resume_blocks.append(resume)
        self._push(make_int(len(self._resume_blocks)), *state)

    def _defer_choice(self, resume: Block, position: Value, push: Callable[[], None]) -> None:
        current, alternative = self._builder.block, self._function.new_block()
        self._builder.enter(alternative)
        self._write(self._position, position)
        self._builder.jump(resume)
        self._builder.block = current
        self._deferred = _DeferredChoice(alternative, push)

    def _push_deferred(self) -> None:
        deferred, self._deferred = self._deferred, None
        if deferred and self._builder.block is not None:
            deferred.push()

    def _assign_register(self, register: int, value: Value) -> None:
        self._push_deferred()
        self._push(make_int(~register), self._load_register(register))
        self._store_register(register, value)

    def _emit_backtrack(self) -> None:
        builder = self._builder
        builder.enter(self._backtrack)
        if not self._has_pushes:
            builder.jump(self._attempt)
            return
        self._call("pollInterrupt")
        top = self._read(self._top)
        tag = self._load(top, -self._entry_size)
        self._continue_if(self._emit(ops.INE, tag, 0), self._attempt)
        top = self._emit(ops.ISUB, top, self._entry_size)
        self._write(self._top, top)
        value = self._load(top, _WORD.size)
        undo = self._function.new_block()
        self._continue_if(self._emit(ops.ILT, 0, tag), undo)
        self._write(self._position, value)
        self._write(self._span_minimum, self._load(top, 2 * _WORD.size))
        edges = [Edge(block) for block in self._resume_blocks or [self._attempt]]
        builder.terminate(ops.SWITCH, tag, edges=edges, attr=SwitchCases(range(1, len(edges))))
        builder.enter(undo)
        builder.emit(ops.STORE, self._registers, self._emit(ops.IXOR, tag, -1), value, attr=Access(_WORD))
        builder.jump(self._backtrack)

    # Instructions, as runtime/core/regexp/bytecode.js specifies them

    def _translate_next_start(self) -> None:
        self._continue_in(self._attempt)
        if self._fields["maxStart"]:  # An anchored pattern makes only one attempt.
            self._call("pollInterrupt")
        not_matched = self._function.new_block()
        start = self._read(self._next_start)
        self._continue_if(self._emit(ops.ILE, start, self._last_start), not_matched)
        self._write(self._position, start)
        found = self._function.new_block()
        if self._fields["prefixLength"] or self._fields["searchesByLine"]:
            self._continue_if(self._emit(ops.ILT, start, self._last_start), found)
            if self._fields["searchesByLine"]:
                start = self._call("findLineStart", self._subject, start, self._last_start)
            else:
                finder = "findWideCandidate" if self._is_wide else "findNarrowCandidate"
                start = self._call(finder, self._pattern, self._subject, start, self._last_start)
            self._continue_if(self._emit(ops.ILE, 0, start), not_matched)
            self._write(self._position, start)
        self._builder.jump(found)
        self._builder.enter(not_matched)
        self._return("NOT_MATCHED")
        self._builder.enter(found)
        self._translate_mark(0)
        self._write(self._next_start, self._emit(ops.IADD, self._read(self._position), 1))

    def _translate_match(self) -> None:
        self._translate_mark(1)
        self._return("MATCHED")

    def _translate_fail(self) -> None:
        self._builder.jump(self._get_failure_block())

    def _translate_run(self, run: Sequence[Instruction]) -> None:
        """Consecutive instructions that each consume one code unit share a bounds check."""
        position = self._read(self._position)
        end = self._emit(ops.IADD, position, len(run))
        self._require(self._emit(ops.ILE, end, self._length))
        index = 0
        for is_literal, group in groupby(run, self._is_literal):
            operands = [each.operands for each in group]
            if is_literal:
                self._compare_literal(position, index, [unit for unit, _ in operands if isinstance(unit, int)])
            else:
                for offset, each in enumerate(operands, index):
                    self._require(self._test_unit(_as_set(each), self._emit(ops.IADD, position, offset)))
            index += len(operands)
        self._write(self._position, end)

    def _is_literal(self, instruction: Instruction) -> bool:
        match instruction.operands:
            case (int() as unit, int() as other_unit):
                return unit == other_unit and (self._is_wide or unit < NARROW_UNIT_COUNT)
        return False

    def _compare_literal(self, position: Value, index: int, units: Sequence[int]) -> None:
        unit_size = self._unit_storage.size
        address = self._emit(ops.IADD, self._data, self._emit(ops.IMUL, position, unit_size))
        expected = b"".join(unit.to_bytes(unit_size, "little") for unit in units)
        offset = index * unit_size
        while expected:
            storage = next(each for each in _LITERAL_STORAGES if each.size <= len(expected))
            word = int.from_bytes(expected[: storage.size], "little")
            self._require(self._emit(ops.IEQ, self._load(address, offset, storage), word))
            offset, expected = offset + storage.size, expected[storage.size :]

    def _translate_step(self, members: CharacterSet, mode: int) -> None:
        position = self._read(self._position)
        if self._is_wide and self._has_mode(mode, "MODE_CODE_POINTS"):
            encoded = self._set_tests.get_encoded_set(members)
            self._move_to(self._call("matchCharacter", encoded, self._subject, position, mode))
            return
        is_backward = self._has_mode(mode, "MODE_BACKWARD")
        moved = self._emit(ops.IADD, position, -1 if is_backward else 1)
        self._require(self._test_index(members, moved if is_backward else position))
        self._write(self._position, moved)

    def _translate_span(self, members: CharacterSet, min_count: int, max_count: int) -> None:
        start = self._read(self._position)
        end = self._length
        if max_count != self._core.get_constant("UNBOUNDED"):
            end = self._emit(ops.IMIN, self._emit(ops.IADD, start, max_count), end)
        head, done = self._function.new_block(), self._function.new_block()
        self._continue_in(head)
        position = self._read(self._position)
        self._continue_if(self._emit(ops.ILT, position, end), done)
        self._continue_if(self._test_unit(members, position), done)
        self._write(self._position, self._emit(ops.IADD, position, 1))
        self._builder.jump(head)
        self._builder.enter(done)
        minimum = self._emit(ops.IADD, start, min_count)
        if min_count:
            self._require(self._emit(ops.ILE, minimum, self._read(self._position)))
        self._last_span_minimum = minimum

    def _translate_span_code_points(self, members: CharacterSet, min_count: int, max_count: int) -> None:
        if not self._is_wide:
            self._translate_span(members, min_count, max_count)
            return
        match_code_points = partial(
            self._call, "matchCodePoints", self._set_tests.get_encoded_set(members), self._subject
        )
        if min_count:
            self._move_to(match_code_points(self._read(self._position), min_count, min_count))
        self._last_span_minimum = self._read(self._position)
        self._write(self._position, match_code_points(self._last_span_minimum, 0, max_count - min_count))

    def _translate_back_off(self, members: CharacterSet, mode: int) -> None:
        self._push_deferred()
        head, retry, resume = (self._function.new_block() for _ in range(3))
        minimum_local = Local("", Rep.INT)
        self._write(minimum_local, self._last_span_minimum)
        self._builder.jump(head)
        self._builder.enter(resume)
        self._write(minimum_local, self._read(self._span_minimum))
        self._continue_in(retry)
        position = self._emit(ops.ISUB, self._read(self._position), 1)
        self._require(self._emit(ops.ILE, self._read(minimum_local), position))
        self._write(self._position, position)
        self._continue_in(head)
        position, minimum = self._read(self._position), self._read(minimum_local)
        self._continue_if_next(members, position, retry)
        self._defer_choice(retry, position, partial(self._push_choice, resume, position, minimum))
        if mode:
            self._translate_assert_code_point()

    def _translate_skip_starts(self) -> None:
        self._write(self._next_start, self._emit(ops.IMAX, self._read(self._next_start), self._read(self._position)))

    def _translate_jump(self, target: int) -> None:
        self._push_deferred()
        self._builder.jump(self._labels[target])

    def _translate_branch(self, members: CharacterSet, target: int) -> None:
        self._push_deferred()
        self._continue_if_next(members, self._read(self._position), self._labels[target])

    def _translate_dispatch(self, table: int) -> None:
        """Native code tests each alternative in turn, since branches are predicted better than an indirect jump."""

    def _translate_fork(self, members: CharacterSet, target: int, target_members: CharacterSet) -> None:
        self._translate_branch(members, target)
        position = self._read(self._position)

        def push() -> None:
            done = self._function.new_block()
            self._continue_if_next(target_members, position, done)
            self._push_choice(self._labels[target], position)
            self._continue_in(done)

        self._defer_choice(self._labels[target], position, push)

    def _translate_mark(self, register: int) -> None:
        self._store_register(register, self._read(self._position))

    def _translate_save(self, register: int) -> None:
        self._assign_register(register, self._read(self._position))

    def _translate_set_register(self, register: int, value: int) -> None:
        self._assign_register(register, make_int(value))

    def _translate_increment(self, register: int) -> None:
        self._assign_register(register, self._emit(ops.IADD, self._load_register(register), 1))

    def _translate_clear(self, register: int) -> None:
        self._push_deferred()
        done = self._function.new_block()
        self._continue_if(self._emit(ops.ILE, 0, self._load_register(register)), done)
        self._translate_set_register(register, -1)
        self._continue_in(done)

    def _translate_jump_if_less(self, register: int, value: int, target: int) -> None:
        self._push_deferred()
        self._continue_if(self._emit(ops.ILE, value, self._load_register(register)), self._labels[target])

    def _translate_check_progress(self, register: int) -> None:
        self._require(self._emit(ops.INE, self._load_register(register), self._read(self._position)))

    def _translate_assert_start(self) -> None:
        self._require(self._emit(ops.IEQ, self._read(self._position), 0))

    def _translate_assert_end(self) -> None:
        self._require(self._emit(ops.IEQ, self._read(self._position), self._length))

    def _translate_assert_code_point(self) -> None:
        if self._is_wide:
            is_inside_pair = self._call("splitsSurrogatePair", self._subject, self._read(self._position))
            self._require(self._emit(ops.BNOT, is_inside_pair))

    def _require_with_mode(self, condition: Value, mode: int) -> None:
        self._require(self._emit(ops.BNOT, condition) if self._has_mode(mode, "MODE_NEGATED") else condition)

    def _translate_peek(self, members: CharacterSet, mode: int) -> None:
        index = self._emit(ops.ISUB, self._read(self._position), int(self._has_mode(mode, "MODE_BACKWARD")))
        self._require_with_mode(self._test_index(members, index), mode)

    def _translate_boundary(self, members: CharacterSet, mode: int) -> None:
        position = self._read(self._position)
        before = self._test_index(members, self._emit(ops.ISUB, position, 1))
        self._require_with_mode(self._emit(ops.BXOR, before, self._test_index(members, position)), mode)

    def _translate_enter_lookaround(self, register: int) -> None:
        self._push_deferred()
        self._translate_mark(register)
        base = self._load_field(self._stack, "BacktrackStack", "base")
        self._store_register(register + 1, self._emit(ops.ISUB, self._read(self._top), base))

    def _translate_leave_lookaround(self, register: int) -> None:
        self._deferred = None
        self._write(self._position, self._load_register(register))
        base = self._load_field(self._stack, "BacktrackStack", "base")
        self._write(self._top, self._emit(ops.IADD, base, self._load_register(register + 1)))

    def _translate_backreference(self, register: int, mode: int) -> None:
        group = self._emit(ops.IADD, self._registers, register * _WORD.size)
        self._move_to(self._call("matchBackreference", group, self._subject, self._read(self._position), mode))


def _as_set(operands: Sequence[int | CharacterSet]) -> CharacterSet:
    """The members of a SET or a UNIT instruction."""
    if isinstance(operands[0], CharacterSet):
        return operands[0]
    units = sorted({unit for unit in operands if isinstance(unit, int)})
    return CharacterSet(tuple(range(unit, unit + 1) for unit in units))
