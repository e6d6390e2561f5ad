"""Parses the text that `printer.py` writes, for typed and machine IR, so that a test can give a pass its input.

Any word may name a value or a block, and `;` starts a comment line. A value must be defined on an earlier line than its
uses, and a function before its callers. The text doesn't describe static data or frame states, so `@name` is an empty
mutable `Data`, and a checkpoint's frame state refers to no fallback.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag, FrameState, GuardKind, Interval, SwitchCases
from jsvm.ir.conversions import make_number
from jsvm.ir.entities import BigInt
from jsvm.ir.graph import (
    HOLE,
    NULL,
    UNDEFINED,
    Block,
    Constant,
    Edge,
    Function,
    Instr,
    Local,
    LoopHint,
    Op,
    Rep,
    Storage,
    Value,
    make_bool,
    make_int,
    make_unset,
)
from jsvm.ir.memory import Access, AliasClass, Cell, Data, Elements
from jsvm.ir.printer import DEFAULT_KINDS, OPS_WITH_KINDS

_FUNCTION = re.compile(r"function (?P<name>\S+) -> (?P<result>\S+)(?P<throws> throws)? \{")
_HEADING = re.compile(r"(?P<label>\w+)(?:\((?P<params>.*)\))?:(?P<cold> cold)?(?: (?P<hint>\w+))?")
_INSTR = re.compile(
    r"(?:(?P<definition>%\w+: \S+) = )?(?P<op>\w+)(?:\[(?P<attr>.*?)\])?(?P<args>.*?)(?: -> (?P<edges>\w[^\"]*))?"
)
_EDGE = re.compile(r"(\w+)(?:\((.*?)\))?(?:, |$)")
_USE = re.compile(r'"(?:[^"\\]|\\.)*"|[^, ]+')
_QUALIFIED = re.compile(r"([\w?]+)<(.*)>")
_NAMED_CONSTANTS = {
    "undefined": UNDEFINED,
    "null": NULL,
    "hole": HOLE,
    "unset": make_unset(Rep.TAGGED),
    "true": make_bool(True),
    "false": make_bool(False),
}


class IRSyntaxError(Exception):
    """The text is not valid IR. The message gives the line."""


def parse_functions(text: str, find_external: Callable[[str], Function] | None = None) -> list[Function]:
    """`find_external` supplies the callees that `text` doesn't define."""
    reader = _Reader(find_external)
    for number, line in _list_lines(text):
        try:
            reader.parse_line(line)
        except (KeyError, ValueError) as error:
            raise IRSyntaxError(f"line {number}: can't parse {line!r}: {error}") from None
    return list(reader.functions.values())


def _list_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith(";"):
            yield number, line


