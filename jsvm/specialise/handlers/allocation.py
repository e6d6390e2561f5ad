"""Allocation. An object that exists once is static, and as much of it as can be is set up at compile time."""

from collections.abc import Callable, Sequence
from functools import partial

from jsvm.infer import types
from jsvm.infer.objects import AbstractObject
from jsvm.infer.rules.allocation import get_typed_array_kinds
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.conversions import FLOAT_HOLE, make_number
from jsvm.ir.graph import Constant, Function, Rep, Storage, Value, make_bool, make_int
from jsvm.ir.memory import WORD_SIZE, Cell, Data, Word, encode
from jsvm.specialise import signatures
from jsvm.specialise.emitter import Arm, Emitter, HandlerTable, Operand
from jsvm.specialise.handlers import elements, frames
from jsvm.specialise.layouts import TYPED_STORAGE, is_appended_to

handler = HandlerTable()

_MAX_INLINE_ELEMENTS = 16
_FIRST_CAPACITY = 4
_MAX_INLINE_BUFFER = 128


def new_cell(e: Emitter, target: AbstractObject, prototype: Value | None, spare: int = 0) -> Value:
    """The object, with its shape and nothing else. `spare` bytes follow it in the heap."""
    layout = e.layouts.get_layout(target)
    shape: Value = e.get_address(e.statics.get_shape(target))
    own_prototype = prototype if e.layouts.get_initial_prototype(target) is None else None
    if own_prototype is not None:
        shape = e.call_core("getShapeWithPrototype", shape, own_prototype)
    cell: Value | None = e.statics.get_constant(target.type)
    if target in e.layouts.borrowing.transient:
        cell = e.emit(ops.STACK_SLOT, attr=layout.size, rep=Rep.TAGGED, kinds=target.kind)
        e.emit(ops.FILL, cell, make_int(0), make_int(layout.size))
    cell = cell or e.emit(ops.ALLOCATE, attr=Cell(layout.size + spare, target.number), kinds=target.kind)
    if own_prototype is not None or not layout.is_static:
        e.emit(ops.STORE, cell, shape, attr=e.get_field_access("Cell", "shape"))
    if layout.is_static:
        return cell
    for key, entry in layout.properties.items():
        if entry.location.rep is Rep.FLOAT64_OR_UNDEFINED and target.fields[key].may_be_hole:
            e.emit(ops.STORE, cell, FLOAT_HOLE, attr=entry.location.access)
    return cell


def _set_header(
    e: Emitter, target: AbstractObject, cell: Value, record: str, member: str = "", **fields: Value
) -> None:
    for field, value in fields.items():
        if isinstance(cell, Constant) and isinstance(value, Constant) and value.rep is Rep.INT:
            assert isinstance(value.value, int | Data | Function)
            e.statics.describe(target, **{field: value.value})
        else:
            e.emit(ops.STORE, cell, value, attr=e.get_field_access(record, field, member))


def _for_each_class(
    e: Emitter, node: Node, kind: int, prototype: Operand, make: Callable[[AbstractObject, Value], Value]
) -> Value | None:
    classes: dict[AbstractObject, list[types.Type]] = {}
    for parent, made in node.made.items():
        for target in made:
            if target.kind == kind and (parent is None or parent in prototype.type.objects):
                classes.setdefault(target, []).append(parent.type if parent else types.NULL)

    def arm(target: AbstractObject, chosen: Operand) -> Value:
        return make(target, chosen.value)

    arms: list[tuple[types.Type, Arm]] = [
        (types.union(parts), partial(arm, target)) for target, parts in classes.items()
    ]
    return e.dispatch(prototype, arms, node.type)


@handler(ops.NEW_OBJECT, ops.NEW_THIS)
def _emit_new_object(e: Emitter, node: Node, prototype: Operand) -> Value | None:
    return _for_each_class(e, node, model.PLAIN, prototype, partial(new_cell, e))


@handler(ops.CLOSURE)
def _emit_closure(e: Emitter, node: Node, scope: Operand, prototype: Operand) -> Value:
    (target,) = node.type.objects
    cell = new_cell(e, target, prototype.value)
    if scope.value.kinds & model.SCOPE and not isinstance(scope.value, Constant):
        _set_header(e, target, cell, "FunctionCell", scope=scope.value)
    if not e.layouts.is_static(target):
        _store_implicit_properties(e, target, cell, cell)
    return cell


def _store_implicit_properties(e: Emitter, target: AbstractObject, cell: Value, function: Value) -> None:
    """Store the properties that a closure, or the `prototype` that goes with it, comes with."""
    for key, entry in e.layouts.get_layout(target).properties.items():
        given = target.fields[key].given
        value: Value | None = e.statics.get_constant(given)
        if value is None and target.constructor is not None and key == "constructor":
            value = function
        elif value is None and given.sole_object is not None:
            value = new_cell(e, given.sole_object, None)
            _store_implicit_properties(e, given.sole_object, value, function)
        if value is not None:
            e.store(cell, entry.location, value)


