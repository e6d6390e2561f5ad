"""Finds the classes that should share a layout: they start with the same keys, and one access sees them both.

    queue.push({ node: source, distance: 0 });  ...  queue.push({ node: to, distance: candidate });

Their types stay apart, but `item.distance` is then one load, with no test of the class.
"""

from jsvm.infer.analysis import Analysis
from jsvm.infer.objects import AbstractObject, Field
from jsvm.ir import model, ops
from jsvm.ir.entities import Key
from jsvm.specialise.union_find import UnionFind


def find_siblings(analysis: Analysis) -> UnionFind:
    siblings = UnionFind()
    receivers = {
        node.inputs[0].type.objects: node.inputs[0].type
        for specialization in analysis.singletons.specializations
        for node in specialization.nodes
        if node.instr.op in (ops.GET, ops.SET)
        and not specialization.is_runtime
        and len(node.inputs[0].type.objects) > 1
    }
    for receiver in receivers.values():
        alike: dict[tuple[Key, ...], list[AbstractObject]] = {}
        for each in receiver.only(model.PLAIN).ordered:
            if each.initial_order:
                alike.setdefault(tuple(each.initial_order), []).append(each)
        for members in alike.values():
            siblings.unite(members)
    return siblings


def find_fields_read_in_siblings(analysis: Analysis, siblings: UnionFind) -> set[Field]:
    """A key that is read in one class needs a slot in all of its siblings, or their layouts would differ."""
    found: set[Field] = set()
    for root in analysis.heap.objects:
        group = siblings.get_group(root)
        for key in root.initial_order if len(group) > 1 and group[0] is root else ():
            fields = [each.fields[key] for each in group if key in each.fields]
            if any(field.is_read for field in fields):
                found.update(fields)
    return found
