"""Finds the proxies that an operation may meet. Where there is none, the operation compiles as it otherwise would."""

from jsvm.infer import types
from jsvm.infer.heap import Heap
from jsvm.infer.types import Type


def find_proxies(heap: Heap, objects: Type, includes_prototypes: bool) -> Type:
    read = heap.solver.read
    if not read(heap.has_proxies).kinds:
        return types.NOTHING
    holders, seen = list(objects.ordered), set(objects.objects)
    for holder in holders if includes_prototypes else ():
        parents = read(holder.prototypes)
        holders += [each for each in parents.ordered if each not in seen]
        seen |= parents.objects
    return types.union(read(holder.proxies) for holder in holders)
