"""Elements and lengths of arrays, typed arrays and strings."""

from collections.abc import Hashable

from jsvm.infer import types
from jsvm.infer.heap import Lookup
from jsvm.infer.objects import INDEX, AbstractObject
from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import UNDEFINED, Constant, Rep, Storage, Value, make_int
from jsvm.ir.memory import Data, Elements
from jsvm.specialise.emitter import Emitter, Operand
from jsvm.specialise.layouts import TYPED_STORAGE, may_be_sparse

_MAX_STATIC_BUFFER = 1 << 20


def get_readable_form(e: Emitter, key: Operand, array: AbstractObject) -> Hashable:
    """What arrays must share to be read by the same code; or None if only the core can do it."""
    if not key.type.kinds & model.NUMBER:
        return None
    if array.kind & model.TYPED_ARRAY:
        return array.kind
    if not array.kind & model.LIST:
        return None
    if inherits_elements(e, array.prototypes.type.ordered):
        return None
    is_ordinary = e.heap.get_field(array, INDEX).flags in (None, model.DATA_FLAGS) or array.is_builtin
    if not is_ordinary or e.layouts.get_element_type(array).kinds & model.ACCESSOR:
        return None
    return "list", e.layouts.has_float_elements(array)


def inherits_elements(e: Emitter, prototypes: list[AbstractObject]) -> bool:
    inherited = Lookup()
    for prototype in prototypes:
        e.heap.lookup(prototype, INDEX, inherited)
    return bool(inherited.values.kinds or inherited.getters.kinds)


def get_writable_form(e: Emitter, key: Operand, array: AbstractObject) -> Hashable:
    is_hindered = array.kind & model.LIST and (array.is_builtin or e.heap.get_interceptors(array, INDEX)[0].kinds)
    return None if is_hindered else get_readable_form(e, key, array)


def get_new_array_form(e: Emitter, array: AbstractObject) -> Hashable:
    """As `get_writable_form`, for an array that a built-in is filling. Nothing can intercept those stores."""
    if array.kind & model.LIST:
        return "list", e.layouts.has_float_elements(array)
    return array.kind if array.kind & model.TYPED_ARRAY else None


def get_static_buffer(e: Emitter, array: AbstractObject) -> Data | None:
    """The bytes of a typed array that exists once and has a modest constant length."""
    count = array.length.type.sole_number
    if count is None or array.viewed or not e.layouts.is_static(array):
        return None
    size = int(count) * TYPED_STORAGE[array.kind].size
    return e.statics.get_buffer(array, size) if 0 < size <= _MAX_STATIC_BUFFER else None


def load_length(e: Emitter, array: Operand) -> Value:
    if array.type.kinds & model.LIST:
        access = e.get_field_access("ArrayCell", "length", e.layouts.get_elements(array.type.ordered).header)
        return e.emit(ops.LOAD, array.value, attr=access, kinds=model.INTEGRAL32)
    count = types.union(each.length.type for each in array.type.ordered).sole_number
    if count is not None:
        return make_int(int(count))
    load = ops.LOAD if e.heap.may_resize_buffers.type.kinds else ops.FIELD
    return e.emit(load, array.value, attr=e.get_field_access("TypedArrayCell", "length"), kinds=model.LIKELY_INTEGER)


def _load_elements(e: Emitter, array: Operand) -> tuple[Elements, Value, Value]:
    """The elements' description, their address and their count."""
    form = e.layouts.get_elements(array.type.ordered)
    if array.type.kinds & model.LIST:
        data, used = (
            e.emit(ops.LOAD, array.value, attr=e.get_field_access("ArrayCell", f, form.header))
            for f in ("elements", "used")
        )
        return form, data, used
    if array.type.sole_object is not None and (buffer := get_static_buffer(e, array.type.sole_object)):
        return form, e.get_address(buffer), load_length(e, array)
    return (
        form,
        e.emit(ops.FIELD, array.value, attr=e.get_field_access("TypedArrayCell", "data")),
        load_length(e, array),
    )


def _to_index(e: Emitter, key: Value) -> Value:
    return e.emit(ops.TO_INDEX, key, kinds=model.LIKELY_INTEGER)


def may_have_sparse_elements(array: Operand) -> bool:
    """Whether some elements may be kept among the array's other properties."""
    return any(map(may_be_sparse, array.type.only(model.LIST).objects))


def read(e: Emitter, node: Node, array: Operand, key: Operand) -> Value:
    if array.type.kinds == model.FLOAT16:
        return _read_half(e, array, key)
    if array.type.kinds & model.BIGINT_ARRAY:
        return _read_bigint(e, array, key)
    form, data, count = _load_elements(e, array)
    number = e.to_float(key)
    sparse = [array.value, number] if may_have_sparse_elements(array) else []
    rep = Rep.FLOAT64_OR_UNDEFINED if form.access.storage.rep is Rep.FLOAT else Rep.TAGGED
    kinds = (form.kinds & ~model.HOLE | model.UNDEFINED) & (node.type.kinds | model.NUMBER)
    if kinds & model.UNDEFINED or not array.type.kinds & model.LIST:
        return e.emit(ops.ELEMENT, data, count, _to_index(e, number), *sparse, attr=form, rep=rep, kinds=kinds)
    # Only a test shows that the element exists, so its uses must not be moved to before that test.
    found = e.emit(
        ops.ELEMENT, data, count, _to_index(e, number), *sparse, attr=form, rep=rep, kinds=kinds | model.UNDEFINED
    )
    return e.emit(ops.ASSUME, found, attr=Flag.NARROWS_CLASS, rep=rep, kinds=kinds)


