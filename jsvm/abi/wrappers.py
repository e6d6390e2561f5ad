"""Builds the functions that C calls, in machine-tier IR, around the compiled adapters.

A stateless export only calls its adapter. Any other takes the lock and calls `setjmp`, so that a trap or a full heap
can end it. JavaScript never runs in the wrapper's own frame, whose HostCall is where the collector stops scanning.
"""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from jsvm.abi.adapters import is_returned_directly
from jsvm.abi.c_types import (
    TEXT_TYPES,
    CParameter,
    Offsets,
    Role,
    compute_layout,
    get_storage,
    has_result_pointer,
    is_array,
    list_c_parameters,
    list_leaves,
    make_c_function,
    owns_memory,
)
from jsvm.abi.signatures import Api, Callback, Export, List, Record, Scalar, Type, TypedArray, strip_nullable
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder, is_indirect_call
from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import (
    Block,
    CFunction,
    Constant,
    Edge,
    Function,
    Inlining,
    Instr,
    Rep,
    Storage,
    Value,
    make_bool,
    make_int,
)
from jsvm.ir.memory import WORD_SIZE, Access, Data, Word, encode

_FAILED = {Rep.FLOAT: Constant(math.nan, Rep.FLOAT), Rep.INT: make_int(0), Rep.BOOL: make_bool(False)}
# The functions of the core that a binding calls, with their parameters.
_BINDING_HOOKS = {"redirectOutput": [Storage.I64], "recoverAfterFork": [], "unloadModule": []}


class Compiled(Protocol):
    """What the pipeline has made of the entries and the initialiser."""

    @property
    def uses_heap(self) -> bool: ...

    @property
    def thrown_kinds(self) -> int: ...

    @property
    def keeps_borrowed(self) -> bool:
        """Whether any code calls the core's `trackView`."""

    def reaches(self, data: Data) -> bool: ...

    def function(self, generic: Function) -> Function: ...

    def is_stateless(self, generic: Function) -> bool: ...

    def format_static_errors(self) -> bool: ...

    def is_trivial(self, generic: Function) -> bool: ...

    def get_result_kinds(self, info: FunctionInfo) -> int: ...


class Writer(Builder):
    def __init__(self, core: CoreLibrary, name: str, params: Sequence[Rep], result: Rep) -> None:
        super().__init__(Function(name, result))
        self.core = core
        self.params: list[Value] = [self.function.entry.add_param(rep) for rep in params]

    @classmethod
    def exported(cls, core: CoreLibrary, signature: CFunction) -> Writer:
        result = signature.result.rep if signature.result else Rep.VOID
        writer = cls(core, signature.name or "", [storage.rep for storage in signature.params], result)
        writer.function.export = signature
        return writer

    def call(self, name: str, *args: Value) -> Instr:
        return self.invoke(self.core.get_function(name), *args)

    def require(self, condition: Value, otherwise: Block) -> None:
        rest = self.new_block()
        self.branch(condition, rest, otherwise)
        self.enter(rest)

    def attempt(self, callee: Function, args: Sequence[Value], on_throw: Callable[[Value], None]) -> Instr:
        """Calls a function. If it may throw, `on_throw` writes a handler, which must not fall through."""
        result = self.invoke(callee, *args)
        if callee.may_throw:
            rest, handler = self.new_block(), self.new_block(cold=True)
            check = Instr(ops.CHECK, [result])
            check.edges = [Edge(rest), Edge(handler, [check])]
            self.append(check)
            self.enter(handler)
            on_throw(handler.add_param())
            self.enter(rest)
        return result

    def register_process_handlers(self, fork_handler: str) -> None:
        self.call("registerProcessHandlers", Constant(self.core.get_function(fork_handler), Rep.INT))

    def set_jump(self, call: Value, aborted: Block) -> None:
        buffer = self.emit(ops.IADD, call, make_int(self.core.get_struct("HostCall").size))
        status = self.emit(ops.CALL_C, buffer, make_int(0), attr=self.core.get_extern("setjmp"))
        self.require(self.emit(ops.IEQ, status, make_int(0)), aborted)

    def offset(self, address: Value, offset: int) -> Value:
        return self.emit(ops.IADD, address, make_int(offset))

    def load(self, address: Value, storage: Storage, offset: int = 0) -> Value:
        return self.emit(ops.LOAD, address, attr=Access(storage, offset), rep=storage.rep)

    def store(self, address: Value, value: Value, storage: Storage, offset: int = 0) -> None:
        self.emit(ops.STORE, address, value, attr=Access(storage, offset))

    def allocate_zeroed(self, size: int) -> Value:
        slot = self.emit(ops.STACK_SLOT, attr=size)
        self.emit(ops.FILL, slot, make_int(0), make_int(size))
        return slot

    def finish(self, value: Value | None = None) -> Function:
        """Returns `value`, or else the value that stands for a failure; nothing if the function is void."""
        results = [] if self.function.result is Rep.VOID else [value or _FAILED[self.function.result]]
        self.terminate(ops.RETURN, *results)
        return self.function


