"""The analysis as a whole: a sparse conditional propagation of types over every specialization that is reached.

Code is reached one instruction at a time, and only once the instruction before has produced a value. So
what can't run is never lowered, and a function that always throws cuts off what follows its call.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import final

from jsvm.infer import types
from jsvm.infer.clones.cloner import Cloner
from jsvm.infer.heap import Heap
from jsvm.infer.named_builtins import admit_named_builtins
from jsvm.infer.objects import AbstractObject, Slot
from jsvm.infer.saturation import Saturation
from jsvm.infer.singletons import Singletons
from jsvm.infer.solver import Priority, Solver, Task, TypeVariable
from jsvm.infer.specializations import Body, Node, Specialization
from jsvm.infer.strong_updates import StrongUpdates
from jsvm.infer.tuples import REARRANGING_OPS, record_rearrangement
from jsvm.infer.types import Type
from jsvm.ir import ops
from jsvm.ir.entities import Captured, Key, Realm, ScopeRecord
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Rep, Value

_MANY_OBJECTS = 16

# A rule takes the analysis, the node and the type of each argument, and returns the result's type, or None for a
# statement. It may run many times, and must give the same result for the same types.
RuleTable = ops.OpTable[Type | None]


@final
class _Visit(Task):
    """Reaches a block."""

    __slots__ = ("analysis", "block", "specialization")

    def __init__(self, analysis: Analysis, specialization: Specialization, block: Block) -> None:
        super().__init__()
        self.analysis, self.specialization, self.block = analysis, specialization, block

    def run(self) -> None:
        if self.specialization.is_dormant:
            self.specialization.suspended_tasks[self] = None
        else:
            self.analysis.advance(self.specialization, self.block, 0)


@final
class Analysis:
    def __init__(
        self,
        rules: Mapping[ops.Op, Callable[..., Type | None]],
        realm: Realm,
        initializer: Function,
        entries: Sequence[Function],
        clones: bool,
        forces_saturation: bool = False,
    ) -> None:
        self._rules = rules
        self.realm = realm
        self.solver = Solver()
        self.heap = Heap(self.solver, realm)
        self.saturation = Saturation(self.heap, lambda escaped: self.cloner.on_escape(escaped), forces_saturation)
        self.cloner: Cloner = Cloner(self.saturation, self._enter, clones)
        self.thrown = TypeVariable(types.STATIC_ERROR)
        self.classes: dict[Hashable, AbstractObject] = {}
        self.copies: dict[Instr, dict[tuple[Key, ...], AbstractObject]] = {}  # By the keys that they start with.
        self.variables: dict[Captured, Slot] = {}
        self.scope_creators: dict[ScopeRecord, dict[Node, None]] = {}
        self._constants: dict[Value, TypeVariable] = {}
        self._strong_updates = StrongUpdates(self)

        self.entries = {
            function: Specialization(Body(function), None, False, 0, self.cloner.get_budget(""))
            for function in (initializer, *entries)
        }
        self.initializer = self.entries[initializer]
        self.initializer.may_run_once = True
        self._solve()
        self.singletons = Singletons(self)
        while self._strong_updates.withdraw_unsound(self.singletons) or self._admit_builtin_changes():
            self._solve()
            self.singletons = Singletons(self)
        self.saturation.publish()
        self.heap.is_frozen = True
        self.solver.release_caches()

    def _admit_builtin_changes(self) -> bool:
        has_changed = admit_named_builtins(self.saturation, self.singletons.specializations, self.variables)
        if has_changed:
            self._strong_updates.withdraw_all()  # What a change installs may run before any of those stores.
        return has_changed

    def _solve(self) -> None:
        self._start(self.initializer)
        while True:
            self.solver.drain()
            waiting = [each for each in self.entries.values() if not each.reached]
            # Nothing else is called until the top-level code has finished, or is known never to.
            if waiting and (self.initializer.result.type.kinds or not self._strong_updates.is_holding):
                for specialization in waiting:
                    self._start(specialization)
            elif not (
                self._strong_updates.release()
                or self.saturation.escape_stub_methods(self.cloner.may_call_as_unknown)
                or self.cloner.merge_opaque_clones()
            ):
                return

    def _start(self, specialization: Specialization) -> None:
        for param in specialization.body.function.params:
            specialization.variables[param] = (
                self.thrown if param.rep is Rep.TAGGED else TypeVariable(types.of_rep(param.rep))
            )
        self._enter(specialization)

    def _enter(self, specialization: Specialization) -> None:
        self.reach(specialization, specialization.body.function.entry)

    def get_captured_slot(self, variable: Captured) -> Slot:
        if variable not in self.variables:
            self.variables[variable] = Slot(
                self.heap.get_constant_type(variable.initial) if variable.initial else types.NOTHING
            )
        return self.variables[variable]

    def get_type_variable(self, specialization: Specialization, value: Value) -> TypeVariable:
        if isinstance(value, Constant):
            if value not in self._constants:
                self._constants[value] = TypeVariable(self.heap.get_constant_type(value))
            return self._constants[value]
        if value not in specialization.variables:
            specialization.variables[value] = specialization.new_variable()
        return specialization.variables[value]

    def reach(self, specialization: Specialization, block: Block) -> None:
        if block not in specialization.reached:
            specialization.reached.add(block)
            self.solver.schedule(_Visit(self, specialization, block))

    def take(self, specialization: Specialization, edge: Edge) -> None:
        if edge not in specialization.taken:
            specialization.taken.add(edge)
            for value, param in zip(edge.args, edge.target.params, strict=True):
                if isinstance(value, Constant):
                    self.solver.add(self.get_type_variable(specialization, param), self.heap.get_constant_type(value))
                else:
                    self.solver.connect(
                        self.get_type_variable(specialization, value), self.get_type_variable(specialization, param)
                    )
            self.reach(specialization, edge.target)

    def advance(self, specialization: Specialization, block: Block, start: int) -> None:
        """Reach the block's instructions from `start` on, until one has no value yet."""
        instrs = block.instrs
        for position in range(start, len(instrs)):
            instr = instrs[position]
            if instr.op is ops.CHECK:
                self.take(specialization, instr.edges[0])
                return
            if position == len(instrs) - 2 and (check := instrs[-1]).op is ops.CHECK:
                specialization.variables[check] = self.thrown
                # The handler's arguments are all defined before the instruction that throws.
                self.take(specialization, check.edges[1])
            node = Node(
                self.solver,
                self.resume,
                specialization,
                block,
                position,
                [self.get_type_variable(specialization, value) for value in instr.args],
            )
            specialization.variables[instr] = node
            specialization.nodes.append(node)
            if specialization.may_run_once and self._strong_updates.hold(node):
                return
            if not self.evaluate(node):
                node.is_blocking = True
                return

    def evaluate(self, node: Node) -> bool:
        """Apply the node's rule, and say whether control may go on past it."""
        self.solver.current = node
        arguments = []
        objects = 0
        operands = node.instr.args
        for index, cell in enumerate(node.inputs):  # A strict `zip` would take as long as the rest of the loop.
            if type(operands[index]) is not Constant:
                cell.readers[node] = None
            if not cell.type.kinds:
                return False
            arguments.append(cell.type)
            objects += len(cell.type.objects)
        if node.instr.op in REARRANGING_OPS:
            record_rearrangement(self.solver, node, arguments)
        result = self._rules[node.instr.op](self, node, *arguments)
        if result is not None:
            self.solver.add(node, result)
            if not node.type.kinds:
                return False
        if objects > _MANY_OBJECTS:
            node.priority = Priority.LOW
        return True

    def resume(self, node: Node) -> None:
        if self.evaluate(node) and node.is_blocking:
            node.is_blocking = False
            self.advance(node.specialization, node.block, node.position + 1)
