"""Writes the JavaScript that converts values of declared types from and to C's memory.

An address is a number. A `path` or a `subject` is how an error message names the value.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jsvm.abi.c_types import TEXT_TYPES, Offsets, compute_layout, is_array, is_by_value, list_fields
from jsvm.abi.signatures import Enumeration, List, Nullable, Record, Scalar, Type, TypedArray, strip_nullable
from jsvm.syntax.modules.records import INTRINSICS

_MAX_ARRAY_LENGTH = 2**32 - 1
# A record gets a conversion function for each path to it, up to this many; later paths share one, named for the type.
_MAX_PATHS_PER_RECORD = 3
_TYPED_ARRAYS = "./builtins/typed-array/typed-array.js"
_PROVIDERS = {
    "./core/host/boundary.js": "getCallSerial interruptCall",
    "./core/host/suspension.js": "isCallActive resumeCall suspendCall",
    "./core/object/bytes.js": "getTypedArrayLength",
    "./core/host/c-strings.js": "stringFromUtf8",
    "./core/host/host-values.js": "attachBlock attachElements attachString containsNul fitsInt64 getFrameAddress "
    "holdFrame holdLentArray joinBigInt lendArray newFrame readHostBigInt readHostBoolean readHostElements "
    "readHostHalf readHostInt32 readHostNumber readHostWord writeHostBigInt writeHostBoolean writeHostInt32 "
    "writeHostNumber writeHostWord",
    "./core/host/wire.js": "attachWireString readWireString",
    "./dynamic.js": "readDynamic writeDynamic",
    "./interface.js": "HandleTable decodeJson encodeJson settleResult",
}
_PROVIDER_OF = {name: file for file, names in _PROVIDERS.items() for name in names.split()}
_KINDS = {Scalar.NUMBER: "NUMBER", Scalar.BOOLEAN: "BOOLEAN", Scalar.STRING: "STRING", Scalar.BIGINT: "BIGINT"}
_ACCESSORS = {Scalar.NUMBER: "Number", Scalar.UNDECLARED: "Number", Scalar.BOOLEAN: "Boolean", Scalar.BIGINT: "BigInt"}


class ModuleWriter:
    """The text of a privileged module. Users' names only ever appear in it inside string literals.

    symbol: the C function whose name starts the messages of the code being written.
    """

    def __init__(self) -> None:
        self.symbol = ""
        self._lines: list[str] = []
        self._helpers: list[str] = []
        self._imports: dict[str, dict[str, None]] = {}
        self._name_count = 0

    def get_text(self) -> str:
        imports = [f'import {{ {", ".join(names)} }} from "{file}";' for file, names in self._imports.items()]
        return "\n".join([*imports, *self._helpers, *self._lines, ""])

    def use(self, name: str, file: str | None = None) -> str:
        self._imports.setdefault(file or _PROVIDER_OF.get(name, INTRINSICS), {})[name] = None
        return name

    def format_call(self, name: str, *arguments: object) -> str:
        return f"{self.use(name)}({', '.join(map(str, arguments))})"

    def format_kind_test(self, value: str, *kinds: str) -> str:
        return self.format_call("isKind", value, " | ".join(map(self.use, kinds)))

    def make_name(self, stem: str = "t") -> str:
        self._name_count += 1
        return f"{stem}{self._name_count}"

    def add_line(self, line: str) -> None:
        self._lines.append(line)

    def add_call(self, name: str, *arguments: object) -> None:
        self.add_line(self.format_call(name, *arguments) + ";")

    def declare(self, expression: str, keyword: str = "const") -> str:
        name = self.make_name()
        self.add_line(f"{keyword} {name} = {expression};")
        return name

    def reject_if(self, condition: str, problem: str) -> None:
        message = f"{self.symbol}: {problem}" if self.symbol else problem
        self.add_line(f"if ({condition}) throw {self.format_call('typeError', json.dumps(message))};")

    @contextmanager
    def open_block(self, head: str) -> Iterator[None]:
        self.add_line(f"{head} {{")
        yield
        self.add_line("}")

    @contextmanager
    def open_top_level(self) -> Iterator[None]:
        """Interrupts the current function, for code that several exports share."""
        saved, self._lines, self.symbol = (self._lines, self.symbol), [], ""
        yield
        self._helpers += self._lines
        self._lines, self.symbol = saved


class Marshaller:
    """`dynamic_callback` is the function that calls a binding's callables.

    With it, any value is dynamic and not JSON, and a string has the same format as a dynamic one.
    """

    def __init__(self, writer: ModuleWriter, dynamic_callback: str | None) -> None:
        self._dynamic_callback = dynamic_callback
        self._out = writer
        self._functions: dict[tuple[str, Record | Enumeration], dict[str, str]] = {}

    def _get_function(
        self, stem: str, declared: Record | Enumeration, path: str, write: Callable[[str, str], None]
    ) -> str:
        """The name of a shared function, which `write` writes, given its name and the path for its messages."""
        functions = self._functions.setdefault((stem, declared), {})
        if path not in functions and len(functions) >= _MAX_PATHS_PER_RECORD:
            path = declared.name
        if path not in functions:
            functions[path] = self._out.make_name(stem)
            with self._out.open_top_level():
                write(functions[path], path)
        return functions[path]

    # From C to JavaScript

    def receive(self, declared: Type, parts: list[str], path: str, is_borrowed: bool = False) -> str:
        """An expression for the value of the C arguments `parts`."""
        out, first = self._out, parts[0]
        if isinstance(declared, Nullable):
            result, inner = out.declare(declared.absent, "let"), declared.type
            with out.open_block(f"if ({first} !== 0)"):
                if is_by_value(inner):
                    value = self.read(inner, first, Offsets(0), path)
                else:
                    value = self.receive(inner, parts, path, is_borrowed)
                out.add_line(f"{result} = {value};")
            return result
        if isinstance(declared, List | TypedArray):
            out.reject_if(f"{first} === 0 && {parts[1]} !== 0", f"'{path}' is NULL")
            out.reject_if(f"{parts[1]} < 0 || {parts[1]} > {_MAX_ARRAY_LENGTH}", f"'{path}' is too long")
            if isinstance(declared, List):
                return self._read_list(declared.element, first, parts[1], path)
            return self._read_typed_array(declared, first, parts[1], is_borrowed)
        if isinstance(declared, Enumeration):
            return first if declared.is_numeric else self._convert_enumeration(declared, first, f"'{path}'", True)
        if declared is Scalar.BIGINT:
            return out.declare(out.format_call("joinBigInt", *parts))
        if is_by_value(declared):
            return first
        out.reject_if(f"{first} === 0", f"'{path}' is NULL")
        if isinstance(declared, Record):
            return self._read_record(declared, first, 0, path)
        if declared is Scalar.STRING:
            return out.declare(out.format_call("readWireString" if self._dynamic_callback else "stringFromUtf8", first))
        return self._read_json(first, path)

    def read(self, declared: Type, base: str, offsets: Offsets, path: str) -> str:
        """An expression for the field or element at `offsets` from the address `base`."""
        out = self._out
        if isinstance(declared, Nullable) and offsets.flag is not None:
            result = out.declare(declared.absent, "let")
            with out.open_block(f"if ({self._format_presence(base, offsets)})"):
                out.add_line(f"{result} = {self.read(declared.type, base, offsets, path)};")
            return result
        if isinstance(declared, Record):
            return self._read_record(declared, base, offsets.value, path)
        first = out.declare(out.format_call(f"readHost{_get_accessor(declared)}", base, offsets.value))
        if declared is Scalar.BIGINT:
            return first
        lengths = [out.declare(out.format_call("readHostWord", base, offsets.length))] if is_array(declared) else []
        return self.receive(declared, [first, *lengths], path)

    def _format_presence(self, base: str, offsets: Offsets) -> str:
        if offsets.flag is None:
            return self._out.format_call("readHostWord", base, offsets.value) + " !== 0"
        return self._out.format_call("readHostBoolean", base, offsets.flag)

    def _read_json(self, address: str, path: str) -> str:
        out = self._out
        if self._dynamic_callback:
            return out.declare(out.format_call("readDynamic", address, self._dynamic_callback))
        value = out.declare(out.format_call("decodeJson", out.format_call("stringFromUtf8", address)))
        out.reject_if(f"{value} === undefined", f"'{path}' is not valid JSON")
        return value

    def _read_typed_array(self, declared: TypedArray, address: str, length: str, is_borrowed: bool) -> str:
        out, element = self._out, declared.element
        head = out.use(element.kind), out.use(element.constructor, _TYPED_ARRAYS) + ".prototype", length
        if is_borrowed:
            return out.declare(out.format_call("borrowTypedArray", *head, address, json.dumps(declared.is_readonly)))
        array = out.declare(f"new {element.constructor}({length})")
        out.add_call("readHostElements", array, address, element.size)
        return array

    def _read_list(self, element: Type, address: str, length: str, path: str) -> str:
        out, layout = self._out, compute_layout(element)
        result, index = out.declare("[]"), out.make_name("i")

        def write_reader(name: str, inner_path: str) -> None:
            with out.open_block(f"function {name}(base)"):
                out.add_line(f"return {self.read(element, 'base', Offsets(0), inner_path)};")

        with out.open_block(f"for (let {index} = 0; {index} < {length}; {index}++)"):
            base = out.declare(f"{address} + {index} * {layout.size}")
            if isinstance(element, Record) and not element.is_wrapper:
                value = f"{self._get_function('read', element, f'{path}[]', write_reader)}({base})"
            else:
                value = self.read(element, base, Offsets(0), f"{path}[]")
            out.add_call("append", result, value)
        return result

    def _read_record(self, record: Record, base: str, start: int, path: str) -> str:
        """The fields before the first optional one form a literal. An optional field that is absent is not created."""
        out, fields = self._out, list_fields(record, start)
        if record.is_wrapper:
            return self.read(fields[0][0].type, base, fields[0][1], path)
        count = next((i for i, (each, _) in enumerate(fields) if each.is_optional or each.name == "__proto__"), None)
        members = [
            f"{json.dumps(field.name)}: {self.read(field.type, base, offsets, f'{path}.{field.name}')}"
            for field, offsets in fields[:count]
        ]
        result = out.declare(f"{{ {', '.join(members)} }}")
        for field, offsets in fields[len(members) :]:
            with out.open_block(f"if ({self._format_presence(base, offsets)})" if field.is_optional else ""):
                declared = strip_nullable(field.type) if field.is_optional else field.type
                value = self.read(declared, base, offsets, f"{path}.{field.name}")
                out.add_call("define", result, json.dumps(field.name), value, out.use("DATA_FLAGS"))
        return result

    def _convert_enumeration(self, declared: Enumeration, operand: str, subject: str, is_from_c: bool) -> str:
        out = self._out

        def write_converter(name: str, _: str) -> None:
            with out.open_block(f"function {name}(value)"), out.open_block("switch (value)"):
                for index, (_, value) in enumerate(declared.members):
                    pair = [str(index), json.dumps(value)]
                    out.add_line("case {}: return {};".format(*(pair if is_from_c else reversed(pair))))

        converter = self._get_function("decode" if is_from_c else "encode", declared, "", write_converter)
        result = out.declare(f"{converter}({operand})")
        out.reject_if(f"{result} === undefined", f"{subject} is not a member of {declared.name}")
        return result

    # From JavaScript to C

    def check(self, declared: Type, value: str, subject: str) -> str:
        """Rejects a value of another type, without looking into it. Returns C's value, if that is passed by value."""
        out = self._out

        def require(description: str, *kinds: str) -> None:
            out.reject_if("!" + out.format_kind_test(value, *kinds), f"{subject} is not {description}")

        match declared:
            case Scalar.UNDECLARED:
                require("a number", "NUMBER", "BOOLEAN", "NULLISH")
                return f"+{value}"
            case Scalar() if declared in _KINDS:
                require(f"a {declared.value}", _KINDS[declared])
            case Enumeration(is_numeric=False):
                return self._convert_enumeration(declared, value, subject, False)
            case Enumeration():
                require(f"a member of {declared.name}", "NUMBER")
                out.reject_if(f"({value} | 0) !== {value}", f"{subject} is not a member of {declared.name}")
            case TypedArray(element):
                require(f"of type {element.constructor}", element.kind)
            case List(element):
                require("an array of numbers" if element is Scalar.NUMBER else "an array", "ARRAY")
            case Record(is_wrapper=False):
                require("an object", "OBJECT")
        if declared is Scalar.STRING and not self._dynamic_callback:
            out.reject_if(out.format_call("containsNul", value), f"{subject} holds a NUL character")
        elif declared is Scalar.BIGINT:
            out.reject_if("!" + out.format_call("fitsInt64", value), f"{subject} is out of the range of int64_t")
        return value

    def write(self, declared: Type, value: str, base: str, offsets: Offsets, subject: str, is_lent: str) -> None:
        """Stores a value in zeroed memory. Each block is attached as it is allocated, so a failure loses none.

        `is_lent` is an expression: whether blocks come from the collected heap, and not from `malloc`.
        """
        out = self._out
        if isinstance(declared, Nullable):
            with out.open_block(f"if ({value} !== undefined && {value} !== null)"):
                if offsets.flag is not None:
                    out.add_call("writeHostBoolean", base, offsets.flag, "true")
                self.write(declared.type, value, base, offsets, subject, is_lent)
            return
        value = self.check(declared, value, subject)
        if isinstance(declared, Record):
            for field, inner in list_fields(declared, offsets.value):
                part = value if declared.is_wrapper else out.declare(f"{value}[{json.dumps(field.name)}]")
                part_subject = subject if declared.is_wrapper else f"'{field.name}' of {subject}"
                self.write(field.type, part, base, inner, part_subject, is_lent)
        elif isinstance(declared, List):
            self._write_list(declared.element, value, base, offsets, subject, is_lent)
        elif isinstance(declared, TypedArray):
            out.add_call("attachElements", base, offsets.value, value, declared.element.size, is_lent)
            out.add_call("writeHostWord", base, offsets.length, out.format_call("getTypedArrayLength", value))
        elif declared is Scalar.JSON:
            self._write_json(value, base, offsets.value, is_lent)
        elif declared in TEXT_TYPES:
            out.add_call(
                "attachWireString" if self._dynamic_callback else "attachString", base, offsets.value, value, is_lent
            )
        else:
            out.add_call(f"writeHost{_get_accessor(declared)}", base, offsets.value, value)

    def _write_json(self, value: str, base: str, offset: int, is_lent: str) -> None:
        if self._dynamic_callback:
            self._out.add_call("writeDynamic", base, offset, value, is_lent)
        else:
            self._out.add_call("attachString", base, offset, self._out.format_call("encodeJson", value), is_lent)

    def _write_list(self, element: Type, value: str, base: str, offsets: Offsets, subject: str, is_lent: str) -> None:
        out, stride = self._out, compute_layout(element).size
        length, index = out.declare(f"{value}.length"), out.make_name("i")
        data = out.declare(out.format_call("attachBlock", base, offsets.value, f"{length} * {stride}", is_lent))
        out.add_call("writeHostWord", base, offsets.length, length)

        def write_writer(name: str, inner_subject: str) -> None:
            with out.open_block(f"function {name}(value, base, isLent)"):
                self.write(element, "value", "base", Offsets(0), inner_subject, "isLent")

        with out.open_block(f"for (let {index} = 0; {index} < {length}; {index}++)"):
            item, address = out.declare(f"{value}[{index}]"), out.declare(f"{data} + {index} * {stride}")
            if element is Scalar.NUMBER:
                out.reject_if("!" + out.format_kind_test(item, "NUMBER"), f"{subject} is not an array of numbers")
            if isinstance(element, Record) and not element.is_wrapper:
                writer = self._get_function("write", element, f"an element of {subject}", write_writer)
                out.add_line(f"{writer}({item}, {address}, {is_lent});")
            else:
                self.write(element, item, address, Offsets(0), f"an element of {subject}", is_lent)


def _get_accessor(declared: Type) -> str:
    """What follows `readHost` or `writeHost` in the name of the function for a value's first part."""
    if isinstance(declared, Scalar):
        return _ACCESSORS.get(declared, "Word")
    return "Int32" if isinstance(declared, Enumeration) else "Word"
