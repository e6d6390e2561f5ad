"""Static data: strings, symbols, faults, shapes, global variables and the objects that exist once.

An object's address is handed out at once and its contents are filled in later, since objects refer to one
another, and shapes to functions that are still to be compiled.
"""

import re
from collections.abc import Callable, Hashable
from typing import final

from jsvm.infer.clones.cloner import is_callable
from jsvm.infer.objects import INDEX, AbstractObject, get_field_key
from jsvm.infer.rules.reflection import get_initial_shape_flags
from jsvm.infer.specializations import Specialization
from jsvm.infer.types import UNDEFINED, Type
from jsvm.ir import graph, model
from jsvm.ir.arithmetic import as_integer, float_to_bits, wrap_integer
from jsvm.ir.conversions import convert_constant, make_number
from jsvm.ir.entities import BigInt, Captured, Key, ScopeRecord, StaticError, StaticObject, Symbol
from jsvm.ir.graph import Constant, Function, Rep, Special, Storage
from jsvm.ir.memory import WORD_SIZE, Address, Chunk, Data, Word, encode
from jsvm.specialise.layouts import Layouts, SlotLocation, get_cell_record
from jsvm.specialise.static_failures import format_failure
from jsvm.syntax.source import Span

_SPECIAL_BITS = {
    Special.UNDEFINED: model.UNDEFINED_BITS,
    Special.NULL: model.NULL_BITS,
    Special.HOLE: model.HOLE_BITS,
    Special.UNSET: model.HOLE_BITS,
}
_SPECIAL_CONSTANTS = {
    model.UNDEFINED: graph.UNDEFINED,
    model.NULL: graph.NULL,
    model.HOLE: graph.HOLE,
    model.TRUE: graph.make_bool(True),
    model.FALSE: graph.make_bool(False),
}


def encode_number(value: float) -> int:
    integer = as_integer(value)
    if integer is not None and -model.INTEGER_LIMIT <= integer < model.INTEGER_LIMIT:
        return integer + model.INTEGER_BIAS
    return wrap_integer((float_to_bits(value) if value == value else model.NAN_BITS) + model.DOUBLE_OFFSET, 64)


