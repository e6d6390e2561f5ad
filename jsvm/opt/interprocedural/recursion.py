"""Recursive inlining of small functions that call themselves more than once, most of whose calls are base cases.

If the function is pure, calls that become equal are then made only once.

    fibo(n - 1) + fibo(n - 2)    // one level down, both call fibo(n - 3)

Stack overflow doesn't count as an effect here, since the depth at which it happens is unspecified.
"""

from collections.abc import Hashable

from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import apply_replacements, find_loop_blocks
from jsvm.ir.copying import copy_blocks
from jsvm.ir.graph import Function, Instr, Local, Rep, Value, make_bool
from jsvm.ir.ssa import promote_locals
from jsvm.opt.analysis.effects import Effects
from jsvm.opt.interprocedural.inline import inline
from jsvm.opt.scalar.simplify import get_identity, simplify

_MAX_RESULT_SIZE = 260
_MAX_PURE_LEVELS = 3


def _find_self_calls(function: Function) -> list[Instr]:
    return [instr for instr in function.instrs() if instr.op is ops.INVOKE and instr.attr is function]


def is_tree_recursion(function: Function) -> bool:
    catches = any(block.terminator.op is ops.CHECK for block in function.blocks)
    return not catches and len(_find_self_calls(function)) > 1 and not find_loop_blocks(function)


def is_pure(function: Function) -> bool:
    return not function.effects & ops.USES_MEMORY and function.result is not Rep.VOID


def inline_into_itself(function: Function, effects: Effects) -> None:
    body = list(copy_blocks(function.blocks, {}).values())
    size = function.size()
    for _ in range(_MAX_PURE_LEVELS if is_pure(function) else 1):
        calls = _find_self_calls(function)
        if function.size() + size * len(calls) > _MAX_RESULT_SIZE:
            break
        inline(function, set(calls), {function: body})
        simplify(function, effects)


def _get_expression_key(value: Value) -> Hashable:
    """A key that is equal for structurally equal expressions, wherever they are computed."""
    if isinstance(value, Instr) and value.op in (ops.CONVERT, ops.IADD, ops.ISUB):
        return value.op, value.rep, *map(_get_expression_key, value.args)
    return get_identity(value)


def share_equal_calls(function: Function) -> None:
    """Equal calls on different paths keep their result in a local, with a flag that LLVM then threads away."""
    groups: dict[Hashable, list[Instr]] = {}
    for call in _find_self_calls(function):
        groups.setdefault(tuple(map(_get_expression_key, call.args)), []).append(call)
    shared: dict[Value, tuple[Local, Local]] = {}
    for calls in groups.values():
        if len(calls) > 1:
            is_known = Local("is_known", Rep.BOOL)
            shared.update(dict.fromkeys(calls, (is_known, Local("result", function.result))))
            function.entry.instrs.insert(0, Instr(ops.WRITE, [make_bool(False)], is_known))
    builder = Builder(function)
    for block in list(function.blocks):
        builder.enter(block)
        for instr in block.take_instrs():
            if instr not in shared:
                builder.append(instr)
                continue
            is_known, result = shared[instr]
            builder.span = instr.span
            compute, after = builder.new_block(), builder.new_block()
            builder.branch(builder.emit(ops.READ, attr=is_known, rep=Rep.BOOL), after, compute)
            builder.enter(compute)
            builder.emit(ops.WRITE, builder.invoke(function, *instr.args, kinds=instr.kinds), attr=result)
            builder.emit(ops.WRITE, make_bool(True), attr=is_known)
            builder.jump(after)
            builder.enter(after)
            instr.replacement = builder.emit(ops.READ, attr=result, rep=result.rep, kinds=instr.kinds)
    apply_replacements(function)
    promote_locals(function)
