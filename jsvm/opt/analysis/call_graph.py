"""The call graph: call counts, recursion, and a bottom-up order of its strongly connected components."""

from collections import Counter
from collections.abc import Iterable
from typing import final

from jsvm.ir import ops
from jsvm.ir.builder import calls_pointer
from jsvm.ir.graph import Function
from jsvm.ir.reachability import Reachable
from jsvm.ordering import find_strongly_connected


@final
class CallGraph:
    """Over the functions outside the core. A call through a pointer may reach any function that a shape holds."""

    def __init__(self, entries: Iterable[Function]) -> None:
        reachable = Reachable(entries, enters_core=False)
        self.functions = reachable.functions
        self.addressed = reachable.list_addressed()
        # A function whose address is taken never counts as called just once.
        self.call_counts: Counter[Function] = Counter(self.addressed * 2)
        # The vertex None links every indirect call to every function whose address is taken.
        self.callees: dict[Function | None, list[Function | None]] = {None: list(self.addressed)}
        for function in self.functions:
            called: list[Function | None] = []
            for instr in function.instrs():
                if type(callee := instr.attr) is not Function and instr.op is not ops.INVOKE_POINTER:
                    continue
                if calls_pointer(instr):
                    called.append(None)
                elif type(callee) is Function and not callee.is_core:
                    called.append(callee)
                    self.call_counts[callee] += 1
            self.callees[function] = list(dict.fromkeys(called))
        roots: list[Function | None] = [*self.functions]
        ordering = find_strongly_connected(roots, self.callees.__getitem__)
        self.components = [[each for each in reversed(members) if each is not None] for members in ordering.components]
        on_cycles = set(ordering.on_cycles)
        for function in self.functions:
            function.is_recursive = function in on_cycles
