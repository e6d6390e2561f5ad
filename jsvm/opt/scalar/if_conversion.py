"""If-conversion: turns a branch between two cheap integer computations into a `select`, which can't be mispredicted.

    value = value % 2 === 0 ? value / 2 : 3 * value + 1;

LLVM would too, but not past an overflow guard, nor where a third path joins the two. A hoisted guard also tests the
result that is not selected, which can only fail for numbers near 2**53.
"""

from jsvm.ir import ops
from jsvm.ir.attributes import Flag, GuardKind
from jsvm.ir.cfg import find_incoming_edges, find_loop_blocks
from jsvm.ir.graph import FLOAT_REPS, Block, Edge, Function, Instr, Rep, Value, get_op
from jsvm.ir.memory import PROPERTIES, Access
from jsvm.opt.scalar.cleanup import clean_up, replace_with_jump

_MAX_WORK = 4
_MAX_DEPTH = 5
_ARITHMETIC = (ops.IADD, ops.ISUB, ops.IMUL)
_WORK = (*_ARITHMETIC, ops.SAR, ops.NARROW32, ops.IMIN, ops.IMAX, ops.SELECT, ops.IEQ, ops.INE, ops.ILT, ops.ILE)
_FREE = (ops.FITS, ops.IMUL_OVERFLOWS, ops.BNOT, ops.BAND, ops.BOR, ops.WRAP)


def convert_branches(function: Function) -> bool:
    for depth in range(_MAX_DEPTH):
        looping = find_loop_blocks(function)
        sole = {block for block, edges in find_incoming_edges(function).items() if len(edges) == 1}
        converted = [
            block
            for block in function.blocks
            if block in looping and (_convert_branch(block, sole) or _join_tests(block, sole))
        ]
        if not converted:
            return depth > 0
        clean_up(function)
    return True


def _is_free(instr: Instr) -> bool:
    if instr.op is ops.CONVERT:
        return instr.args[0].rep is Rep.INT  # Only checkpoints and other paths use it.
    return instr.op in _FREE or (instr.op is ops.GUARD and instr.attr is GuardKind.OVERFLOW)


def can_run_unconditionally(body: list[Instr]) -> bool:
    work = [instr for instr in body if not _is_free(instr) and not _converts_double(instr)]
    return len(work) <= _MAX_WORK and all(instr.op in _WORK for instr in work)


def _converts_double(instr: Instr) -> bool:
    return instr.op is ops.CONVERT and instr.rep in FLOAT_REPS and instr.args[0].rep in FLOAT_REPS


def _match_arm(edge: Edge, sole: set[Block]) -> tuple[list[Instr], Edge]:
    """The instructions on this side of a branch, if they are cheap, and the edge that follows them."""
    block = edge.target
    *body, last = block.instrs
    is_arm = block in sole and not block.params and not block.cold and last.op is ops.JUMP
    return (body, last.edges[0]) if is_arm and can_run_unconditionally(body) else ([], edge)


def _join_tests(block: Block, sole: set[Block]) -> bool:
    """Merges `a || b` or `a && b` into one branch, if that enables if-conversion or if both compare doubles.

    Each part of `x >= left && x <= right && y >= top` may be unpredictable where the whole is predictable.
    """
    first = block.terminator
    if first.op is not ops.BRANCH:
        return False
    for join, side, other_side in ((ops.BAND, 0, 1), (ops.BOR, 1, 0)):
        edge = first.edges[side]
        *body, second = edge.target.instrs
        if edge.target not in sole or edge.target.params or second.op is not ops.BRANCH:
            continue
        shared, repeated = first.edges[other_side], second.edges[other_side]
        if shared.target is not repeated.target or shared.args != repeated.args:
            continue
        ends = [_match_arm(each, sole | {shared.target})[1] for each in second.edges]
        is_range_test = _compares_doubles(first.args[0]) and _is_comparison(block, body, second.args[0])
        if is_range_test or (can_run_unconditionally(body) and _can_select(*ends)):
            joined = Instr(join, [first.args[0], second.args[0]], span=first.span)
            block.instrs[-1:] = [
                *drop_range_facts(body),
                joined,
                Instr(ops.BRANCH, [joined], Flag.UNPREDICTABLE, span=first.span, edges=second.edges),
            ]
            edge.target.instrs = [Instr(ops.UNREACHABLE)]
            return True
    return False


def _compares_doubles(condition: Value) -> bool:
    if isinstance(condition, Instr) and condition.op in (ops.BAND, ops.BOR):
        return all(map(_compares_doubles, condition.args))
    return get_op(condition) in (ops.FLT, ops.FLE)


def _is_comparison(before: Block, body: list[Instr], condition: Value) -> bool:
    """Whether the body only compares doubles, reading at most other fields of a cell that has just been read."""
    cells = {instr.args[0] for instr in before.instrs if instr.op is ops.LOAD and instr.args[0].rep is Rep.TAGGED}
    work = [instr for instr in body if not _is_free(instr) and instr.op is not ops.AS_NUMBER]

    def is_harmless(instr: Instr) -> bool:
        if instr.op is ops.LOAD:
            return instr.args[0] in cells and instr.get_attr(Access).alias_class.is_within(PROPERTIES)
        return instr.op in (ops.FLT, ops.FLE)

    return len(work) <= _MAX_WORK and _compares_doubles(condition) and all(map(is_harmless, work))


def _can_select(then: Edge, otherwise: Edge) -> bool:
    choices = [first for first, second in zip(then.args, otherwise.args, strict=False) if first is not second]
    return then.target is otherwise.target and len(choices) <= 2 and all(value.rep is Rep.INT for value in choices)


def drop_range_facts(instrs: list[Instr]) -> list[Instr]:
    """Removes the no-wrap flags and bit widths from `instrs`, since range analysis may have relied on the branch."""
    for instr in instrs:
        if instr.op in _ARITHMETIC or instr.op is ops.CONVERT:
            instr.attr = None
    return instrs


def _convert_branch(block: Block, sole: set[Block]) -> bool:
    branch = block.terminator
    if branch.op is not ops.BRANCH:
        return False
    (then_body, then), (else_body, otherwise) = (_match_arm(edge, sole) for edge in branch.edges)
    if not _can_select(then, otherwise):
        return False
    lifted = drop_range_facts(then_body + else_body)
    arguments = []
    for param, first, second in zip(then.target.params, then.args, otherwise.args, strict=True):
        if first is not second:
            lifted.append(Instr(ops.SELECT, [branch.args[0], first, second], span=branch.span, kinds=param.kinds))
        arguments.append(first if first is second else lifted[-1])
    block.instrs[-1:-1] = lifted
    replace_with_jump(block, Edge(then.target, arguments))
    return True
