"""The core dialect's intrinsics, which need no import. Most lower to one machine op; the rest create static data."""

from collections.abc import Callable

from jsvm.core_compiler.expressions import ExpressionLowering
from jsvm.core_compiler.types import (
    BOOL,
    F64,
    I64,
    PTR,
    STRING,
    VALUE,
    VOID,
    Entity,
    MemoryLocation,
    Operand,
    Record,
    Routine,
    Type,
    get_known_integer,
    make_literal,
    wrap_to_storage,
)
from jsvm.ir import model, ops
from jsvm.ir.arithmetic import bits_to_float, float_to_bits
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import UNDEFINED, CFunction, Constant, Rep, Storage, Value
from jsvm.ir.memory import Access, Chunk, Data, Word, encode
from jsvm.syntax import ast
from jsvm.unicode.tables import TABLE_NAMES, load_table

_EXTERN_ATTRIBUTES = ("cold", "noreturn", "pure", "returns_twice", "weak")

_OPS: dict[str, tuple[ops.Op, tuple[Type, ...], Type]] = {
    "floatToBits": (ops.FLOAT_TO_BITS, (F64,), I64),
    "bitsToFloat": (ops.BITS_TO_FLOAT, (I64,), F64),
    "stackPointer": (ops.STACK_POINTER, (), PTR),
    "spillRegisters": (ops.SPILL_REGISTERS, (), VOID),
    "keepAlive": (ops.KEEP_ALIVE, (PTR,), VOID),
    "prefetch": (ops.PREFETCH, (PTR,), VOID),
    "copy": (ops.COPY, (PTR, PTR, I64), VOID),
    "fill": (ops.FILL, (PTR, I64, I64), VOID),
    "loadAcquire": (ops.LOAD_ACQUIRE, (PTR,), I64),
    "loadVolatile": (ops.LOAD_VOLATILE, (PTR,), I64),
    "storeRelease": (ops.STORE_RELEASE, (PTR, I64), VOID),
    "compareExchange": (ops.COMPARE_EXCHANGE, (PTR, I64, I64), I64),
    "unreachable": (ops.UNREACHABLE, (), VOID),
    "min": (ops.IMIN, (I64, I64), I64),
    "max": (ops.IMAX, (I64, I64), I64),
    "isConstant": (ops.IS_CONSTANT, (I64,), BOOL),
    "copySign": (ops.FCOPYSIGN, (F64, F64), F64),
    **{op.name: (op, (I64, I64), BOOL) for op in (ops.ULT, ops.ULE)},
    **{op.name: (op, (I64, I64), I64) for op in (ops.UDIV, ops.UREM, ops.UMULH)},
    **{op.name: (op, (I64,), I64) for op in (ops.CLZ, ops.CTZ, ops.POPCOUNT)},
    **{op.name[1:]: (op, (F64,), F64) for op in (ops.FABS, ops.FSQRT, ops.FFLOOR, ops.FCEIL, ops.FTRUNC, ops.FRINT)},
}

_STATIC_ERRORS = {
    "typeError": model.TYPE_ERROR,
    "rangeError": model.RANGE_ERROR,
    "syntaxError": model.SYNTAX_ERROR,
    "uriError": model.URI_ERROR,
}


def is_intrinsic(name: str) -> bool:
    return name in _OPS or name in _STATIC_ERRORS or name in _SPECIAL_FORMS


def lower_call(lowering: ExpressionLowering, name: str, call: ast.CallExpression) -> Entity:
    if name in _OPS:
        op, params, result = _OPS[name]
        args = lowering.lower_arguments(call, call.arguments, params)
        return _fold_bitcast(op, args) or lowering.emit(op, result, *args)
    if name in _STATIC_ERRORS:
        lowering.require_arguments(call, call.arguments, 1)
        fault = StaticError(_STATIC_ERRORS[name], _evaluate_string(lowering, call.arguments[0]))
        return Operand(Constant(fault, Rep.TAGGED, model.STATIC_ERROR), VALUE)
    form, min_count, max_count = _SPECIAL_FORMS[name]
    lowering.require_arguments(call, call.arguments, max(min_count, min(len(call.arguments), max_count)))
    return form(lowering, call, *call.arguments)


def evaluate_static_word(lowering: ExpressionLowering, node: ast.Expression, type: Type) -> Word:
    """Evaluate the constant `node`, encoded as static data of `type`."""
    known, storage = lowering.evaluate_constant(node, type), lowering.get_storage(node, type)
    number = get_known_integer(Constant(known))
    if number is not None:
        return wrap_to_storage(number, storage)
    if isinstance(known, StaticError | CFunction) or (type.is_word and storage is not Storage.I64):
        raise lowering.error(node, f"a static {type} can't hold this")
    word: Word = lowering.library.get_string(known) if isinstance(known, str) else known
    return word


