"""Computes with the code unit of a one-character string, in place of the string.

    const c = text[i];
    if (c === "-" || (c >= "0" && c <= "9") || " \t\n".includes(c)) ...

Each string that is tested gets a *code*: its code unit, or a negative number for any other value. The tests become
integer comparisons and table lookups, and the string is dead unless something else uses it.
"""

from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import apply_replacements, find_incoming_edges, find_param_sources, find_reachable
from jsvm.ir.conversions import is_within
from jsvm.ir.graph import Block, Constant, Function, Instr, Rep, Storage, Value, make_int
from jsvm.ir.memory import Access, AliasClass, Data, get_field_class
from jsvm.opt.analysis.matching import match_int_constant

# The negative codes. `getCharacterCode` returns _OTHER for all three.
_UNDEFINED, _EMPTY, _OTHER = -1, -2, -3
_CODED_KINDS = model.STRING | model.NULLISH | model.BOOLEAN | model.HOLE
_STRING_LENGTH = get_field_class("StringCell", "length")
_TABLE_ENTRY = Access(Storage.I8, 0, AliasClass("character table"))
_TABLE_SIZE = 256
_MAX_SEARCHED_LENGTH = 127
_INTEGER = model.LIKELY_INTEGER


def use_character_codes(function: Function, core: CoreLibrary) -> bool:
    if not any(_makes_character(each) or _compares_with_character(each) for each in function.instrs()):
        return False
    return _Rewriter(function, core).run()


def _get_core_callee(value: Value) -> str | None:
    callee = value.attr if type(value) is Instr and value.op is ops.INVOKE else None
    return callee.name if type(callee) is Function and callee.is_core else None


def _makes_character(value: Value) -> bool:
    return _get_core_callee(value) in ("characterAt", "stringFromCodeUnit")


def _get_constant_code(constant: Constant) -> int:
    if isinstance(text := constant.value, str):
        return ord(text) if len(text) == 1 else _OTHER if text else _EMPTY
    return _UNDEFINED if constant.kinds == model.UNDEFINED else _OTHER


def _compares_with_character(instr: Instr) -> bool:
    return instr.op is ops.SAME and any(type(each) is Constant and _get_constant_code(each) >= 0 for each in instr.args)


def _get_copied(value: Value) -> Value | None:
    if isinstance(value, Instr) and (value.op is ops.ASSUME or _get_core_callee(value) == "flattenString"):
        return value.args[0] if _may_have_code(value.args[0]) else None
    return None


def _may_have_code(value: Value) -> bool:
    return value.rep is Rep.TAGGED and is_within(value.kinds, _CODED_KINDS)


