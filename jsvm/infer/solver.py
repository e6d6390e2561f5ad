"""The fixed-point solver: type variables that only grow, and tasks that run again when a variable they read grows."""

from collections import deque
from collections.abc import Callable, Hashable
from enum import IntEnum
from typing import cast

from jsvm.infer.types import NOTHING, Type


class Priority(IntEnum):
    """Worklist priority. Expensive tasks run last, so that they see types that have mostly stopped growing."""

    HIGH = 0
    NORMAL = 1
    LOW = 2
    LAST = 3


class TypeVariable:
    __slots__ = ("readers", "successors", "type")

    def __init__(self, initial: Type = NOTHING) -> None:
        self.type = initial
        self.readers: dict[Task, None] = {}
        self.successors: list[TypeVariable] = []


class RuntimeVariable(TypeVariable):
    """A parameter, a local or the result of a runtime function."""

    __slots__ = ()


class Task(TypeVariable):
    """A computation, and the type variable of its result."""

    __slots__ = ("is_queued", "priority")

    def __init__(self, priority: Priority = Priority.HIGH) -> None:
        self.type, self.readers, self.successors = NOTHING, {}, []  # As the base class would, at half the cost.
        self.is_queued = False
        self.priority = priority

    def run(self) -> None:
        raise NotImplementedError


class _Memo(Task):
    """A result that several tasks use. When an input grows, they run again, and the first recomputes it."""

    __slots__ = ("result", "solver")

    def __init__(self, solver: Solver) -> None:
        super().__init__()
        self.solver = solver
        self.result: object = None

    def run(self) -> None:
        self.result = None
        readers, self.readers = self.readers, {}
        for reader in readers:
            self.solver.schedule(reader)


class Solver:
    def __init__(self) -> None:
        self.current: Task | None = None
        self.object_limit = 0
        # Gives the type that a variable gets in place of one that has an unknown object, or more than `object_limit`.
        self.saturate: Callable[[TypeVariable, Type], Type] = lambda _, grown: grown
        self.work = 0  # Variables read or added to: a measure of time that is the same in every build.
        self._saturated_types: dict[Hashable, Type] = {}  # Variables share them, and so what is cached about them.
        self._idle_additions: set[tuple[Type, Type]] = set()  # The first covers the second, whose objects have escaped.
        self._memos: dict[Hashable, _Memo] = {}
        self._queues: list[deque[Task]] = [deque() for _ in Priority]

    def read(self, variable: TypeVariable) -> Type:
        """The variable's type. The current task, if there is one, runs again when it grows."""
        self.work += 1
        if self.current is not None:
            variable.readers[self.current] = None
        return variable.type

    def memoize[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` returns, shared by the tasks that pass `key` until a variable that it reads grows."""
        memo = self._memos.get(key) or self._memos.setdefault(key, _Memo(self))
        if memo.result is None:
            caller, self.current = self.current, memo
            memo.result = compute()
            self.current = caller
        self.read(memo)
        return cast(T, memo.result)

    def add(self, variable: TypeVariable, addition: Type) -> None:
        if addition is variable.type:
            self.work += 1
            return
        pending = [(variable, addition)]
        while pending:
            variable, addition = pending.pop()
            self.work += 1
            old = variable.type
            if addition is old or (grown := old.join(addition)) is old:
                continue
            if old.saturated and (old, addition) in self._idle_additions:
                continue
            if grown.saturated or len(old.objects) < len(grown.objects) > self.object_limit:
                grown = self.saturate(variable, grown)
                if grown is old:
                    self._idle_additions.add((old, addition))
                elif grown.saturated:
                    grown = self._saturated_types.setdefault(grown.get_identity(), grown)
            if grown is not old:
                self.replace(variable, grown)
                passed = grown if grown.saturated else addition
                for successor in variable.successors:
                    if successor.type is passed:
                        self.work += 1
                    else:
                        pending.append((successor, passed))

    def replace(self, variable: TypeVariable, grown: Type) -> None:
        """Set the type, with no saturation, and leave the variable's successors alone."""
        variable.type = grown
        for reader in variable.readers:
            if not reader.is_queued:
                self.schedule(reader)

    def connect(self, source: TypeVariable, successor: TypeVariable) -> None:
        source.successors.append(successor)
        self.add(successor, source.type)

    def schedule(self, task: Task) -> None:
        if not task.is_queued:
            task.is_queued = True
            self._queues[task.priority].append(task)

    def release_caches(self) -> None:
        """At the fixed point, frees memory for the later stages."""
        for each in self._saturated_types.values():
            each.forget_joins()
        self._idle_additions.clear()

    def drain(self) -> None:
        high, normal, low, last = self._queues
        while queue := high or normal or low or last:
            self.current = task = queue.popleft()
            task.is_queued = False
            task.run()
        self.current = None
