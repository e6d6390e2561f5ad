"""Has Lark analyse a grammar, and converts its tables to the plain data that `tables.py` describes."""

from functools import cache
from sys import intern
from typing import Any, cast

from lark import Lark
from lark.common import ParserConf
from lark.grammar import NonTerminal, Rule, Symbol, Terminal
from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

_START = "program"


class _Interned:
    """Lark compares symbols and rules by value, in Python. By identity, its analysis takes a third of the time."""

    __slots__ = ()
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__


class _Terminal(_Interned, Terminal):
    __slots__ = ()


class _NonTerminal(_Interned, NonTerminal):
    __slots__ = ()


class _Rule(_Interned, Rule):
    __slots__ = ()


def _intern_rules(rules: list[Rule]) -> list[Rule]:
    @cache
    def get_symbol(name: str, is_terminal: bool) -> Symbol:
        if name == _START:
            return NonTerminal(name)  # It must equal the one that the analysis makes.
        return _Terminal(name) if is_terminal else _NonTerminal(name)

    def intern_symbol[Kind: Symbol](symbol: Kind) -> Kind:
        return cast(Kind, get_symbol(str(symbol.name), symbol.is_term))

    return [
        _Rule(intern_symbol(rule.origin), list(map(intern_symbol, rule.expansion)), options=rule.options)
        for rule in rules
    ]


def generate_tables(grammar: str, name_alias: str) -> tuple[Any, ...]:
    """The fields of a `Tables`. The terminal `name_alias` causes the same reductions as NAME."""
    lark = Lark(grammar, parser=None, lexer="basic", start=_START, maybe_placeholders=True)
    rules = _intern_rules(lark.rules)
    analyzer = LALR_Analyzer(ParserConf(rules, {}, [_START]))
    analyzer.compute_lalr()  # type: ignore[no-untyped-call]
    table: Any = analyzer.parse_table
    spellings = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(rules)}

    def symbol(name: str) -> str:
        return spellings.get(name, str(name)) if name.isupper() else _name_nonterminal(name)

    rows = []
    distinct: dict[frozenset[tuple[str, int]], dict[str, int]] = {}
    for state in range(len(table.states)):
        row = {
            intern(symbol(name)): target if action is Shift else ~numbers[target]
            for name, (action, target) in table.states[state].items()
        }
        if row.get("NAME", 0) < 0:
            row[name_alias] = row["NAME"]
        rows.append(distinct.setdefault(frozenset(row.items()), row))
    return rows, list(map(_convert_rule, lark.rules)), table.start_states[_START], table.end_states[_START]


def _name_nonterminal(name: str) -> str:
    """Brackets keep the rule `new` apart from the keyword."""
    return intern(f"<{name}>")


def _convert_rule(rule: Rule) -> tuple[object, ...]:
    name, size, options = str(rule.origin.name), len(rule.expansion), rule.options
    if size == 1 and not rule.alias and (options.expand1 or name.startswith("_")):
        return _name_nonterminal(name), size, None, ()
    arguments = []
    position = -size
    for is_missing in options.empty_indices or [False] * size:
        if is_missing:
            arguments.append(0)
            continue
        symbol = rule.expansion[position]
        if options.keep_all_tokens or not (symbol.name.startswith("_") or getattr(symbol, "filter_out", False)):
            arguments.append(position)
        position += 1
    return _name_nonterminal(name), size, str(rule.alias or name), tuple(arguments)