def _fold_bitcast(op: ops.Op, args: list[Value]) -> Operand | None:
    if op is ops.BITS_TO_FLOAT and (bits := get_known_integer(args[0])) is not None:
        return make_literal(bits_to_float(bits))
    if op is ops.FLOAT_TO_BITS and isinstance(args[0], Constant):
        return make_literal(float_to_bits(args[0].get_value(float)))
    return None


def _evaluate_string(lowering: ExpressionLowering, node: ast.Expression) -> str:
    text = lowering.evaluate_constant(node, STRING)
    if not isinstance(text, str):
        raise lowering.error(node, "expected a constant string")
    return text


def _evaluate_size(lowering: ExpressionLowering, node: ast.Expression) -> int:
    size = lowering.evaluate_constant(node, I64)
    if not isinstance(size, int) or size < 0:
        raise lowering.error(node, "expected a constant number of bytes")
    return size


def _resolve_record(lowering: ExpressionLowering, node: ast.Expression) -> Record:
    name = lowering.resolve_type(node).record
    if name is None:
        raise lowering.error(node, "expected a record")
    return lowering.library.get_record(name)


def _make_static_data(
    lowering: ExpressionLowering, chunks: list[Chunk], type: Type = PTR, is_mutable: bool = False
) -> Operand:
    return Operand(Constant(Data(lowering.function.name, chunks, is_mutable), Rep.INT), type)


def _lower_load(lowering: ExpressionLowering, _: ast.Node, element: ast.Expression, *address: ast.Expression) -> Entity:
    type = lowering.resolve_type(element)
    args = [lowering.lower_value(part, I64) for part in address]
    return lowering.emit(ops.LOAD, type.widened, *args, attr=Access(lowering.get_storage(element, type)))


def _lower_store(
    lowering: ExpressionLowering, call: ast.Node, element: ast.Expression, *rest: ast.Expression
) -> Entity:
    type = lowering.resolve_type(element)
    args = lowering.lower_arguments(call, rest, (PTR, I64, type))
    return lowering.emit(ops.STORE, VOID, *args, attr=Access(lowering.get_storage(element, type)))


def _lower_size_of(lowering: ExpressionLowering, _: ast.Node, record: ast.Expression) -> Entity:
    return make_literal(_resolve_record(lowering, record).struct.size)


def _lower_offset_of(
    lowering: ExpressionLowering, _: ast.Node, record: ast.Expression, field: ast.Expression
) -> Entity:
    access = _resolve_record(lowering, record).struct.fields.get(_evaluate_string(lowering, field))
    if access is None:
        raise lowering.error(field, "the record has no such field")
    return make_literal(access.offset)


def _lower_address_of(lowering: ExpressionLowering, _: ast.Node, lvalue: ast.Expression) -> Entity:
    entity = lowering.lower_entity(lvalue)
    if isinstance(entity, MemoryLocation) and isinstance(lvalue, ast.Identifier):
        return Operand(entity.address[0], PTR)
    if isinstance(entity, Routine):
        return Operand(Constant(entity.target, Rep.INT), PTR)
    raise lowering.error(lvalue, "expected a static variable or a function")


def _lower_record(lowering: ExpressionLowering, _: ast.Node, name: ast.Expression, fields: ast.Expression) -> Entity:
    record = _resolve_record(lowering, name)
    if not isinstance(fields, ast.ObjectExpression):
        raise lowering.error(fields, "expected an object literal")
    words: dict[str, Word] = {}
    for field in fields.properties:
        match field:
            case ast.Property(key=ast.Identifier(name=key), computed=False) if key in record.field_types:
                words[key] = evaluate_static_word(lowering, field.value, record.field_types[key])
            case _:
                raise lowering.error(field, f"{record.struct.name} has no such field")
    return _make_static_data(lowering, record.struct.record(**words), lowering.resolve_type(name))


def _lower_table(lowering: ExpressionLowering, _: ast.Node, element: ast.Expression, items: ast.Expression) -> Entity:
    if not isinstance(items, ast.ArrayExpression) or None in items.elements:
        raise lowering.error(items, "expected an array literal without holes")
    type = lowering.resolve_type(element)
    storage = lowering.get_storage(element, type)
    return _make_static_data(
        lowering, [encode(storage, evaluate_static_word(lowering, item, type)) for item in items.elements if item]
    )


def _lower_text(lowering: ExpressionLowering, _: ast.Node, node: ast.Expression) -> Entity:
    text = _evaluate_string(lowering, node)
    if not text.isascii():
        raise lowering.error(node, "expected ASCII")
    return _make_static_data(lowering, [text.encode() + b"\0"])


