"""The functions that C calls in a module with `--instances`.

Each finds its instance, and calls the ordinary wrapper as an *entry*: see jsvm/opt/late/instance_state.py.
"""

from jsvm.abi.c_types import Role, list_c_parameters, make_c_function
from jsvm.abi.signatures import Action, Export, Handle, strip_nullable
from jsvm.abi.wrappers import Writer, clear_result
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import CFunction, Constant, Function, Rep, Storage, Value, make_int
from jsvm.ir.memory import Data
from jsvm.specialise.static_failures import format_failure

_CORE_ENTRIES = ("releaseInstanceMemory", "recoverInstanceAfterFork")


class InstanceWrappers:
    def __init__(self, core: CoreLibrary, stem: str, has_process_hooks: bool) -> None:
        self._core = core
        self._stem = stem
        self._has_process_hooks = has_process_hooks
        self.entries = dict.fromkeys(map(core.get_function, _CORE_ENTRIES))

    def bind_export(self, export: Export, wrapper: Function) -> Function:
        """A method takes its instance from `self`; any other export gains a first parameter."""
        signature = make_c_function(export.symbol, export.signature)
        if export.is_method:
            writer = Writer.exported(self._core, signature)
            arguments = list(writer.params)
            instance: Value = writer.call("findInstanceOfHandle", arguments[0])
        else:
            writer, instance, arguments = self._begin_function(signature)
        writer.function.span = writer.span = export.span
        failed, is_null = writer.new_block(cold=True), writer.new_block(cold=True)
        writer.require(writer.emit(ops.INE, instance, make_int(0)), failed)
        for index, parameter in enumerate(list_c_parameters(export.signature)):
            if parameter.role is Role.VALUE and isinstance(strip_nullable(parameter.type), Handle):
                arguments[index] = writer.call("decodeHandle", instance, arguments[index])
        result: Value = writer.invoke(self._make_entry(wrapper), *arguments, instance)
        if isinstance(strip_nullable(export.signature.result), Handle):
            result = writer.call("encodeHandle", instance, result)
        writer.finish(result)

        def fail(problem: str) -> Function:
            self._report_failure(writer, f"{export.symbol}: {problem}")
            clear_result(writer, export.signature.result)
            return writer.finish()

        writer.enter(failed)
        if export.is_method and export.owner:
            writer.require(writer.emit(ops.INE, writer.params[0], make_int(0)), is_null)
            fail(f"'self' is not a live {export.owner.name} handle")
        else:
            writer.jump(is_null)
        writer.enter(is_null)
        if export.action is Action.RELEASE:
            return writer.finish()
        return fail(f"'{'self' if export.is_method else 'instance'}' is NULL")

    def bind_module_function(self, wrapper: Function) -> Function:
        """For one with no result. It ignores a NULL instance, as reporting an error is unsafe in a signal handler."""
        assert wrapper.export is not None
        writer, instance, arguments = self._begin_function(wrapper.export)
        done = writer.new_block()
        writer.require(writer.emit(ops.INE, instance, make_int(0)), done)
        writer.invoke(self._make_entry(wrapper), *arguments, instance)
        writer.jump(done)
        writer.enter(done)
        return writer.finish()

    def build_constructor(self) -> Function:
        writer = Writer.exported(self._core, CFunction(f"{self._stem}_new", [], Storage.I64))
        if self._has_process_hooks:
            writer.register_process_handlers("recoverInstancesAfterFork")
        return writer.finish(writer.call("createInstance"))

    def build_destructor(self) -> Function:
        writer, instance, _ = self._begin_function(CFunction(f"{self._stem}_free", [], None))
        done = writer.new_block()
        writer.require(writer.emit(ops.INE, instance, make_int(0)), done)
        writer.require(writer.emit(ops.BNOT, writer.call("destroyInstance", instance)), done)
        self._report_failure(writer, f"{writer.function.name}: 'instance' has a call in progress")
        writer.jump(done)
        writer.enter(done)
        return writer.finish()

    def _begin_function(self, signature: CFunction) -> tuple[Writer, Value, list[Value]]:
        """Returns the writer, the instance, and the parameters that `signature` has."""
        params = [Storage.I64, *signature.params]
        writer = Writer.exported(self._core, CFunction(signature.name, params, signature.result))
        return writer, writer.params[0], writer.params[1:]

    def _make_entry(self, wrapper: Function) -> Function:
        wrapper.name, wrapper.export = f"entry.{wrapper.name}", None
        wrapper.entry.add_param(Rep.INT)
        self.entries[wrapper] = None
        return wrapper

    def _report_failure(self, writer: Writer, message: str) -> None:
        failure = Data("failure", [format_failure(StaticError(model.TYPE_ERROR, message), None)])
        writer.call("deliverFailure", Constant(failure, Rep.INT))