def new_list(e: Emitter, target: AbstractObject, values: Sequence[Value]) -> Value:
    form = e.layouts.get_elements([target])
    rep = Rep.FLOAT64_OR_UNDEFINED if form.access.storage is Storage.F64 else Rep.TAGGED
    size = e.layouts.get_layout(target).size
    capacity = len(values) or (_FIRST_CAPACITY if form.kinds & ~model.HOLE else 0)
    is_static = e.layouts.is_static(target)
    is_inline = not is_static and capacity <= _MAX_INLINE_ELEMENTS
    if is_inline and values and is_appended_to(target):
        capacity = max(capacity, _FIRST_CAPACITY)
    cell = new_cell(e, target, None, WORD_SIZE * capacity if is_inline else 0)

    data: Value
    if is_inline:
        data = e.emit(ops.IADD, cell, make_int(size)) if capacity else make_int(0)
    else:
        words: list[Word] = [e.statics.encode_slot(each, rep) if isinstance(each, Constant) else 0 for each in values]
        chunks = [encode(Storage.I64, word) for word in words] or [bytes(WORD_SIZE * max(capacity, 1))]
        data = e.get_address(Data("elements", chunks, is_static, is_root=is_static and bool(form.kinds & model.CELL)))
        if not is_static:
            source, data = data, e.call_core("allocate", make_int(WORD_SIZE * capacity))
            e.emit(ops.COPY, data, source, make_int(WORD_SIZE * capacity))
    for index, value in enumerate(values):
        access = form.access._replace(offset=WORD_SIZE * index)
        if isinstance(value, Constant) and not is_inline:
            continue  # It is in the data already.
        if isinstance(value, Constant) and value.kinds == model.HOLE:
            hole = Constant(e.statics.encode_slot(value, rep), Rep.INT)
            e.emit(ops.STORE, data, hole, attr=access._replace(storage=Storage.I64))
        else:
            e.emit(ops.STORE, data, elements.convert_to_element(e, form, value), attr=access)
    count = make_int(len(values))
    _set_header(
        e, target, cell, "ArrayCell", form.header, elements=data, used=count, length=count, capacity=make_int(capacity)
    )
    return cell


@handler(ops.ARRAY_OF)
def _emit_array_of(e: Emitter, node: Node, *values: Operand) -> Value:
    return new_list(e, node.type.ordered[0], [each.value for each in values])


@handler(ops.REST_ARGUMENTS)
def _emit_rest_arguments(e: Emitter, node: Node) -> Value:
    (target,), first = node.type.objects, node.instr.get_attr(int)
    if e.specialization.arity is not None:
        return new_list(e, target, frames.get_own_arguments(e, first))
    rest = new_list(e, target, [])
    e.call_core("copyArgumentsToArray", rest, e.frame[signatures.COUNT], e.frame[signatures.VECTOR], make_int(first))
    return rest


@handler(ops.NEW_ARRAY)
def _emit_new_array(e: Emitter, node: Node, prototype: Operand, length: Operand) -> Value | None:
    def make(target: AbstractObject, parent: Value) -> Value:
        if length.type.sole_number == 0 and e.layouts.get_initial_prototype(target) is not None:
            return new_list(e, target, [])
        cell = new_cell(e, target, parent)
        e.call_core("initArray", cell, e.to_machine(length, Rep.INT))
        return cell

    return _for_each_class(e, node, node.instr.get_attr(int), prototype, make)


@handler(ops.MAY_RESIZE_BUFFERS)
def _emit_may_resize_buffers(e: Emitter, node: Node) -> Value:
    return make_bool(bool(e.heap.may_resize_buffers.type.kinds))


@handler(ops.NEW_TYPED_ARRAY, ops.NEW_TYPED_VIEW, ops.BORROW_TYPED_ARRAY)
def _emit_new_typed_array(
    e: Emitter, node: Node, kind: Operand, prototype: Operand, length: Operand, *view: Operand
) -> Value | None:
    def make(target: AbstractObject, parent: Value) -> Value:
        count, width = e.to_machine(length, Rep.INT), TYPED_STORAGE[target.kind].size
        known_size = count.get_value(int) * width if isinstance(count, Constant) else 0
        spare = 0
        data: Value | None = None
        if target.is_borrowed:
            data = e.to_machine(view[0], Rep.INT)
            if node.instr.attr and target in e.layouts.borrowing.written:
                data = e.call_core("copyToHeap", data, e.emit(ops.IMUL, count, make_int(width)))
        elif view:
            start = e.emit(ops.FIELD, view[0].value, attr=e.get_field_access("TypedArrayCell", "data"))
            data = e.emit(ops.IADD, start, e.to_machine(view[1], Rep.INT))
        elif buffer := elements.get_static_buffer(e, target):
            data = e.get_address(buffer)
        elif 0 < known_size <= _MAX_INLINE_BUFFER and not e.layouts.is_static(target):
            spare = known_size + -known_size % WORD_SIZE
        else:
            data = e.call_core("allocateBytes", e.emit(ops.IMUL, count, make_int(width)))
        cell = new_cell(e, target, parent, spare)
        data = data or e.emit(ops.IADD, cell, make_int(e.layouts.get_layout(target).size))
        _set_header(e, target, cell, "TypedArrayCell", data=data, length=count)
        if target in e.layouts.borrowing.kept:
            e.call_core("trackView", cell)
        return cell

    def of_kind(kinds: list[int]) -> Value | None:
        if len(kinds) == 1:
            return _for_each_class(e, node, kinds[0], prototype, make)
        name = {model.BIGINT64: "BIGINT64", model.BIGUINT64: "BIGUINT64"}.get(kinds[0])
        expected = Constant(name, kinds=model.STRING) if name else make_number(float(kinds[0]))
        is_initial = e.test(ops.SAME, kind.value, expected)
        return e.choose(is_initial, lambda: of_kind(kinds[:1]), lambda: of_kind(kinds[1:]), node.type)

    return of_kind(get_typed_array_kinds(kind.type))
