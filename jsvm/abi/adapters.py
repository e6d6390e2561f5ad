"""Writes the JavaScript that stands between C and the program, as one privileged module.

Each export gets a function that takes C's arguments as numbers, checks and converts them, does the call, and converts
the result. Since it is JavaScript, inference sees the declared types and the optimiser removes what they make needless.
The program's own bindings are imported from `PROGRAM`.
"""

import json
from typing import NamedTuple

from jsvm.abi.c_types import (
    Argument,
    Offsets,
    Role,
    compute_layout,
    get_result_storage,
    has_result_pointer,
    is_by_value,
    list_arguments,
    list_c_parameters,
    make_c_function,
)
from jsvm.abi.marshalling import Marshaller, ModuleWriter
from jsvm.abi.signatures import (
    DYNAMIC_CALLBACK,
    HOST_PREFIX,
    HOST_STATUS,
    Action,
    Api,
    Callback,
    Export,
    Handle,
    HostFunction,
    HostStatus,
    Nullable,
    Record,
    Scalar,
    Signature,
    Type,
    TypedArray,
    describe_callee,
    describe_host_exception,
    strip_nullable,
)
from jsvm.ir.graph import CFunction, Storage
from jsvm.syntax.modules.records import HOST, PROGRAM, Binding, ExportsValue


class Adapters(NamedTuple):
    """The module's text, and what each name that it imports from `PROGRAM` and from `HOST` stands for."""

    text: str
    bindings: dict[str, Binding]
    natives: dict[str, CFunction]


def name_export_adapter(symbol: str) -> str:
    return f"export_{symbol}"


def name_result_probe(symbol: str) -> str:
    """A function that returns an export's undeclared result unchanged, so that inference can tell its kinds."""
    return f"result_{symbol}"


def name_host_adapter(symbol: str) -> str:
    return f"host_{symbol}"


def is_returned_directly(result: Type) -> bool:
    """Whether an export's adapter needs no *result slot*: a last parameter with the address of zeroed memory.

    The wrapper copies the result from that slot, or frees what it holds if the call fails.
    """
    if isinstance(result, Record):
        return all(
            is_returned_directly(field.type) if isinstance(field.type, Record) else is_by_value(field.type)
            for field in result.fields
        )
    return _is_number(result) or isinstance(strip_nullable(result), Handle)


def _is_number(declared: Type) -> bool:
    """Whether JavaScript holds C's value as a number or a boolean."""
    return is_by_value(declared) and declared is not Scalar.BIGINT


def write_adapters(api: Api) -> Adapters:
    writer = _AdapterWriter(api.is_for_binding)
    for export in api.exports:
        writer.write_export(export)
    for function in api.host_functions:
        writer.write_host_function(function)
    return writer.finish()


