"""The order of evaluation, module bodies, and the three ways to load a module: `import`, `require` and `import()`."""

from collections.abc import Callable
from functools import partial

from jsvm.ir import model
from jsvm.ir.entities import Captured
from jsvm.ir.graph import HOLE, UNDEFINED, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.frame import Frame, ProgramContext
from jsvm.lower.functions import closures
from jsvm.lower.modules import metadata, namespaces
from jsvm.lower.modules.commonjs import CommonJsModules, is_plain_script
from jsvm.lower.modules.export_definitions import lower_first_statements
from jsvm.lower.modules.statics import ModuleStatics, load_static, store_static
from jsvm.lower.modules.top_level_await import AsyncModules, has_top_level_await, lower_async_module_body
from jsvm.lower.statements import disposal
from jsvm.lower.variables import names, scopes
from jsvm.syntax import ast
from jsvm.syntax.modules.records import Binding, ExportsValue, Module, ModuleKind, Namespace, Unavailable


class ModuleLoader:
    def __init__(self, program: ProgramContext) -> None:
        self._program = program
        self._graph = program.graph
        self._statics = ModuleStatics(program)
        self._commonjs = CommonJsModules(self._graph, self._statics, self._run_body)
        self._async_modules = AsyncModules(self._statics)
        self._snapshots: dict[Module, dict[ExportsValue, Captured]] = {}

    # Evaluation

    def start(self, frame: Frame) -> None:
        """Run the whole program's top-level code."""
        if self._program.adapter is not None:
            self._run_body(frame, self._program.adapter)
        modules = self._graph.discovered_modules
        if any("process" in module.scope.globals for module in modules):
            store_static(
                frame, self._get_environment_variable(), metadata.emit_environment(frame, self._graph.environment)
            )
        order = self._graph.get_evaluation_order()
        if len(order) == 1 and is_plain_script(order[0]):
            self._run_body(frame, order[0])
        else:
            self._evaluate(frame, order, may_repeat=any(module.load_sites for module in modules))
            if pending := self._async_modules.find_async(order):
                frame.call_operator("finishEntryModules", self._async_modules.emit_records(frame, pending))

    def _evaluate(self, frame: Frame, order: list[Module], may_repeat: bool) -> None:
        """`may_repeat` says that `require` or `import()` may also evaluate some of the ES modules in `order`."""
        for module in order:
            if module.kind is ModuleKind.ES and module.in_cycle and module.scope.functions:
                for variable in module.scope.functions:
                    variable.captured = True  # One function creates it, and another uses it.
                hoist = partial(self._statics.emit_call, frame, "functions of", module, self._lower_hoisting, True)
                self._run_once(frame, "hoisted", module, hoist) if may_repeat else hoist()
        async_modules = set(self._async_modules.find_async(order))
        for module in order:
            run = partial(self._start_async_body if module in async_modules else self._run_body, frame, module)
            if module.kind is not ModuleKind.ES:
                self._commonjs.load_exports(frame, module)
            elif may_repeat:
                self._run_once(frame, "evaluated", module, run)
            else:
                run()

    def _evaluate_on_demand(self, frame: Frame, root: Module) -> None:
        order = self._graph.get_evaluation_order(root)
        self._run_once(frame, "requested", root, partial(self._evaluate, frame, order, may_repeat=True))

    def _run_once(self, frame: Frame, role: str, module: Module, run: Callable[[], object]) -> None:
        """Emit `run` for the first time that this is reached. Later times rethrow its exception, if it threw one."""
        is_finished = self._statics.get_variable(role, module)  # Undefined until it starts.
        failure = self._statics.get_variable(f"{role} failure", module, HOLE)
        failure.is_reread = True
        unstarted, started = frame.fork(frame.is_kind(load_static(frame, is_finished), model.UNDEFINED))
        frame.resume_paths(unstarted)
        store_static(frame, is_finished, constants.FALSE)
        with exceptions.on_exception(frame, lambda exception: store_static(frame, failure, exception)):
            run()
        store_static(frame, is_finished, constants.TRUE)
        ran = frame.end_path()
        frame.resume_paths(started)
        succeeded, failed = frame.fork_on_kind(load_static(frame, failure), model.HOLE)
        exception = frame.resume_paths(failed)
        frame.mark_cold()
        frame.throw(exception)
        frame.resume_paths(succeeded)
        message = "Cannot require() an ES module that has not finished evaluating"
        frame.throw_unless(load_static(frame, is_finished), message)
        frame.join_paths(ran)

    def _run_body(self, frame: Frame, module: Module) -> Value:
        return self._statics.emit_call(frame, "", module, self._lower_body, runs_once=not module.is_restartable)

    def _start_async_body(self, frame: Frame, module: Module) -> None:
        body = self._statics.get_function("", module, self._lower_body, runs_once=True)
        self._async_modules.emit_start(frame, module, body)

    @staticmethod
    def _lower_hoisting(frame: Frame) -> Value:
        closures.hoist_functions(frame, frame.module.scope)
        return UNDEFINED

    def _lower_body(self, frame: Frame) -> Value:
        module = frame.module
        scope = module.scope
        if module.kind is ModuleKind.JSON:
            return frame.lower_expression(module.json_value)
        frame.strict = scope.strict
        scopes.open_scope(frame, scope)
        uses_commonjs = module.uses_commonjs_variables or (scope.is_commonjs and not is_plain_script(module))
        receiver = self._commonjs.bind_variables(frame) if uses_commonjs else UNDEFINED
        if scope.this is not None:
            scopes.bind_this(frame, scope.this, receiver)
        if scope.new_target is not None:
            scopes.initialize_variable(frame, scope.new_target, UNDEFINED)
        for binding, snapshot in self._get_snapshots(module).items():
            store_static(frame, snapshot, self._read_current_export(frame, binding))
        if module.kind is not ModuleKind.ES or not module.in_cycle:
            closures.hoist_functions(frame, scope)
        if has_top_level_await(module):
            lower_async_module_body(frame)
        else:
            body = module.program.body
            disposal.lower_statements(frame, lower_first_statements(frame, receiver, body) if uses_commonjs else body)
        return UNDEFINED

    # `require` and `import()`

    def require(self, frame: Frame, specifier: str, node: ast.Node) -> Value:
        target = self._find_target(frame, specifier, node)
        if isinstance(target, Unavailable):
            # Under `try`, a library is prepared to do without the module, as it must in a browser.
            is_guarded = any(site.node is node and site.in_try for site in frame.module.load_sites)
            if target.is_node_builtin and not is_guarded:
                return frame.trap(f"the module '{specifier}'")
            return metadata.throw_missing_module(frame, specifier, "MODULE_NOT_FOUND")
        if target.kind is ModuleKind.ES:
            return self._statics.emit_call(frame, "require", target, self._lower_es_require)
        return self._commonjs.require(frame, target)

    def import_dynamically(self, frame: Frame, specifier: str, node: ast.ImportExpression) -> Value:
        def lower_load(inner: Frame) -> Value:
            target = self._find_target(inner, specifier, node)
            if isinstance(target, Unavailable):
                return metadata.throw_missing_module(inner, specifier, "ERR_MODULE_NOT_FOUND")
            self._evaluate_on_demand(inner, target)
            pending = self._async_modules.find_async(self._graph.get_evaluation_order(target))
            if not pending:
                return self.get_namespace(inner, target)
            get_namespace = self._statics.get_function("await", target, partial(self.get_namespace, module=target))
            return inner.call_operator(
                "waitForModules", self._async_modules.emit_records(inner, pending), get_namespace
            )

        load = self._statics.get_function(f"import {specifier} from", frame.module, lower_load)
        return frame.call_operator("importModule", load, kinds=model.OBJECT)

    def _find_target(self, frame: Frame, specifier: str, node: ast.Node) -> Module | Unavailable:
        target = self._graph.require(frame.module, specifier, node)
        if isinstance(target, Module) and target.kind is ModuleKind.VIRTUAL:
            raise frame.make_error(node, f"'{specifier}' must be imported by name, with an import declaration")
        return target

    def _lower_es_require(self, frame: Frame) -> Value:
        """If there is a default export, Node adds `__esModule` for the code that tsc and Babel emit."""
        module = frame.module
        if self._async_modules.find_async(self._graph.get_evaluation_order(module)):
            frame.throw(frame.call_operator("newAsyncRequireError"))
            return UNDEFINED
        self._evaluate_on_demand(frame, module)
        if binding := self._graph.resolve_export(module, "module.exports"):
            return names.read_binding(frame, binding, module.program)
        if "default" not in module.exports or self._graph.resolve_export(module, "__esModule"):
            return self.get_namespace(frame, module)
        lower = partial(
            namespaces.emit_es_namespace, statics=self._statics, extra_members={"__esModule": constants.TRUE}
        )
        return self._statics.emit_memoized_call(frame, "marked namespace of", module, lower)

    # Imported values

    def get_namespace(self, frame: Frame, module: Module) -> Value:
        return self._statics.emit_memoized_call(frame, "namespace of", module, self._lower_namespace)

    def _lower_namespace(self, frame: Frame) -> Value:
        if frame.module.kind is ModuleKind.ES:
            return namespaces.emit_es_namespace(frame, self._statics, {})
        return namespaces.emit_commonjs_namespace(frame, self._commonjs.load_exports(frame, frame.module))

    def read_commonjs_import(self, frame: Frame, binding: ExportsValue) -> Value:
        snapshot = self._get_snapshots(frame.module).get(binding)
        return self._read_current_export(frame, binding) if snapshot is None else load_static(frame, snapshot)

    def _read_current_export(self, frame: Frame, binding: ExportsValue) -> Value:
        exports = self._commonjs.load_exports(frame, binding.module)
        return exports if binding.name is None else frame.get_property(exports, binding.name)

    def _get_snapshots(self, module: Module) -> dict[ExportsValue, Captured]:
        """Imports from CommonJS are not live: a module copies them before it starts."""
        if module not in self._snapshots:
            initial = UNDEFINED if module.in_cycle else None
            self._snapshots[module] = {
                binding: Captured(binding.name or "default", None, initial)
                for binding in ([] if module.source.is_runtime else self._list_used_imports(module))
                if isinstance(binding, ExportsValue)
            }
        return self._snapshots[module]

    def _list_used_imports(self, module: Module) -> list[Binding | None]:
        found: list[Binding | None] = []
        for variable in module.imports:
            if variable.reads:
                found.append(binding := self._graph.resolve_import(variable))
                if isinstance(binding, Namespace):
                    found += [self._graph.resolve_export(binding.module, name) for name in variable.members or ()]
        return found

    # What the host provides

    def get_import_meta(self, frame: Frame) -> Value:
        return self._statics.emit_memoized_call(frame, "import.meta of", frame.module, metadata.emit_import_meta)

    def get_environment(self, frame: Frame) -> Value:
        """The object that `process.env` reads as."""
        return load_static(frame, self._get_environment_variable())

    def _get_environment_variable(self) -> Captured:
        return self._statics.get_variable("process.env", self._graph.entry, None)