@final
class Statics:
    def __init__(self, layouts: Layouts, compile_generic_entry: Callable[[Specialization], Function]) -> None:
        self.layouts = layouts
        self.core = layouts.core
        self.heap = layouts.analysis.heap
        self._compile_generic_entry = compile_generic_entry
        self.formats_errors = False  # See static_failures.py.
        self._made: dict[Hashable, Data] = {}
        self._unfilled: list[Callable[[], None]] = []
        self._headers: dict[AbstractObject, dict[str, Word]] = {}
        self._described: list[Callable[[], None]] = []
        self._generic_entries = {
            (each.function, each.is_construct): each
            for each in layouts.analysis.singletons.specializations
            if each.is_generic_entry
        }

    def fill_next(self) -> bool:
        """Fill in one piece of data, if there is one left. That may call for more data and more functions."""
        if self._unfilled:
            self._unfilled.pop()()
            return True
        return False

    def _get_data(self, key: Hashable, name: str, contents: Callable[[], list[Chunk]], is_root: bool = False) -> Data:
        if key not in self._made:
            data = self._made[key] = Data(name, is_mutable=is_root, is_root=is_root)
            self._unfilled.append(lambda: data.chunks.extend(contents()))
        return self._made[key]

    def _make_cell(self, key: Hashable, kind: str, **fields: Word) -> Data:
        shape = self.core.get_data(re.sub(r"\B(?=[A-Z])", "_", kind).upper() + "_SHAPE")
        self._made[key] = Data(kind.lower(), self.core.get_struct(f"{kind}Cell").record(shape=shape, **fields))
        return self._made[key]

    def get_constant(self, values: Type) -> Constant | None:
        """The one value of this type, if it has only one."""
        if values.kinds in _SPECIAL_CONSTANTS:
            return _SPECIAL_CONSTANTS[values.kinds]
        if values.sole_number is not None:
            return make_number(values.sole_number)
        if values.sole_bigint is not None:
            return Constant(BigInt(values.sole_bigint), kinds=model.BIGINT)
        if (key := values.sole_key) is not None:
            return Constant(key, kinds=values.kinds)
        if (target := values.sole_object) is not None and self.layouts.is_static(target):
            return Constant(self.get_object(target), kinds=target.kind)
        return None

    def encode_tagged(self, constant: Constant, span: Span | None = None) -> int | Data:
        """A constant as a tagged word."""
        value = convert_constant(constant, Rep.TAGGED).value if constant.rep is not Rep.TAGGED else constant.value
        if isinstance(value, bool):
            return model.TRUE_BITS if value else model.FALSE_BITS
        if isinstance(value, float):
            return encode_number(value)
        if isinstance(value, Special):
            return _SPECIAL_BITS[value]
        if isinstance(value, str | Symbol):
            return self.get_key_cell(value)
        if isinstance(value, BigInt):
            return self.get_bigint_cell(value)
        if isinstance(value, StaticError):
            return self.get_static_error(value, span.brief if span else None)
        assert isinstance(value, int | Data), value
        return value

    def encode_slot(self, constant: Constant, rep: Rep) -> int | Data:
        """A constant as a slot of that rep holds it."""
        if rep is Rep.TAGGED:
            return self.encode_tagged(constant)
        if not constant.kinds & model.NUMBER:
            return model.FLOAT_UNDEFINED_BITS if constant.kinds == model.UNDEFINED else model.FLOAT_HOLE_BITS
        return float_to_bits(constant.get_value(float)) if constant.value == constant.value else model.NAN_BITS

    def _encode_type(self, values: Type, rep: Rep = Rep.TAGGED) -> int | Data:
        constant = self.get_constant(values)
        return 0 if constant is None else self.encode_slot(constant, rep)

    def get_bigint_cell(self, bigint: BigInt) -> Data:
        if bigint not in self._made:
            length = (bigint.value.bit_length() + 63) // 64
            cell = self._make_cell(bigint, "BigInt", length=length, sign=-(bigint.value < 0))
            cell.chunks.append(abs(bigint.value).to_bytes(WORD_SIZE * max(length, 1), "little"))
        return self._made[bigint]

    def get_key_cell(self, key: Key) -> Data:
        if isinstance(key, str):
            return self.core.get_string(key)
        description = self.core.get_string(key.description)
        return self._made.get(key) or self._make_cell(
            key, "Symbol", description=description, isPrivate=int(key.is_private)
        )

    def get_static_error(self, fault: StaticError, location: str | None) -> Data:
        if self.formats_errors:
            failure = format_failure(fault, location)
            return self._made.setdefault(failure, Data("failure", [failure]))
        return self._made.get((fault, location)) or self._make_cell(
            (fault, location),
            "StaticError",
            error=fault.error,
            message=self.get_key_cell(fault.message),
            location=self.get_key_cell(location) if location else 0,
        )

    def new_inline_cache(self, key: Key, is_strict: bool = False) -> Data:
        chunks = self.core.get_struct("InlineCache").record(key=self.get_key_cell(key), isStrict=int(is_strict))
        return Data("cache", chunks, is_mutable=True, is_root=True)

    def set_primitive_prototype(self, kinds: int, prototype: AbstractObject) -> None:
        """Enter a prototype in the core's table, for generic accesses to primitives of these kinds."""
        table = self.core.get_data("PRIMITIVE_PROTOTYPES")
        if len(table.chunks) == 1:
            table.chunks = [bytes(WORD_SIZE)] * (table.size // WORD_SIZE)
        for kind in model.split_kinds(kinds):
            table.chunks[kind.bit_length() - 1] = Address(self.get_object(prototype))

    def get_class_list(self, objects: list[AbstractObject]) -> Data:
        """The numbers of the classes, as 32-bit integers that end with 0."""
        numbers = (*(each.number for each in objects), 0)
        return self._get_data(numbers, "classes", lambda: [encode(Storage.U32, number) for number in numbers])

    def set_core_variable(self, name: str, target: AbstractObject) -> None:
        self.core.get_data(name).chunks = [Address(self.get_object(target))]

    def get_buffer(self, array: AbstractObject, size: int) -> Data:
        if (array, "bytes") not in self._made:
            self._made[array, "bytes"] = Data("bytes", [bytes(size)], is_mutable=True)
        return self._made[array, "bytes"]

    def get_variable(self, record: ScopeRecord | None, variable: Captured | None, location: SlotLocation) -> Data:
        """The storage of a variable in a static scope."""
        if (record, variable) not in self._made:
            kinds = self.layouts.analysis.variables[variable].values.type.kinds if variable else model.SCOPE
            first = self.get_initial_value(variable)
            self._made[record, variable] = Data(
                variable.name if variable else "scope",
                [encode(Storage.I64, self.encode_slot(first, location.rep) if first else 0)],
                is_mutable=True,
                is_root=bool(kinds & model.CELL),
            )
        return self._made[record, variable]

    def get_initial_value(self, variable: Captured | None) -> Constant | None:
        """What the variable must hold before its first store, if that can be seen."""
        if variable is None or variable.initial is None:
            return None
        first = self.heap.get_constant_type(variable.initial)
        seen = self.layouts.analysis.variables[variable].values.type
        return self.get_constant(first) if first.kinds & seen.kinds else None

    def describe(self, target: AbstractObject, **header: Word) -> None:
        """Give fields of a static object's header their first values."""
        self._headers.setdefault(target, {}).update(header)

    def get_object(self, target: AbstractObject) -> Data:
        if target not in self._made:
            data = self._made[target] = Data(
                target.label, is_mutable=True, is_root=bool(target.changed.type.kinds) or not target.is_protected
            )
            data.class_number = target.number
            self._described.append(lambda: data.chunks.extend(self._encode_object(target)))
            self._unfilled.append(lambda: self._visit(target))
        return self._made[target]

    def _visit(self, target: AbstractObject) -> None:
        """Ask for all that the object refers to. Its header may still be described by code that is yet to come."""
        self._encode_object(target)

    def finish_objects(self) -> None:
        while self._described:
            self._described.pop()()

    def _encode_object(self, target: AbstractObject) -> list[Chunk]:
        layout = self.layouts.get_layout(target)
        header = {**self._headers.get(target, {}), "shape": self.get_shape(target)}
        if target.static is not None and target.kind == model.ARRAY:
            header |= self._encode_builtin_elements(target.static)
        record = self.core.get_struct(get_cell_record(target.kind))
        slots = [self.get_initial_bits(target, key) for key in layout.properties]
        slots += [model.HOLE_BITS] * (layout.spare_size // WORD_SIZE)
        padding = bytes(layout.size - record.size - WORD_SIZE * len(slots))
        slots += [bits for _, _, bits in self._get_uncompiled_members(target)]
        return [*record.record(**header), padding, *(encode(Storage.I64, bits) for bits in slots)]

    def _encode_builtin_elements(self, array: StaticObject) -> dict[str, Word]:
        members = [array.member(key) for key in array.list_member_keys() if get_field_key(key) is INDEX]
        words = [self._encode_type(self.heap.get_constant_type(each.value)) for each in members if each and each.value]
        elements = self._get_data((array, INDEX), "elements", lambda: [encode(Storage.I64, word) for word in words])
        return {"elements": elements, "used": len(words), "length": len(words), "capacity": len(words)}

    def get_initial_bits(self, target: AbstractObject, key: Key) -> int | Data:
        """What a slot holds before any code has run."""
        field, entry = target.fields[key], self.layouts.get_layout(target).properties[key]
        if entry.is_fixed and field.values.type.kinds == model.ACCESSOR:
            return self.get_accessor(field.getters.type, field.setters.type)
        if entry.is_fixed:
            return self._encode_type(field.values.type)
        if target.static is not None and (member := target.static.member(key)):
            if member.value is not None:
                return self._encode_type(self.heap.get_constant_type(member.value))
            halves = (member.getter, member.setter)
            return self.get_accessor(*(self.heap.get_static(half).type if half else UNDEFINED for half in halves))
        return (
            model.FLOAT_HOLE_BITS if entry.location.rep is Rep.FLOAT64_OR_UNDEFINED else self._encode_type(field.given)
        )

    def get_accessor(self, getters: Type, setters: Type) -> Data:
        getter, setter = (
            self._encode_type(half.without(model.UNDEFINED)) or model.UNDEFINED_BITS for half in (getters, setters)
        )
        key = ("accessor", getter, setter)
        return self._made.get(key) or self._make_cell(key, "Accessor", getter=getter, setter=setter)

    def _get_uncompiled_members(self, target: AbstractObject) -> list[tuple[Key, int, Data]]:
        """A built-in's methods that only an unknown key can reach. Each traps if it is called."""
        if target.static is None or target.all_keys_field is None:
            return []
        members: list[tuple[Key, int, Data]] = []
        for key in target.static.list_member_keys():
            member = target.static.member(key)
            if isinstance(key, str) and member is not None and get_field_key(key) not in target.fields:
                code = member.value.value if member.value else member.getter or member.setter
                assert isinstance(code, StaticObject)
                function = self._get_stub(code)
                if partial_accessor := self.heap.get_partial_accessor(key):
                    function = self.get_accessor(*partial_accessor)
                elif member.value is None:
                    halves = {"getter": function, "setter": function if member.setter else model.UNDEFINED_BITS}
                    function = self._made.get((code, key)) or self._make_cell((code, key), "Accessor", **halves)
                members.append((key, member.flags, function))
        return members

    def _get_stub(self, code: StaticObject) -> Data:
        stub, info = self.heap.stub, code.function_info
        assert stub is not None and info is not None
        words: dict[Key, Word] = {"length": encode_number(info.length), "name": self.get_key_cell(info.name)}
        slots = [encode(Storage.I64, words[key]) for key in self.layouts.get_layout(stub).properties]
        header = self.core.get_struct("FunctionCell").record(shape=self.get_shape(stub))
        return self._get_data((code, "stub"), code.name, lambda: [*header, *slots])

    def get_shape(self, target: AbstractObject) -> Data:
        return self._get_data((target, "shape"), f"{target.label}.shape", lambda: self._encode_shape(target), True)

    def _encode_shape(self, target: AbstractObject) -> list[Chunk]:
        layout = self.layouts.get_layout(target)
        entries = [
            (
                key,
                each.location.access.offset,
                each.flags if each.location.rep is Rep.TAGGED else each.flags | model.IS_FLOAT,
            )
            for key, each in layout.properties.items()
        ]
        uncompiled = self._get_uncompiled_members(target)
        entries += [(key, layout.size + WORD_SIZE * index, flags) for index, (key, flags, _) in enumerate(uncompiled)]
        if target.static is not None and uncompiled:
            order = {key: index for index, key in enumerate(target.static.list_member_keys())}
            entries.sort(key=lambda entry: order.get(entry[0], len(order)))
        record = self.core.get_struct("Property").record
        properties = [
            chunk
            for key, offset, flags in entries
            for chunk in record(key=self.get_key_cell(key), offset=offset, flags=flags | model.IS_INLINE)
        ]
        prototype = self.layouts.get_initial_prototype(target)
        call, construct = (self._generic_entries.get((target, is_construct)) for is_construct in (False, True))
        flags = get_initial_shape_flags(target) | (model.IS_PROTECTED if target.is_protected else 0)
        if self.layouts.has_float_elements(target):
            flags |= model.HAS_FLOAT_ELEMENTS
        if is_callable(target, is_construct=True):
            flags |= model.IS_CONSTRUCTOR
        is_stubbed = target is self.heap.stub or target in self.heap.stubs.methods
        missing_entry: Word = self.core.get_function("callUncompiledBuiltin") if is_stubbed else 0
        return self.core.get_struct("Shape").record(
            nextInlineOffset=layout.size - layout.spare_size,
            inlineLimit=layout.size,
            kind=target.kind,
            classId=target.number,
            flags=flags,
            count=len(entries),
            prototype=model.NULL_BITS if prototype is None else self._encode_type(prototype),
            properties=Data("properties", properties) if properties else 0,
            call=self._compile_generic_entry(call) if call else missing_entry,
            construct=self._compile_generic_entry(construct) if construct else 0,
        )
