"""With JSVM_CHECK_FACTS=1, emits a run-time assertion for each fact that inference hands on.

| Fact | Checked |
|---|---|
| Kinds, constants and classes, and so call targets | On the result of every instruction |
| What a property read finds, and that its slot is present | Against the core's generic lookup |
| An object is not frozen, and its elements are dense | On the receiver of every access |
| A singleton is allocated once; a block is unreachable | When control gets there |
"""

from collections.abc import Hashable, Sequence
from typing import final

from jsvm.infer.objects import AbstractObject, is_private
from jsvm.infer.specializations import Node
from jsvm.infer.types import FRESH_SYMBOL, Type
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.conversions import convert, widen_numbers
from jsvm.ir.entities import Key
from jsvm.ir.graph import Constant, Function, Rep, Storage, Value, make_bool
from jsvm.ir.memory import WORD_SIZE, Chunk, Data, encode
from jsvm.specialise.layouts import Layouts, may_be_sparse
from jsvm.specialise.statics import Statics, encode_number

_STORES = (ops.SET, ops.DEFINE, ops.ADMIT_FIELD)
_ACCESSES = (*_STORES, ops.GET, ops.HAS, ops.APPEND)
_ALLOCATIONS = (ops.NEW_OBJECT, ops.NEW_THIS, ops.NEW_ARRAY, ops.NEW_TYPED_ARRAY, ops.ARRAY_OF, ops.CLOSURE)
# Their handlers don't rely on the inferred result, so they can verify one that is a constant.
RECOMPUTED_OPS = (ops.STRICT_EQUAL, ops.OWN_FLAGS, ops.OWN_VALUE, ops.PROTOTYPE_OF, ops.SHAPE_FLAGS)


@final
class FactChecker:
    def __init__(self, layouts: Layouts, statics: Statics) -> None:
        self.layouts, self.statics, self.core = layouts, statics, layouts.core
        self._descriptors: dict[Hashable, Data] = {}

    def check_operands(self, builder: Builder, node: Node, operands: Sequence[Value]) -> None:
        """The checks that precede the node's own code."""
        op = node.instr.op
        if self._allocates_singleton(node):
            self._call(builder, node, "checkRunsOnce", Constant(Data("runs", [bytes(WORD_SIZE)], True), Rep.INT))
        if op not in (*_ACCESSES, ops.INHERITS) or not node.inputs[0].type.objects:
            return
        receivers, key = node.inputs[0].type, node.inputs[1].type.sole_key
        receiver, second = (convert(builder, each, Rep.TAGGED) for each in operands[:2])
        self._call(builder, node, "checkValue", receiver, self._describe_type(receivers))
        if node.proxy_site is not None:
            return
        if op in _STORES and all(node.is_initializer(each, key) for each in receivers.objects):
            if key is not None and not is_private(key):
                self._call(builder, node, "checkExtensible", receiver)
        elif op is ops.GET:
            may_miss = make_bool(key is not None and is_private(key))
            has_getters = make_bool(node.call_site is not None)
            self._call(
                builder, node, "checkLookup", receiver, second, self._describe_type(node.type), may_miss, has_getters
            )
        elif op in (ops.HAS, ops.INHERITS):
            name = "checkHas" if op is ops.HAS else "checkInherits"
            self._call(builder, node, name, receiver, second, self._describe_type(node.type))

    def check_result(self, builder: Builder, node: Node, result: Value) -> None:
        is_value = result.rep is not Rep.VOID and not node.type.kinds & model.SCOPE
        if is_value and builder.block is not None and not isinstance(result, Constant):
            self._call(
                builder, node, "checkValue", convert(builder, result, Rep.TAGGED), self._describe_type(node.type)
            )

    def check_unreachable_blocks(self, function: Function) -> None:
        builder = Builder(function)
        for block in function.blocks:
            if block.terminator.op is ops.UNREACHABLE:
                span = next((each.span for each in reversed(block.instrs) if each.span), function.span)
                block.instrs.pop()
                builder.enter(block)
                location = f"{span.brief}, in {function.name}" if span else f"in {function.name}"
                builder.invoke(self.core.get_function("reportReached"), Constant(location, kinds=model.STRING))
                builder.terminate(ops.UNREACHABLE)

    def _allocates_singleton(self, node: Node) -> bool:
        if node.instr.op is ops.NEW_SCOPE:
            return self.layouts.analysis.singletons.is_static_scope(node.scope_record)
        return (
            node.instr.op in _ALLOCATIONS and node.type.sole_object is not None and self.layouts.is_constant(node.type)
        )

    def _call(self, builder: Builder, node: Node, name: str, *arguments: Value) -> None:
        span = self.layouts.analysis.singletons.get_source_span(node)
        location = f"{f'{span.brief}, ' if span else ''}`{node.instr.op.name}` in {node.specialization.name}"
        builder.invoke(self.core.get_function(name), *arguments, Constant(location, kinds=model.STRING))

    def _describe_type(self, values: Type) -> Constant:
        """The address of a TypeFact record."""
        identity = values.get_identity()
        if identity not in self._descriptors:
            keys: list[Key] = [
                *sorted(values.strings or ()),
                *(each for each in values.symbols if each is not FRESH_SYMBOL),
            ]
            open_kinds = (model.STRING if values.strings is None else 0) | (
                model.SYMBOL if FRESH_SYMBOL in values.symbols else 0
            )
            for each in values.objects:
                open_kinds |= each.kind if each.is_unknown else 0
            objects = [*values.ordered, *self.layouts.analysis.heap.stubs.list_methods(values.ordered)]
            classes = [chunk for each in objects for chunk in self._describe_class(each)]
            record = self.core.get_struct("TypeFact").record(
                kinds=widen_numbers(values.kinds),
                openKinds=open_kinds,
                isIntegral32=int(values.kinds & model.NUMBER == model.INTEGRAL32),
                number=0 if values.number is None else encode_number(values.number),
                keyCount=len(keys),
                keys=Data("keys", [encode(Storage.I64, self.statics.get_key_cell(key)) for key in keys]) if keys else 0,
                classCount=len(objects),
                classes=Data("classes", classes) if classes else 0,
            )
            self._descriptors[identity] = Data("fact", record)
        return Constant(self._descriptors[identity], Rep.INT)

    def _describe_class(self, target: AbstractObject) -> list[Chunk]:
        return self.core.get_struct("ClassFact").record(
            classId=target.number,
            mayBeRestricted=int(bool(target.restricted.type.kinds)),
            mayBeSparse=int(may_be_sparse(target)),
        )
