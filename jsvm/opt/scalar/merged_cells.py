"""Passes the fields of an immutable cell through a merge instead of the cell, so that scalar replacement can remove it.

    let force = new Vec(0, 0);
    for (const body of bodies) force = force.plus(body.pull);
    return force;                                              // the only allocation that is left

The cell is copied at each merge, and just before it escapes. The copies are unobservable, because no cell is modified
after it is first passed on, and none is used after an escape.
"""

from collections.abc import Iterator
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import Dominators, Loops, apply_replacements, find_reachable
from jsvm.ir.conversions import convert, is_within
from jsvm.ir.graph import FLOAT_REPS, Function, Instr, Param, Rep, Value, get_op
from jsvm.ir.memory import Access, Cell
from jsvm.opt.analysis.liveness import find_live_values
from jsvm.opt.analysis.matching import has_index, match_operand

_MAX_CELL_SIZE = 80  # bytes
_MAX_MEMBERS = 40


def split_merged_cells(function: Function) -> bool:
    passed = (value for block in function.blocks for edge in block.edges for value in edge.args)
    seeds = [value for value in passed if get_op(value) is ops.ALLOCATE and value.kinds == model.PLAIN]
    if not seeds:
        return False
    flow = _Flow(function)
    groups = [group for members in flow.groups(seeds) if (group := _Group(flow, members)).is_value_like()]
    successors = {flow.after[escape] for group in groups for escape in group.escapes if escape in flow.after}
    live = find_live_values(function, successors) if successors else {}
    groups = [group for group in groups if live is not None and group.dies_on_escape(live)]
    for group in groups:
        group.split(Builder(function))
    apply_replacements(function)
    return bool(groups)


@final
class _Flow:
    """Where each value is made and used, and which values may be the same cell."""

    def __init__(self, function: Function) -> None:
        self.dominators = Dominators(function)
        self.loops = Loops(self.dominators)
        self.home = {value: block for block in function.blocks for value in block.values()}
        self.after: dict[Instr, Instr] = {}
        self.users: dict[Value, list[Instr]] = {}
        self.neighbours: dict[Value, list[Value]] = {}
        for block in function.blocks:
            self.after.update(zip(block.instrs, block.instrs[1:], strict=False))
            for instr in block.instrs:
                for value in instr.args:
                    self.users.setdefault(value, []).append(instr)
                if source := match_operand(instr, ops.ASSUME):
                    self._join(instr, source)
            for edge in block.edges:
                for param, value in zip(edge.target.params, edge.args, strict=True):
                    self._join(param, value)

    def groups(self, seeds: list[Value]) -> Iterator[list[Value]]:
        """The small sets of values that meet, each in the order of the blocks. A set with a constant is left out."""
        numbers = {value: number for number, value in enumerate(self.home)}
        seen: set[Value] = set()
        for seed in seeds:
            if seed not in seen:
                members = find_reachable([seed], self.neighbours.__getitem__)
                seen |= members
                if len(members) <= _MAX_MEMBERS and members <= numbers.keys():
                    yield sorted(members, key=numbers.__getitem__)

    def _join(self, first: Value, second: Value) -> None:
        self.neighbours.setdefault(first, []).append(second)
        self.neighbours.setdefault(second, []).append(first)