@final
class _Rewriter:
    def __init__(self, function: Function, core: CoreLibrary) -> None:
        self.function, self.core = function, core
        self.builder = Builder(function)
        self.incoming = find_incoming_edges(function)
        self.homes: dict[Value, Block] = {value: block for block in function.blocks for value in block.values()}
        self.sources = {
            param: values
            for param, values in find_param_sources(function).items()
            if all(map(_may_have_code, values))
            and all(source.terminator.op is not ops.CHECK for source, _ in self.incoming[self.homes[param]])
        }
        self.codes: dict[Value, Value] = {}
        self.uncoded_params: list[tuple[Value, Block]] = []  # Those whose code is still to be passed on each edge.
        self.origins: dict[Value, set[Value]] = {}

    def run(self) -> bool:
        changed = False
        for instr in list(self.function.instrs()):
            if not self.homes[instr].cold and (rewritten := self._rewrite(instr, self.homes[instr])):
                instr.replacement, changed = rewritten, True
        for param, block in self.uncoded_params:  # The list grows.
            index = block.values().index(param)
            for source, edge in self.incoming[block]:
                edge.args.append(self._get_code(edge.args[index], source, source.terminator))
        apply_replacements(self.function)
        return changed

    def _find_origins(self, value: Value) -> set[Value]:
        """The values that `value` is a copy of, or merges."""

        def get_inputs(each: Value) -> list[Value]:
            return [copied] if (copied := _get_copied(each)) else self.sources.get(each, [])

        if value not in self.origins:
            self.origins[value] = {each for each in find_reachable([value], get_inputs) if not get_inputs(each)}
        return self.origins[value]

    def _find_negative_codes(self, value: Value) -> set[int]:
        codes = {
            _get_constant_code(each) if isinstance(each, Constant) else 0 if _makes_character(each) else _OTHER
            for each in self._find_origins(value)
            if each.kinds & value.kinds
        }
        return {code for code in codes if code < 0}

    def _is_character(self, value: Value) -> bool:
        """Whether the code of `value` is cheaper than the string, on some path."""
        return _may_have_code(value) and any(map(_makes_character, self._find_origins(value)))

    def _call(self, name: str, *args: Value) -> Value:
        callee = self.core.get_function(name)
        return self.builder.invoke(callee, *args, kinds=_INTEGER if callee.result is Rep.INT else model.STRING)

    def _get_code(self, value: Value, block: Block, user: Instr) -> Value:
        if isinstance(value, Constant):
            return make_int(_get_constant_code(value))
        if value in self.codes:
            return self.codes[value]
        if copied := _get_copied(value):
            return self._get_code(copied, block, user)
        # A merged constant must keep its own code, which `getCharacterCode` doesn't give for undefined or "".
        if value in self.sources and (self._is_character(value) or self._find_negative_codes(value) - {_OTHER}):
            self.codes[value] = self.homes[value].add_param(Rep.INT, _INTEGER)
            self.uncoded_params.append((value, self.homes[value]))
        elif isinstance(value, Instr) and _get_core_callee(value) == "characterAt":
            with self.builder.before(self.homes[value], value):
                flat = self._call("flattenString", value.args[0])
                self.codes[value] = self._call("flatCharCodeAt", flat, value.args[1])
        elif isinstance(value, Instr) and _makes_character(value):
            self.codes[value] = value.args[0]
        else:
            with self.builder.before(block, user):
                return self._call("getCharacterCode", value)
        return self.codes[value]

    def _rewrite(self, instr: Instr, block: Block) -> Value | None:
        def emit(op: ops.Op, *args: Value, attr: object = None) -> Value:
            with self.builder.before(block, instr):
                return self.builder.emit(op, *args, attr=attr, kinds=_INTEGER if op.result is Rep.INT else instr.kinds)

        def get_code(value: Value) -> Value:
            return self._get_code(value, block, instr)

        op, args, callee = instr.op, instr.args, _get_core_callee(instr)
        if op is ops.SAME or callee == "compareStrings":
            if not all(map(_may_have_code, args)) or not (
                _compares_with_character(instr) or any(map(self._is_character, args))
            ):
                return None
            left, right = map(self._find_negative_codes, args)
            if _OTHER in left | right and (callee or (left and right)):
                return None
            return emit(ops.ISUB if callee else ops.IEQ, *map(get_code, args))
        if callee == "indexOfString":
            return self._search_constant(instr, block)
        is_length = op is ops.FIELD and instr.get_attr(Access).alias_class == _STRING_LENGTH
        is_code = callee in ("charCodeAt", "flatCharCodeAt")
        if not (is_length or is_code or op in (ops.IS_KIND, ops.TRUTHY)) or not self._is_character(args[0]):
            return None
        if _OTHER in self._find_negative_codes(args[0]):
            return None
        if op is ops.IS_KIND:
            tested = instr.get_attr(int) & (model.STRING | model.UNDEFINED)
            test = {model.STRING: ops.INE, model.UNDEFINED: ops.IEQ}.get(tested)
            return test and emit(test, get_code(args[0]), make_int(_UNDEFINED))
        if is_code:
            return get_code(args[0])
        is_single = emit(ops.ILE, make_int(0), get_code(args[0]))
        if not is_length:
            return is_single
        is_single.kinds = model.BOOLEAN
        length = emit(ops.BOOL_TO_INT, is_single)
        length.kinds = instr.kinds
        return length

    def _search_constant(self, call: Instr, block: Block) -> Value | None:
        """Replaces a search for a character in a short constant string by a table of its indices."""
        haystack, needle, start = call.args
        text = haystack.value if isinstance(haystack, Constant) else None
        if not isinstance(text, str) or match_int_constant(start) != 0 or not self._is_character(needle):
            return None
        if len(text) > _MAX_SEARCHED_LENGTH or any(ord(each) >= _TABLE_SIZE - 1 for each in text):
            return None
        table = Constant(Data("indices", [bytes(text.find(chr(code)) & 0xFF for code in range(_TABLE_SIZE))]), Rep.INT)
        code = self._get_code(needle, block, call)
        with self.builder.before(block, call):
            if self._find_negative_codes(needle):
                return self._call("indexOfWithTable", haystack, needle, code, table)
            index = self.builder.emit(ops.IMIN, code, make_int(_TABLE_SIZE - 1))
            return self.builder.emit(ops.LOAD, table, index, attr=_TABLE_ENTRY, kinds=call.kinds)
