"""Loop-invariant code motion (LICM), for computations, loads of fields, and guards.

A guard may always fail early, since the fallback gives the same result. So an invariant guard, or an invariant type
test with a cold side, is checked once before the loop.
"""

from typing import final

from jsvm.ir import model, ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.cfg import Dominators, Loop, Loops, find_param_sources, find_reachable
from jsvm.ir.graph import HOLE, Block, Constant, Edge, Function, Instr, Rep, Value, get_op
from jsvm.ir.memory import ARRAY_ELEMENTS, TYPED_ELEMENTS, Access, AliasClass
from jsvm.opt.analysis.effects import Effects, may_write
from jsvm.opt.analysis.matching import is_positive_constant, match_operand
from jsvm.opt.scalar.cleanup import replace_with_jump
from jsvm.opt.speculation.deoptimization import find_latest_checkpoint

_DIVISIONS = (ops.IDIV, ops.IREM, ops.UDIV, ops.UREM)
_FIXED = (ops.CHECKPOINT, ops.FACT, ops.STACK_POINTER)
# Reading an element is safe only after its bounds check.
_ELEMENTS = (ARRAY_ELEMENTS, TYPED_ELEMENTS)


def add_preheaders(function: Function) -> None:
    """Gives each loop a preheader: a single entry block that has no other successor."""
    dominators = Dominators(function)
    for loop in Loops(dominators).all:
        entries = [(source, edge) for source, edge in dominators.incoming[loop.header] if source not in loop.blocks]
        if len(entries) > 1 or entries[0][0].terminator.op is not ops.JUMP:
            block = function.new_block(loop.header.cold)
            params = [block.add_param(param.rep, param.kinds) for param in loop.header.params]
            block.instrs.append(Instr(ops.JUMP, edges=[Edge(loop.header, params)]))
            for _, edge in entries:
                edge.target = block


def find_preheader(dominators: Dominators, loop: Loop) -> Block | None:
    entries = [source for source, _ in dominators.incoming[loop.header] if source not in loop.blocks]
    is_fit = len(entries) == 1 and entries[0].terminator.op is ops.JUMP and not entries[0].cold
    return entries[0] if is_fit else None


def find_unconditional_blocks(dominators: Dominators, loop: Loop) -> list[Block]:
    """The blocks of `loop` that dominate all its latches."""
    latches = [source for source, _ in dominators.incoming[loop.header] if source in loop.blocks]
    return [block for block in loop.blocks if all(dominators.dominates(block, latch) for latch in latches)]


def hoist_invariants(function: Function, effects: Effects, moves_elements: bool = False) -> None:
    """`moves_elements` is valid only while each element load still directly follows its own bounds check."""
    dominators = Dominators(function)
    maybe_unset = find_maybe_unset(function)
    for loop in reversed(Loops(dominators).all):
        if before := find_preheader(dominators, loop):
            written = effects.find_written_classes(loop.blocks)
            _Hoister(dominators, loop, before, written, maybe_unset).run(moves_elements)


def find_maybe_unset(function: Function) -> set[Value]:
    """The parameters that may receive an unset value, so that their kinds hold only on the paths that use them."""
    merges: dict[Value, list[Value]] = {}
    given_unset: list[Value] = []
    for param, values in find_param_sources(function).items():
        for value in values:
            merges.setdefault(value, []).append(param)
            if not value.kinds and param.rep is Rep.TAGGED:
                given_unset.append(param)
    return find_reachable(given_unset, lambda value: merges.get(value, ()))


