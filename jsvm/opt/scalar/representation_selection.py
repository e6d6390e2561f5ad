"""Representation selection: narrows block parameters to the kinds that still reach them, and unboxes numbers."""

from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import apply_replacements, find_incoming_edges, find_param_sources
from jsvm.ir.conversions import choose_local_rep, convert, meet
from jsvm.ir.graph import Function, Instr, Param, Rep, Value


def select_param_reps(function: Function) -> bool:
    """Returns whether any parameter was unboxed."""
    incoming = find_incoming_edges(function)
    sources = {
        param: values
        for param, values in find_param_sources(function).items()
        if param.rep in (Rep.TAGGED, Rep.FLOAT64_OR_UNDEFINED) and param.kinds != model.ANY
    }
    kinds: dict[Value, int] = dict.fromkeys(sources, 0)
    changed = bool(sources)
    while changed:
        changed = False
        for param, values in sources.items():
            merged = kinds[param]
            for value in values:
                merged |= meet(kinds.get(value, value.kinds), param.kinds)
            changed |= merged != kinds[param]
            kinds[param] = merged

    builder = Builder(function)
    changed = False
    for block in function.blocks[1:]:
        for index, param in enumerate(block.params):
            param.kinds = kinds.get(param) or param.kinds
            rep = choose_local_rep(param.kinds)
            if param not in sources or rep in (param.rep, Rep.TAGGED):
                continue
            if any(source.terminator.op is ops.CHECK for source, _ in incoming[block]):
                continue
            changed = True
            block.params[index] = unboxed = Param(rep, param.kinds)
            param.replacement = boxed = Instr(ops.CONVERT, [unboxed], rep=param.rep, kinds=param.kinds)
            block.instrs.insert(0, boxed)
            for source, edge in incoming[block]:
                last = source.instrs.pop()
                builder.enter(source)
                edge.args[index] = convert(builder, edge.args[index], rep)
                source.instrs.append(last)
    apply_replacements(function)
    return changed
