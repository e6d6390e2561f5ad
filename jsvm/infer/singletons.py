"""Counts, at a fixed point, what is still reached and what happens at most once.

An object that is allocated at most once can be static, and so can a scope: its variables are then globals.
"""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, final

from jsvm.infer.objects import AbstractObject
from jsvm.infer.specializations import Node, Specialization
from jsvm.ir import model
from jsvm.ir.entities import ScopeRecord
from jsvm.syntax.source import Span

if TYPE_CHECKING:
    from jsvm.infer.analysis import Analysis


@final
class Singletons:
    def __init__(self, analysis: Analysis) -> None:
        self._verdicts: dict[AbstractObject, bool] = {}  # Of `is_singleton`.
        self._scope_creators = analysis.scope_creators
        # Callers move on to other clones as their types grow, and may leave a specialization with none.
        self.callers: dict[Specialization, list[Node]] = {
            specialization: [] for specialization in analysis.entries.values()
        }
        escaped = {
            target: None
            for calls in analysis.cloner.unknown_calls.values()
            for site in calls.sites
            for target in site.targets.values()
        }
        self.callers |= {target: [] for target in escaped}
        self.specializations = list(self.callers)
        for specialization in self.specializations:
            for node in specialization.nodes:
                for site in node.call_sites:
                    for target in site.targets.values():
                        if target not in self.callers:
                            self.specializations.append(target)
                        self.callers.setdefault(target, []).append(node)

        copies = Counter(specialization.function for specialization in self.specializations)
        self._once = {analysis.initializer}
        for specialization in self.specializations:
            info = specialization.function.function_info if specialization.function else None
            is_promised = info is not None and info.runs_once and copies[specialization.function] == 1
            has_one_caller = len(self.callers[specialization]) == 1 and specialization not in escaped
            if is_promised or (has_one_caller and self.runs_once(self.callers[specialization][0])):
                self._once.add(specialization)
        self._droppable = _find_droppable_objects(analysis)

    def runs_once(self, node: Node) -> bool:
        return node.specialization in self._once and not node.is_looping

    def is_called_once(self, specialization: Specialization) -> bool:
        return specialization in self._once

    def get_source_span(self, node: Node) -> Span | None:
        """Where the node is written; or for one in the runtime, the first call that leads to it."""
        visited: set[Node] = set()  # An escaped function's only direct caller may be itself.
        while node.instr.span is None and self.callers.get(node.specialization) and node not in visited:
            visited.add(node)
            node = self.callers[node.specialization][0]
        return node.instr.span

    def _happens_once(self, creators: Iterable[Node]) -> bool:
        live = [node for node in creators if node.specialization in self.callers]
        return len(live) <= 1 and all(map(self.runs_once, live))

    def is_singleton(self, target: AbstractObject) -> bool:
        if target not in self._verdicts:
            is_made_once = bool(target.creators) and self._happens_once(target.creators)
            self._verdicts[target] = target.static is not None or (is_made_once and target not in self._droppable)
        return self._verdicts[target]

    def is_static_scope(self, record: ScopeRecord | None) -> bool:
        return record is None or self._happens_once(self._scope_creators.get(record, ()))


def _find_droppable_objects(analysis: Analysis) -> set[AbstractObject]:
    """Data that the program may let go of, by assigning over it. As static data, it could never be collected."""
    variables = analysis.variables.values()
    fields = [field for owner in analysis.heap.objects for field in owner.fields.values()]
    pinned = {slot.values.type.sole_object for slot in variables}
    pinned.update(parent for each in analysis.heap.objects for parent in each.prototypes.type.objects)
    replaced = [
        slot for slot in (*variables, *fields) if len(slot.writers) > 1 and slot.values.type.sole_object is None
    ]
    pending = [each for slot in replaced for each in slot.values.type.objects]
    droppable: set[AbstractObject] = set()
    while pending:
        target = pending.pop()
        if target not in droppable and target not in pinned and target.kind != model.FUNCTION:
            droppable.add(target)
            pending += (each for field in target.fields.values() for each in field.values.type.objects)
    return droppable