@final
class _Hoister:
    def __init__(
        self, dominators: Dominators, loop: Loop, before: Block, written: frozenset[AliasClass], maybe_unset: set[Value]
    ) -> None:
        self.loop, self.before, self.written = loop, before, written
        self.varying = loop.values() | maybe_unset
        self.unconditional = set(find_unconditional_blocks(dominators, loop))
        self.checkpoint = find_latest_checkpoint(dominators, before)
        self.known_conditions: dict[Value, bool] = {}  # Conditions that a guard before the loop has decided.

    def run(self, moves_elements: bool) -> None:
        jump = self.before.instrs.pop()
        for block in self.loop.blocks:
            if not block.cold:
                self._hoist_instrs(block, moves_elements)
                self._hoist_test_of_kind(block)
        self.before.instrs.append(jump)

    def _hoist_instrs(self, block: Block, moves_elements: bool) -> None:
        follows_bounds_check = False
        for instr in block.take_instrs():
            if not self._can_move(instr, block, follows_bounds_check):
                block.instrs.append(instr)
                follows_bounds_check = False
                continue
            if instr.op is ops.GUARD:
                instr.args[0] = self.checkpoint
                if len(instr.args) == 2:
                    self._record_condition(instr.args[1], True)
            follows_bounds_check = moves_elements and instr.op is ops.GUARD and instr.attr is GuardKind.BOUNDS
            self.varying.discard(instr)
            self.before.instrs += [instr, *_guard_early_load(instr, self.checkpoint)]

    def _can_move(self, instr: Instr, block: Block, follows_bounds_check: bool) -> bool:
        if instr.op is ops.GUARD:
            return block in self.unconditional and self.varying.isdisjoint(instr.args[1:])
        if not self.varying.isdisjoint(instr.args):
            return False
        if instr.op is ops.ASSUME:
            return len(instr.args) == 2 and self._holds(instr.args[1])
        if (
            follows_bounds_check
            and instr.op is ops.LOAD
            and not may_write(self.written, instr.get_attr(Access).alias_class)
        ):
            return True
        return is_safe_anywhere(instr, self.written)

    def _hoist_test_of_kind(self, block: Block) -> None:
        """An invariant test with one cold side becomes a guard that the other is taken."""
        branch = block.terminator
        if branch.op is not ops.BRANCH or block not in self.unconditional:
            return
        (condition,), (then, otherwise) = branch.args, branch.edges
        if condition in self.varying or get_op(condition) is not ops.IS_KIND:
            return
        if then.target.cold == otherwise.target.cold:
            return
        if then.target.cold:
            condition = Instr(ops.BNOT, [condition])
            self.before.instrs.append(condition)
        self.before.instrs.append(Instr(ops.GUARD, [self.checkpoint, condition], GuardKind.TYPE, span=branch.span))
        self._record_condition(condition, True)
        replace_with_jump(block, otherwise if then.target.cold else then)

    def _record_condition(self, condition: Value, truth: bool) -> None:
        self.known_conditions[condition] = truth
        if opposite := match_operand(condition, ops.BNOT):
            self._record_condition(opposite, not truth)
        elif isinstance(condition, Instr) and condition.op is ops.BAND and truth:
            for part in condition.args:
                self._record_condition(part, True)

    def _holds(self, condition: Value) -> bool:
        if opposite := match_operand(condition, ops.BNOT):
            return self.known_conditions.get(opposite) is False
        return self.known_conditions.get(condition) is True


def may_be_empty_early(instr: Instr) -> bool:
    """Whether the load may find a hole if it is hoisted: a slot's kinds hold only where the program reads it."""
    is_load = instr.op in (ops.LOAD, ops.FIELD) and instr.rep is Rep.TAGGED
    return is_load and bool(instr.kinds & model.CELL) and not instr.kinds & model.HOLE


def _guard_early_load(instr: Instr, checkpoint: Instr) -> list[Instr]:
    if not may_be_empty_early(instr):
        return []
    is_filled = Instr(ops.INE, [instr, HOLE], span=instr.span)
    return [is_filled, Instr(ops.GUARD, [checkpoint, is_filled], GuardKind.TYPE, span=instr.span)]


def is_safe_anywhere(instr: Instr, written: frozenset[AliasClass]) -> bool:
    op = instr.op
    if op in (ops.LOAD, ops.FIELD, ops.CLASS_OF):
        base = instr.args[0]
        is_cell = base.rep is Rep.TAGGED and base.kinds != 0 and not base.kinds & ~model.CELL
        if not is_cell and not (isinstance(base, Constant) and base.rep is Rep.INT):
            return False
        if op is not ops.LOAD:
            return True
        alias_class = instr.get_attr(Access).alias_class
        return not any(map(alias_class.is_within, _ELEMENTS)) and not may_write(written, alias_class)
    if op is ops.INVOKE:
        return instr.get_attr(Function).name == "flattenString" and instr.args[0].kinds == model.STRING
    if op in _DIVISIONS:
        return is_positive_constant(instr.args[1])
    return op.effects == ops.PURE and op not in _FIXED