class OwnershipTables:
    def __init__(self) -> None:
        self._tables: dict[Type, Data] = {}

    def get_table(self, declared: Type) -> Constant:
        """The core's OwnedPointer records for a value of this type."""
        return Constant(self._get_data(declared), Rep.INT)

    def _get_data(self, declared: Type) -> Data:
        if declared not in self._tables:
            table = self._tables[declared] = Data("ownership")
            words: list[Word] = []
            for leaf, offsets in list_leaves(declared, compute_layout(declared).offsets[0]):
                match strip_nullable(leaf):
                    case List(element):
                        elements = self._get_data(element) if owns_memory(element) else 0
                        words += [offsets.value, compute_layout(element).size, elements]
                    case TypedArray(kind):
                        words += [offsets.value, kind.size, 0]
                    case inner if inner in TEXT_TYPES:
                        words += [offsets.value, 0, 0]
            table.chunks = [encode(Storage.I64, word) for word in (*words, -1)]
        return self._tables[declared]


class Wrappers:
    """`uncaught` is the entry that fails the running call with a thrown value.

    With `has_process_hooks`, the object itself arranges to be told of `fork` and `exit`.
    """

    def __init__(
        self,
        compiled: Compiled,
        core: CoreLibrary,
        api: Api,
        initializer: Function,
        uncaught: Function,
        has_process_hooks: bool,
    ) -> None:
        self._compiled = compiled
        self._core = core
        self._api = api
        self._uncaught = uncaught
        self._may_fail = api.has_instances
        self._calls_host = bool(api.host_functions) or any(isinstance(each, Callback) for each in api.list_types())
        self._ownership = OwnershipTables()
        self._checks_stack = self._calls_host or compiled.reaches(core.get_data("STACK_LIMIT"))
        self._has_process_hooks = has_process_hooks
        self._takes_lock = False
        self._initialize = None if compiled.is_trivial(initializer) else self._build_initializer(initializer)
        self._throws_failures = self._initialize is None and compiled.format_static_errors()

    def build_main(self, name: str) -> Function:
        """`int name(void)`: runs the top-level code, and returns the exit status."""
        writer = Writer.exported(self._core, CFunction(name, [], Storage.I32))
        if self._initialize is None:
            return writer.finish(make_int(0))
        if not self._api.is_for_binding:
            writer.call("enablePrintedTraces")
        has_failed = writer.emit(ops.BNOT, writer.invoke(self._initialize))
        writer.call("flushOutput")
        return writer.finish(writer.emit(ops.BOOL_TO_INT, has_failed))

    def build_export(self, export: Export, entry: Function) -> Function:
        writer = Writer.exported(self._core, make_c_function(export.symbol, export.signature))
        writer.function.span = writer.span = export.span
        _untag_pointers(writer, export)
        result = export.signature.result
        slot = None if is_returned_directly(result) else writer.allocate_zeroed(compute_layout(result).size)
        failed = writer.new_block(cold=True)
        if self._initialize:
            ready, first = writer.new_block(), writer.new_block(cold=True)
            writer.branch(writer.call("isInitialized"), ready, first)
            writer.enter(first)
            writer.branch(writer.invoke(self._initialize), ready, failed)
            writer.enter(ready)
        adapter = self._compiled.function(entry)
        arguments = [*_split_arguments(writer, export), *([slot] if slot else [])]
        is_stateless = self._compiled.is_stateless(entry)
        self._may_fail |= adapter.may_throw or not is_stateless

        def report(error: Value) -> None:
            if self._throws_failures:
                writer.call("deliverFailure", error)
            else:
                writer.call("reportFailure", writer.call("describeStaticError", error, make_int(0)))
            writer.jump(failed)

        returned: Value | None
        if is_stateless:
            returned = writer.attempt(adapter, arguments, report)
        else:
            returned = self._call_locked(writer, export, adapter, arguments, failed)
        writer.finish(_unpack_result(writer, result, slot) if slot else returned)
        if any(edge.target is failed for block in writer.function.blocks if block.instrs for edge in block.edges):
            writer.enter(failed)
            if slot and owns_memory(result):
                writer.call("freeOwnedMemory", slot, self._ownership.get_table(result))
            clear_result(writer, result)
            return writer.finish()
        writer.function.blocks.remove(failed)
        return writer.function

    def build_destructor(self, record: Record) -> Function:
        writer = Writer.exported(self._core, CFunction(f"{record.name}_free", [Storage.I64], None))
        writer.call("freeOwnedMemory", *writer.params, self._ownership.get_table(record))
        return writer.finish()

    def build_module_functions(self, bind: Callable[[Function], Function]) -> list[Function]:
        """The module's own functions. Call it last: where nothing can fail or allocate, they do nothing.

        `bind` is applied to those that act on one instance of the module.
        """
        pointer, stem, may_fail = Storage.I64, self._api.stem, self._may_fail or self._initialize is not None
        error = Writer.exported(self._core, CFunction(f"{stem}_error", [], pointer))
        error.finish(error.call("takeLastError") if may_fail else None)
        error_json = Writer.exported(self._core, CFunction(f"{stem}_error_json", [], pointer))
        error_json.finish(error_json.call("getLastErrorJson") if may_fail else None)
        interrupt = Writer.exported(self._core, CFunction(f"{stem}_interrupt", [], None))
        if may_fail:
            interrupt.call("requestInterrupt")
        on_error = Writer.exported(self._core, CFunction(f"{stem}_on_error", [pointer, pointer], None))
        if may_fail:
            on_error.call("setErrorHandler", *on_error.params)
        limit = Writer.exported(self._core, CFunction(f"{stem}_set_heap_limit", [Storage.I64], None))
        if self._compiled.uses_heap:
            call, _ = self._enter_call(limit)
            limit.call("setHeapLimit", *limit.params)
            limit.call("leaveCall", call)
        return [error.function, error_json.function, bind(interrupt.finish()), on_error.finish(), bind(limit.finish())]

    def build_binding_hooks(self) -> list[Function]:
        return [build_hook(self._core, CFunction(name, params, None), name) for name, params in _BINDING_HOOKS.items()]

    def build_loader_hooks(self, os: str) -> list[Function]:
        """What releases the module when its library is unloaded, after the destructors of the host's C++ objects."""
        is_stateful = self._takes_lock or self._api.has_instances
        unload = "unloadInstances" if self._api.has_instances else "unloadModule" if is_stateful else "releaseThreadKey"
        hooks: list[Function] = []

        def add_hook(section: str, routine: str, *arguments: Value) -> None:
            signature = CFunction(None, [], None)
            signature.pointer_section = section
            writer = Writer.exported(self._core, signature)
            writer.function.name = routine
            hooks.append(writer.finish(writer.call(routine, *arguments)))

        if os == "linux" and is_stateful:
            add_hook(".fini_array", "detectProcessExit")
        if os == "linux" and (is_stateful or self._may_fail):
            add_hook(".fini_array.00101", unload)  # The lowest priority runs last.
        if os == "windows" and (is_stateful or self._may_fail):
            add_hook(".CRT$XCB", "registerDllFinalizer", Constant(self._core.get_function(unload), Rep.INT))
        return hooks

    def _enter_call(self, writer: Writer) -> tuple[Value, Value]:
        """Takes the lock. Returns the HostCall, and whether JavaScript may run."""
        self._takes_lock = True
        if self._has_process_hooks and not self._api.has_instances:
            writer.register_process_handlers("recoverAfterFork")
        call = writer.emit(ops.STACK_SLOT, attr=self._core.get_constant("HOST_CALL_BYTES"))
        return call, writer.call("enterCall", call)

    def _call_locked(
        self, writer: Writer, export: Export, adapter: Function, arguments: list[Value], failed: Block
    ) -> Value | None:
        loans = _record_loans(writer, export) if self._compiled.keeps_borrowed else []
        call, may_run = self._enter_call(writer)
        aborted, skipped, done = writer.new_block(cold=True), writer.new_block(cold=True), writer.new_block()
        failure = [] if adapter.result is Rep.VOID else [_FAILED[adapter.result]]
        result = [done.add_param(value.rep) for value in failure]
        writer.require(may_run, skipped)
        guarded = self._build_guarded_call(adapter, adapter.result, loans)
        if _may_abort(guarded, self._core):
            writer.set_jump(call, aborted)
        returned = writer.invoke(guarded, *arguments, *loans)
        writer.jump(done, *([returned] if result else []))

        writer.enter(aborted)
        if loans:
            full = writer.new_block()
            writer.set_jump(call, full)
            writer.call("endLoans", *loans)
            writer.jump(done, *failure)
            writer.enter(full)
            writer.call("revokeLoans", *loans)
        writer.jump(skipped)
        writer.enter(skipped)
        writer.jump(done, *failure)

        writer.enter(done)
        writer.require(writer.call("leaveCall", call), failed)
        return result[0] if result else None

    def _build_guarded_call(self, callee: Function, result: Rep, loans: Sequence[Value] = ()) -> Function:
        """A frame below the wrapper's that calls `callee`, and makes any exception the call's failure."""
        params = [param.rep for param in callee.params]
        writer = Writer(self._core, f"guarded.{callee.name}", [*params, *(value.rep for value in loans)], result)
        writer.function.inlining = Inlining.NEVER

        def finish(value: Value | None = None) -> Function:
            if loans:
                writer.call("endLoans", *writer.params[len(params) :])
            return writer.finish(value)

        def fail(exception: Value) -> None:
            self._fail_with(writer, exception)
            finish()

        if self._checks_stack:
            writer.call("initializeStackLimit")
        if self._calls_host:
            writer.call("checkReentryDepth")
        return finish(writer.attempt(callee, writer.params[: len(params)], fail))

    def _fail_with(self, writer: Writer, exception: Value) -> None:
        is_static_error = writer.call("failCallIfStaticError", exception)
        if not self._compiled.thrown_kinds & ~model.STATIC_ERROR:
            return
        value, done = writer.new_block(), writer.new_block()
        writer.branch(is_static_error, done, value)
        writer.enter(value)

        def fail_without_text(_: Value) -> None:
            writer.call("failCall", Constant(self._core.get_string("Uncaught exception, which has no text"), Rep.INT))
            writer.jump(done)

        writer.attempt(self._compiled.function(self._uncaught), [exception], fail_without_text)
        writer.jump(done)
        writer.enter(done)

    def _build_initializer(self, initializer: Function) -> Function:
        """A function that runs the top-level code unless it has run, and returns whether that succeeded."""
        writer = Writer(self._core, "initialize", [], Rep.BOOL)
        writer.function.inlining = Inlining.NEVER
        ended, done = writer.new_block(), writer.new_block()
        call, may_run = self._enter_call(writer)
        writer.require(may_run, done)
        writer.require(writer.call("beginInitialization"), done)
        writer.set_jump(call, ended)
        writer.invoke(self._build_guarded_call(self._compiled.function(initializer), Rep.VOID))
        writer.jump(ended)
        writer.enter(ended)
        writer.call("endInitialization")
        writer.jump(done)
        writer.enter(done)
        return writer.finish(writer.call("leaveCall", call))


