"""Depth-first order and cycles of a directed graph, by Tarjan's algorithm and without recursion."""

from collections.abc import Callable, Hashable, Iterable


class Ordering[Vertex: Hashable]:
    """Every vertex after its successors, but for those that lead back to it; and the vertices that lie on a cycle."""

    def __init__(self) -> None:
        self.postorder: list[Vertex] = []
        self.components: list[list[Vertex]] = []  # Each after those that it leads to.
        self.on_cycles: list[Vertex] = []


def find_strongly_connected[Vertex: Hashable](
    roots: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]
) -> Ordering[Vertex]:
    ordering: Ordering[Vertex] = Ordering()
    seen: set[Vertex] = set()
    unfinished: list[Vertex] = []
    lowest: dict[Vertex, int] = {}  # The low link of each unfinished vertex, as an index in that list.
    path: list[tuple[Vertex, int, Iterable[Vertex]]] = []

    def enter(vertex: Vertex) -> None:
        seen.add(vertex)
        lowest[vertex] = len(unfinished)
        path.append((vertex, len(unfinished), iter(successors(vertex))))
        unfinished.append(vertex)

    for root in roots:
        if root not in seen:
            enter(root)
        while path:
            vertex, index, remaining = path[-1]
            for successor in remaining:
                if successor not in seen:
                    enter(successor)
                    break
                lowest[vertex] = min(lowest[vertex], lowest.get(successor, index))
            else:
                path.pop()
                ordering.postorder.append(vertex)
                if lowest[vertex] < index:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[vertex])
                    continue
                component = unfinished[index:]
                del unfinished[index:]
                ordering.components.append(component)
                for member in component:
                    del lowest[member]
                if len(component) > 1 or vertex in successors(vertex):
                    ordering.on_cycles += component
    return ordering