@final
class _Group:
    def __init__(self, flow: _Flow, ordered: list[Value]) -> None:
        self.flow = flow
        self.members = members = set(ordered)
        self.cells = [value for value in ordered if isinstance(value, Instr) and value.op is ops.ALLOCATE]
        self.params = [value for value in ordered if isinstance(value, Param)]
        self.stores: list[Instr] = []
        self.read_as_float: set[int] = set()  # Offsets. Scalar replacement needs all loads of a slot to have one rep.
        self.escapes: list[Instr] = []
        for user in dict.fromkeys(user for value in ordered for user in flow.users.get(value, ())):
            is_inner = user.args[0] in members and members.isdisjoint(user.args[1:]) and not has_index(user)
            if is_inner and user.op is ops.STORE:
                self.stores.append(user)
            elif is_inner and user.op in (ops.LOAD, ops.FIELD):
                self.read_as_float.update([user.get_attr(Access).offset] if user.rep is Rep.FLOAT else ())
            elif user.op is not ops.ASSUME:
                self.escapes.append(user)

    def is_value_like(self) -> bool:
        """Whether only new cells of one layout meet here, and each is complete before it is passed on."""
        flow = self.flow
        edges = [pair for param in self.params for pair in flow.dominators.incoming[flow.home[param]]]
        layouts = {
            (cell.get_attr(Cell).size, frozenset(store.attr for store in self.stores if store.args[0] is cell))
            for cell in self.cells
        }
        # A copy of one of several classes would keep the tests of its class, and so stay allocated.
        makers = (ops.ALLOCATE, ops.ASSUME) if self._get_common_cell() else (ops.ALLOCATE,)
        return (
            all(get_op(each) in makers or each in self.params for each in self.members)
            and all(flow.home[param] is not flow.dominators.blocks[0] for param in self.params)
            and all(source.terminator.op is not ops.CHECK for source, _ in edges)
            and len(layouts) == 1
            and self.cells[0].get_attr(Cell).size <= _MAX_CELL_SIZE
            and all(map(self._is_initialising, self.stores))
        )

    def _get_common_cell(self) -> Cell | None:
        first = self.cells[0].get_attr(Cell)
        return first if all(cell.attr == first for cell in self.cells) else None

    def _is_initialising(self, store: Instr) -> bool:
        """Whether `store` runs once for each allocation of its cell, before the cell is passed on."""
        flow, cell = self.flow, store.args[0]
        block = flow.home[store]
        if cell not in self.cells or flow.loops.innermost.get(block) is not flow.loops.innermost.get(flow.home[cell]):
            return False
        aliases = find_reachable(
            [cell], lambda value: [each for each in flow.users.get(value, ()) if each in self.members]
        )
        senders = [
            source
            for param in self.params
            for source, edge in flow.dominators.incoming[flow.home[param]]
            if not aliases.isdisjoint(edge.args)
        ]
        senders += [flow.home[escape] for escape in self.escapes if not aliases.isdisjoint(escape.args)]
        return all(flow.dominators.dominates(block, sender) for sender in senders)

    def dies_on_escape(self, live: dict[Instr, list[Value]]) -> bool:
        return all(
            len(self.members.intersection(escape.args)) == 1
            and (escape.op is ops.RETURN or (escape in self.flow.after and self._is_dead(live, escape)))
            for escape in self.escapes
        )

    def _is_dead(self, live: dict[Instr, list[Value]], escape: Instr) -> bool:
        return self.members.isdisjoint(live[self.flow.after[escape]])

    def split(self, builder: Builder) -> None:
        flow = self.flow
        for escape in self.escapes:
            (original,) = self.members.intersection(escape.args)
            with builder.before(flow.home[escape], escape):
                copy = self._build(builder, self._read(builder, original))
            escape.args = [copy if value is original else value for value in escape.args]
        for param in self.params:
            block = flow.home[param]
            position = block.params.index(param)
            for source, edge in flow.dominators.incoming[block]:
                with builder.before(source, source.terminator):
                    words = self._read(builder, edge.args.pop(position))
                edge.args += words.values()
            del block.params[position]
            with builder.before(block, block.instrs[0]):
                fields = {access: block.add_param(word.rep, word.kinds) for access, word in words.items()}
                param.replacement = self._build(builder, dict(fields))

    def _read(self, builder: Builder, cell: Value) -> dict[Access, Value]:
        kinds: dict[Access, int] = {}
        reps: dict[Access, Rep] = {}
        for store in self.stores:
            access, value = store.get_attr(Access), store.args[1]
            kinds[access] = kinds.get(access, 0) | value.kinds
            reps[access] = Rep.FLOAT64_OR_UNDEFINED if value.rep in FLOAT_REPS else value.rep
            if access.offset in self.read_as_float and is_within(kinds[access], model.NUMBER):
                reps[access] = Rep.FLOAT
        return {each: builder.emit(ops.LOAD, cell, attr=each, rep=reps[each], kinds=kinds[each]) for each in kinds}

    def _build(self, builder: Builder, words: dict[Access, Value]) -> Value:
        layout = self._get_common_cell() or Cell(self.cells[0].get_attr(Cell).size)
        cell = builder.emit(ops.ALLOCATE, attr=layout, kinds=model.PLAIN)
        for access, word in words.items():
            builder.emit(
                ops.STORE,
                cell,
                convert(builder, word, Rep.FLOAT64_OR_UNDEFINED) if word.rep is Rep.FLOAT else word,
                attr=access,
            )
        return cell
