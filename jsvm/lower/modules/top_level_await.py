"""Modules that use top-level await, and those that depend on them. runtime/builtins/promise/async-modules.js has the
run-time half of the specification's algorithm; which modules are asynchronous is decided here, at compile time.
"""

from collections.abc import Sequence
from functools import partial

from jsvm.ir import model
from jsvm.ir.graph import Value
from jsvm.lower import constants
from jsvm.lower.coroutines import bodies
from jsvm.lower.frame import Frame
from jsvm.lower.modules.statics import ModuleStatics, load_static, store_static
from jsvm.lower.statements import disposal
from jsvm.ordering import find_strongly_connected
from jsvm.syntax.modules.records import Module, ModuleKind


def has_top_level_await(module: Module) -> bool:
    return module.kind is ModuleKind.ES and "await" in module.source.text and bodies.contains_await(module.program)


def lower_async_module_body(frame: Frame) -> None:
    """The statements before the first `await` stay out of the state machine, so inference knows that they run once."""
    program = frame.module.program
    statements = program.body
    split = next(
        index
        for index, each in enumerate(statements)
        if bodies.contains_await(each) or disposal.list_using_kinds([each])
    )
    lower = partial(disposal.lower_statements, frame)
    bodies.lower_async_body(frame, program, partial(lower, statements[:split]), partial(lower, statements[split:]))


class AsyncModules:
    def __init__(self, statics: ModuleStatics) -> None:
        self._statics = statics
        self._is_async: dict[Module, bool] = {}
        self._cycle_roots: dict[Module, Module] = {}  # The member of each cycle that is evaluated last.

    def find_async(self, order: Sequence[Module]) -> list[Module]:
        """The members of `order`, an evaluation order, that have or depend on a top-level await."""
        ordering = find_strongly_connected(reversed(order), lambda module: module.dependencies)
        positions = {module: index for index, module in enumerate(order)}
        for component in ordering.components:
            if component[0] not in self._is_async:
                dependencies = (each for module in component for each in module.dependencies)
                is_async = any(map(has_top_level_await, component)) or any(map(self._is_async.get, dependencies))
                self._is_async.update(dict.fromkeys(component, is_async))
                self._cycle_roots.update(dict.fromkeys(component, max(component, key=positions.__getitem__)))
        return [module for module in order if self._is_async[module]]

    def emit_start(self, frame: Frame, module: Module, execute: Value) -> None:
        """Register `module`, whose body is the function `execute`, and run it unless a dependency is pending."""
        has_await = constants.literal(has_top_level_await(module))
        record = frame.call_operator("newAsyncModule", execute, has_await, kinds=model.PLAIN)
        awaited = [self._get_awaited(module, each) for each in module.dependencies if self._is_async[each]]
        dependencies = [self._load_record(frame, each) for each in dict.fromkeys(awaited)]
        store_static(frame, self._statics.get_variable("async record", module), record)
        for dependency in dependencies:
            frame.call_operator("addModuleDependency", record, dependency)
        frame.call_operator("startModule", record)

    def emit_records(self, frame: Frame, modules: Sequence[Module]) -> Value:
        return frame.new_array(*(self._load_record(frame, module) for module in modules))

    def _get_awaited(self, importer: Module, dependency: Module) -> Module:
        """From outside a cycle, an importer waits for the whole cycle."""
        root = self._cycle_roots[dependency]
        return dependency if root is self._cycle_roots[importer] else root

    def _load_record(self, frame: Frame, module: Module) -> Value:
        return load_static(frame, self._statics.get_variable("async record", module))
