"""Constant folding, global value numbering and store-to-load forwarding, in one walk of the dominator tree.

Each instruction goes through its op's rule in `peepholes.py`, and so does each instruction that a rule emits.
"""

from collections.abc import Collection, Hashable
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import float_to_bits
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.builder import get_effects
from jsvm.ir.cfg import Dominators, Loops, resolve_all
from jsvm.ir.conversions import convert
from jsvm.ir.graph import FLOAT_REPS, Block, Constant, Edge, Function, Instr, Rep, Storage, Value, make_bool
from jsvm.ir.memory import Access, AliasClass
from jsvm.opt.analysis.effects import Effects, may_write
from jsvm.opt.analysis.matching import match_operand
from jsvm.opt.scalar.cleanup import clean_up, replace_with_jump
from jsvm.opt.scalar.peepholes import peephole
from jsvm.syntax.source import Span

_MAX_AVAILABLE_LOADS = 48
_NOT_SHARED = frozenset((ops.CHECKPOINT, ops.STACK_POINTER))
_UNSHAREABLE_EFFECTS = ~(ops.THROWS | ops.LOOPS)
# These allocate, but a string has no identity, so equal calls can share their result.
_STRING_BUILDERS = frozenset(("concat", "sliceString", "integerToString", "numberToString", "toLowerCase"))


type _Address = tuple[Hashable, Hashable, Access]  # (base, index, access)
type _Contents = tuple[Value, int]  # (value, time)


def get_identity(value: Value) -> Hashable:
    """A key that is equal only for values that are certainly the same."""
    if type(value) is not Constant:
        return value
    known = value.value
    return value.rep, type(known), float_to_bits(known) if type(known) is float else known


def simplify(function: Function, effects: Effects) -> None:
    Simplifier(function, effects).run()
    clean_up(function)


