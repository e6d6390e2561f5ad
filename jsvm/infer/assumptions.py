"""Checks the assumptions that lowering has made against the finished analysis."""

from jsvm.infer.analysis import Analysis
from jsvm.infer.heap import Heap
from jsvm.infer.proxies import find_proxies
from jsvm.ir import ops
from jsvm.ir.entities import Key, StaticObject
from jsvm.lower.assumptions import Assumption, Assumptions

_DESCRIPTOR_KEYS = ("value", "get", "set", "writable", "enumerable", "configurable")


def find_refuted(analysis: Analysis, assumptions: Assumptions) -> set[Assumption]:
    return {each for each in assumptions.made if _is_refuted(analysis, assumptions, each)}


def _is_refuted(analysis: Analysis, assumptions: Assumptions, assumption: Assumption) -> bool:
    heap, realm = analysis.heap, analysis.realm
    match assumption:
        case Assumption.ORIGINAL_ARRAY_ITERATION:
            iterator = realm.operator("arrayIteratorPrototype")
            chain = (iterator, realm.builtin("Iterator.prototype"), realm.builtin("Object.prototype"))
            return (
                _may_change(heap, realm.builtin("Array.prototype"), realm.well_known_symbols["iterator"])
                or _may_change(heap, iterator, "next")
                or any(_may_change(heap, each, "return") for each in chain)
            )
        case Assumption.ORIGINAL_OBJECT_ASSIGN:
            return _may_change(heap, realm.builtin("Object"), "assign")
        case Assumption.ORIGINAL_DEFINE_PROPERTY:
            return _may_change(heap, realm.builtin("Object"), "defineProperty") or any(
                _may_change(heap, realm.builtin("Object.prototype"), key) for key in _DESCRIPTOR_KEYS
            )
        case Assumption.UNOBSERVED_FIELD_HELPERS:
            return _may_change(heap, realm.builtin("Object"), "defineProperty") or _may_define_proxy_field(analysis)
        case Assumption.UNOBSERVED_CALLERS:
            return assumptions.reads_caller


def _may_change(heap: Heap, builtin: StaticObject, key: Key) -> bool:
    owner = heap.statics.get(builtin)
    if owner is None:
        return False
    if owner.is_reparented or (isinstance(key, str) and owner.unknown_key_field is not None):
        return True
    field = owner.fields.get(key)
    return (owner.is_open and owner.is_escaped) or (field is not None and (bool(field.writers) or field.is_deleted))


def _may_define_proxy_field(analysis: Analysis) -> bool:
    return bool(analysis.heap.has_proxies.type.kinds) and any(
        node.instr.op is ops.ADMIT_FIELD and find_proxies(analysis.heap, node.inputs[0].type, True).kinds
        for specialization in analysis.singletons.specializations
        for node in specialization.nodes
    )
