"""Makes every function on a cycle of calls check the stack, and in a library, makes long loops poll for an interrupt.

Code that holds the module's lock compares with a static limit. Stateless code runs on many threads at once, so it
passes its limit down as an extra parameter. runtime/core/host/interrupts.js explains how an interrupt changes both.
"""

from collections.abc import Collection
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Rep, Value, make_int
from jsvm.opt.analysis.call_graph import CallGraph
from jsvm.opt.analysis.long_loops import find_long_loops

_OVERFLOW = StaticError(model.RANGE_ERROR, "Maximum call stack size exceeded")
_INTERRUPT = StaticError(model.INTERRUPT_ERROR, "The call was interrupted")


def insert_stack_checks(
    entries: Collection[Function],
    stateless: Collection[Function],
    fallbacks: Collection[Function],
    core: CoreLibrary,
    is_interruptible: bool,
) -> None:
    graph = CallGraph(entries)
    polled = {function: find_long_loops(function) if is_interruptible else [] for function in graph.functions}
    needing_limit: set[Function | None] = set()  # The stateless functions that lead to a check or a poll.
    recursing: set[Function | None] = set()  # Those that lead to a check.
    for component in graph.components:
        for function in component:
            if function in stateless:
                if function.is_recursive or not recursing.isdisjoint(graph.callees[function]):
                    recursing.add(function)
                if function in recursing or polled[function] or not needing_limit.isdisjoint(graph.callees[function]):
                    needing_limit.add(function)

    locked = [function for function in graph.functions if function not in stateless]
    has_locked_callers = any(not needing_limit.isdisjoint(graph.callees[function]) for function in locked)
    newly_throwing = {function for function in graph.functions if function in needing_limit and not function.may_throw}
    for function in graph.functions:
        writer = _CheckWriter(function, core, is_interruptible, has_locked_callers)
        is_checked = function.is_recursive and function not in fallbacks
        if function not in stateless:
            writer.write_locked(is_checked, polled[function], needing_limit, newly_throwing)
        elif function in needing_limit:
            writer.write_stateless(function in entries, function in recursing, is_checked, polled[function])
            writer.pass_limit(needing_limit)
    for function in newly_throwing:
        function.may_throw = True
        function.effects |= ops.THROWS


