"""Parses source text: runs the grammar's LALR(1) tables over the scanner's tokens, building the tree as it reduces.

`parse` returns a tree that is free of the early errors that need no scopes and within `limits`, or raises
`CompileError`. It takes time linear in the text, and does not recurse over long chains.
"""

import gc
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, Literal

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax.ast import Program
from jsvm.syntax.checks.early_errors import check_early_errors
from jsvm.syntax.limits import MAX_NESTING, check_length, make_nesting_error
from jsvm.syntax.parse.builder import Builder
from jsvm.syntax.parse.contextual_tokens import INSERTED_SEMICOLON, ContextualTokenResolver
from jsvm.syntax.parse.scanner import KEYWORDS, Scanner, Token
from jsvm.syntax.parse.tables import END, Tables, load_tables
from jsvm.syntax.source import Source, Span

# CommonJS is a script that may `return` at the top level.
type Goal = Literal["module", "script", "commonjs"]

# No rule has more than ten symbols, so a deeper stack means deeper nesting than the limit.
_MAX_STACK = 10 * MAX_NESTING
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_EXPECTATIONS = {
    **{text: f"'{text}'" for text in (")", "]", ",", ";", "}", ":", "(", "{", "while", "catch", "from", "as")},
    "_BLOCK": "'{'",
    "_ARROW": "'=>'",
    "TEMPLATE_TAIL": "'}'",
    "STRING": "a string",
}
_TOKEN_CLASSES = {"NAME": "name", "RESERVED_WORD": "name", "PRIVATE_NAME": "private"} | {
    kind: kind.lower() for kind in ("NUMBER", "STRING", "REGEX", "TEMPLATE")
}

# A nonterminal, its rule's length, the function that builds it, and one that picks the arguments off the stack.
type _Reduction = tuple[str, int, Callable[..., Any], Callable[[list[Any]], Sequence[Any]]]


def parse(source: Source, goal: Goal = "module") -> Program:
    """The syntax tree of a file."""
    program = _create_parser(source, goal).run()
    check_early_errors(program, source, is_commonjs=goal == "commonjs")
    return program


def _create_parser(source: Source, goal: Goal) -> Parser:
    scanner = Scanner(source, is_module=goal == "module")
    return Parser(load_tables("js.lark"), scanner, Builder(scanner), ContextualTokenResolver)


def list_tokens(source: Source, goal: Goal = "module") -> str:
    """One line for each token: its position, class and text. Only a parse can tell what the tokens are."""
    tokens: list[Token] = []
    _create_parser(source, goal).run(tokens)
    return format_tokens(source, tokens)


def format_tokens(source: Source, tokens: list[Token]) -> str:
    lines = []
    for kind, text, start, end in tokens:
        line, column = source.location(start)
        written = source.text[start:end]
        label = written if written.isprintable() else repr(written)
        lines.append(f"{line}:{column}\t{_classify_token(kind, text)}\t{label or ';'}\n")
    return "".join(lines)


def _classify_token(kind: str, text: str) -> str:
    if kind == INSERTED_SEMICOLON:
        return "inserted"
    if kind.startswith("TEMPLATE"):
        return "template"
    return _TOKEN_CLASSES.get(kind) or ("keyword" if text.isalpha() else "punctuator")


