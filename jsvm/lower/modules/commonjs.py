"""CommonJS: the loader of each module, and its `module`, `exports` and `require`."""

import os
import posixpath
from collections.abc import Callable
from functools import cached_property

from jsvm.ir import model, ops
from jsvm.ir.graph import NULL, UNDEFINED, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Frame
from jsvm.lower.functions import closures
from jsvm.lower.modules.statics import ModuleStatics, define_properties, load_static, store_static
from jsvm.lower.synthetic import SyntheticFunctionInfo
from jsvm.lower.variables import scopes
from jsvm.syntax import ast
from jsvm.syntax.modules.commonjs import inspects_module_objects, list_computed_directories
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Module, ModuleKind
from jsvm.syntax.parse.literals import to_code_units
from jsvm.syntax.scopes.variables import VariableKind


def is_plain_script(module: Module) -> bool:
    """Whether a file is CommonJS only in name, so that nothing can load it again or see its exports."""
    scope = module.scope
    return module.kind is ModuleKind.COMMONJS and not (module.uses_commonjs_variables or scope.this or scope.arguments)


def get_filename(module: Module) -> Value:
    return constants.string(to_code_units(module.name))


def get_dirname(module: Module) -> Value:
    return constants.string(posixpath.dirname(to_code_units(module.name)) or ".")


class CommonJsModules:
    """`run_body` emits a call of a module's body."""

    def __init__(self, graph: ModuleGraph, statics: ModuleStatics, run_body: Callable[[Frame, Module], Value]) -> None:
        self._graph = graph
        self._statics = statics
        self._run_body = run_body

    @cached_property
    def _needs_full_objects(self) -> bool:
        """If not, `module` has only `exports`, since the program can't observe the rest."""
        modules = self._graph.discovered_modules
        return any(module.uses_commonjs_variables and inspects_module_objects(module.program) for module in modules)

    def load_exports(self, frame: Frame, module: Module) -> Value:
        """Evaluate a CommonJS or JSON module if necessary, and return its `module.exports`."""
        if module.kind is ModuleKind.JSON:
            return self._statics.emit_memoized_call(frame, "load", module, lambda inner: self._run_body(inner, module))
        return self._statics.emit_call(frame, "load", module, self._lower_loader)

    def require(self, frame: Frame, module: Module) -> Value:
        """Like `load_exports`, and records `frame.module` as the parent."""
        if not self._needs_full_objects or module.kind is ModuleKind.JSON:
            return self.load_exports(frame, module)
        parent = self._load_module_object(frame, frame.module)
        store_static(frame, self._statics.get_variable("parent", module), parent)
        exports = self.load_exports(frame, module)
        frame.call_operator("addChildModule", parent, self._load_module_object(frame, module))
        return exports

    def _load_module_object(self, frame: Frame, module: Module) -> Value:
        return frame.narrow(load_static(frame, self._statics.get_variable("module", module, None)), model.PLAIN)

    def _lower_loader(self, frame: Frame) -> Value:
        module = frame.module
        started = self._statics.get_variable("started", module, constants.FALSE)
        loaded, unloaded = frame.fork(load_static(frame, started))
        frame.resume_paths(unloaded)
        store_static(frame, started, constants.TRUE)
        if is_plain_script(module):
            self._create_module_object(frame)
        if module.is_restartable:
            with exceptions.on_exception(frame, lambda _: store_static(frame, started, constants.FALSE)):
                self._run_body(frame, module)
        else:
            self._run_body(frame, module)
        if self._needs_full_objects:
            frame.call_operator("markModuleLoaded", self._load_module_object(frame, module))
        ran = frame.end_path()
        frame.resume_paths(loaded)
        marker = self._statics.get_variable("reloaded", module)
        marker.is_reread = True
        load_static(frame, marker)  # Inference waits here until there is a second call; see strong_updates.py.
        frame.join_paths(ran)
        return frame.get_property(self._load_module_object(frame, module), "exports")

    def _create_module_object(self, frame: Frame) -> tuple[Value, Value]:
        """`module` and its first `exports`. The body creates them if it can, since it is known to run once."""
        module, exports = frame.module, frame.new_object()
        if self._needs_full_objects:
            is_entry = module is self._graph.entry
            filename = get_filename(module)
            identifier = constants.string(".") if is_entry else filename
            parent = NULL if is_entry else load_static(frame, self._statics.get_variable("parent", module))
            require = self._create_require_function(frame)
            record = frame.call_operator(
                "newModule", identifier, get_dirname(module), exports, filename, parent, require
            )
        else:
            record = define_properties(frame, frame.new_object(), exports=exports)
        store_static(frame, self._statics.get_variable("module", module, None), record)
        return record, exports

    def bind_variables(self, frame: Frame) -> Value:
        """Initialize the variables that CommonJS provides. Returns the first `exports`."""
        module = frame.module
        record, exports = self._create_module_object(frame)
        factories: dict[str, Callable[[], Value]] = {
            "module": lambda: record,
            "exports": lambda: exports,
            "require": lambda: self._emit_require_value(frame),
            "__filename": lambda: get_filename(module),
            "__dirname": lambda: get_dirname(module),
        }
        for variable in module.scope.variables.values():
            if variable.kind is VariableKind.COMMONJS:
                scopes.initialize_variable(frame, variable, factories[variable.name]())
        return exports

    def _emit_require_value(self, frame: Frame) -> Value:
        function, entry = self._create_require_function(frame), self._graph.entry
        if self._needs_full_objects:
            has_main = entry.kind is ModuleKind.COMMONJS or (entry is frame.module and entry.uses_commonjs_variables)
            main = self._load_module_object(frame, entry) if has_main else UNDEFINED
            frame.call_operator("defineRequireProperties", function, main)
        return function

    @staticmethod
    def _create_require_function(frame: Frame) -> Value:
        info = SyntheticFunctionInfo(frame.program, frame.module, "require", _lower_indirect_require)
        return closures.emit_closure(frame, info, None, frame.get_builtin("Function.prototype"))


def _lower_indirect_require(frame: Frame) -> Value:
    """`require` called through a parameter or property. It knows the specifiers that the file passes that way."""
    specifier = frame.emit(ops.ARGUMENT, constants.ZERO)
    sites = {site.specifier: site.node for site in frame.module.load_sites if not site.is_direct}
    loaded: Paths = []
    for text, node in sites.items():
        assert isinstance(node, ast.CallExpression)
        equal, different = frame.fork(
            frame.emit(ops.STRICT_EQUAL, specifier, constants.string(text), kinds=model.BOOLEAN)
        )
        frame.resume_paths(equal)
        loaded += frame.end_path(frame.program.loader.require(frame, text, node))
        frame.resume_paths(different)
    _emit_missing_module_checks(frame, specifier)
    return frame.join_paths(loaded, frame.trap("require() of a computed name"))


def _emit_missing_module_checks(frame: Frame, specifier: Value) -> None:
    """A package may probe one of its directories for an optional file, such as a locale, and catch Node's error."""
    module = frame.module
    for directory in list_computed_directories(module.program):
        if module.path and os.path.isdir(path := os.path.join(os.path.dirname(module.path), directory)):
            stems = sorted({"", *(entry.partition(".")[0] for entry in frame.program.graph.list_directory(path))})
            listing = constants.string(to_code_units(f"/{'/'.join(stems)}/"))
            frame.call_operator("throwIfModuleMissing", specifier, constants.string(directory), listing)
