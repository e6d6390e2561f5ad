"""Dead store elimination for static data that nothing reads or takes the address of."""

from collections.abc import Collection, Iterable

from jsvm.ir import ops
from jsvm.ir.graph import Constant, Function, Instr
from jsvm.ir.memory import Data
from jsvm.ir.reachability import find_references


def _get_stored_data(instr: Instr) -> Data | None:
    base = instr.args[0] if instr.op is ops.STORE else None
    return base.value if isinstance(base, Constant) and isinstance(base.value, Data) else None


def find_live_statics(entries: Iterable[Function]) -> set[Function | Data]:
    """The functions and data that `entries` reach other than as the target of a store."""
    live: set[Function | Data] = set()
    stored: dict[Data, list[Function | Data]] = {}  # What becomes live if the data does.
    pending: list[Function | Data] = list(entries)
    while pending:
        item = pending.pop()
        if item in live or (isinstance(item, Function) and item.is_core):
            continue
        live.add(item)
        if isinstance(item, Data):
            pending += find_references(item) + stored.pop(item, [])
            continue
        for instr in item.instrs():
            operands = instr.operands() if instr.edges else instr.args
            named = [each.value for each in operands if type(each) is Constant and type(each.value) is Data]
            target = _get_stored_data(instr) if named else None
            if target is not None and target not in live:
                stored.setdefault(target, []).extend(named[1:])
            else:
                pending += named
                if type(instr.attr) is Function:
                    pending.append(instr.attr)
    return live


def remove_dead_stores(function: Function, live: Collection[Function | Data]) -> bool:
    def is_dead(instr: Instr) -> bool:
        target = _get_stored_data(instr)
        return target is not None and target not in live

    size = function.size()
    for block in function.blocks:
        block.instrs = [instr for instr in block.instrs if instr.op is not ops.STORE or not is_dead(instr)]
    return function.size() < size
