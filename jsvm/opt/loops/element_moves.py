"""Removes the branch from a step that orders two elements and then moves one, as sorts, merges and partitions do.

    if (items[j] < pivot) swap(items, i++, j);
    merged[k++] = left[i] <= right[j] ? left[i++] : right[j++];

Such a branch is mispredicted half of the time. A flat copy runs the checks and loads of both arms, and then selects
what to store. If a check fails, the original branch runs instead.
"""

from typing import NamedTuple

from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Value, get_op
from jsvm.opt.analysis.matching import find_overwritten_load, find_transitive_operands, has_index

_MAX_ARM_SIZE = 24
_MAX_SELECTS = 4
_COPIES = (ops.ASSUME, ops.UNHOLE, ops.CONVERT, ops.AS_NUMBER, ops.UNBOX_INTEGER)
_TESTS = (ops.FITS, ops.ULT, ops.ILT, ops.ILE, ops.IS_INTEGER, ops.IS_KIND, ops.BNOT)
_ALLOWED = frozenset((*_COPIES, *_TESTS, ops.IADD, ops.GUARD, ops.CHECKPOINT, ops.LOAD, ops.STORE))


class _Arm(NamedTuple):
    instrs: list[Instr]
    outgoing: Edge

    def list_stores(self) -> list[Instr]:
        return [each for each in self.instrs if each.op is ops.STORE]


def flatten_element_moves(function: Function) -> bool:
    dominators = Dominators(function)
    changed = False
    for loop in Loops(dominators).all:
        varying = set() if loop.children else loop.values()
        for block in loop.blocks if varying else ():
            branch = block.terminator
            if branch.op is not ops.BRANCH or not _orders_elements(branch.args[0], varying):
                continue
            then, otherwise = (_match_arm(edge, dominators) for edge in branch.edges)
            if then.outgoing.target is otherwise.outgoing.target and then.outgoing.target in loop.blocks:
                arms = (then, otherwise)
                if all(_is_safe(arm, branch.args[0], varying) for arm in arms) and _is_profitable(block, arms):
                    _flatten(Builder(function), block, arms)
                    changed = True
    return changed


def _strip_copies(value: Value) -> Value:
    while isinstance(value, Instr) and value.op in _COPIES:
        value = value.args[0]
    return value


def _is_element(value: Value) -> bool:
    source = _strip_copies(value)
    return isinstance(source, Instr) and has_index(source)


def _orders_elements(condition: Value, varying: set[Value]) -> bool:
    """Whether it compares an element with another, or with a bound that is only known at run time."""
    if not isinstance(condition, Instr) or condition.op not in ops.ORDERINGS:
        return False
    changing = [each for each in condition.args if each in varying or isinstance(each, Constant)]
    return bool(changing) and all(map(_is_element, changing))


def _match_arm(edge: Edge, dominators: Dominators) -> _Arm:
    block = edge.target
    is_arm = len(dominators.incoming[block]) == 1 and not block.params and block.terminator.op is ops.JUMP
    return _Arm(block.instrs[:-1], block.edges[0]) if is_arm and not block.cold else _Arm([], edge)


def _is_safe(arm: _Arm, condition: Value, varying: set[Value]) -> bool:
    """Whether the loads of `arm` can precede its stores, and no address is valid only because of `condition`."""
    if len(arm.instrs) > _MAX_ARM_SIZE or any(each.op not in _ALLOWED for each in arm.instrs):
        return False
    accesses = [each for each in arm.instrs if each.op in (ops.LOAD, ops.STORE)]
    if accesses != sorted(accesses, key=lambda each: each.op is ops.STORE):
        return False
    if not all(has_index(each) and each.args[0] not in varying for each in accesses):
        return False
    index_inputs = find_transitive_operands(each.args[1] for each in accesses)
    assert isinstance(condition, Instr)
    return index_inputs.isdisjoint(condition.args)


def _get_address(access: Instr) -> tuple[Value, Value, object]:
    return access.args[0], access.args[1], access.attr


def _pair_stores(block: Block, arms: tuple[_Arm, _Arm]) -> list[tuple[Instr, Value, Value]] | None:
    """Each store of the flat copy, with its value on either side; or None if one side has no value for it."""
    first, second = (arm.list_stores() for arm in arms)
    if list(map(_get_address, first)) == list(map(_get_address, second)):
        return [(one, one.args[2], other.args[2]) for one, other in zip(first, second, strict=True)]
    if first and second:
        return None
    pairs = []
    preceding = [*block.instrs[:-1], *(each for each in arms[0 if first else 1].instrs if each.op is ops.LOAD)]
    for store in first or second:
        if (old := find_overwritten_load(preceding, store)) is None:
            return None
        pairs.append((store, store.args[2], old) if first else (store, old, store.args[2]))
    return list(pairs)


def _is_profitable(block: Block, arms: tuple[_Arm, _Arm]) -> bool:
    """The arms must store elements or advance different counters. A running minimum is better left predicted."""
    stores = _pair_stores(block, arms)
    choices = [pair for pair in zip(*(arm.outgoing.args for arm in arms), strict=True) if pair[0] is not pair[1]]
    if stores is None or len(stores) + len(choices) > _MAX_SELECTS:
        return False
    if any(one.rep is not other.rep for one, other in (*choices, *(each[1:] for each in stores))):
        return False
    if stores:
        return all(_is_element(one) and _is_element(other) for _, one, other in stores)
    return all(any(get_op(pair[side]) is ops.IADD for pair in choices) for side in (0, 1))


def _flatten(builder: Builder, block: Block, arms: tuple[_Arm, _Arm]) -> None:
    stores = _pair_stores(block, arms)
    assert stores is not None
    branch, original = block.instrs.pop(), builder.function.new_block(cold=True)
    # The arms keep their guards, whose checkpoints are in `block` or in the arms.
    original.instrs.append(branch)
    builder.enter(block)
    builder.span = branch.span
    copies: dict[Value, Value] = {}
    for instr in (each for arm in arms for each in arm.instrs if each.op not in (ops.CHECKPOINT, ops.STORE)):
        args = [copies.get(each, each) for each in instr.args]
        if instr.op is ops.GUARD:
            rest = builder.new_block()
            builder.branch(builder.emit(ops.BOR, args[1], args[-1]), rest, original)
            builder.enter(rest)
        else:
            attr = None if instr.op in (ops.IADD, ops.CONVERT) else instr.attr  # The branch may have bounded it.
            copies[instr] = builder.emit(instr.op, *args, attr=attr, rep=instr.rep, kinds=instr.kinds)

    def select(one: Value, other: Value) -> Value:
        sides = [copies.get(each, each) for each in (one, other)]
        kinds = one.kinds | other.kinds
        return sides[0] if one is other else builder.emit(ops.SELECT, branch.args[0], *sides, rep=one.rep, kinds=kinds)

    for store, one, other in stores:
        builder.emit(
            ops.STORE, *(copies.get(each, each) for each in store.args[:2]), select(one, other), attr=store.attr
        )
    builder.jump(arms[0].outgoing.target, *map(select, arms[0].outgoing.args, arms[1].outgoing.args, strict=True))
