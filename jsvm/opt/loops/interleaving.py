"""Outer-loop interleaving: runs the inner loops of several outer iterations together, in *lanes*.

    for (let i = 0; i < n; i++) {
      let sum = 0;
      for (let k = 0; k < m; k++) sum += signal[i + k] * taps[k];
      out[i] = sum;
    }

Each sum keeps its order, but their latencies overlap, and LLVM packs the lanes into vectors. The inner loop has no side
effect, so its parameters are its whole state. At the start of each group of outer iterations, a joint loop advances
the state of every lane as far as it can, and saves it in a buffer. The nest then runs as before, except that each
inner loop starts from its saved state, and so normally exits at once. A failed guard just ends the joint loop early.
"""

from collections.abc import Iterable
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.builder import Builder, get_effects
from jsvm.ir.cfg import Dominators, Loop, Loops, find_reachable
from jsvm.ir.graph import FLOAT_REPS, Block, Constant, Function, Instr, LoopHint, Rep, Value, get_op, make_int
from jsvm.ir.memory import ARRAY_ELEMENTS, TYPED_ELEMENTS, WORD_SIZE, Access
from jsvm.opt.analysis.aliasing import ARRAY_HEADER
from jsvm.opt.analysis.effects import Effects, may_write
from jsvm.opt.analysis.linear import Linearity
from jsvm.opt.analysis.matching import get_operands, has_index, match_operand
from jsvm.opt.loops.invariant_code_motion import find_preheader, find_unconditional_blocks
from jsvm.opt.speculation.buffers import assign_buffer_slots, make_buffer
from jsvm.specialise.layouts import TYPED_STORAGE

_MAX_SIZE = 320  # Of the joint loop, in instructions.
_LANE_COUNTS = (8, 4)
_MAX_FLOAT_STATE = 16  # Over all lanes.
_MAX_PROLOGUE_SIZE = 40
_MIN_TRIP_COUNT = 8
_FLOAT_ARITHMETIC = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV)
_OMITTED = (ops.CHECKPOINT, ops.FACT)

type _Lane = dict[Value, Value]  # The lane's copy of each value that has been computed for it.


def interleave_loops(function: Function, effects: Effects, core: CoreLibrary) -> bool:
    dominators = Dominators(function)
    changed = False
    for outer in Loops(dominators).all:
        if len(outer.children) == 1 and not outer.children[0].children and _has_float_chain(outer.children[0]):
            nest = _Nest(dominators, outer)
            if nest.is_supported() and (conflicts := nest.find_conflicts(effects)) is not None:
                _Interleaver(function, nest, conflicts, core).run()
                changed = True
    return changed


def _has_float_chain(loop: Loop) -> bool:
    """Whether floating-point arithmetic depends directly on the previous iteration."""
    carried = {param for param in loop.header.params if param.rep in FLOAT_REPS}
    operands = (each for instr in loop.instrs() if instr.op in _FLOAT_ARITHMETIC for each in instr.args)
    return any((match_operand(each, ops.AS_NUMBER) or each) in carried for each in operands)


def _find_owner(access: Instr) -> Value | None:
    """The array whose elements or header `access` reads or writes."""
    if access.op is ops.PUSH:
        return access.args[0]
    if access.op is ops.PUT_ARRAY_ELEMENT:
        return access.args[4]
    if access.op not in (ops.LOAD, ops.STORE):
        return None
    alias_class, base = access.get_attr(Access).alias_class, access.args[0]
    if any(map(alias_class.is_within, ARRAY_HEADER)):
        return base
    if alias_class.is_within(ARRAY_ELEMENTS) or alias_class.is_within(TYPED_ELEMENTS):
        owner = match_operand(base, ops.LOAD) or match_operand(base, ops.FIELD)
        return owner if owner and owner.rep is Rep.TAGGED else None
    return None


