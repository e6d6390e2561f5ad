"""The syntax of types, strings and metadata in LLVM's assembly language."""

import re

from jsvm.ir.graph import CFunction, Function, Rep, Storage

TYPE = {
    Rep.VOID: "void",
    Rep.TAGGED: "i64",
    Rep.INT: "i64",
    Rep.FLOAT: "double",
    Rep.FLOAT64_OR_UNDEFINED: "double",
    Rep.BOOL: "i1",
}
ZERO = {"i64": "0", "double": "0.0", "i1": "false"}

_FLOAT_TYPE = {Storage.F32: "float", Storage.F64: "double"}
MEMORY_TYPE = {storage: _FLOAT_TYPE.get(storage, f"i{storage.size * 8}") for storage in Storage}
C_TYPE = MEMORY_TYPE | {Storage.BOOL: "i1"}

_UNSAFE_BYTE = re.compile(rb"[^ !#-\[\]-~]")


def quote_string(text: str) -> str:
    data = text.encode("utf-8", "backslashreplace")
    return '"' + _UNSAFE_BYTE.sub(lambda match: b"\\%02X" % match[0][0], data).decode() + '"'


def format_result_type(result: Rep, may_throw: bool) -> str:
    """The exception, or 0, travels beside the result."""
    if not may_throw:
        return TYPE[result]
    return "i64" if result is Rep.VOID else f"{{{TYPE[result]}, i64}}"


def format_c_parameter(storage: Storage) -> str:
    return f"{C_TYPE[storage]}{_get_extension_attribute(storage)}"


def format_c_result(signature: CFunction) -> str:
    """As a caller sees it. A narrow value from C is never assumed to be extended: AAPCS64 and Windows don't."""
    return C_TYPE[signature.result] if signature.result else "void"


def format_prototype(function: Function) -> tuple[str, list[str]]:
    """The types of a function's result and parameters, with their attributes."""
    if function.export:
        extension = _get_extension_attribute(function.export.result) if function.export.result else ""
        result = f"{extension} {format_c_result(function.export)}".lstrip()
        return result, [C_TYPE[storage] for storage in function.export.params]
    return format_result_type(function.result, function.may_throw), [TYPE[param.rep] for param in function.params]


def _get_extension_attribute(storage: Storage) -> str:
    if storage.size >= 4:
        return ""
    return " signext" if storage.is_signed else " zeroext"


class Metadata:
    """A module's numbered metadata. Equal nodes are shared, unless they are distinct."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[str, str] = {}

    def node(self, text: str) -> str:
        name = self._names.get(text)
        if name is None:
            name = f"!{len(self.lines)}"
            self.lines.append(f"{name} = {text}")
            if not text.startswith("distinct"):
                self._names[text] = name
        return name

    def loop_node(self, properties: list[str]) -> str:
        """A loop's identifier, which must refer to itself."""
        nodes = [self.node(f"!{{{each}}}") for each in properties]
        return self.node(f"distinct !{{!{len(self.lines)}, {', '.join(nodes)}}}")
