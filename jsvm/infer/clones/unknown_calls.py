"""Calls of the unknown function: each may reach any escaped function, with the arguments of any such call."""

from collections.abc import Callable
from typing import final

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject
from jsvm.infer.solver import Priority, Solver, Task, TypeVariable
from jsvm.infer.specializations import Arguments, CallSite, Node
from jsvm.infer.types import Type

type Call = Callable[[CallSite, dict[AbstractObject, Type], Arguments, bool], Type]


@final
class UnknownCalls:
    """All the calls of the unknown function, or with `is_construct` all the `new`s."""

    def __init__(self, solver: Solver, call: Call, is_construct: bool) -> None:
        self.solver = solver
        self.call = call
        self.is_construct = is_construct
        self.this = TypeVariable()  # For `new`: each new.target other than the callee itself.
        self.arguments = TypeVariable(types.UNDEFINED)
        self.result = TypeVariable()
        self.sites: list[CallSite] = []  # One for each escaped function.
        self._first_caller: Node | None = None
        self._uncalled: list[AbstractObject] = []

    def add_caller(self, node: Node, this: Type, arguments: Arguments) -> Type:
        if self._first_caller is None:
            self._first_caller = node
            while self._uncalled:
                self.add_function(self._uncalled.pop())
        self.solver.add(self.this, this)
        for argument in (*arguments.positional, arguments.rest or types.NOTHING):
            self.solver.add(self.arguments, argument)
        return self.solver.read(self.result)

    def add_function(self, function: AbstractObject) -> None:
        if self._first_caller is None:
            self._uncalled.append(function)
            return
        site = CallSite(self._first_caller)
        site.is_generic = True
        self.sites.append(site)
        self.solver.schedule(_Invocation(self, site, function))


@final
class _Invocation(Task):
    """Passes the arguments to one escaped function."""

    __slots__ = ("calls", "function", "site")

    def __init__(self, calls: UnknownCalls, site: CallSite, function: AbstractObject) -> None:
        super().__init__(Priority.LOW)
        self.calls, self.site, self.function = calls, site, function

    def run(self) -> None:
        calls, solver = self.calls, self.calls.solver
        this = solver.read(calls.this).join(self.function.type if calls.is_construct else types.NOTHING)
        arguments = Arguments((), solver.read(calls.arguments))
        solver.add(calls.result, calls.call(self.site, {self.function: this}, arguments, calls.is_construct))
