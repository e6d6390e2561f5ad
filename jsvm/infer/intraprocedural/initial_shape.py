"""Finds the properties that a new object is certain to have before any code can observe it.

    this.x = x; this.y = y; this.reset(); this.z = 0;      // x and y, in that order

Such a property is never missing, so its type needs no `undefined` and its slot no test. The search goes
forward from the allocation until the object escapes. Stopping sooner is always sound.
"""

import heapq
from collections import Counter
from typing import final

from jsvm.infer.objects import INDEX, get_field_key, is_private
from jsvm.ir import model, ops
from jsvm.ir.cfg import Dominators, find_reachable
from jsvm.ir.entities import Key, Symbol
from jsvm.ir.graph import Block, Constant, Instr, Value
from jsvm.lower.constants import is_index

_MAX_SCAN_LENGTH = 2000  # instructions without a store

_STORES = (ops.SET, ops.DEFINE, ops.DEFINE_ACCESSOR)
# These neither run code nor read properties, so they may follow an escape. A class refers to itself this way.
_NON_OBSERVING = (
    ops.DEFINE,
    ops.DEFINE_ACCESSOR,
    ops.CLOSURE,
    ops.NEW_OBJECT,
    ops.STORE_VARIABLE,
    ops.LOAD_VARIABLE,
    ops.NAME,
)


@final
class InitialShape:
    """`allocation` creates the object, or is a call of `super`, which returns it."""

    def __init__(self, allocation: Instr, block: Block, position: int, dominators: Dominators) -> None:
        self.follows_super = allocation.op in (ops.CONSTRUCT, ops.CONSTRUCT_SPREAD)
        self.stores: list[Instr] = []  # The instructions that create the properties before the object escapes.
        self.is_only_returned = True  # The function returns this object and no other, and it doesn't escape first.
        self._aliases: set[Value] = {allocation}
        self._certain_keys: frozenset[Key] | None = None
        self._made: list[Key] = []
        self._created_keys: dict[Instr, Key] = {}  # For each store that adds a property.
        self._unwritable_keys: set[Key] = set()  # Accessors and read-only properties.
        self._remaining_steps = _MAX_SCAN_LENGTH

        rank = dominators.rank
        states: dict[Block, frozenset[Key]] = {block: frozenset()}
        pending = [rank[block]]
        passed: set[Block] = set()
        while pending:
            current = dominators.blocks[heapq.heappop(pending)]
            keys = self._scan(current.instrs[position + 1 if current is block else 0 :], states[current])
            if keys is None:
                continue
            passed.add(current)
            for edge in current.edges:
                if edge.target is block or not dominators.dominates(block, edge.target):
                    self._stop(keys)
                elif edge.target not in states:
                    states[edge.target] = keys
                    heapq.heappush(pending, rank[edge.target])
                elif rank[edge.target] > rank[current]:
                    states[edge.target] &= keys

        returns = (each.terminator for each in dominators.blocks if each.terminator.op is ops.RETURN)
        self.is_only_returned &= all(self._aliases.intersection(each.args) for each in returns)

        # A path on which the object escaped may rejoin the others, and by then it may be frozen or have a setter.
        del states[block]
        merges = (each for each in states if not passed.issuperset(source for source, _ in dominators.incoming[each]))
        rejoined = find_reachable(merges, lambda each: [edge.target for edge in each.edges if edge.target in states])
        late = {instr for each in rejoined for instr in each.instrs}
        self.stores = [store for store in self.stores if store not in late]

        # Only a store in `stores` creates a property that is never missing.
        self.keys: set[Key] = set(self._certain_keys or ())
        self.keys -= {key for store, key in self._created_keys.items() if store in late}
        self.order: list[Key] = []
        counts = Counter(self._made)
        for key in self._made:
            if key not in self.keys or counts[key] > 1:
                break
            self.order.append(key)
        self.is_fully_ordered = len(self.order) == len(self._made)

    def _scan(self, instrs: list[Instr], before: frozenset[Key]) -> frozenset[Key] | None:
        """The keys at the end of the block, or None if the search stops in it."""
        keys = set(before)
        has_escaped = False
        for instr in instrs:
            if instr.op is ops.ADMIT_FIELD:
                if instr.args[0] in self._aliases:
                    self.stores.append(instr)
                continue
            self._remaining_steps -= 1
            if self._remaining_steps < 0 or (has_escaped and instr.op not in _NON_OBSERVING):
                self._stop(frozenset(keys))
                return None
            uses = [value in self._aliases for value in instr.operands()]
            if instr.op is ops.CHECK:  # Its argument is no use, but an edge to the handler may carry the object.
                uses = uses[1:]
            if not any(uses) or instr.op in (ops.IS, ops.NAME):
                continue
            key = _get_constant_key(instr.args[1]) if uses[0] and len(instr.args) > 1 else None
            if instr.op in ops.NARROWINGS:
                self._aliases.add(instr)
            elif instr.op is ops.SET and key in self._unwritable_keys:
                self._stop(frozenset(keys))
                return None
            elif instr.op in _STORES and key is not None and (instr.op is not ops.SET or not is_private(key)):
                has_escaped = has_escaped or any(uses[1:])
                self._store(instr, key, keys)
            elif instr.op in (ops.GET, ops.SET) and key in keys - self._unwritable_keys and not any(uses[1:]):
                continue
            elif instr.op in _NON_OBSERVING and not (instr.op in _STORES and uses[0]):
                has_escaped = True
            else:
                self._stop(frozenset(keys), is_return=instr.op is ops.RETURN)
                return None
        return frozenset(keys)

    def _store(self, instr: Instr, key: Key, keys: set[Key]) -> None:
        self.stores.append(instr)
        self._remaining_steps = _MAX_SCAN_LENGTH
        if not _creates_writable_property(instr):
            self._unwritable_keys.add(key)
        if key is not INDEX and key not in keys:
            keys.add(key)
            self._made.append(key)
            self._created_keys[instr] = key
        elif key is INDEX and not _is_array_index(instr.args[1]):
            self._made.append(key)  # It is ordered but has no slot, so the known key order ends here.

    def _stop(self, keys: frozenset[Key], is_return: bool = False) -> None:
        self._certain_keys = keys if self._certain_keys is None else self._certain_keys & keys
        self.is_only_returned = self.is_only_returned and is_return


def _creates_writable_property(store: Instr) -> bool:
    if store.op is not ops.DEFINE:
        return store.op is ops.SET
    flags = store.args[3]
    return isinstance(flags, Constant) and bool(int(flags.get_value(float)) & model.WRITABLE)


def _get_constant_key(value: Value) -> Key | None:
    if not isinstance(value, Constant):
        return None
    if isinstance(value.value, float):
        return INDEX
    return get_field_key(value.value) if isinstance(value.value, str | Symbol) else None


def _is_array_index(key: Value) -> bool:
    """Unlike "-1" or "1.5", these are listed first, whenever they were made."""
    assert isinstance(key, Constant)
    if isinstance(key.value, str):
        return key.value.isdigit() and is_index(float(key.value))
    return isinstance(key.value, float) and is_index(key.value)