def _may_abort(function: Function, core: CoreLibrary) -> bool:
    longjmp, seen, pending = core.get_extern("longjmp"), {function}, [function]
    while pending:
        for instr in pending.pop().instrs():
            if instr.attr is longjmp or is_indirect_call(instr):
                return True
            if isinstance(callee := instr.attr, Function) and callee not in seen:
                seen.add(callee)
                pending.append(callee)
    return False


def build_hook(core: CoreLibrary, signature: CFunction, routine: str) -> Function:
    """A C function that passes its arguments to a function of the core, and returns its result."""
    writer = Writer.exported(core, signature)
    writer.function.name = signature.name or routine
    return writer.finish(writer.call(routine, *writer.params))


def list_adapter_parts(export: Export) -> list[CParameter]:
    """For each of the adapter's parameters but its result slot, the C parameter that it comes from."""
    return [each for each in list_c_parameters(export.signature) for _ in range(1 + each.is_split)]


def get_adapter_reps(export: Export) -> tuple[list[Rep], Rep]:
    """Those of its parameters, and of its result."""
    reps = [each.storage.rep for each in list_adapter_parts(export)]
    if not is_returned_directly(export.signature.result):
        return [*reps, Rep.INT], Rep.VOID
    storage = make_c_function(None, export.signature).result
    return reps, storage.rep if storage else Rep.VOID