def _lower_char(lowering: ExpressionLowering, _: ast.Node, node: ast.Expression) -> Entity:
    text = _evaluate_string(lowering, node)
    if len(text) != 1:
        raise lowering.error(node, "expected a string of one code unit")
    return make_literal(ord(text))


def _lower_unicode_table(lowering: ExpressionLowering, _: ast.Node, node: ast.Expression) -> Entity:
    name = _evaluate_string(lowering, node)
    if name not in TABLE_NAMES:
        raise lowering.error(node, f"there is no Unicode table '{name}'")
    return make_literal(load_table(name).decode("latin-1"))


def _lower_zeros(lowering: ExpressionLowering, _: ast.Node, size: ast.Expression) -> Entity:
    return _make_static_data(lowering, [bytes(_evaluate_size(lowering, size))], is_mutable=True)


def _lower_stack_slot(lowering: ExpressionLowering, _: ast.Node, size: ast.Expression) -> Entity:
    return lowering.emit(ops.STACK_SLOT, PTR, attr=_evaluate_size(lowering, size))


def _lower_select(lowering: ExpressionLowering, call: ast.Node, test: ast.Expression, *arms: ast.Expression) -> Entity:
    condition = lowering.lower_value(test, BOOL)
    first, second, type = lowering.unify(call, *map(lowering.lower_operand, arms))
    return lowering.emit(ops.SELECT, type, condition, first, second)


def _lower_unlikely(lowering: ExpressionLowering, _: ast.Node, condition: ast.Expression) -> Entity:
    """The hint takes effect only as a branch condition, which `branch_on` handles."""
    return Operand(lowering.lower_value(condition, BOOL), BOOL)


def _make_c_routine(
    lowering: ExpressionLowering, name: str | None, written: ast.Expression, *attributes: str
) -> Routine:
    signature = lowering.library.parse_signature(lowering.file, _evaluate_string(lowering, written), written)
    params = [lowering.get_storage(written, param) for param in signature.params]
    return Routine(CFunction(name, params, signature.result.storage, attributes), signature)


def _lower_extern(
    lowering: ExpressionLowering, call: ast.Node, name: ast.Expression, signature: ast.Expression, *rest: ast.Expression
) -> Entity:
    attributes = [_evaluate_string(lowering, node) for node in rest]
    if not set(attributes).issubset(_EXTERN_ATTRIBUTES):
        raise lowering.error(call, f"the attributes of a C function are {', '.join(_EXTERN_ATTRIBUTES)}")
    return _make_c_routine(lowering, _evaluate_string(lowering, name), signature, *attributes)


def _lower_call_pointer(
    lowering: ExpressionLowering, call: ast.Node, signature: ast.Expression, *rest: ast.Expression
) -> Entity:
    return lowering.lower_call(
        call, _make_c_routine(lowering, None, signature), rest[1:], lowering.lower_value(rest[0], PTR)
    )


def _lower_call_generic_entry(
    lowering: ExpressionLowering, call: ast.Node, code: ast.Expression, *rest: ast.Expression
) -> Entity:
    address = lowering.lower_value(code, PTR)
    callee, this, count, vector = lowering.lower_arguments(call, rest, (VALUE, VALUE, PTR, PTR))
    return lowering.emit(ops.INVOKE_POINTER, VALUE, address, callee, this, UNDEFINED, count, vector)


_MAX_ARGUMENTS = 64
# The lowering function of each, and its minimum and maximum argument counts.
_SPECIAL_FORMS: dict[str, tuple[Callable[..., Entity], int, int]] = {
    "load": (_lower_load, 2, 3),
    "store": (_lower_store, 4, 4),
    "sizeOf": (_lower_size_of, 1, 1),
    "peek": (lambda lowering, _, field: lowering.lower_peek(field), 1, 1),
    "offsetOf": (_lower_offset_of, 2, 2),
    "addressOf": (_lower_address_of, 1, 1),
    "record": (_lower_record, 2, 2),
    "table": (_lower_table, 2, 2),
    "text": (_lower_text, 1, 1),
    "char": (_lower_char, 1, 1),
    "unicodeTable": (_lower_unicode_table, 1, 1),
    "zeros": (_lower_zeros, 1, 1),
    "stackSlot": (_lower_stack_slot, 1, 1),
    "select": (_lower_select, 3, 3),
    "unlikely": (_lower_unlikely, 1, 1),
    "extern": (_lower_extern, 2, _MAX_ARGUMENTS),
    "callGenericEntry": (_lower_call_generic_entry, 5, 5),
    "callPointer": (_lower_call_pointer, 2, _MAX_ARGUMENTS),
}
