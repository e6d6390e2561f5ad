"""Chooses the core function for each concatenation.

A chain, as in a template literal, becomes calls that join up to four strings at once. An append to a string that a
loop accumulates becomes a call that is quicker when it is repeated. Where only the length of the result is read, as in
`(line + word).length > width`, no string is built.
"""

from collections import Counter

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import apply_replacements, find_param_sources, find_reachable
from jsvm.ir.graph import Constant, Function, Instr, Rep, Value, make_int
from jsvm.opt.analysis.matching import has_index

_MAX_PARTS = 4
_MAX_SEARCHES = 100  # Each takes up to linear time.


def _is_concatenation(instr: Instr) -> bool:
    return instr.op is ops.INVOKE and instr.get_attr(Function).name == "concat" and instr.get_attr(Function).is_core


def _find_appends(function: Function, calls: list[Instr]) -> set[Value]:
    """The calls whose result may come back as their left operand, through a variable or a field."""
    sources = find_param_sources(function)
    stored: dict[object, list[Value]] = {}
    for instr in function.instrs():
        if instr.op is ops.STORE and instr.args[-1].kinds == model.STRING and not has_index(instr):
            stored.setdefault(instr.attr, []).append(instr.args[-1])

    def get_prefixes(value: Value) -> list[Value]:
        if not isinstance(value, Instr):
            return sources.get(value, [])
        if value.op is ops.LOAD:
            return stored.get(value.attr, [])
        return value.args[:1] if value.op is ops.ASSUME or _is_concatenation(value) else []

    return {call for call in calls[:_MAX_SEARCHES] if call in find_reachable(call.args[:1], get_prefixes)}


def _keep_only_lengths(function: Function, calls: list[Instr], core: CoreLibrary) -> None:
    users: dict[Value, list[Instr]] = {call: [] for call in calls}
    for instr in function.instrs():
        for value in instr.operands():
            if value in users:
                users[value].append(instr)
    builder, length = Builder(function), core.get_struct("StringCell").fields["length"]
    homes = {instr: block for block in function.blocks for instr in block.instrs if instr in users}
    for call in reversed(calls):
        if not users[call] or any(each.op is not ops.FIELD or each.attr != length for each in users[call]):
            continue
        with builder.before(homes[call], call):
            lengths: list[Value] = [
                make_int(len(part.get_value(str)))
                if isinstance(part, Constant)
                else builder.emit(ops.FIELD, part, attr=length)
                for part in call.args
            ]
        for part, load in zip(call.args, lengths, strict=True):
            if part in users and isinstance(load, Instr):
                users[part][users[part].index(call)] = load
        call.attr, call.args, call.rep = core.get_function("addStringLengths"), lengths, Rep.INT
        call.kinds = model.INTEGRAL32
        for load in users[call]:
            load.replacement = call
    apply_replacements(function)


def fuse_concatenations(function: Function, core: CoreLibrary) -> None:
    calls = [instr for instr in function.instrs() if _is_concatenation(instr)]
    if not calls:
        return
    _keep_only_lengths(function, calls, core)
    appends = _find_appends(function, calls)
    uses = Counter(value for instr in function.instrs() for value in instr.operands())
    for block in function.blocks:
        parts: dict[Value, list[Value]] = {}
        for instr in block.instrs:
            if _is_concatenation(instr):
                left, right = instr.args
                is_fused = instr not in appends and uses[left] == 1 and left in parts and len(parts[left]) < _MAX_PARTS
                parts[instr] = [*parts.pop(left), right] if is_fused else [left, right]
        block.instrs = [each for each in block.instrs if each in parts or not _is_concatenation(each)]
        for call, strings in parts.items():
            if isinstance(call, Instr) and call in appends:
                call.attr = core.get_function("concatToAccumulator")
            elif isinstance(call, Instr) and len(strings) > 2:
                call.attr = core.get_function("concatFour")
                call.args = strings + [Constant("", kinds=model.STRING)] * (_MAX_PARTS - len(strings))
