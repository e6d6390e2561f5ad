# Python, for gdb: prints a JavaScriptValue with the current contents of its objects. It only reads memory.
# The compiler defines FIELDS, the offset and format of each field of the core's records, and MODEL before this text.

import json
import struct

import gdb

MAX_DEPTH = 3
MAX_ITEMS = 100
CONSTANTS = {"NULL_BITS": "null", "FALSE_BITS": "false", "TRUE_BITS": "true", "UNDEFINED_BITS": "undefined"}
ELEMENT_FORMATS = {
    "INT8": "b", "UINT8": "B", "UINT8_CLAMPED": "B", "INT16": "h", "UINT16": "H", "INT32": "i", "UINT32": "I",
    "FLOAT16": "e", "FLOAT32": "f", "FLOAT64": "d", "BIGINT64": "q", "BIGUINT64": "Q",
}


def read_bytes(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def read_items(address, code, count=1):
    return struct.unpack(f"<{count}{code}", read_bytes(address, count * struct.calcsize(code)))


def read_field(address, name):
    offset, code = FIELDS[name]
    return read_items(address + offset, code)[0]


def read_string(cell):
    parts, pending = [], [cell]
    while pending:
        cell = pending.pop()
        data, length, is_wide = (read_field(cell, f"StringCell.{name}") for name in ("data", "length", "wide"))
        if data or not length:
            parts.append(read_bytes(data, length << is_wide).decode("utf-16-le" if is_wide else "latin-1", "replace"))
        else:
            pending += [read_field(cell, "Rope.right"), read_field(cell, "Rope.left")]
    return "".join(parts)


def format_number(number):
    return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}.get(repr(number), repr(number).removesuffix(".0"))


def format_items(brackets, items, count):
    return brackets[0] + ", ".join(items + ["..."] * (count > MAX_ITEMS)) + brackets[1]


def format_slot(bits, is_float, depth):
    """Adding DOUBLE_OFFSET turns the contents of a float slot into a tagged value."""
    return format_value((bits + is_float * MODEL["DOUBLE_OFFSET"] + 2**63) % 2**64 - 2**63, depth)


def format_properties(cell, shape, depth):
    items = []
    count, capacity = read_field(shape, "Shape.count"), read_field(shape, "Shape.indexedCapacity")
    for index, bits in enumerate(read_items(read_field(shape, "Shape.indexed"), "q", min(capacity, MAX_ITEMS))):
        items += [f"{index}: {format_value(bits, depth)}"] * (bits != MODEL["HOLE_BITS"])
    for index in range(min(count, MAX_ITEMS)):
        entry = read_field(shape, "Shape.properties") + index * FIELDS["Property"]
        key, offset, flags = (read_field(entry, f"Property.{name}") for name in ("key", "offset", "flags"))
        base = cell if flags & MODEL["IS_INLINE"] else read_field(cell, "ObjectCell.overflow")
        text = format_slot(read_items(base + offset, "q")[0], bool(flags & MODEL["IS_FLOAT"]), depth)
        if key and text != "<empty>":
            items.append(format_value(key, depth).strip('"') + f": {text}")
    return format_items("{}", items, max(count, capacity))


def format_value(bits, depth=0):
    if MODEL["FIRST_INTEGER"] <= bits < 0:
        return str(bits - MODEL["INTEGER_BIAS"])
    if not 0 <= bits < MODEL["DOUBLE_OFFSET"]:
        return format_number(struct.unpack("<d", struct.pack("<Q", (bits - MODEL["DOUBLE_OFFSET"]) % 2**64))[0])
    if bits < MODEL["FIRST_POINTER"]:
        return next((text for name, text in CONSTANTS.items() if MODEL[name] == bits), "<empty>")
    shape = read_field(bits, "Cell.shape")
    kind = read_field(shape, "Shape.kind")
    if kind == MODEL["STRING"]:
        return json.dumps(read_string(bits), ensure_ascii=False)
    if kind == MODEL["SYMBOL"]:
        return f"Symbol({format_value(read_field(bits, 'SymbolCell.description'))})"
    if kind == MODEL["BIGINT"]:
        limbs = read_bytes(bits + FIELDS["BigIntCell"], 8 * read_field(bits, "BigIntCell.length"))
        return f"{int.from_bytes(limbs, 'little') * (read_field(bits, 'BigIntCell.sign') | 1)}n"
    if kind in (MODEL["FUNCTION"], MODEL["ACCESSOR"]):
        return "[Function]" if kind == MODEL["FUNCTION"] else "[Getter/Setter]"
    if depth == MAX_DEPTH or not kind & MODEL["OBJECT"]:
        return "[Array]" if kind & MODEL["LIST"] else "[Object]"
    if kind & MODEL["LIST"]:
        is_float = bool(read_field(shape, "Shape.flags") & MODEL["HAS_FLOAT_ELEMENTS"])
        count = min(read_field(bits, "ArrayCell.used"), MAX_ITEMS)
        slots = read_items(read_field(bits, "ArrayCell.elements"), "q", count)
        items = [format_slot(each, is_float, depth + 1) for each in slots]
        return format_items("[]", items, read_field(bits, "ArrayCell.length"))
    for name, code in ELEMENT_FORMATS.items():
        if kind == MODEL[name]:
            length = read_field(bits, "TypedArrayCell.length")
            elements = read_items(read_field(bits, "TypedArrayCell.data"), code, min(length, MAX_ITEMS))
            return format_items("[]", list(map(format_number, elements)), length)
    return format_properties(bits, shape, depth + 1)


class JavaScriptValuePrinter:
    def __init__(self, value):
        self.address = int(value.address)

    def to_string(self):
        return format_value(read_field(self.address, "DebugValue.tagged"))


def find_printer(value):
    return JavaScriptValuePrinter(value) if value.type.name == "JavaScriptValue" and value.address else None


gdb.current_objfile().pretty_printers.append(find_printer)