def _untag_pointers(writer: Writer, export: Export) -> None:
    """Replaces each pointer in `writer.params` by its address, on a target whose pointers have tags."""
    if (mask := writer.core.get_constant("ADDRESS_MASK")) == -1:
        return
    for index, parameter in enumerate(list_c_parameters(export.signature)):
        if parameter.storage is Storage.I64 and parameter.role is not Role.LENGTH and not parameter.is_split:
            writer.params[index] = writer.emit(ops.IAND, writer.params[index], make_int(mask))


def _split_arguments(writer: Writer, export: Export) -> list[Value]:
    arguments: list[Value] = []
    for parameter, value in zip(list_c_parameters(export.signature), writer.params, strict=True):
        if parameter.is_split:
            arguments += [writer.emit(ops.SHR, value, make_int(32)), writer.emit(ops.IAND, value, make_int(2**32 - 1))]
        else:
            arguments.append(value)
    return arguments


def _record_loans(writer: Writer, export: Export) -> list[Value]:
    """The arguments of `endLoans`, or none if the export borrows nothing."""
    words: list[Value] = []
    for position, parameter in enumerate(list_c_parameters(export.signature)):
        if parameter.role is Role.LENGTH and isinstance(array := strip_nullable(parameter.type), TypedArray):
            start, length = writer.params[position - 1 : position + 1]
            words += [start, writer.emit(ops.IADD, start, writer.emit(ops.IMUL, length, make_int(array.element.size)))]
    if not words:
        return []
    loans = writer.emit(ops.STACK_SLOT, attr=WORD_SIZE * len(words))
    for index, word in enumerate(words):
        writer.store(loans, word, Storage.I64, WORD_SIZE * index)
    return [loans, make_int(len(words) // 2)]


def _unpack_result(writer: Writer, result: Type, slot: Value) -> Value | None:
    """Copies from the result slot to the last parameter, and loads what C is to return."""
    offsets = compute_layout(result).offsets[0]
    if has_result_pointer(result):
        size = compute_layout(strip_nullable(result)).size
        writer.emit(ops.COPY, writer.params[-1], writer.offset(slot, offsets.value), make_int(size))
        return None if offsets.flag is None else writer.load(slot, Storage.BOOL, offsets.flag)
    if offsets.length is not None:
        writer.store(writer.params[-1], writer.load(slot, Storage.I64, offsets.length), Storage.I64)
    return writer.load(slot, get_storage(result), offsets.value)


def clear_result(writer: Writer, result: Type) -> None:
    """After a failure, what the last parameter points to is all NaN, false, 0 and NULL."""
    if not has_result_pointer(result) and not is_array(result):
        return
    stored = Scalar.BIGINT if is_array(result) else strip_nullable(result)  # A length has the size of an int64_t.
    pointer, done = writer.params[-1], writer.new_block()
    writer.require(writer.emit(ops.INE, pointer, make_int(0)), done)
    writer.emit(ops.FILL, pointer, make_int(0), make_int(compute_layout(stored).size))
    for leaf, offsets in list_leaves(stored, Offsets(0)):
        if leaf is Scalar.NUMBER:
            writer.store(pointer, _FAILED[Rep.FLOAT], Storage.F64, offsets.value)
    writer.jump(done)
    writer.enter(done)