@final
class _CheckWriter(Builder):
    def __init__(self, function: Function, core: CoreLibrary, is_interruptible: bool, has_locked_callers: bool) -> None:
        super().__init__(function)
        self.span = function.span
        self._core = core
        self._is_interruptible = is_interruptible
        self._has_locked_callers = has_locked_callers
        self._limit: Value  # Less the epoch at which the call started.
        self._interrupted: Block | None = None

    def write_locked(
        self,
        is_checked: bool,
        headers: list[Block],
        needing_limit: Collection[Function | None],
        newly_throwing: Collection[Function],
    ) -> None:
        """A stateless callee that can throw only an interrupt never does so here: it aborts the call instead."""
        if is_checked:
            body = self._split_entry()
            self._call("checkStack")
            self.jump(body)
        for header in headers:
            with self.before(header, header.instrs[0]):
                self._call("pollInterrupt")
        for block in list(self.function.blocks) if needing_limit else ():
            if not any(instr.op is ops.INVOKE and instr.attr in needing_limit for instr in block.instrs):
                continue
            instrs = block.take_instrs()
            self.enter(block)
            for instr in instrs:
                self.span = instr.span
                if instr.op is ops.INVOKE and instr.attr in needing_limit:
                    epoch = self._load_epoch()  # Before the limit, which an interrupt changes first.
                    limit = self.emit(ops.LOAD_VOLATILE, Constant(self._core.get_data("STACK_LIMIT"), Rep.INT))
                    instr.args.append(self.emit(ops.ISUB, limit, epoch))
                self.append(instr)
                is_checked_call = instrs[-1].op is ops.CHECK and instrs[-1].args[0] is instr
                if instr.op is ops.INVOKE and instr.attr in newly_throwing and not is_checked_call:
                    rest, impossible = self.new_block(), self.new_block(cold=True)
                    impossible.instrs.append(Instr(ops.UNREACHABLE))
                    self.terminate(ops.CHECK, instr, edges=[Edge(rest), Edge(impossible)])
                    self.enter(rest)

    def write_stateless(self, is_entry: bool, is_recursing: bool, is_checked: bool, headers: list[Block]) -> None:
        handlers = [block.edges[1].target for block in self.function.blocks if block.terminator.op is ops.CHECK]
        body = self._split_entry()
        if is_entry:
            epoch = self._load_epoch()
            self._limit = self.emit(
                ops.ISUB, self._call("findInitialStackLimit") if is_recursing else make_int(0), epoch
            )
        else:
            self._limit = self.function.entry.add_param(Rep.INT)
            if is_checked:
                self._check_stack()
        # A handler polls too, since JavaScript must not catch an interrupt.
        blocks = dict.fromkeys([*headers, *handlers]) if self._is_interruptible else {}
        if blocks:
            high_bits = self.emit(ops.IAND, self._limit, make_int(-self._core.get_constant("EPOCH_STEP")))
            initial_epoch = self.emit(ops.ISUB, make_int(0), high_bits)
        self.jump(body)
        for block in blocks:
            rest = self.function.new_block(block.cold)
            rest.instrs = block.take_instrs()
            self.enter(block)
            self.branch(self.emit(ops.IEQ, self._load_epoch(), initial_epoch), rest, self._get_interrupted_block())

    def pass_limit(self, needing_limit: Collection[Function | None]) -> None:
        for instr in self.function.instrs():
            if instr.op is ops.INVOKE and instr.attr in needing_limit:
                instr.args.append(self._limit)

    def _call(self, name: str, *arguments: Value) -> Value:
        return self.invoke(self._core.get_function(name), *arguments)

    def _load_epoch(self) -> Value:
        if not self._is_interruptible:
            return make_int(0)
        return self.emit(ops.LOAD_VOLATILE, Constant(self._core.get_data("INTERRUPT_EPOCH"), Rep.INT))

    def _split_entry(self) -> Block:
        """Continues in a new entry block, and returns the old one."""
        body, entry = self.function.entry, Block()
        entry.params, body.params = body.params, []
        self.function.blocks.insert(0, entry)
        self.enter(entry)
        return body

    def _check_stack(self) -> None:
        """The first check to reach an initial limit replaces it by the thread's real one."""
        refine, overflow, done = self.new_block(cold=True), self.new_block(cold=True), self.new_block()
        here, epoch = self.emit(ops.STACK_POINTER), self._load_epoch()
        limit = self.emit(ops.IADD, self._limit, epoch)
        self.terminate(ops.BRANCH, self.emit(ops.ULT, here, limit), edges=[Edge(refine), Edge(done, [self._limit])])
        self.enter(refine)
        if self._is_interruptible:
            is_address = self.emit(ops.ULT, limit, make_int(self._core.get_constant("EPOCH_STEP")))
            self.branch(is_address, rest := self.new_block(), self._get_interrupted_block())
            self.enter(rest)
        floor = self._call("refineStackLimit", limit)
        edges = [Edge(overflow), Edge(done, [self.emit(ops.ISUB, floor, epoch)])]
        self.terminate(ops.BRANCH, self.emit(ops.ULT, here, floor), edges=edges)
        self.enter(overflow)
        self.throw(Constant(_OVERFLOW, kinds=model.STATIC_ERROR))
        self.enter(done)
        self._limit = done.add_param(Rep.INT)

    def _get_interrupted_block(self) -> Block:
        if self._interrupted is None:
            current, self._interrupted = self.block, self.function.new_block(cold=True)
            self.enter(self._interrupted)
            if self._has_locked_callers:
                self._call("abortIfLocked")
            self.throw(Constant(_INTERRUPT, kinds=model.STATIC_ERROR))
            self.block = current
        return self._interrupted
