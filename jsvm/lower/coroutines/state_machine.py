"""Splits a coroutine's generic IR into a start function and a resume function.

The body is first lowered as one ordinary function, in which each suspension point is a jump. Splitting turns that jump
into a store of the state and a return, and gives the resume function an entry that dispatches on the state.

A value is spilled to the coroutine's scope record if the split leaves a use that its definition no longer dominates.
It is stored once, where it is defined, and reloaded at each such use. Code size thus stays linear, and each spilled
value keeps its own inferred type.

Later stages require reducible control flow, so the dispatch never jumps into the middle of a loop that survives the
split. It enters at the loop's header, and a nested dispatch continues from there.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from jsvm.ir import model, ops
from jsvm.ir.cfg import Dominators, Loop, Loops, find_reachable, sort_blocks
from jsvm.ir.entities import Captured, ScopeRecord
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Local, Value, make_unset
from jsvm.ir.ssa import promote_locals
from jsvm.lower import constants


class _ResumePoint(NamedTuple):
    block: Block
    loops: list[Loop]  # The loops around `block` that survive the split, outermost first.


def split_coroutine(start: Function, resume: Function, scope: Instr, suspensions: Sequence[Block]) -> None:
    """Move everything after the first suspension point from `start` to the empty function `resume`.

    `start` still reads and writes locals. `scope` is the `new_scope` of the resume closure, not yet in any block.
    Each block of `suspensions` ends with a jump to its resume point, whose argument is the value to return.
    """
    _Splitter(start, resume, scope).split(suspensions)


class _Splitter:
    def __init__(self, start: Function, resume: Function, scope: Instr) -> None:
        self._start = start
        self._resume = resume
        self._scope = scope
        self._record = scope.get_attr(ScopeRecord)
        self._state = Captured("state", self._record, constants.ZERO)
        self._points: list[_ResumePoint] = []  # Indexed by state.
        self._incoming: dict[Block, list[tuple[Block, Edge]]] = {}

    def split(self, suspensions: Sequence[Block]) -> None:
        self._start.entry.instrs.insert(0, self._scope)  # Any other value may be spilled to it.
        self._spill_conditional_locals()
        promote_locals(self._start)
        dominators = Dominators(self._start)
        loops, self._incoming = Loops(dominators), dominators.incoming
        jumps = {block: block.terminator for block in suspensions if block in dominators.rank}
        if not jumps:
            return
        for block, jump in jumps.items():
            block.instrs[-1] = Instr(ops.RETURN, jump.args, span=jump.span)

        surviving = {loop for loop in loops.all if _is_cyclic(loop)}
        points = {
            block: _ResumePoint(jump.edges[0].target, _list_enclosing(loops.innermost.get(block), surviving))
            for block, jump in jumps.items()
        }
        # This order gives each loop a contiguous range of states.
        for block in sorted(points, key=lambda each: [dominators.rank[loop.header] for loop in points[each].loops]):
            if self._points:  # The first state is the variable's initial value.
                block.instrs.insert(-1, self._store(self._state, constants.number(len(self._points))))
            self._points.append(points[block])

        closure_scope = Instr(ops.CLOSURE_SCOPE, attr=self._record)
        self._resume.entry.instrs.append(closure_scope)
        self._emit_dispatch(self._resume.entry, range(len(self._points)), depth=0)
        self._spill_values()
        for instr in self._resume.instrs():
            instr.args = [closure_scope if value is self._scope else value for value in instr.args]

    def _load(self, slot: Captured, kinds: int) -> Instr:
        return Instr(ops.LOAD_VARIABLE, [self._scope], slot, kinds=kinds)

    def _store(self, slot: Captured, value: Value) -> Instr:
        return Instr(ops.STORE_VARIABLE, [self._scope, value], slot)

    # Dispatch

    def _emit_dispatch(self, block: Block, states: Sequence[int], depth: int) -> None:
        """End `block`, which is inside `depth` surviving loops, with a dispatch to the resume points of `states`."""

        def get_destination(state: int) -> Loop | Block:
            point = self._points[state]
            return point.loops[depth] if depth < len(point.loops) else point.block

        cases = []
        for destination, group in groupby(states, get_destination):
            members = list(group)
            if isinstance(destination, Loop):
                cases.append((members[0], self._add_loop_entry(destination, members, depth)))
            else:
                cases.append((members[0], Edge(destination)))
        block.instrs.append(state := self._load(self._state, model.NUMBER))
        _emit_binary_search(block, state, cases)

    def _add_loop_entry(self, loop: Loop, states: Sequence[int], depth: int) -> Edge:
        """Give `loop` a new header that chooses between the old one and a nested dispatch. Returns the resume edge."""
        old = loop.header
        header, enter_old, dispatch = Block(old.cold), Block(old.cold), Block(old.cold)
        for _, edge in self._incoming[old]:
            edge.target = header
            edge.args.append(constants.FALSE)
        values = [header.add_param(param.rep, param.kinds) for param in old.params]
        is_resuming = header.add_param(kinds=model.BOOLEAN)
        header.instrs.append(Instr(ops.BRANCH, [is_resuming], edges=[Edge(dispatch), Edge(enter_old)]))
        enter_old.instrs.append(Instr(ops.JUMP, edges=[Edge(old, values)]))
        self._emit_dispatch(dispatch, states, depth + 1)
        return Edge(header, [*(make_unset(value.rep) for value in values), constants.TRUE])

    # Spilling

    def _spill_conditional_locals(self) -> None:
        """Keep in the record each local that is not definitely assigned at some read.

        In SSA form it would be a block parameter that may be unset, and inference can't pass a store of such a value.
        """
        slots = {local: Captured(local.name, self._record) for local in _find_conditional_locals(self._start)}
        for instr in self._start.instrs():
            if instr.op in (ops.READ, ops.WRITE) and (slot := slots.get(instr.get_attr(Local))):
                instr.op = ops.LOAD_VARIABLE if instr.op is ops.READ else ops.STORE_VARIABLE
                instr.args, instr.attr = [self._scope, *instr.args], slot

    def _spill_values(self) -> None:
        sort_blocks(self._start)
        dominators = Dominators(self._resume)
        homes = {value: block for block in self._resume.blocks for value in block.values()}
        slots: dict[Value, Captured] = {}
        for block in self._resume.blocks:

            def is_available(value: Value, block: Block = block) -> bool:
                if isinstance(value, Constant) or value is self._scope:
                    return True
                return value in homes and dominators.dominates(homes[value], block)

            self._insert_loads(block, is_available, slots)
        for function in (self._start, self._resume):
            self._insert_stores(function, slots)

    def _insert_loads(self, block: Block, is_available: Callable[[Value], bool], slots: dict[Value, Captured]) -> None:
        loads: dict[Value, Instr] = {}
        instrs = block.take_instrs()
        last = instrs[-1]
        for instr in instrs:
            # Nothing may come between a `check` and its instruction, so their operands are loaded together.
            is_checked = last.op is ops.CHECK and last.args[0] is instr
            for value in [*instr.operands(), *(last.operands() if is_checked else ())]:
                if value not in loads and not is_available(value):
                    slot = slots.setdefault(value, Captured("spill", self._record))
                    block.instrs.append(loads.setdefault(value, self._load(slot, value.kinds)))
            for operands in (instr.args, *(edge.args for edge in instr.edges)):
                operands[:] = [loads.get(value, value) for value in operands]
            block.instrs.append(instr)

    def _insert_stores(self, function: Function, slots: dict[Value, Captured]) -> None:
        """The result of a checked instruction is stored in the normal successor, which has no other predecessor."""
        checked: dict[Block, list[Value]] = {}
        for block in function.blocks:
            defined: list[Value] = [*block.params, *checked.pop(block, ())]
            for instr in block.take_instrs():
                if instr.op is ops.CHECK:
                    checked[instr.edges[0].target] = defined
                else:
                    block.instrs += [self._store(slots[value], value) for value in defined if value in slots]
                block.instrs.append(instr)
                defined = [instr]


def _is_cyclic(loop: Loop) -> bool:
    """Whether some iteration of `loop` passes no suspension point."""

    def get_successors(block: Block) -> list[Block]:
        return [edge.target for edge in block.edges if edge.target in loop.blocks]

    return loop.header in find_reachable(get_successors(loop.header), get_successors)


def _list_enclosing(loop: Loop | None, surviving: set[Loop]) -> list[Loop]:
    enclosing = []
    while loop is not None:
        if loop in surviving:
            enclosing.append(loop)
        loop = loop.parent
    return enclosing[::-1]


def _emit_binary_search(block: Block, state: Value, cases: Sequence[tuple[int, Edge]]) -> None:
    """Each of `cases` holds the lowest state that takes its edge; they are in ascending order."""
    if len(cases) == 1:
        block.instrs.append(Instr(ops.JUMP, edges=[cases[0][1]]))
        return
    middle = len(cases) // 2
    lower, upper = Block(block.cold), Block(block.cold)
    is_lower = Instr(ops.LESS, [state, constants.number(cases[middle][0])], kinds=model.BOOLEAN)
    block.instrs += [is_lower, Instr(ops.BRANCH, [is_lower], edges=[Edge(lower), Edge(upper)])]
    _emit_binary_search(lower, state, cases[:middle])
    _emit_binary_search(upper, state, cases[middle:])


def _find_conditional_locals(function: Function) -> list[Local]:
    """Definite assignment analysis, with a bit for each local. One pass suffices, since the graph is reducible."""
    sort_blocks(function)
    bits: dict[Local, int] = {}
    assigned_at_entry = {function.entry: 0}
    conditional: dict[Local, None] = {}
    for block in function.blocks:
        assigned = assigned_at_entry[block]
        for instr in block.instrs:
            if instr.op is ops.WRITE:
                assigned |= bits.setdefault(instr.get_attr(Local), 1 << len(bits))
            elif instr.op is ops.READ and not assigned & bits.get(instr.get_attr(Local), 0):
                conditional[instr.get_attr(Local)] = None
        for edge in block.edges:
            assigned_at_entry[edge.target] = assigned & assigned_at_entry.get(edge.target, assigned)
    return list(conditional)