@final
class Simplifier:
    def __init__(self, function: Function, effects: Effects) -> None:
        self.effects = effects
        self.dominators = Dominators(function)
        self._out: list[Instr] = []
        self._span: Span | None = None
        self._scoped: dict[Hashable, Value] = {}  # Computations that are available, and conditions that are known.
        self._memory: dict[_Address, _Contents] = {}
        self._memory_after: dict[Block, dict[_Address, _Contents]] = {}
        self._allocation_times: dict[
            Hashable, int
        ] = {}  # A new cell can't alias a pointer that was known before its allocation.
        self._time = 0  # Counts allocations.

    def run(self) -> None:
        marks: list[int] = []
        scoped = self._scoped
        for block, entering in self.dominators.walk():
            if entering:
                marks.append(len(scoped))
                self._visit_block(block)
            else:
                for _ in range(len(scoped) - marks.pop()):
                    scoped.popitem()  # The latest entry.

    def _visit_block(self, block: Block) -> None:
        incoming = self.dominators.incoming[block]
        if len(incoming) == 1:
            source, edge = incoming[0]
            if (last := source.instrs[-1]).op is ops.BRANCH:
                self._assume_condition(last.args[0], edge is last.edges[0])
            self._memory = self._memory_after[source].copy()
        else:
            self._memory = self._compute_entry_memory(block)
        self._out = []
        *body, last = block.instrs
        checked = last.args[0] if last.op is ops.CHECK else None
        for instr in body:
            if instr.replacement is not None:
                continue
            self._span = instr.span
            for value in instr.args:
                if value.replacement is not None:
                    resolve_all(instr.args)
                    break
            result = self._visit(instr, instr is not checked)
            if result is not instr:
                instr.replacement = result
        # Each definition dominates its uses, and so has been visited before them.
        if last.args:
            resolve_all(last.args)
        for edge in last.edges:
            if edge.args:
                resolve_all(edge.args)
        block.instrs = [*self._out, last]
        self._memory_after[block] = self._memory
        if last.args:
            self._simplify_terminator(block, last)

    def _simplify_terminator(self, block: Block, last: Instr) -> None:
        if last.op is ops.BRANCH:
            while opposite := match_operand(last.args[0], ops.BNOT):
                last.args, last.edges = [opposite], last.edges[::-1]
            if isinstance(known := self.get_known(last.args[0]), Constant):
                replace_with_jump(block, last.edges[0 if known.value is True else 1])
        elif last.op is ops.SWITCH and isinstance(known := last.args[0], Constant):
            cases: dict[object, Edge] = dict(zip(last.get_attr(SwitchCases), last.edges, strict=False))
            replace_with_jump(block, cases.get(known.value, last.edges[-1]))
        elif last.op is ops.CHECK and not (self._out[-1:] == last.args and get_effects(self._out[-1]) & ops.THROWS):
            replace_with_jump(block, last.edges[0])

    def emit(
        self, op: ops.Op, *args: Value, attr: object = None, rep: Rep | None = None, kinds: int = model.ANY
    ) -> Value:
        return self._visit(Instr(op, args, attr, rep, self._span, (), kinds))

    def get_known(self, condition: Value) -> Value:
        """`condition`, or its constant value if a dominating branch or guard determines it."""
        return self._scoped.get(condition, condition)

    def _assume_condition(self, condition: Value, truth: bool) -> None:
        if isinstance(condition, Instr) and condition not in self._scoped:
            self._scoped[condition] = make_bool(truth)
            if condition.op is ops.BNOT:
                self._assume_condition(condition.args[0], not truth)
            elif condition.op is (ops.BAND if truth else ops.BOR):
                for part in condition.args:
                    self._assume_condition(part, truth)

    def _visit(self, instr: Instr, is_shareable: bool = True) -> Value:
        op = instr.op
        if (rule := peephole.get(op)) and (result := rule(self, instr, *instr.args)) is not None:
            return result
        attr = instr.attr
        effects = get_effects(instr) if type(attr) is Function or op is ops.CALL_C else op.effects
        if op is ops.GUARD or op is ops.FACT:
            if len(instr.args) < 3:
                self._assume_condition(instr.args[-1], True)
        elif (not effects & _UNSHAREABLE_EFFECTS and op not in _NOT_SHARED) or (
            type(attr) is Function and attr.is_core and attr.name in _STRING_BUILDERS
        ):
            key: tuple[Hashable, ...] = op, attr, instr.rep, instr.kinds if op is ops.ASSUME else None
            for value in instr.args:
                key += (get_identity(value) if type(value) is Constant else value,)
            if (available := self._scoped.get(key)) is not None:
                return available
            if op is ops.FIELD and (stored := self._forward_load(instr, instr.get_attr(Access), *instr.args)):
                return stored
            if is_shareable:
                self._scoped[key] = instr
        elif op is ops.LOAD:
            assert type(attr) is Access
            if self._memory and (stored := self._forward_load(instr, attr, *instr.args)):
                return stored
            self._record_contents(attr, instr.args, instr)
        elif op is ops.STORE:
            self._store(instr)
        elif op is ops.ALLOCATE:
            self._time += 1
            self._allocation_times[instr] = self._time
        elif effects & ops.WRITES and self._memory:
            self._memory = _filter_unwritten(self._memory, self.effects.get_written_classes(instr))
        self._out.append(instr)
        return instr

    def _forward_load(self, reader: Instr, access: Access, base: Value, index: Value | None = None) -> Value | None:
        """The value that is known to be at this address, in the rep of `reader`."""
        contents = self._memory.get((get_identity(base), index and get_identity(index), access))
        if contents is None:
            return None
        value, _ = contents
        if value.rep in FLOAT_REPS and reader.rep in FLOAT_REPS:
            return convert(self, value, reader.rep)
        return value if value.rep is reader.rep else None

    def _record_contents(self, access: Access, address: list[Value], value: Value) -> None:
        if len(self._memory) >= _MAX_AVAILABLE_LOADS:
            del self._memory[next(iter(self._memory))]
        index = get_identity(address[1]) if len(address) > 1 else None
        self._memory[get_identity(address[0]), index, access] = value, self._time

    def _store(self, store: Instr) -> None:
        access, (*address, value) = store.get_attr(Access), store.args
        base = get_identity(address[0])
        allocation_time = self._allocation_times.get(base, 0)
        written = access.alias_class
        for key in [key for key in self._memory if written.overlaps(key[2].alias_class)]:
            other, index, known = key
            if other == base:
                are_fields = index is None and len(address) == 1 and known.storage is access.storage
                is_apart = are_fields and known.offset != access.offset
            else:
                is_apart = self._memory[key][1] < allocation_time or (
                    allocation_time > 0 and other in self._allocation_times
                )
            if not is_apart:
                del self._memory[key]
        if access.storage in (Storage.I64, Storage.F64):
            self._record_contents(access, address, value)

    def _compute_entry_memory(self, block: Block) -> dict[_Address, _Contents]:
        sources = [source for source, _ in self.dominators.incoming[block]]
        states = [self._memory_after[source] for source in sources if source in self._memory_after]
        if not states or not states[0]:
            return {}
        memory = dict(states[0])
        for state in states[1:]:
            memory = {key: known for key, known in memory.items() if key in state and state[key][0] is known[0]}
        later = [source for source in sources if source not in self._memory_after]
        if not later or not memory:
            return memory
        if not all(self.dominators.dominates(block, source) for source in later):
            return {}
        loop = Loops(self.dominators).innermost[block]
        return _filter_unwritten(memory, self.effects.find_written_classes(loop.blocks))


def _filter_unwritten(memory: dict[_Address, _Contents], written: Collection[AliasClass]) -> dict[_Address, _Contents]:
    if not written or not memory:
        return memory
    return {key: known for key, known in memory.items() if not may_write(written, key[2].alias_class)}
