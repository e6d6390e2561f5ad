"""Constant propagation for the core's static variables that no reachable code writes.

Such a variable is a hook that the program never installs, or a flag that the compiler has set. Folding its loads
removes the branches that depend on it, and often whole parts of the core.
"""

from collections.abc import Callable, Collection, Iterable

from jsvm.ir import ops
from jsvm.ir.cfg import apply_replacements, resolve, sort_blocks
from jsvm.ir.graph import Constant, Function, Inlining, Instr, Rep, Storage, make_bool, make_int
from jsvm.ir.memory import CORE_STATICS, Access, Data
from jsvm.ir.reachability import Reachable
from jsvm.opt.scalar.cleanup import clean_up, replace_with_jump

_FOLDS: dict[ops.Op, Callable[[int, int], Constant]] = {
    ops.IAND: lambda left, right: make_int(left & right),
    ops.IEQ: lambda left, right: make_bool(left == right),
    ops.INE: lambda left, right: make_bool(left != right),
}


def fold_constant_statics(exports: Collection[Function]) -> None:
    """Folding can make a store unreachable, so it repeats until nothing changes."""
    # Only the core changes, so the rest of the program is searched once.
    program = Reachable(exports, enters_core=False)
    entities = list[Function | Data]([*program.functions, *program.data])
    referenced = dict.fromkeys(target for each in entities for target in program.references[each])
    roots = [each for each in referenced if isinstance(each, Function) and each.is_core]
    while True:
        core = Reachable(roots, excluded=entities)
        escaped = set(referenced).union(*map(core.references.__getitem__, core.data))
        loads = {function: _list_variable_loads(function, escaped) for function in core.functions}
        # A change to an inlined function would change its callers' code too, which programs otherwise share.
        candidates = (each for each in loads if each.inlining in (Inlining.AUTOMATIC, Inlining.NEVER))
        folded = [function for function in candidates if _fold_loads(function, loads[function], escaped)]
        if not folded:
            return


def _list_variable_loads(function: Function, escaped: set[Function | Data]) -> list[tuple[Instr, Data]]:
    """Adds to `escaped` the data that `function` uses in any other way."""
    loads = []
    for instr in function.instrs():
        for value in instr.operands() if instr.edges else instr.args:
            if type(value) is Constant and type(value.value) is Data:
                if _is_variable_load(instr):
                    loads.append((instr, value.value))
                else:
                    escaped.add(value.value)
    return loads


def _is_variable_load(instr: Instr) -> bool:
    if instr.op is not ops.LOAD or instr.rep is not Rep.INT:
        return False
    access = instr.get_attr(Access)
    return access.storage is Storage.I64 and access.alias_class.family == CORE_STATICS.family


def _fold_loads(function: Function, loads: Iterable[tuple[Instr, Data]], escaped: set[Function | Data]) -> bool:
    is_changed = False
    for load, variable in loads:
        (word,) = variable.chunks
        if variable not in escaped and isinstance(word, bytes):
            load.replacement = make_int(int.from_bytes(word, "little", signed=True))
            is_changed = True
    if is_changed:
        _fold_branches(function)
    return is_changed


def _fold_branches(function: Function) -> None:
    """`simplify` won't do: it would forward loads across a `@readonly` callee, which may change what the core sees."""
    sort_blocks(function)
    for instr in function.instrs():
        if instr.op in _FOLDS:
            left, right = map(resolve, instr.args)
            if type(left) is type(right) is Constant and type(left.value) is type(right.value) is int:
                instr.replacement = _FOLDS[instr.op](left.value, right.value)
    apply_replacements(function)
    for block in function.blocks:
        last = block.terminator
        if last.op is ops.BRANCH and isinstance(condition := last.args[0], Constant):
            replace_with_jump(block, last.edges[0 if condition.value else 1])
    clean_up(function)
