"""An index of the escaped functions by the property names that they are stored under."""

from typing import final

from jsvm.infer.objects import AbstractObject
from jsvm.infer.solver import Solver, TypeVariable
from jsvm.ir.entities import Key


@final
class MethodIndex:
    """It predicts the callee of `unknown.name()`. Nothing unsound follows from a missing or a wrong entry."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._methods: dict[Key, TypeVariable] = {}

    def add(self, function: AbstractObject, key: Key) -> None:
        if key not in function.method_keys:
            function.method_keys.append(key)
            if function.is_escaped:
                self._enter(function, key)

    def on_escape(self, function: AbstractObject) -> None:
        for key in function.method_keys:
            self._enter(function, key)

    def find(self, key: Key) -> list[AbstractObject]:
        return self._solver.read(self._methods.setdefault(key, TypeVariable())).ordered

    def _enter(self, function: AbstractObject, key: Key) -> None:
        methods = self._methods.setdefault(key, TypeVariable())
        self._solver.replace(methods, methods.type.join(function.type))
