"""Holds a loop counter as an integer where that needs no speculation. The fallback then has it too.

It must start as a small integer and move in small steps; see `ranges.py` for why it can't then overflow.
"""

from jsvm.ir import model, ops
from jsvm.ir.arithmetic import as_integer
from jsvm.ir.cfg import apply_replacements, find_incoming_edges
from jsvm.ir.graph import Function, Instr, Param, Rep, Value, make_int
from jsvm.opt.analysis.matching import match_float_constant, match_int_constant, match_integer
from jsvm.opt.speculation.ranges import MAX_STEP


def _match_step(value: Value, counter: Value) -> int | None:
    """What the value adds to the counter, if that is a small constant."""
    if not isinstance(value, Instr) or value.op not in (ops.FADD, ops.FSUB) or value.args[0] is not counter:
        return None
    amount = match_float_constant(value.args[1])
    step = None if amount is None else as_integer(amount, MAX_STEP)
    return -step if step and value.op is ops.FSUB else step


def _match_start(value: Value) -> Value | None:
    """The value as an int, if it is known to be one of about 32 bits."""
    exact = match_integer(value)
    if exact is None:
        return None
    known = match_int_constant(exact)
    is_small = exact.kinds == model.INTEGRAL32 if known is None else abs(known) < 1 << 32
    return exact if is_small else None


def promote_induction_variables(function: Function) -> None:
    stepped: dict[Value, Instr] = {}
    for block, edges in find_incoming_edges(function).items():
        for index, param in enumerate(block.params):
            given = [edge.args[index] for _, edge in edges]
            steps = {value: step for value in given if (step := _match_step(value, param))}
            if (
                param.rep is not Rep.FLOAT
                or not steps
                or not all(value in steps or _match_start(value) for value in given)
            ):
                continue
            block.params[index] = counter = Param(Rep.INT, model.LIKELY_INTEGER)
            block.instrs.insert(0, _replace_with_conversion(param, counter))
            for value, step in steps.items():
                stepped[value] = Instr(ops.IADD, [counter, make_int(step)], kinds=counter.kinds)
            for value, (_, edge) in zip(given, edges, strict=True):
                edge.args[index] = stepped[value] if value in steps else _match_start(value) or value
    if not stepped:
        return
    for block in function.blocks:
        for instr in block.take_instrs():
            if instr in stepped:
                block.instrs += [stepped[instr], _replace_with_conversion(instr, stepped[instr])]
            else:
                block.instrs.append(instr)
    apply_replacements(function)


def _replace_with_conversion(original: Value, exact: Value) -> Instr:
    original.replacement = substitute = Instr(ops.CONVERT, [exact], rep=Rep.FLOAT, kinds=exact.kinds)
    return substitute
