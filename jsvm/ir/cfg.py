"""Control-flow analysis: block order, predecessors, dominators and loops. Nothing here is recursive."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Self, final

from jsvm.ir.graph import Block, Edge, Function, Instr, Value


def sort_blocks(function: Function) -> None:
    """Put the blocks in reverse postorder, and drop those that can't be reached."""
    if _get_cached_dominators(function):
        return
    order: list[Block] = []
    seen: set[Block] = set()
    stack: list[Block | None] = [function.blocks[0]]  # None marks the end of the block at the top of `path`.
    path: list[Block] = []
    while stack:
        block = stack.pop()
        if block is None:
            order.append(path.pop())
        elif block not in seen:
            seen.add(block)
            path.append(block)
            stack.append(None)
            for edge in block.instrs[-1].edges:
                stack.append(edge.target)
    order.reverse()
    function.blocks = order


def _get_cached_dominators(function: Function) -> Dominators | None:
    """Passes edit edges in place and notify nobody, so the cached tree is checked against the graph."""
    cached = function.cached_dominators
    if type(cached) is Dominators and cached.control_flow.matches(function):
        return cached
    function.cached_dominators = None
    return None


def find_incoming_edges(function: Function) -> dict[Block, list[tuple[Block, Edge]]]:
    incoming: dict[Block, list[tuple[Block, Edge]]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for edge in block.instrs[-1].edges:
            incoming[edge.target].append((block, edge))
    return incoming


def find_param_sources(function: Function) -> dict[Value, list[Value]]:
    """The values that flow into each block parameter. The function's own parameters are left out."""
    sources: dict[Value, list[Value]] = {param: [] for block in function.blocks[1:] for param in block.params}
    for block in function.blocks if sources else ():
        for edge in block.instrs[-1].edges:
            if args := edge.args:
                for index, param in enumerate(edge.target.params):  # A strict `zip` takes twice as long to make.
                    sources[param].append(args[index])
    return sources


def find_reachable[Item](start: Iterable[Item], successors: Callable[[Item], Iterable[Item]]) -> set[Item]:
    """The transitive closure of `start` under `successors`."""
    reached: set[Item] = set()
    pending = list(start)
    while pending:
        item = pending.pop()
        if item not in reached:
            reached.add(item)
            pending += successors(item)
    return reached


def resolve(value: Value) -> Value:
    """The value at the end of the chain of replacements that starts at `value`."""
    last = value.replacement
    if last is None or last.replacement is None:
        return last or value
    while last.replacement is not None:
        last = last.replacement
    while value.replacement is not None:
        value.replacement, value = last, value.replacement
    return last


def resolve_all(values: list[Value]) -> None:
    for value in values:
        if value.replacement is not None:
            values[:] = map(resolve, values)
            return


def apply_replacements(function: Function) -> None:
    """Rewrite every use of a replaced value, and drop the replaced instructions."""
    for block in function.blocks:
        kept = []
        for instr in block.instrs:
            if instr.replacement is None:
                kept.append(instr)
                for value in instr.args:  # Tested here, since a call for each user would double the time.
                    if value.replacement is not None:
                        instr.args[:] = map(resolve, instr.args)
                        break
        block.instrs = kept
        for edge in kept[-1].edges:
            for value in edge.args:
                if value.replacement is not None:
                    edge.args[:] = map(resolve, edge.args)
                    break


@final
class _ControlFlow:
    """A snapshot of a function's blocks, their order and their edges."""

    def __init__(self, function: Function) -> None:
        self._blocks = function.blocks.copy()
        self._edge_lists = [block.instrs[-1].edges[:] for block in function.blocks]
        self._edges = list(chain.from_iterable(self._edge_lists))
        self._targets = [edge.target for edge in self._edges]

    def matches(self, function: Function) -> bool:
        return (
            self._blocks == function.blocks
            and self._edge_lists == [block.instrs and block.instrs[-1].edges for block in self._blocks]
            and self._targets == [edge.target for edge in self._edges]
        )


@final
class Dominators:
    """The dominator tree, by Cooper, Harvey and Kennedy's iteration. Making it sorts the blocks.

    It is memoised while the function's control flow is unchanged, so neither it nor its loops may be modified.
    """

    blocks: list[Block]

    def __new__(cls, function: Function) -> Self:
        dominators = _get_cached_dominators(function)
        if dominators is None:
            sort_blocks(function)
            dominators = function.cached_dominators = super().__new__(cls)
            dominators._compute(function)
        dominators.blocks = function.blocks
        return dominators

    def _compute(self, function: Function) -> None:
        self.control_flow = _ControlFlow(function)
        self.incoming = find_incoming_edges(function)
        self.rank = rank = {block: index for index, block in enumerate(function.blocks)}
        self.loops: Loops | None = None
        self.has_cycles = False
        self._parents = parents = [0] * len(rank)  # By rank.
        merges: list[tuple[int, list[int]]] = []
        for index, edges in enumerate(self.incoming.values()):
            if len(edges) == 1:
                parents[index] = rank[edges[0][0]]
            elif edges:
                # The predecessors are listed in block order, so the first is not a back edge.
                sources = [rank[source] for source, _ in edges]
                parents[index] = sources[0]
                merges.append((index, sources[::-1]))
                self.has_cycles |= sources[-1] >= index
        is_changed = True
        while is_changed:
            is_changed = False
            for index, sources in merges:
                common = parents[index]
                for source in sources:
                    while source != common:
                        if source > common:
                            source = parents[source]
                        else:
                            common = parents[common]
                if parents[index] != common:
                    parents[index] = common
                    is_changed = self.has_cycles

    @cached_property
    def parent(self) -> dict[Block, Block]:
        blocks = list(self.rank)
        return dict(zip(blocks[1:], map(blocks.__getitem__, self._parents[1:]), strict=True))

    @cached_property
    def children(self) -> dict[Block, list[Block]]:
        children: dict[Block, list[Block]] = {block: [] for block in self.rank}
        for block, parent in self.parent.items():
            children[parent].append(block)
        return children

    @cached_property
    def _subtrees(self) -> tuple[list[int], list[int]]:
        """The start and the size of each block's subtree, which is a range of preorder numbers."""
        parents = self._parents
        sizes, starts, next_starts = [1] * len(parents), [0] * len(parents), [1] * len(parents)
        for index in range(len(parents) - 1, 0, -1):
            sizes[parents[index]] += sizes[index]
        for index in range(1, len(parents)):
            starts[index] = next_starts[parents[index]]
            next_starts[parents[index]] += sizes[index]
            next_starts[index] = starts[index] + 1
        return starts, sizes

    def dominates(self, first: Block, second: Block) -> bool:
        (starts, sizes), index = self._subtrees, self.rank[first]
        return 0 <= starts[self.rank[second]] - starts[index] < sizes[index]

    def walk(self, root: Block | None = None) -> Iterator[tuple[Block, bool]]:
        """Each block of the tree twice: with True before its children, and with False after them."""
        starts, sizes = self._subtrees
        index = self.rank[root] if root else 0
        first = 2 * starts[index] - self._depths[index]
        return iter(self._tour[first : first + 2 * sizes[index]])

    @cached_property
    def _depths(self) -> list[int]:
        depths = [0]
        for parent in self._parents[1:]:
            depths.append(depths[parent] + 1)
        return depths

    @cached_property
    def _tour(self) -> list[tuple[Block, bool]]:
        """Before a block is entered, each earlier one in preorder has been entered, and left unless it dominates it."""
        tour = [(self.blocks[0], True)] * (2 * len(self.rank))
        for block, start, size, depth in zip(self.rank, *self._subtrees, self._depths, strict=True):
            tour[2 * start - depth] = block, True
            tour[2 * (start + size) - depth - 1] = block, False
        return tour

    def find_frontiers(self) -> dict[Block, list[Block]]:
        frontiers: dict[Block, list[Block]] = {block: [] for block in self.blocks}
        for block, edges in self.incoming.items():
            if len(edges) > 1:
                for runner, _ in edges:
                    while runner is not self.parent[block] and frontiers[runner][-1:] != [block]:
                        frontiers[runner].append(block)
                        runner = self.parent[runner]
        return frontiers


class Loop:
    """A natural loop. `blocks` holds those of inner loops too, in reverse postorder."""

    def __init__(self, header: Block) -> None:
        self.header = header
        self.blocks: dict[Block, None] = {}
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.depth = 1

    def instrs(self) -> list[Instr]:
        return [instr for block in self.blocks for instr in block.instrs]

    def values(self) -> set[Value]:
        return {value for block in self.blocks for value in block.values()}

    def exits(self) -> list[Edge]:
        return [edge for block in self.blocks for edge in block.edges if edge.target not in self.blocks]


@final
class Loops:
    """A function's loops, memoised with its dominators. `all` lists each before those inside it."""

    def __new__(cls, dominators: Dominators) -> Self:
        if dominators.loops is None:
            dominators.loops = super().__new__(cls)
            dominators.loops._compute(dominators)
        return dominators.loops

    def _compute(self, dominators: Dominators) -> None:
        self.all: list[Loop] = []
        self.innermost: dict[Block, Loop] = {}
        rank = dominators.rank
        for header, edges in dominators.incoming.items() if dominators.has_cycles else ():
            if len(edges) < 2 or rank[edges[-1][0]] < rank[header]:
                continue
            pending = [source for source, _ in edges if dominators.dominates(header, source)]
            if not pending:
                continue
            body = {header}
            while pending:
                if (block := pending.pop()) not in body:
                    body.add(block)
                    pending += [source for source, _ in dominators.incoming[block]]
            loop = Loop(header)
            loop.blocks = dict.fromkeys(sorted(body, key=dominators.rank.__getitem__))
            if parent := self.innermost.get(header):
                loop.parent, loop.depth = parent, parent.depth + 1
                parent.children.append(loop)
            self.innermost.update(dict.fromkeys(loop.blocks, loop))
            self.all.append(loop)


def find_loop_blocks(function: Function) -> set[Block]:
    return set(Loops(Dominators(function)).innermost)


def has_cycles(function: Function) -> bool:
    """Sorts the blocks."""
    return Dominators(function).has_cycles
