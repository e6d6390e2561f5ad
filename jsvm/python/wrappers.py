"""Builds a METH_FASTCALL function around each C export, in machine-tier IR, from the routines in `glue/`.

Values of the exact built-in types are marshalled without running any Python. Handles and other types go through the
export's hooks, as do keyword arguments and every rejection, so that all messages are written in Python.
"""

import os
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from jsvm.abi.c_types import compute_layout, get_storage, has_result_pointer, list_arguments, make_c_function
from jsvm.abi.signatures import (
    HOST_PREFIX,
    Api,
    Callback,
    Export,
    Handle,
    Nullable,
    Scalar,
    Type,
    TypedArray,
    strip_nullable,
)
from jsvm.abi.wrappers import OwnershipTables, Writer
from jsvm.codegen.targets import Target
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.graph import CFunction, Constant, Function, Rep, Storage, Value, make_bool, make_int
from jsvm.ir.memory import WORD_SIZE, Data
from jsvm.python.program import (
    START,
    Hook,
    get_callback_symbol,
    get_item_codes,
    get_setter_symbol,
    is_native_parameter,
    list_callbacks,
)

_GLUE_DIRECTORY = os.path.join(os.path.dirname(os.path.abspath(__file__)), "glue")
_POINTER = Storage.I64
_RESULT_ROUTINES = {
    Scalar.NUMBER: "returnNumber",
    Scalar.UNDECLARED: "returnNumber",
    Scalar.BOOLEAN: "returnBoolean",
}


class GilPolicy(NamedTuple):
    """What decides whether a call keeps the GIL."""

    may_take_long: bool
    takes_lock: bool


def load_glue(target: Target, is_stable_abi: bool) -> CoreLibrary:
    return CoreLibrary(target.os, target.arch, directory=_GLUE_DIRECTORY, environment="abi3" * is_stable_abi)


def build_start_function(glue: CoreLibrary, on_error: Function) -> Function:
    writer = Writer.exported(glue, CFunction(START, [_POINTER] * 3, None))
    hooks, host_status, failure_hook = writer.params
    handler = Constant(glue.get_function("raiseFailure"), Rep.INT)
    writer.emit(ops.CALL_C, handler, failure_hook, attr=on_error.export, rep=Rep.VOID)
    return writer.finish(writer.call("attach", hooks, host_status))


def build_import_thunks(glue: CoreLibrary, api: Api) -> Iterator[Function]:
    """Defines each import as a call through a pointer, with a setter: a dynamic linker can't be given addresses."""
    imports = [make_c_function(HOST_PREFIX + each.symbol, each.signature) for each in api.host_functions]
    imports += [make_c_function(symbol, each.signature, has_context=True) for symbol, _, _, each in list_callbacks(api)]
    for imported in imports:
        slot = Constant(Data("import", [bytes(WORD_SIZE)], is_mutable=True), Rep.INT)
        setter = Writer.exported(glue, CFunction(get_setter_symbol(imported.name or ""), [_POINTER], None))
        setter.store(slot, setter.params[0], _POINTER)
        yield setter.finish()
        thunk, callee = Writer.exported(glue, imported), CFunction(None, imported.params, imported.result)
        address = thunk.load(slot, _POINTER)
        yield thunk.finish(thunk.emit(ops.CALL_C, address, *thunk.params, attr=callee, rep=thunk.function.result))