def _read_half(e: Emitter, array: Operand, key: Operand) -> Value:
    def decode() -> Value:
        return e.call_core("readHalfElement", array.value, _to_index(e, e.to_float(key)), kinds=model.LIKELY_FRACTION)

    return e.choose(has(e, array, key), decode, lambda: UNDEFINED, types.FRACTION.join(types.UNDEFINED)) or UNDEFINED


def _read_bigint(e: Emitter, array: Operand, key: Operand) -> Value:
    def box() -> Value:
        form, data, _ = _load_elements(e, array)
        pinned = e.emit(ops.ASSUME, data, attr=Flag.NARROWS_CLASS, rep=Rep.INT)
        bits = e.emit(ops.LOAD, pinned, _to_index(e, e.to_float(key)), attr=form.access)
        name = "bigIntFromInt64" if array.type.kinds == model.BIGINT64 else "bigIntFromUint64"
        return e.call_core(name, bits, kinds=model.BIGINT)

    is_inside = e.emit(ops.LIKELY, has(e, array, key), rep=Rep.BOOL, kinds=model.BOOLEAN)
    return e.choose(is_inside, box, lambda: UNDEFINED, types.BIGINT.join(types.UNDEFINED), cold=False) or UNDEFINED


def has(e: Emitter, array: Operand, key: Operand, is_likely_inside: bool = False) -> Value:
    """Whether the element is in the dense part, and no hole."""
    form, data, count = _load_elements(e, array)
    index = _to_index(e, e.to_float(key))
    is_inside = e.test(ops.ULT, index, count)
    if array.type.kinds & model.TYPED_ARRAY:
        return is_inside

    def is_present() -> Value:
        pinned = e.emit(ops.ASSUME, data, attr=Flag.NARROWS_CLASS, rep=Rep.INT)
        bits = e.emit(ops.LOAD, pinned, index, attr=form.access._replace(storage=Storage.I64))
        return e.test(ops.INE, bits, make_int(model.FLOAT_HOLE_BITS if form.access.storage is Storage.F64 else 0))

    may_look = e.emit(ops.LIKELY, is_inside, rep=Rep.BOOL, kinds=model.BOOLEAN) if is_likely_inside else is_inside
    return e.choose(may_look, is_present, lambda: is_inside, types.BOOLEAN) or is_inside


def convert_to_element(e: Emitter, form: Elements, value: Value) -> Value:
    """A value as a plain array keeps it."""
    return e.convert(value, Rep.FLOAT64_OR_UNDEFINED if form.access.storage is Storage.F64 else Rep.TAGGED)


def _starts_empty(store: Node, arrays: Operand) -> bool:
    """Whether the receiver may be a `[]` of the same function, which only its stores can lengthen."""
    nodes = store.specialization.nodes
    created = (each for array in arrays.type.objects for each in array.creators)
    local = (each for each in created if each.specialization is store.specialization)
    empty = {
        array for each in local if each.instr.op is ops.ARRAY_OF and not each.inputs for array in each.type.objects
    }
    reads = (each for each in nodes if each.instr.op is ops.GET and each.inputs[1].type.sole_key == "push")
    return bool(empty) and all(empty.isdisjoint(each.inputs[0].type.objects) for each in reads)


def write(e: Emitter, node: Node, array: Operand, key: Operand, value: Value) -> None:
    """For a typed array, the value is already a number or a BigInt, as its elements are."""
    number = e.to_float(key)
    form, data, count = _load_elements(e, array)
    index = _to_index(e, number)
    if array.type.kinds & model.LIST:
        e.emit(
            ops.PUT_ARRAY_ELEMENT,
            data,
            count,
            index,
            convert_to_element(e, form, value),
            array.value,
            number,
            attr=form._replace(is_presized=False) if _starts_empty(node, array) else form,
        )
        return
    if array.type.kinds == model.FLOAT16:
        value = e.call_core("encodeHalf", value, kinds=model.LIKELY_INTEGER)
    elif array.type.kinds & model.BIGINT_ARRAY:
        value = e.call_core("truncateBigInt", value)
    elif form.access.storage.rep is Rep.INT:
        convert = ops.TO_CLAMPED if array.type.kinds == model.UINT8_CLAMPED else ops.TO_INT32
        value = e.emit(convert, value, kinds=model.LIKELY_INTEGER)
    e.emit(ops.PUT_ELEMENT, data, count, index, value, attr=form)


def push(e: Emitter, array: Operand, value: Value) -> None:
    form = e.layouts.get_elements(array.type.ordered)
    e.emit(ops.PUSH, array.value, convert_to_element(e, form, value), attr=form)


def set_length(e: Emitter, array: Operand, number: Value | None) -> None:
    if number is not None:
        e.emit(ops.SET_LENGTH, array.value, _to_index(e, number), attr=e.layouts.get_elements(array.type.ordered))


def load_string_length(e: Emitter, string: Value) -> Value:
    if isinstance(string, Constant):
        return make_int(len(string.get_value(str)))
    return e.emit(ops.FIELD, string, attr=e.get_field_access("StringCell", "length"), kinds=model.INTEGRAL32)


def load_character(e: Emitter, string: Operand, key: Operand) -> Value | None:
    index = _to_index(e, e.to_float(key))
    return e.choose(
        e.test(ops.ULT, index, load_string_length(e, string.value)),
        lambda: e.call_core("characterAt", string.value, index, kinds=model.STRING),
        lambda: UNDEFINED,
        types.STRING.join(types.UNDEFINED),
    )
