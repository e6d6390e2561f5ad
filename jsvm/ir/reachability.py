"""The functions and static data that some functions can reach."""

from collections.abc import Callable, Iterable
from typing import final

from jsvm.ir.graph import Constant, Function, Inlining
from jsvm.ir.memory import Address, Data


def find_references(item: Function | Data) -> list[Function | Data]:
    """The functions and data that `item` refers to directly."""
    if type(item) is Data:
        return [chunk.target for chunk in item.chunks if type(chunk) is Address]
    found: list[Function | Data] = []
    for block in item.blocks:
        for instr in block.instrs:
            if type(instr.attr) is Function:
                found.append(instr.attr)
            for value in instr.args:
                if type(value) is Constant and (type(known := value.value) is Data or type(known) is Function):
                    found.append(known)
        for edge in block.instrs[-1].edges:
            for value in edge.args:
                if type(value) is Constant and (type(known := value.value) is Data or type(known) is Function):
                    found.append(known)
    return found


def _may_lead_out_of_core(user: Function | Data, function: Function) -> bool:
    """One that calls back may name data that leads to compiled functions, as may what is inlined into it."""
    return function.calls_back or (function.inlining is Inlining.ALWAYS and type(user) is Function and user.calls_back)


@final
class Reachable:
    """`prepare` is called on each function before its references are followed. The search stops at `excluded`."""

    def __init__(
        self,
        roots: Iterable[Function],
        enters_core: bool = True,
        prepare: Callable[[Function], None] | None = None,
        excluded: Iterable[Function | Data] = (),
    ) -> None:
        order: list[Function | Data] = list(roots)
        seen = {*order, *excluded}
        self.references: dict[Function | Data, list[Function | Data]] = {}
        for item in order:
            if prepare and type(item) is Function:
                prepare(item)
            self.references[item] = references = find_references(item)
            for target in references:
                if target in seen:
                    continue
                if enters_core or isinstance(target, Data) or not target.is_core or _may_lead_out_of_core(item, target):
                    seen.add(target)
                    order.append(target)
        self.functions = [item for item in order if isinstance(item, Function) and (enters_core or not item.is_core)]
        self.data = [item for item in order if isinstance(item, Data)]

    def list_addressed(self) -> list[Function]:
        """The functions outside the core that static data points to, once for each pointer."""
        targets = (target for data in self.data for target in self.references[data])
        return [target for target in targets if type(target) is Function and not target.is_core]