@final
class _Nest:
    """An outer loop whose *prologue*, a straight line of blocks, leads from its header to its only inner loop."""

    def __init__(self, dominators: Dominators, outer: Loop) -> None:
        self.dominators, self.outer, self.inner = dominators, outer, outer.children[0]
        self.linearity = Linearity(dominators, outer)
        self.preheader = find_preheader(dominators, self.inner)
        self.prologue = [block for block in outer.blocks if dominators.dominates(block, self.inner.header)][:-1]
        self.unconditional = set(find_unconditional_blocks(dominators, self.inner))
        self.inputs: dict[Value, list[Value]] = {
            param: [edge.args[index] for _, edge in dominators.incoming[block]]
            + ([] if block is self.inner.header else self._list_conditions_before(block))
            for block in self.inner.blocks
            for index, param in enumerate(block.params)
        }
        self.per_lane = self._find_dependents(self.linearity.steps)
        # If lanes may leave the inner loop at very different times, those that have left keep their state. Otherwise
        # the joint loop ends with the first lane.
        self.is_masked = any(
            any(edge.target not in self.inner.blocks and not edge.target.cold for edge in block.edges)
            and (not self._is_similar_in_lanes(block.terminator.args[0]) or block not in self.unconditional)
            for block in self.inner.blocks
            if not block.cold
        )
        float_count = sum(param.rep in FLOAT_REPS for param in self.inner.header.params)
        size = sum(each in self.per_lane and each.op not in _OMITTED for each in self.inner.instrs())
        fitting = (each for each in _LANE_COUNTS if each * size <= _MAX_SIZE and each * float_count <= _MAX_FLOAT_STATE)
        self.lane_count = next(fitting, 0)

    def _is_similar_in_lanes(self, test: Value) -> bool:
        """Whether an exit test is the same in every lane, or as nearly as that of a triangular nest is."""
        is_comparison = get_op(test) in (ops.ILT, ops.ILE)
        return test not in self.per_lane or (is_comparison and all(map(self._is_affine_or_counter, get_operands(test))))

    def _is_affine_or_counter(self, value: Value) -> bool:
        is_counter = value in Linearity(self.dominators, self.inner).steps
        inputs = (each for each in self.inputs[value] if each not in self.inner.values()) if is_counter else [value]
        return all(map(self.is_affine, inputs))

    def is_exit(self, block: Block) -> bool:
        return any(edge.target not in self.inner.blocks or edge.target.cold for edge in block.edges)

    def _list_conditions_before(self, merge: Block) -> list[Value]:
        rank = self.dominators.rank
        return [each for block in self.inner.blocks if rank[block] < rank[merge] for each in block.terminator.args]

    def list_instrs(self) -> list[Instr]:
        """Those that the lanes run."""
        blocks = (*self.prologue, *self.inner.blocks)
        return [each for block in blocks if not block.cold for each in block.instrs if each.op not in _OMITTED]

    def _find_dependents(self, roots: Iterable[Value]) -> set[Value]:
        users: dict[Value, list[Value]] = {}
        for user, operands in (*((each, each.args) for each in self.list_instrs()), *self.inputs.items()):
            for operand in operands[1:] if get_op(user) is ops.GUARD else operands:
                users.setdefault(operand, []).append(user)
        return find_reachable(roots, lambda value: users.get(value, ()))

    def is_supported(self) -> bool:
        outer, inner, instrs = self.outer, self.inner, self.list_instrs()
        if not self.lane_count or not self.preheader or inner.header.cold or not find_preheader(self.dominators, outer):
            return False
        if inner.header not in find_unconditional_blocks(self.dominators, outer) or not self._is_prologue_straight():
            return False
        if len(self.dominators.incoming[inner.header]) > 2 and not self.is_masked:
            return False  # Lanes that share a parameter could take different latches.
        if not any(param in self.per_lane and param.rep in FLOAT_REPS for param in inner.header.params):
            return False
        if any(param.rep not in (Rep.INT, *FLOAT_REPS) for param in inner.header.params):
            return False
        if Linearity(self.dominators, inner).is_known_shorter_than(_MIN_TRIP_COUNT):
            return False
        if self.linearity.is_known_shorter_than(self.lane_count):
            return False
        if any(each.op not in (ops.JUMP, ops.BRANCH) and get_effects(each) & ~ops.READS for each in instrs):
            return False
        # Only the outer loop's counters are known for later iterations.
        unknown = self._find_dependents(set(outer.header.params) - self.linearity.steps.keys())
        if any(get_op(each) not in (None, ops.CONVERT) or each in self.inputs for each in unknown):
            return False
        return self._can_flatten_inner_loop()

    def _is_prologue_straight(self) -> bool:
        """The header must hold the exit test, and be safe to run for lanes past the last iteration."""
        header = self.outer.header
        if all(edge.target in self.outer.blocks for edge in header.edges) or any(map(has_index, header.instrs)):
            return False
        following = [*self.prologue[1:], self.inner.header]
        return sum(len(block.instrs) for block in self.prologue) <= _MAX_PROLOGUE_SIZE and all(
            [edge.target for edge in block.edges if edge.target in self.outer.blocks and not edge.target.cold]
            == [after]
            and (after is self.inner.header or len(self.dominators.incoming[after]) == 1)
            for block, after in zip(self.prologue, following, strict=True)
        )

    def _can_flatten_inner_loop(self) -> bool:
        """The lanes run both sides of each branch, so no branch may be what makes a load or a division safe."""
        instrs = self.inner.instrs()
        if not any(each.op.effects & ops.READS or each.op in (ops.FIELD, ops.CLASS_OF) for each in instrs):
            is_total = not any(each.op in (ops.INVOKE, ops.IDIV, ops.IREM, ops.UDIV, ops.UREM) for each in instrs)
            if self.is_masked:
                # A lane may never finish, so the outer loop must be sure to reach it.
                may_leave = any(get_effects(each) & ops.THROWS for each in self.outer.instrs())
                return is_total and not may_leave and len(self.outer.exits()) == 1
        conditional = (each for block in self.inner.blocks if block not in self.unconditional for each in block.instrs)
        if self.is_masked or any(each.op is ops.ASSUME and len(each.args) == 1 for each in conditional):
            return False
        if any(each.op is ops.ELEMENT for each in instrs):
            return False
        tests = (block.terminator.args for block in self.inner.blocks if not block.cold and not self.is_exit(block))
        return all(_proves_nothing(condition) for args in tests for condition in args)

    def find_conflicts(self, effects: Effects) -> dict[Instr, set[Value]] | None:
        """For each load that the outer loop's stores may affect, the arrays that they write; or None if unknown."""
        loads = [each for each in self.list_instrs() if each.op in (ops.LOAD, ops.ELEMENT, ops.INVOKE)]
        conflicts: dict[Instr, set[Value]] = {}
        for writer in self.outer.instrs():
            if not (written := effects.get_written_classes(writer)):
                continue
            for load in (each for each in loads if get_effects(each) & ops.READS):
                if load.op is ops.LOAD and not may_write(written, load.get_attr(Access).alias_class):
                    continue
                read_owner, owner = _find_owner(load), _find_owner(writer)
                if not owner or not read_owner or owner is read_owner or owner in self.linearity.varying:
                    return None
                conflicts.setdefault(load, set()).add(owner)
        return conflicts

    def is_affine(self, value: Value) -> bool:
        """Whether `value` differs by the same amount between each lane and the next."""
        if value not in self.per_lane or value in self.linearity.steps:
            return True
        op, operands = get_op(value), get_operands(value)
        is_scaled = op is ops.IMUL and not all(each in self.per_lane for each in operands)
        return (op in (ops.IADD, ops.ISUB) or is_scaled) and all(map(self.is_affine, operands))


