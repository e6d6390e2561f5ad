"""Module namespace objects."""

from collections.abc import Mapping
from functools import partial

from jsvm.ir import model, ops
from jsvm.ir.graph import NULL, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame
from jsvm.lower.functions import closures
from jsvm.lower.modules.statics import ModuleStatics
from jsvm.lower.variables import names
from jsvm.syntax.modules.records import Binding, ExportsValue, ModuleKind, Namespace
from jsvm.syntax.scopes.variables import Variable


def emit_es_namespace(frame: Frame, statics: ModuleStatics, extra_members: Mapping[str, Value]) -> Value:
    """The namespace of `frame.module`. An export that may still change is a getter, which reflection hides."""
    module, program = frame.module, frame.program
    members = {name: ("init", value) for name, value in extra_members.items()}
    for name in program.graph.list_export_names(module):
        binding = program.exported(name, module)
        read = partial(names.read_binding, binding=binding, node=module.program)
        is_final = _has_final_value(binding)
        members[name] = (
            ("init", read(frame)) if is_final else ("get", statics.get_function(f"get {name} of", module, read))
        )
    return _emit_namespace(frame, members)


def emit_commonjs_namespace(frame: Frame, exports: Value) -> Value:
    """The namespace of `frame.module`, which is CommonJS or JSON and has been evaluated to `exports`."""
    values = {}
    if frame.module.kind is ModuleKind.COMMONJS:
        for name in frame.program.graph.list_detected_exports(frame.module):
            values[name] = frame.call_operator("getOwnExport", exports, constants.string(name))
        values["module.exports"] = exports
    values["default"] = exports
    return _emit_namespace(frame, {name: ("init", value) for name, value in values.items()})


def _emit_namespace(frame: Frame, members: Mapping[str, tuple[str, Value]]) -> Value:
    namespace = frame.new_object(NULL)
    for name in sorted(members):
        closures.define_method(frame, namespace, constants.string(name), *members[name], model.ENUMERABLE)
    frame.call_operator("markNamespace", namespace)
    frame.emit(ops.RESTRICT, namespace, constants.ZERO)
    return namespace


def _has_final_value(binding: Binding) -> bool:
    """Whether an export has its last value by the time that a namespace can be created."""
    if isinstance(binding, Variable):
        return not binding.reassigned and not binding.may_be_uninitialized
    if isinstance(binding, Namespace):
        return not binding.module.in_cycle
    return isinstance(binding, ExportsValue)