@final
class _Reader:
    def __init__(self, find_external: Callable[[str], Function] | None) -> None:
        self.functions: dict[str, Function] = {}
        self._find_external = find_external
        self._data: dict[str, Data] = {}
        self._function: Function | None = None
        self._blocks: defaultdict[str, Block] = defaultdict(Block)
        self._values: dict[str, Value] = {}
        self._locals: dict[str, Local] = {}

    def parse_line(self, line: str) -> None:
        function = self._function
        if function is None and (match := _FUNCTION.fullmatch(line)):
            self._function = self.functions[match["name"]] = function = Function(match["name"], Rep(match["result"]))
            function.blocks, function.may_throw = [], bool(match["throws"])
            self._blocks, self._values, self._locals = defaultdict(Block), {}, {}
        elif function is None:
            raise ValueError("expected a function")
        elif line == "}":
            if undefined := [label for label, block in self._blocks.items() if block not in function.blocks]:
                raise ValueError(f"undefined block {undefined[0]}")
            self._function = None
        elif match := _HEADING.fullmatch(line):
            block = self._blocks[match["label"]]
            block.cold = bool(match["cold"])
            block.loop_hint = LoopHint(match["hint"]) if match["hint"] else None
            function.blocks.append(block)
            for definition in match["params"].split(", ") if match["params"] else ():
                name, rep, kinds = _parse_definition(definition)
                self._values[name] = block.add_param(rep, kinds)
        elif function.blocks and (match := _INSTR.fullmatch(line)):
            function.blocks[-1].instrs.append(self._parse_instr(match))
        else:
            raise ValueError("expected a block or an instruction")

    def _parse_instr(self, match: re.Match[str]) -> Instr:
        name, rep, kinds = _parse_definition(match["definition"] or "%: void")
        instr = self._values[name] = Instr(ops.ALL[match["op"]], self._parse_uses(match["args"]), rep=rep, kinds=kinds)
        if match["attr"] is not None:
            instr.attr = self._parse_attr(instr, match["attr"])
        if match["edges"]:
            edges = _EDGE.findall(match["edges"])
            instr.edges = [Edge(self._blocks[label], self._parse_uses(args)) for label, args in edges]
        return instr

    def _parse_attr(self, instr: Instr, text: str) -> object:
        def parse_function() -> Function:
            is_external = text not in self.functions
            return self._find_external(text) if is_external and self._find_external else self.functions[text]

        access, _, kinds = text.partition(" of ")
        parsers: dict[object, Callable[[], object]] = {
            int: lambda: _parse_kinds(text) if instr.op in OPS_WITH_KINDS else int(text),
            str: lambda: text,
            Access: lambda: _parse_access(text),
            Cell: lambda: Cell(int(text.removesuffix(" bytes"))),
            Elements: lambda: Elements(_parse_access(access), _parse_kinds(kinds)),
            FrameState: lambda: FrameState(instr, []),
            Function: parse_function,
            GuardKind: lambda: GuardKind[text.upper()],
            Interval: lambda: Interval(*map(int, text.split())),
            Local: lambda: self._locals.setdefault(text, Local(text, (*instr.args, instr)[0].rep)),
            Op: lambda: ops.ALL[text],
            Storage: lambda: Storage(text),
            SwitchCases: lambda: SwitchCases(map(int, text.split())),
        }
        flags = [each for each in instr.op.attr_types if isinstance(each, Flag) and each.value == text]
        return flags[0] if flags else parsers[instr.op.attr_types[0]]()

    def _parse_uses(self, text: str) -> list[Value]:
        return [self._values[use] if use.startswith("%") else self._parse_constant(use) for use in _USE.findall(text)]

    def _parse_constant(self, text: str) -> Constant:
        if text.startswith('"'):
            return Constant(json.loads(text), kinds=model.STRING)
        if match := _QUALIFIED.fullmatch(text):
            usual = self._parse_constant(match[2])
            return Constant(usual.value, Rep(match[1]), usual.kinds)
        if text.startswith("@"):
            return Constant(self._data.setdefault(text, Data(text[1:], is_mutable=True)), Rep.INT)
        if text in _NAMED_CONSTANTS:
            return _NAMED_CONSTANTS[text]
        if text.endswith("n") and "0x" in text:
            return Constant(BigInt(int(text[:-1], 16)), kinds=model.BIGINT)
        return make_int(int(text)) if text.lstrip("-").isdigit() else make_number(float(text))


def _parse_definition(text: str) -> tuple[str, Rep, int]:
    name, type_text = text.split(": ")
    if match := _QUALIFIED.fullmatch(type_text):
        return name, Rep(match[1]), _parse_kinds(match[2])
    if type_text in Rep:
        return name, Rep(type_text), DEFAULT_KINDS.get(Rep(type_text), model.ANY)
    return name, Rep.TAGGED, _parse_kinds(type_text)


def _parse_kinds(text: str) -> int:
    kinds = 0
    for name in text.split("|") if text != "none" else ():
        kinds |= vars(model)[name.upper()]
    return kinds


def _parse_access(text: str) -> Access:
    storage, offset, *alias_class = text.split()
    return Access(Storage(storage), int(offset), AliasClass(*"".join(alias_class).split("/")))