class _AdapterWriter:
    def __init__(self, is_for_binding: bool) -> None:
        self._is_for_binding = is_for_binding
        self._out = ModuleWriter()
        self._marshaller = Marshaller(self._out, name_host_adapter(DYNAMIC_CALLBACK) if is_for_binding else None)
        self._bindings: dict[Binding, str] = {}
        self._tables: dict[Handle, str] = {}
        self._natives: dict[str, CFunction] = {}

    def finish(self) -> Adapters:
        return Adapters(self._out.get_text(), {name: each for each, name in self._bindings.items()}, self._natives)

    def write_export(self, export: Export) -> None:
        out = self._out
        out.symbol = export.symbol
        groups: list[list[str]] = []
        result_pointer = ""
        for position, parameter in enumerate(list_c_parameters(export.signature)):
            parts = [f"high{position}", f"low{position}"] if parameter.is_split else [f"p{position}"]
            if parameter.role is Role.VALUE:
                groups.append(parts)
            elif parameter.role is Role.RESULT:
                result_pointer = parts[0]
            else:
                groups[-1] += parts
        slot = "" if is_returned_directly(export.signature.result) else "slot"
        names = [name for group in (*groups, [result_pointer, slot]) for name in group if name]
        with out.open_block(f"export function {name_export_adapter(export.symbol)}({', '.join(names)})"):
            if result_pointer:
                out.reject_if(f"{result_pointer} === 0", f"'{list_c_parameters(export.signature)[-1].name}' is NULL")
            if export.action is Action.RELEASE:
                self._write_release(export, names[0])
            else:
                self._write_action(export, groups, slot or result_pointer)
        if export.signature.result is Scalar.UNDECLARED:
            out.add_line(f"function {name_result_probe(export.symbol)}(value) {{ return value; }}")

    def write_host_function(self, function: HostFunction) -> None:
        self._out.symbol = function.symbol
        names = [f"a{position}" for position in range(len(function.signature.parameters))]
        with self._out.open_block(f"export function {name_host_adapter(function.symbol)}({', '.join(names)})"):
            self._write_host_call(function.signature, names, None, None)

    def _format_binding(self, binding: Binding) -> str:
        if isinstance(binding, ExportsValue) and binding.name is not None:
            return f"{self._format_binding(binding._replace(name=None))}[{json.dumps(binding.name)}]"
        return self._out.use(self._bindings.setdefault(binding, f"binding{len(self._bindings)}"), PROGRAM)

    def _get_table(self, handle: Handle) -> str:
        if handle not in self._tables:
            with self._out.open_top_level():
                self._tables[handle] = self._out.declare(f"new {self._out.use('HandleTable')}()")
        return self._tables[handle]

    # Exports

    def _write_release(self, export: Export, handle: str) -> None:
        assert export.owner is not None
        self._out.add_line(f"if ({handle} === 0) return;")
        self._receive_argument(export.owner, [handle], "self", "")
        self._out.add_line(f"{self._get_table(export.owner)}.remove({handle});")

    def _write_action(self, export: Export, groups: list[list[str]], destination: str) -> None:
        out, signature = self._out, export.signature
        expiry = ""
        keeps_callbacks = False  # They then last as long as the handle that is returned.
        if any(isinstance(strip_nullable(parameter.type), Callback) for parameter in signature.parameters):
            expiry = "!" + out.format_call("isCallActive", out.declare(out.format_call("getCallSerial")))
            if export.action is Action.CONSTRUCT and isinstance(signature.result, Handle):
                keeps_callbacks = True
                out.add_line("let handle = 0, instance = null;")  # A handle's number is eventually reused.
                expiry += f" && {self._get_table(signature.result)}.find(handle) !== instance"
        values = [
            self._receive_argument(parameter.type, group, parameter.name, expiry)
            for parameter, group in zip(signature.parameters, groups, strict=True)
        ]
        subject = values.pop(0) if export.binding is None else self._format_binding(export.binding)
        if export.member is not None:
            subject += f"[{json.dumps(export.member)}]"
        if export.action is not Action.READ:
            subject += f"({', '.join(values)})"
        subject = f"new {subject}" if export.action is Action.CONSTRUCT else out.format_call("settleResult", subject)
        if signature.result is Scalar.UNDECLARED:
            subject = f"{name_result_probe(export.symbol)}({subject})"
        value = out.declare(f"instance = {subject}" if keeps_callbacks else subject)
        if destination:
            offsets = compute_layout(signature.result).offsets[0]
            self._marshaller.write(signature.result, value, destination, offsets, "the result", "false")
        elif signature.result is not Scalar.VOID:
            out.add_line(f"return {'handle = ' * keeps_callbacks}{self._convert_result(signature.result, value)};")

    def _convert_result(self, declared: Type, value: str) -> str:
        out = self._out
        if isinstance(declared, Nullable):
            out.add_line(f"if ({value} === undefined || {value} === null) return 0;")
        if not isinstance(handle := strip_nullable(declared), Handle):
            return self._marshaller.check(declared, value, "the result")
        if handle.constructor is None:
            out.reject_if("!" + out.format_kind_test(value, "FUNCTION"), "the result is not a function")
        else:
            is_instance = f"{value} instanceof {self._format_binding(handle.constructor)}"
            out.reject_if(f"!({is_instance})", f"the result is not of type {handle.name}")
        return f"{self._get_table(handle)}.add({value})"

    def _receive_argument(self, declared: Type, parts: list[str], name: str, expiry: str) -> str:
        out, inner = self._out, strip_nullable(declared)
        if not isinstance(inner, Callback | Handle):
            return self._marshaller.receive(declared, parts, name, is_borrowed=True)
        if isinstance(declared, Nullable):
            result = out.declare(declared.absent, "let")
            with out.open_block(f"if ({parts[0]} !== 0)"):
                out.add_line(f"{result} = {self._receive_argument(inner, parts, name, expiry)};")
            return result
        out.reject_if(f"{parts[0]} === 0", f"'{name}' is NULL")
        if isinstance(inner, Handle):
            found = out.declare(f"{self._get_table(inner)}.find({parts[0]})")
            out.reject_if(f"{found} === undefined", f"'{name}' is not a live {inner.name} handle")
            return found
        callback, names = out.make_name("callback"), [f"a{index}" for index in range(len(inner.signature.parameters))]
        with out.open_block(f"const {callback} = ({', '.join(names)}) =>"):
            out.reject_if(expiry, f"the callback '{name}' has expired")
            self._write_host_call(inner.signature, names, parts, name)
        return callback

    # Calls to the host

    def _write_host_call(
        self, signature: Signature, values: list[str], callback: list[str] | None, name: str | None
    ) -> None:
        """The body of a function that calls C: by name, or through a callback's address and context.

        Whatever C needs in memory is in a *frame*: a cell that keeps the blocks that it points to alive.
        """
        out, marshaller, result = self._out, self._marshaller, signature.result
        types = [each.type for each in signature.parameters]
        stored: list[Type] = [
            each for each in (*types, result) if not _is_number(each) and not isinstance(each, TypedArray)
        ]
        if isinstance(result, TypedArray):
            stored.append(result)
        layout = compute_layout(*stored)
        offsets = iter(layout.offsets)
        frame = base = ""
        if stored:
            frame = out.declare(out.format_call("newFrame", layout.size))
            base = out.declare(out.format_call("getFrameAddress", frame))

        arguments, lent = [], []
        for parameter, value in zip(signature.parameters, values, strict=True):
            declared, subject = parameter.type, f"the argument '{parameter.name}' of {describe_callee(name)}"
            if isinstance(declared, TypedArray):
                lent.append(marshaller.check(declared, value, subject))
                arguments += [out.format_call(each, value) for each in ("lendArray", "getTypedArrayLength")]
            elif _is_number(declared):
                arguments.append(marshaller.check(declared, value, subject))
            else:
                marshaller.write(declared, value, base, field := next(offsets), subject, "true")
                arguments += [self._load_argument(declared, base, each) for each in list_arguments(declared, field)]
        field = next(offsets, Offsets(0))
        if has_result_pointer(result) or field.length is not None:
            arguments.append(f"{base} + {field.value if field.length is None else field.length}")
        if callback:
            arguments = [callback[0], *arguments, *callback[1:]]
        if stores_result := get_result_storage(signature) is Storage.I64:
            arguments.append(f"{base} + {field.value}")
        returned = self._write_native_call(signature, arguments, name)

        if has_result_pointer(result) or result is Scalar.BIGINT:
            if field.flag is not None:
                out.add_call("writeHostBoolean", base, field.flag, returned)
            returned = marshaller.read(result, base, field, "result")
        elif result is not Scalar.VOID:
            if stores_result:
                returned = out.declare(out.format_call("readHostWord", base, field.value))
            length = [] if field.length is None else [out.declare(out.format_call("readHostWord", base, field.length))]
            returned = marshaller.receive(result, [returned, *length], "result")
        for array in lent:
            out.add_call("holdLentArray", array)
        if frame:
            out.add_call("holdFrame", frame)
        out.add_line(f"return {returned};")

    def _load_argument(self, declared: Type, base: str, argument: Argument) -> str:
        out = self._out
        if declared is Scalar.BIGINT:
            return ", ".join(out.format_call("readHostHalf", base, argument.offset + half) for half in (4, 0))
        if argument.storage:
            return out.format_call("readHostWord", base, argument.offset)
        address = f"{base} + {argument.offset}"
        return (
            address
            if argument.flag is None
            else f"{out.format_call('readHostBoolean', base, argument.flag)} ? {address} : 0"
        )

    def _write_native_call(self, signature: Signature, arguments: list[str], callback_name: str | None) -> str:
        out, is_callback = self._out, callback_name is not None
        native = f"${len(self._natives)}" if is_callback else out.symbol
        symbol = None if is_callback else (HOST_PREFIX if self._is_for_binding else "") + native
        self._natives[native] = make_c_function(symbol, signature, has_context=is_callback)
        out.use(f"{native} as native_{native}", HOST)
        serial = out.declare(out.format_call("suspendCall"))
        returned = out.declare(f"native_{native}({', '.join(arguments)})")
        out.add_call("resumeCall", serial)
        if self._is_for_binding:
            self._natives["$status"] = make_c_function(HOST_STATUS, Signature((), Scalar.NUMBER))
            out.use("$status as getHostStatus", HOST)
            status, text = (
                out.declare("getHostStatus()"),
                json.dumps(describe_host_exception(out.symbol, callback_name)),
            )
            out.add_line(f"if ({status} === {HostStatus.RAISED}) throw {out.format_call('typeError', text)};")
            out.add_line(f"if ({status} !== {HostStatus.RETURNED}) {out.format_call('interruptCall', text)};")
        return returned