def _proves_nothing(condition: Value) -> bool:
    """Whether range analysis and inference have learned nothing from a branch on `condition`."""
    op, operands = get_op(condition), get_operands(condition)
    if op in (ops.BAND, ops.BOR, ops.BNOT):
        return all(map(_proves_nothing, operands))
    if op in (ops.IEQ, ops.INE):
        return not any(isinstance(each, Constant) for each in operands)
    return op in (ops.FLT, ops.FLE, ops.FEQ)


@final
class _Interleaver:
    def __init__(self, function: Function, nest: _Nest, conflicts: dict[Instr, set[Value]], core: CoreLibrary) -> None:
        self.function, self.nest, self.conflicts, self.core = function, nest, conflicts, core
        self.builder = Builder(function)
        self.lanes: list[_Lane] = [{} for _ in range(nest.lane_count)]
        self.failure = function.new_block()  # Where a failed test leads.

    def run(self) -> None:
        nest, builder, lane_count = self.nest, self.builder, self.nest.lane_count
        preheader, state = nest.preheader, nest.inner.header.params
        assert preheader is not None
        starts, span = preheader.edges[0].args, nest.inner.header.terminator.span
        buffer = make_buffer(lane_count * len(state))
        slots = [each._replace(offset=each.offset * lane_count) for each in assign_buffer_slots(state).values()]
        advance, reuse, restore, merge = (self.function.new_block() for _ in range(4))

        builder.enter(self.failure)
        builder.jump(merge, *starts, make_int(lane_count))
        builder.enter(advance)
        self._require_long_loop(starts)
        self._emit_prologue()
        self._emit_joint_loop(starts)
        for param, slot in zip(state, slots, strict=True):
            for index, each in enumerate(self.lanes):
                builder.emit(ops.STORE, buffer, each[param], attr=slot._replace(offset=slot.offset + index * WORD_SIZE))
        builder.jump(restore, make_int(0))

        # The index of this iteration's lane, or `lane_count` if no saved state is left.
        next_lane = nest.outer.header.add_param(Rep.INT)
        preheader.instrs.pop()
        builder.span = span
        builder.enter(preheader)
        builder.branch(builder.emit(ops.ILT, next_lane, make_int(lane_count)), reuse, advance)
        builder.enter(reuse)
        builder.jump(restore, next_lane)
        builder.enter(restore)
        lane = restore.add_param(Rep.INT)
        saved = [
            builder.emit(ops.LOAD, buffer, lane, attr=slot, rep=param.rep, kinds=param.kinds)
            for param, slot in zip(state, slots, strict=True)
        ]
        builder.jump(merge, *saved, builder.emit(ops.IADD, lane, make_int(1)))
        builder.enter(merge)
        builder.jump(nest.inner.header, *(merge.add_param(param.rep, param.kinds) for param in state))
        following_lane = merge.add_param(Rep.INT)
        for source, edge in nest.dominators.incoming[nest.outer.header]:
            edge.args.append(following_lane if source in nest.outer.blocks else make_int(lane_count))
        self.function.entry.instrs.insert(0, buffer)

    def _require(self, condition: Value) -> None:
        rest = self.function.new_block()
        self.builder.span = self.nest.inner.header.terminator.span
        self.builder.branch(condition, rest, self.failure)
        self.builder.enter(rest)

    def _require_edge(self, block: Block, lane: _Lane, blocks: dict[Block, None]) -> None:
        """Requires that the branch of `block` takes its warm edge within `blocks`."""
        self._require(self._get_condition(block, lane, _find_staying_edge(block, blocks)))

    def _get_condition(self, block: Block, lane: _Lane, edge_index: int) -> Value:
        condition = lane.get(block.terminator.args[0], block.terminator.args[0])
        return self.builder.emit(ops.BNOT, condition) if edge_index else condition

    def _emit_prologue(self) -> None:
        nest, emit = self.nest, self.builder.emit
        for param, (step, is_subtracted) in nest.linearity.steps.items():
            value = param
            for lane in self.lanes:
                lane[param], value = (
                    value,
                    emit(ops.ISUB if is_subtracted else ops.IADD, value, step, kinds=param.kinds),
                )
        for block in nest.prologue:
            self._copy_instrs(block)
            for lane in self.lanes if block.terminator.op is ops.BRANCH else ():
                self._require_edge(block, lane, nest.outer.blocks)

    def _require_long_loop(self, starts: list[Value]) -> None:
        """The processor overlaps short loops by itself."""
        header = self.nest.inner.header
        test = header.terminator.args[0] if header.terminator.op is ops.BRANCH else None
        if isinstance(test, Instr) and test.op in (ops.ILT, ops.ILE):
            first = dict[Value, Value](zip(header.params, starts, strict=True))
            less, more = (first.get(each, each) for each in test.args)
            if _find_staying_edge(header, self.nest.inner.blocks) == 0 and self.nest.inner.values().isdisjoint(
                (less, more)
            ):
                self._require(
                    self.builder.emit(ops.ILE, make_int(_MIN_TRIP_COUNT), self.builder.emit(ops.ISUB, more, less))
                )

    def _emit_joint_loop(self, starts: list[Value]) -> None:
        """Leaves the builder after the loop, where each lane maps the inner loop's parameters to their last values."""
        nest, builder, state = self.nest, self.builder, self.nest.inner.header.params
        header, self.failure = self.function.new_block(), self.function.new_block()
        header.loop_hint = LoopHint.LANES
        columns = [
            (index, lane)
            for index, param in enumerate(state)
            for lane in (self.lanes if nest.is_masked or param in nest.per_lane else self.lanes[:1])
        ]
        builder.jump(header, *(lane.get(starts[index], starts[index]) for index, lane in columns))
        for index, lane in columns:
            lane[state[index]] = header.add_param(state[index].rep, state[index].kinds)
        for lane in self.lanes:
            lane.update({param: self.lanes[0][param] for param in state if param not in lane})
        builder.enter(header)
        updates, continuing = self._flatten_inner_loop()
        if nest.is_masked:
            any_continues = continuing[0]
            for each in continuing[1:]:
                any_continues = builder.emit(ops.BOR, any_continues, each)
            self._require(any_continues)
        builder.jump(header, *(updates[id(lane)][index] for index, lane in columns))
        builder.enter(self.failure)

    def _flatten_inner_loop(self) -> tuple[dict[int, list[Value]], list[Value]]:
        """Emits one iteration without branches. Returns each lane's next state, and whether it reaches the latch."""
        nest, header = self.nest, self.nest.inner.header
        # For each lane and block: the condition of each edge that leads there (None if always), and its arguments.
        arrivals: list[dict[Block, list[tuple[Value | None, list[Value]]]]] = [{} for _ in self.lanes]
        for block in nest.inner.blocks:
            if block is not header and block not in arrivals[0]:
                continue
            reached: list[Value | None] = []
            for lane, edges in zip(self.lanes, arrivals, strict=True):
                if block is not header:
                    lane.update(zip(block.params, self._select_arguments(block, edges[block]), strict=True))
                is_always = block is header or (block in nest.unconditional and not nest.is_masked)
                reached.append(None if is_always else self._join([each for each, _ in edges[block]]))
            self._copy_instrs(block)
            is_branch = block.terminator.op is ops.BRANCH
            if leaves_together := nest.is_exit(block) and not nest.is_masked:
                for lane in self.lanes if block.terminator.args[0] in nest.per_lane else self.lanes[:1]:
                    self._require_edge(block, lane, nest.inner.blocks)
            for lane, edges, is_reached in zip(self.lanes, arrivals, reached, strict=True):
                for index, edge in enumerate(block.edges):
                    if edge.target in nest.inner.blocks and not edge.target.cold:
                        test = self._get_condition(block, lane, index) if is_branch and not leaves_together else None
                        both = self.builder.emit(ops.BAND, is_reached, test) if is_reached and test else None
                        arguments = [lane.get(each, each) for each in edge.args]
                        edges.setdefault(edge.target, []).append((both or test or is_reached, arguments))
        updates: dict[int, list[Value]] = {}
        continuing: list[Value] = []
        for lane, edges in zip(self.lanes, arrivals, strict=True):
            frozen = [(None, [lane[param] for param in header.params])] if nest.is_masked else []
            updates[id(lane)] = self._select_arguments(header, [*edges[header], *frozen])
            if nest.is_masked and (continues := self._join([each for each, _ in edges[header]])):
                continuing.append(continues)
        return updates, continuing

    def _join(self, conditions: list[Value | None]) -> Value | None:
        result = conditions[0]
        for each in conditions[1:]:
            result = self.builder.emit(ops.BOR, result, each) if result and each else None
        return result

    def _select_arguments(self, block: Block, edges: list[tuple[Value | None, list[Value]]]) -> list[Value]:
        """The arguments of the edge whose condition holds, or else of the last."""
        values = edges[-1][1]
        for condition, arguments in edges[-2::-1]:
            assert condition is not None
            values = [
                ours
                if ours is theirs
                else self.builder.emit(ops.SELECT, condition, ours, theirs, rep=param.rep, kinds=param.kinds)
                for param, ours, theirs in zip(block.params, arguments, values, strict=True)
            ]
        return values

    def _copy_instrs(self, block: Block) -> None:
        nest, emit = self.nest, self.builder.emit
        for instr in block.instrs:
            if instr.op in _OMITTED or instr.op.is_terminator:
                continue
            self.builder.span = instr.span
            is_shared = instr not in nest.per_lane and not (nest.is_masked and block in nest.inner.blocks)
            for lane in self.lanes[:1] if is_shared else self._select_lanes(instr):
                args = [lane.get(each, each) for each in instr.args]
                if instr.op is ops.GUARD:
                    self._require(emit(ops.BOR, *args[1:]) if len(args) > 2 else args[1])
                    continue
                for owner in self.conflicts.get(instr, ()):
                    read_owner = _find_owner(instr)
                    assert read_owner is not None
                    self._require_disjoint(instr, lane.get(read_owner, read_owner), owner)
                # A branch may have bounded the result, so the flags that say so are dropped.
                is_conditional = block in nest.inner.blocks and (nest.is_masked or block not in nest.unconditional)
                attr = None if is_conditional and instr.op in (ops.IADD, ops.ISUB, ops.IMUL) else instr.attr
                lane[instr] = emit(instr.op, *args, attr=attr, rep=instr.rep, kinds=instr.kinds)
            if is_shared and instr in self.lanes[0]:
                for lane in self.lanes:
                    lane[instr] = self.lanes[0][instr]

    def _select_lanes(self, instr: Instr) -> list[_Lane]:
        """The lanes that must run `instr`. The first and the last suffice for a bounds check of an affine index."""
        if instr.op is ops.GUARD and instr.attr is GuardKind.BOUNDS and len(instr.args) == 2:
            op, operands = get_op(instr.args[1]), get_operands(instr.args[1])
            if op in (ops.ILT, ops.ILE) or (op is ops.ULT and operands[1] not in self.nest.per_lane):
                return [self.lanes[0], self.lanes[-1]] if all(map(self.nest.is_affine, operands)) else self.lanes
        return self.lanes

    def _require_disjoint(self, load: Instr, read_array: Value, written_array: Value) -> None:
        emit = self.builder.emit
        if not load.get_attr(Access).alias_class.is_within(TYPED_ELEMENTS):
            self._require(emit(ops.INE, read_array, written_array))
            return
        fields = self.core.get_struct("TypedArrayCell").fields

        def ends_before(first: Value, second: Value) -> Value:
            start, length = (emit(ops.LOAD, first, attr=fields[name]) for name in ("data", "length"))
            kinds = (kind for kind in TYPED_STORAGE if kind & first.kinds)
            size = max((TYPED_STORAGE[kind].size for kind in kinds), default=WORD_SIZE)
            end = emit(ops.IADD, start, emit(ops.IMUL, length, make_int(size)))
            return emit(ops.ULE, end, emit(ops.LOAD, second, attr=fields["data"]))

        self._require(emit(ops.BOR, ends_before(read_array, written_array), ends_before(written_array, read_array)))


def _find_staying_edge(block: Block, blocks: dict[Block, None]) -> int:
    return next(index for index, edge in enumerate(block.edges) if edge.target in blocks and not edge.target.cold)
