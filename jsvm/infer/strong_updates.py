"""Lets a store in start-up code overwrite a slot's first value, where nothing can have read that value.

    function Point() {}  Point.prototype = { ... };  exports.size = 8;  var table = build();

The heap is otherwise flow-insensitive, and would keep the default prototype and two `undefined`s in these
types. So the analysis halts at such a store until all else is done. If no other store is waiting, what it
has seen by then covers every execution up to this one; and if the slot has no reader yet, none can come
first. That holds only for a slot that exists once, which is known at the end, when it is checked.

A module's loader returns early when it is called again. That path waits too, for as long as the loader has one
caller, or the caller would seem to go on while the module's body is still at its first line.
"""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple, final

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject, Field, Slot, get_field_key, is_named, is_private
from jsvm.infer.singletons import Singletons
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.entities import Captured

if TYPE_CHECKING:
    from jsvm.infer.analysis import Analysis


class _Claim(NamedTuple):
    node: Node
    slot: Slot
    owner: AbstractObject | None
    requirers: tuple[Node, ...]  # The calls of the loaders that are under way, none of which may be repeated.


@final
class StrongUpdates:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._held: deque[Node] = deque()
        self._repeats: list[Node] = []
        self._claims: list[_Claim] = []

    @property
    def is_holding(self) -> bool:
        return bool(self._held or self._repeats)

    def hold(self, node: Node) -> bool:
        if node.instr.op is ops.LOAD_VARIABLE and node.instr.get_attr(Captured).is_reread:
            self._repeats.append(node)
            return True
        if node.instr.op in (ops.SET, ops.STORE_VARIABLE) and self._get_target_slot(node) and not node.is_looping:
            self._held.append(node)
            return True
        return False

    def release(self) -> bool:
        """Let one of the instructions that wait go on, if there is any."""
        for node in reversed(self._repeats):
            if not self._held or len(node.specialization.callers) != 1 or node.specialization.result.type.kinds:
                self._repeats.remove(node)
                return self._resume(node)
        if not self._held:
            return False
        node = self._held.popleft()
        target = None if self._held else self._get_target_slot(node)
        if target is not None and all(_precedes(writer, node) for writer in target[0].writers):
            slot, owner = target
            requirers = tuple(site.node for each in self._repeats for site in each.specialization.callers)
            self._claims.append(_Claim(node, slot, owner, requirers))
            slot.superseded = frozenset(slot.writers)
            self.analysis.solver.add(slot.overwritten, slot.values.type)
            slot.values.type = types.NOTHING
            if owner is not None and isinstance(slot, Field) and slot.flags is None:
                # The store will no longer seem to make the property, so that is recorded here, with its key.
                self.analysis.heap.store(owner, slot.key, types.NOTHING, model.DATA_FLAGS)
        return self._resume(node)

    def _resume(self, node: Node) -> bool:
        node.is_blocking = True
        self.analysis.solver.schedule(node)
        return True

    def withdraw_unsound(self, singletons: Singletons) -> bool:
        """Give back the first values that may be seen after all, and say whether there were any."""
        unsound = [claim for claim in self._claims if not self._holds(claim, singletons)]
        for claim in unsound:
            self.analysis.solver.connect(claim.slot.overwritten, claim.slot.values)
        if unsound:
            self._claims = [claim for claim in self._claims if self._holds(claim, singletons)]
        return bool(unsound)

    def withdraw_all(self) -> None:
        while self._claims:
            slot = self._claims.pop().slot
            self.analysis.solver.connect(slot.overwritten, slot.values)

    def _get_target_slot(self, node: Node) -> tuple[Slot, AbstractObject | None] | None:
        """The one slot that the store writes, if it has a first value that is still unread."""
        owner = None
        if node.instr.op is ops.STORE_VARIABLE:
            slot = self.analysis.get_captured_slot(node.captured)
        else:
            owner, key = node.inputs[0].type.sole_object, node.inputs[1].type.sole_key
            if owner is None or key is None or not is_named(get_field_key(key)) or is_private(key):
                return None
            if (
                owner.static
                or owner.is_enumerated
                or owner.unknown_key_field
                or owner.kind & (model.LIST | model.TYPED_ARRAY)
            ):
                return None
            if self.analysis.heap.inclusions.is_involved(owner):
                return None
            slot = self.analysis.heap.get_field(owner, key)
        return (slot, owner) if slot.values.type.kinds and not slot.is_read else None

    def _holds(self, claim: _Claim, singletons: Singletons) -> bool:
        node, owner = claim.node, claim.owner
        if not all(map(singletons.runs_once, (node, *claim.requirers))):
            return False
        if owner is None:
            return singletons.is_static_scope(node.captured.record)
        key = node.inputs[1].type.sole_key
        if key is None or node.proxy_site or node.inputs[0].type.without(model.NULLISH).sole_object is not owner:
            return False
        return singletons.is_singleton(owner) and not self.analysis.heap.get_interceptors(owner, key)[0].kinds


def _precedes(writer: Node, store: Node) -> bool:
    """Whether the writer can't run after the store, given that the store and the slot's owner happen once."""
    if (shape := writer.specialization.body.initializers.get(writer.instr)) and not shape.follows_super:
        return True
    return writer.specialization is store.specialization and writer.specialization.body.dominators.dominates(
        writer.block, store.block
    )
