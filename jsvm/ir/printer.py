"""The IR as text, for `--emit ir` and for dumps between passes. `reader.py` parses it."""

import json
from enum import Enum

from jsvm.ir import model, ops
from jsvm.ir.attributes import Interval, Requirement, SwitchCases
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Rep, Special, Value
from jsvm.ir.memory import Data, Elements

# Unions come first, so that each is printed instead of its members.
_KIND_NAMES = (
    *("ANY", "PRIMITIVE", "OBJECT", "TYPED_ARRAY", "LIST", "NUMBER", "BOOLEAN", "NULLISH"),
    *("UNDEFINED", "NULL", "FALSE", "TRUE", "INTEGRAL32", "LIKELY_INTEGER", "UNKNOWN_NUMBER", "LIKELY_FRACTION"),
    *("STRING", "SYMBOL", "HOLE", "STATIC_ERROR", "ACCESSOR", "SCOPE", "PLAIN", "ARRAY", "ARGUMENTS", "FUNCTION"),
    *("INT8", "UINT8", "UINT8_CLAMPED", "INT16", "UINT16", "INT32", "UINT32", "FLOAT32", "FLOAT64"),
    *("BIGINT", "BIGINT64", "BIGUINT64", "FLOAT16"),
)


# The kinds of a value whose definition names only its rep.
DEFAULT_KINDS = {
    Rep.BOOL: model.BOOLEAN,
    Rep.FLOAT: model.NUMBER,
    Rep.FLOAT64_OR_UNDEFINED: model.NUMBER | model.UNDEFINED,
}
USUAL_CONSTANT_REPS = {bool: Rep.BOOL, int: Rep.INT, float: Rep.FLOAT, Data: Rep.INT}
OPS_WITH_KINDS = (ops.IS, ops.IS_KIND, ops.NARROW)


def format_kinds(kinds: int) -> str:
    names = []
    for name in _KIND_NAMES:
        mask = getattr(model, name)
        if kinds & mask == mask:
            names.append(name.lower())
            kinds &= ~mask
    return "|".join(names) or "none"


def format_function(function: Function) -> str:
    return _Printer(function).format_text()


class _Printer:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.labels = {block: f"b{index}" for index, block in enumerate(function.blocks)}
        self.names: dict[Value, str] = {}
        for block in function.blocks:
            for value in block.values():
                if value.rep is not Rep.VOID:
                    self.names[value] = f"%{len(self.names)}"

    def format_text(self) -> str:
        function = self.function
        lines = [f"function {function.name} -> {function.result.value}{' throws' if function.may_throw else ''} {{"]
        for block in function.blocks:
            lines.append(self.format_heading(block))
            lines.extend("    " + self.format_instr(instr) for instr in block.instrs)
        return "\n".join([*lines, "}", ""])

    def format_heading(self, block: Block) -> str:
        params = f"({', '.join(map(self.format_definition, block.params))})" if block.params else ""
        hint = f" {block.loop_hint.value}" if block.loop_hint else ""
        return f"  {self.labels[block]}{params}:{' cold' if block.cold else ''}{hint}"

    def format_definition(self, value: Value) -> str:
        rep, kinds = value.rep, value.kinds
        if rep is Rep.BOOL or kinds in (model.ANY, DEFAULT_KINDS.get(rep)):
            return f"{self.names[value]}: {rep.value}"
        if rep is Rep.TAGGED:
            return f"{self.names[value]}: {format_kinds(kinds)}"
        return f"{self.names[value]}: {rep.value}<{format_kinds(kinds)}>"

    def format_instr(self, instr: Instr) -> str:
        parts = [f"{self.format_definition(instr)} ="] if instr.rep is not Rep.VOID else []
        parts.append(instr.op.name + ("" if instr.attr is None else f"[{_format_attr(instr)}]"))
        if instr.args:
            parts.append(", ".join(map(self.format_use, instr.args)))
        if instr.edges:
            parts.append("-> " + ", ".join(map(self.format_edge, instr.edges)))
        return " ".join(parts)

    def format_edge(self, edge: Edge) -> str:
        label = self.labels.get(edge.target, "b?")
        return f"{label}({', '.join(map(self.format_use, edge.args))})" if edge.args else label

    def format_use(self, value: Value) -> str:
        return _format_constant(value) if isinstance(value, Constant) else self.names.get(value, "%?")


def _format_attr(instr: Instr) -> str:
    match attr := instr.attr:
        case int() if instr.op in OPS_WITH_KINDS:
            return format_kinds(attr)
        case Requirement():
            return format_kinds(attr.kinds)
        case Function():
            return attr.name
        case Enum():
            return attr.name.lower()
        case Interval() | SwitchCases():
            return " ".join(map(str, attr))
        case Elements():
            return f"{attr.access} of {format_kinds(attr.kinds)}"
        case _:
            return ascii(str(attr))[1:-1]


def _format_constant(constant: Constant) -> str:
    """A constant names its rep unless it has the usual one for its Python type."""
    value = constant.value
    if isinstance(value, Special):
        text = value.value
    else:
        text = json.dumps(value) if isinstance(value, str | bool) else repr(value)
    is_usual = constant.rep is USUAL_CONSTANT_REPS.get(type(value), Rep.TAGGED)
    return text if is_usual else f"{constant.rep.value}<{text}>"