class Parser:
    def __init__(
        self, tables: Tables, scanner: Scanner, builder: Builder, resolver_class: type[ContextualTokenResolver]
    ) -> None:
        check_length(scanner.source)
        self._source = scanner.source
        self._tables = tables
        self._scanner = scanner
        self._builder = builder
        self._resolver_class = resolver_class
        self._unit_reductions = _unit_reductions_by_tables.setdefault(id(tables), _UnitReductionCache(tables))
        # Three parallel stacks. The None at the bottom is what a rule's missing parts refer to.
        self._states = [self._tables.start_state]
        self.values: list[Any] = [None]
        self._starts = [0]

    def run(self, shifted: list[Token] | None = None) -> Program:
        """Parse the whole file. Each token is appended to `shifted`, if that is given."""
        was_collecting = gc.isenabled()
        gc.disable()  # A growing tree holds no garbage, and looking for some would double the time.
        try:
            return self._parse_tokens(shifted)
        finally:
            if was_collecting:
                gc.enable()

    def _parse_tokens(self, shifted: list[Token] | None) -> Program:
        unit_reductions = self._unit_reductions
        rows, end_state = self._tables.rows, self._tables.end_state
        states, values, starts = self._states, self.values, self._starts
        contextual_tokens = self._resolver_class(self._scanner, self._builder, self)
        is_unit_rule = [builder is None for _, _, builder, _ in self._tables.rules]
        reductions: list[_Reduction | None] = [None] * len(is_unit_rule)
        state = states[-1]
        previous_end = 0
        previous_text = ""
        for kind, text, start, end in self._scanner.tokens():
            while True:
                action = rows[state].get(kind)
                if action is None:
                    if state == end_state:
                        program: Program = values[-1]
                        return program
                    token = contextual_tokens.resolve((kind, text, start, end), previous_end)
                    if token is None:
                        raise self._make_syntax_error((kind, text, start, end), previous_text, previous_end)
                    kind, text, start, end = token
                elif action >= 0:
                    break
                elif is_unit_rule[~action]:
                    states[-1] = state = unit_reductions[states[-2], state, kind]
                else:
                    reduction = reductions[~action]
                    if reduction is None:
                        reduction = reductions[~action] = self._create_reduction(~action)
                    symbol, size, build, pick = reduction
                    if size == 0:
                        states.append(state)
                        values.append(None)
                        starts.append(previous_end)
                        size = 1
                    values[-size] = build(starts[-size], previous_end, *pick(values))
                    if size > 1:
                        del states[1 - size :], values[1 - size :], starts[1 - size :]
                    states[-1] = state = rows[states[-2]][symbol]
            state = action
            states.append(state)
            values.append(text)
            starts.append(start)
            previous_text, previous_end = text, end
            if len(states) > _MAX_STACK:
                raise make_nesting_error(self._source, start)
            if shifted is not None:
                shifted.append((kind, text, start, end))
        raise AssertionError("the scanner never ends")

    def _create_reduction(self, rule: int) -> _Reduction:
        symbol, size, builder, arguments = self._tables.rules[rule]
        assert builder is not None
        pick: Callable[[list[Any]], Sequence[Any]]
        if len(arguments) > 1:
            pick = itemgetter(*arguments)
        else:  # Given one index, itemgetter would not return a sequence.
            pick = itemgetter(slice(arguments[0], arguments[0] + 1 or None) if arguments else slice(0))
        return symbol, size, self._builder.get_rule_builder(builder), pick

    def accepts(self, kind: str) -> bool:
        """Whether a token could come next. A row alone can't tell, since LALR states share their lookaheads."""
        rows, rules, _, end_state = self._tables
        states = self._states
        height = len(states) - 1
        state = states[height]
        # Reductions replace the top of the stack and read what lies below, so nothing needs to be copied.
        while (action := rows[state].get(kind)) is not None:
            if action >= 0:
                return True
            symbol, size, builder, _ = rules[~action]
            if size == 0:
                return True  # Empty rules have few states, whose lookaheads are exact.
            height -= size - 1
            below = states[height - 1]
            state = rows[below][symbol] if builder else self._unit_reductions[below, state, kind]
        return state == end_state

    def _make_syntax_error(self, token: Token, previous_text: str, previous_end: int) -> CompileError:
        kind, text, start, end = token
        if previous_text in ("await", "yield") and self.accepts("."):
            context = "an async function or at the top of a module" if previous_text == "await" else "a generator"
            span = Span(self._source, previous_end - len(previous_text), previous_end)
            return CompileError.at(span, f"'{previous_text}' is only allowed in {context}")
        found = {END: "the end of the file", "STRING": "a string"}.get(kind) or f"'{self._shorten(start, end)}'"
        expected = self._describe_expected()
        if expected == "a name" and text in KEYWORDS:
            message = f"'{text}' is a reserved word and can't be used as a name"
        else:
            message = f"expected {expected} but found {found}" if expected else f"unexpected {found}"
        if kind == END:
            start = end = previous_end
        notes = self._find_unclosed_bracket() if kind in (END, ")", "]", "}") else []
        return CompileError.at(Span(self._source, start, end), message, notes=notes)

    def _shorten(self, start: int, end: int) -> str:
        return self._source.text[start:end] if end - start <= 40 else self._source.text[start : start + 37] + "..."

    def _describe_expected(self) -> str:
        if self.accepts("if"):
            return "a statement or '}'" if self.accepts("}") else "a statement"
        if self.accepts("this"):
            return "an expression"
        if self.accepts("NAME"):
            return "a name"
        if self.accepts(INSERTED_SEMICOLON):
            return "';'"
        options = [label for kind, label in _EXPECTATIONS.items() if self.accepts(kind)]
        if self.accepts("."):  # After an expression, these would only make it longer.
            options = [option for option in options if option not in ("'('", "'=>'")] or options
        return " or ".join(options[:2])

    def _find_unclosed_bracket(self) -> list[Diagnostic]:
        depth = 0
        for value, start in zip(reversed(self.values), reversed(self._starts), strict=True):
            if isinstance(value, str) and self._source.text.startswith(value, start):
                depth += (value in _CLOSERS.values()) - (value in _CLOSERS)
                if depth < 0:
                    return [Diagnostic("note", f"this '{value}' is still open", Span(self._source, start, start + 1))]
        return []


class _UnitReductionCache(dict[tuple[int, int, str], int]):
    """The state after a sequence of unit reductions, keyed by the two top states and the lookahead.

    Every operand is reduced through up to twenty precedence levels; the cache makes that one lookup.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def __missing__(self, key: tuple[int, int, str]) -> int:
        rows, rules, _, _ = self._tables
        below, state, kind = key
        while (action := rows[state].get(kind, 0)) < 0 and rules[~action][2] is None:
            state = rows[below][rules[~action][0]]
        self[key] = state
        return state


_unit_reductions_by_tables: dict[int, _UnitReductionCache] = {}
