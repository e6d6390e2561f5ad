"""What may become of the typed arrays that the host lends: whether they outlive the call, or are written.

It reads the finished analysis. An object may outlive a call if the abstract heap leads to it from something static.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, final

from jsvm.infer.objects import INDEX, AbstractObject, get_field_keys
from jsvm.infer.specializations import Node
from jsvm.infer.types import ANY_STRING, Type
from jsvm.ir import model, ops
from jsvm.ir.cfg import find_reachable
from jsvm.ir.entities import Captured, CoreSignature

if TYPE_CHECKING:
    from jsvm.infer.analysis import Analysis

# The functions of the core that may change the elements of their first argument. No others change any.
_WRITERS = (
    *("copyTypedBytes", "writeViewBits", "writeViewFloat32", "writeViewFloat64", "writeUtf8Bytes", "fillWithEntropy"),
    "lendArray",
)
_WEAK_INSERTIONS = ("weakTableAdd", "weakTableStore")


@final
class Borrowing:
    """
    shared: the arrays whose bytes the host can see, which may therefore overlap.
    kept: the arrays over the host's memory that may be used after the call.
    transient: the borrowed arrays that can't be, and so can live in the frame of the adapter that makes them.
    written: the arrays that the host lends, and whose bytes the program may change.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._nodes: dict[AbstractObject | None, list[Node]] = {}
        self._free_variables: dict[AbstractObject, set[Captured]] = {}
        self.shared = [each for each in analysis.heap.objects if each.is_borrowed]
        self.kept: set[AbstractObject] = set()
        self.transient: set[AbstractObject] = set()
        self.written: set[AbstractObject] = set()
        if not self.shared:
            return
        for specialization in analysis.singletons.specializations:
            self._nodes.setdefault(specialization.function, []).extend(specialization.nodes)
        self.kept = {each for each in self._find_outliving_objects() if _get_borrowed_sources(each)}
        self.transient = set(self.shared) - self.kept
        for node in (node for nodes in self._nodes.values() for node in nodes):
            if _may_write_elements(node):
                arrays = node.inputs[0].type.only(model.TYPED_ARRAY).ordered
                self.written.update(lender for array in arrays for lender in _get_borrowed_sources(array))
                if node.instr.op is ops.CALL_CORE and node.instr.get_attr(CoreSignature).name == "lendArray":
                    self.shared += arrays

    def _find_outliving_objects(self) -> set[AbstractObject]:
        analysis, singletons = self._analysis, self._analysis.singletons
        pending = [
            each
            for each in analysis.heap.objects
            if singletons.is_singleton(each) or each.is_escaped or each.is_summary
        ]
        pending += analysis.thrown.type.objects
        # The core remembers prototypes and weak keys by their addresses.
        pending += (parent for each in analysis.heap.objects for parent in each.prototypes.type.objects)
        for node in (node for nodes in self._nodes.values() for node in nodes):
            if node.instr.op is ops.CALL_CORE and node.instr.get_attr(CoreSignature).name in _WEAK_INSERTIONS:
                pending += node.inputs[1].type.objects
        for variable, slot in analysis.variables.items():
            if slot.is_read and singletons.is_static_scope(variable.record):
                pending += slot.values.type.objects
        return find_reachable(
            pending, lambda holder: (each for held in self._get_referenced_types(holder) for each in held.objects)
        )

    def _get_referenced_types(self, holder: AbstractObject) -> Iterator[Type]:
        yield holder.prototypes.type
        unknown_key_field = [holder.unknown_key_field] if holder.unknown_key_field else []
        for field in (*holder.fields.values(), *unknown_key_field):
            yield from (field.values.type, field.getters.type, field.setters.type)
        yield from (self._analysis.variables[each].values.type for each in self._get_captured_variables(holder))

    def _get_captured_variables(self, function: AbstractObject) -> set[Captured]:
        """The variables of outer scopes that a function reads, itself or through the closures that it makes."""
        if function not in self._free_variables:
            read = self._free_variables[function] = set()
            own = set()
            for node in self._nodes.get(function, ()):
                if node.instr.op is ops.LOAD_VARIABLE and node.captured in self._analysis.variables:
                    read.add(node.captured)
                elif node.instr.op is ops.NEW_SCOPE:
                    own.add(node.scope_record)
                elif node.instr.op is ops.CLOSURE:
                    read.update(*[self._get_captured_variables(each) for each in node.type.objects])
            read -= {variable for variable in read if variable.record in own}
        return self._free_variables[function]


def _get_borrowed_sources(array: AbstractObject) -> set[AbstractObject]:
    """The borrowed arrays that this one may be, or be a view of."""
    return {each for each in find_reachable([array], lambda view: view.viewed) if each.is_borrowed}


def _may_write_elements(node: Node) -> bool:
    op = node.instr.op
    if op is ops.CALL_CORE:
        return node.instr.get_attr(CoreSignature).name in _WRITERS
    if op is not ops.SET and op is not ops.DEFINE:
        return False
    key = node.inputs[1].type
    return bool(key.kinds & model.OBJECT) or any(each is INDEX or each is ANY_STRING for each in get_field_keys(key))