class Wrapper:
    """What the arguments hold is released by a chain of blocks, which every exit enters at its newest link."""

    def __init__(self, glue: CoreLibrary, name: str, export_index: int = 0) -> None:
        self._writer = writer = Writer.exported(glue, CFunction(name, [_POINTER] * 4, _POINTER))
        self._export_index = export_index
        self._exit = writer.new_block()
        writer.enter(self._exit)
        writer.finish(self._exit.add_param(Rep.INT))
        writer.enter(writer.function.entry)

    def wrap_initializer(self, initializer: Function) -> Function:
        self._call_export(initializer, [], GilPolicy(may_take_long=True, takes_lock=True))
        return self._finish(self._writer.call("returnNone"))

    def wrap_export(self, export: Export, callee: Function, written: Container[int], policy: GilPolicy) -> Function:
        writer, (parameters, result, _) = self._writer, export.signature
        _, objects, count, keywords = writer.params
        mismatch = writer.emit(ops.IOR, writer.emit(ops.IXOR, count, make_int(len(parameters))), keywords)
        self._require(
            writer.emit(ops.IEQ, mismatch, make_int(0)),
            lambda: self._call_python("PyObject_Vectorcall", self._find_hook(Hook.BIND), objects, count, keywords),
        )
        arguments: list[Value] = []
        for position, parameter in enumerate(parameters):
            given = writer.load(objects, _POINTER, position * WORD_SIZE)
            arguments += self._convert_argument(parameter.type, given, position, position in written)
        return self._finish(self._call_and_convert(result, callee, arguments, policy))

    def _call_export(self, callee: Function, arguments: list[Value], policy: GilPolicy) -> Value:
        writer = self._writer
        if policy.may_take_long:
            outer = writer.call("beginInterruptibleCall")
            self._require(writer.emit(ops.INE, outer, make_int(-1)))
        thread = writer.call("beginCall", make_bool(policy.may_take_long), make_bool(policy.takes_lock))
        result = writer.emit(ops.CALL_C, *arguments, attr=callee.export, rep=callee.result)
        writer.call("endCall", thread, make_bool(policy.takes_lock))
        if policy.may_take_long:
            writer.call("endInterruptibleCall", outer)
        return result

    def _finish(self, result: Value) -> Function:
        self._writer.jump(self._exit, result)
        return self._writer.function

    # Arguments

    def _convert_argument(self, declared: Type, given: Value, position: int, is_written: bool) -> list[Value]:
        """The C arguments for one of Python's."""
        writer, hook = self._writer, Hook.FIRST_PARAMETER + position
        if is_native_parameter(declared):
            return self._convert_natively(declared, given, position, is_written)
        if isinstance(strip_nullable(declared), Handle):
            handle = writer.call("callWithArgument", self._find_hook(hook), given)
            self._require(writer.emit(ops.INE, handle, make_int(0)))
            self._defer(lambda: self._call_python("Py_DecRef", handle))
            return [self._call_python("PyLong_AsSsize_t", handle)]
        memory, resources = writer.allocate_zeroed(compute_layout(declared).size), writer.allocate_zeroed(WORD_SIZE)
        self._defer(lambda: writer.call("releaseResources", writer.load(resources, _POINTER)))
        self._require(writer.call("packArgument", resources, self._find_hook(hook), given, memory))
        arguments = []
        for offset, storage, flag in list_arguments(declared, compute_layout(declared).offsets[0]):
            value = writer.load(memory, storage, offset) if storage else writer.offset(memory, offset)
            if flag is not None:
                value = writer.emit(ops.SELECT, writer.load(memory, Storage.BOOL, flag), value, make_int(0))
            arguments.append(value)
        return arguments

    def _convert_natively(self, declared: Type, given: Value, position: int, is_written: bool) -> list[Value]:
        """The conversion fills a slot. For None in place of a nullable value it is skipped, which leaves zeros."""
        writer, inner = self._writer, strip_nullable(declared)
        buffer = writer.core.get_struct("Py_buffer")
        size = buffer.size if isinstance(inner, TypedArray) else WORD_SIZE
        slot = (
            writer.allocate_zeroed(size) if isinstance(declared, Nullable) else writer.emit(ops.STACK_SLOT, attr=size)
        )
        done = writer.new_block()
        if isinstance(declared, Nullable):
            writer.require(is_present := writer.call("isNotNone", given), done)
        if isinstance(inner, TypedArray):
            codes = Constant(Data("codes", [get_item_codes(inner.element).encode() + b"\0"]), Rep.INT)
            is_valid = writer.call(
                "acquireBuffer", given, slot, codes, make_int(inner.element.size), make_bool(is_written)
            )
        elif isinstance(inner, Callback):
            address = Constant(CFunction(get_callback_symbol(self._export_index, position), [], None), Rep.INT)
            writer.store(slot, address, _POINTER)
            is_valid = writer.emit(ops.INE, self._call_python("PyCallable_Check", given), make_int(0))
        elif get_storage(inner) is Storage.F64:
            is_valid = writer.call("convertNumber", given, make_int(object.__basicsize__), slot)
        else:
            is_valid = writer.call("convertBoolean", given, slot)
        hook = Hook.FIRST_PARAMETER + position
        self._require(is_valid, lambda: writer.call("rejectArgument", self._find_hook(hook), given))
        writer.jump(done)
        writer.enter(done)

        if isinstance(inner, TypedArray):
            self._defer(lambda: self._call_python("PyBuffer_Release", slot))
            data, length = (writer.emit(ops.LOAD, slot, attr=buffer.fields[name]) for name in ("buf", "len"))
            return [data, writer.emit(ops.UDIV, length, make_int(inner.element.size))]
        if has_result_pointer(declared):
            return [writer.emit(ops.SELECT, is_present, slot, make_int(0))]
        return [writer.load(slot, get_storage(inner)), *([given] if isinstance(inner, Callback) else [])]

    def _require(self, condition: Value, build_result: Callable[[], Value] = lambda: make_int(0)) -> None:
        """Otherwise returns early, by default with the exception that has been raised."""
        writer = self._writer
        rest, otherwise = writer.new_block(), writer.new_block(cold=True)
        writer.branch(condition, rest, otherwise)
        writer.enter(otherwise)
        writer.jump(self._exit, build_result())
        writer.enter(rest)

    def _defer(self, build_release: Callable[[], object]) -> None:
        writer = self._writer
        rest, link = writer.new_block(), writer.new_block()
        writer.jump(rest)
        writer.enter(link)
        build_release()
        writer.jump(self._exit, link.add_param(Rep.INT))
        self._exit = link
        writer.enter(rest)

    # Results

    def _call_and_convert(self, declared: Type, callee: Function, arguments: list[Value], policy: GilPolicy) -> Value:
        """Without a routine of its own, a result is laid out as a struct's field, which its descriptor describes."""
        writer = self._writer
        if isinstance(strip_nullable(declared), Handle) or declared in (Scalar.VOID, *_RESULT_ROUTINES):
            result = self._call_export(callee, arguments, policy)
            if declared is Scalar.VOID:
                return writer.call("returnNone")
            if isinstance(declared, Scalar):
                return writer.call(_RESULT_ROUTINES[declared], result)
            return writer.call("returnHandle", self._find_hook(Hook.RESULT), result)

        layout = compute_layout(declared)
        (value, flag, length), slot = layout.offsets[0], writer.emit(ops.STACK_SLOT, attr=layout.size)
        if has_result_pointer(declared) or length is not None:
            arguments = [*arguments, writer.offset(slot, value if length is None else length)]
        result = self._call_export(callee, arguments, policy)
        if not has_result_pointer(declared):
            writer.store(slot, result, get_storage(declared), value)
        if flag is not None:
            is_present = result if has_result_pointer(declared) else writer.emit(ops.INE, result, make_int(0))
            writer.store(slot, is_present, Storage.BOOL, flag)
        return writer.call("returnDeclared", self._find_hook(Hook.RESULT), slot, OwnershipTables().get_table(declared))

    def _find_hook(self, hook: int) -> Value:
        return self._writer.call("findHook", make_int(self._export_index), make_int(int(hook)))

    def _call_python(self, name: str, *arguments: Value) -> Value:
        function = self._writer.core.get_extern(name)
        result = function.result.rep if function.result else Rep.VOID
        return self._writer.emit(ops.CALL_C, *arguments, attr=function, rep=result)
