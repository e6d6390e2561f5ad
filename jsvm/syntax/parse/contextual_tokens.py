"""Contextual tokens: the part of JavaScript's syntax that an LALR(1) grammar can't express.

The parser comes here when it has no action for a token's kind. Each token has a list of candidate kinds, and the first
that the parser can accept is taken. Failing that a semicolon may be inserted; failing that it is a syntax error.
"""

from typing import Any, Protocol

from jsvm.syntax.parse.builder import Builder
from jsvm.syntax.parse.scanner import KEYWORDS, Scanner, Token
from jsvm.syntax.parse.tables import CONTEXTUAL_WORD, END

INSERTED_SEMICOLON = "_INSERTED_SEMICOLON"

_FIXED_CANDIDATES = {
    **{keyword: (keyword, "RESERVED_WORD") for keyword in KEYWORDS},
    "{": ("_BLOCK", "{"),
    "function": ("function", "_FUNCTION_EXPRESSION", "RESERVED_WORD"),
    "class": ("class", "_CLASS_EXPRESSION", "RESERVED_WORD"),
    "in": ("_FOR_IN", "in", "RESERVED_WORD"),
}
_BARE = {"return": "_BARE_RETURN", "break": "_BARE_BREAK", "continue": "_BARE_CONTINUE", "yield": "_BARE_YIELD"}
_KEY_STARTS = tuple("\"'[#.0123456789")


class ParserState(Protocol):
    values: list[Any]

    def accepts(self, kind: str) -> bool: ...


class ContextualTokenResolver:
    def __init__(self, scanner: Scanner, builder: Builder, parser: ParserState) -> None:
        self._scanner = scanner
        self._builder = builder
        self._accepts = parser.accepts

    def resolve(self, token: Token, previous_end: int) -> Token | None:
        """The token as the parser can accept it, or a semicolon to go before it."""
        kind, text, start, end = token
        for candidate in self._list_candidates(token, previous_end):
            if self._accepts(candidate):
                return candidate, text, start, end
        if kind in ("/", "/=") and self._accepts("REGEX"):
            return self._scanner.regex(start)
        if kind == "}" and self._accepts("TEMPLATE_TAIL"):
            return self._scanner.template(start)
        may_end_statement = kind in ("}", END) or self._scanner.has_line_break(previous_end, start)
        if may_end_statement and self._accepts(INSERTED_SEMICOLON):
            self._scanner.position = start
            return INSERTED_SEMICOLON, "", previous_end, previous_end
        return None

    def _list_candidates(self, token: Token, previous_end: int) -> tuple[str, ...]:
        kind, text, start, end = token
        if kind in ("NAME", "PRIVATE_NAME"):
            return ()
        if kind == CONTEXTUAL_WORD:
            return *self._list_keyword_candidates(text, end), "NAME"
        if text in ("++", "--"):
            return (text,) if self._scanner.has_line_break(previous_end, start) else ("POSTFIX", text)
        if text == "=>":
            if self._scanner.has_line_break(previous_end, start):
                raise self._scanner.error(start, end, "a line break is not allowed before '=>'")
            return ("_ARROW",)
        if text in _BARE and self._ends_line(end):
            return _BARE[text], "RESERVED_WORD"
        return _FIXED_CANDIDATES.get(text, ())

    def _list_keyword_candidates(self, word: str, end: int) -> tuple[str, ...]:
        """The keyword kinds that `word`, also a valid name, may have given the text after `end`."""
        scanner = self._scanner
        following = scanner.find_token_start(end)
        next_word = scanner.peek_word(following)

        def precedes(*starts: str) -> bool:
            return scanner.text.startswith(starts, following)

        precedes_key = bool(next_word) or precedes(*_KEY_STARTS)
        match word:
            case "let":
                is_keyword = precedes("[", "{") or next_word not in ("", "in", "instanceof")
                if self._ends_line(end) and not precedes("[") and self._expects_single_statement():
                    is_keyword = False
            case "get" | "set":
                is_keyword = precedes_key
            case "static":
                is_keyword = precedes_key or precedes("*", "{")
            case "await":
                is_keyword = self._builder.in_async
                if is_keyword and next_word == "using" and not self._ends_line(end):
                    return ("_AWAIT_USING", word) if self._precedes_binding(following + len(next_word)) else (word,)
            case "using":
                # In `for (using of list)` it is the loop variable, unless `await` precedes it.
                after_word = scanner.find_token_start(following + len(next_word))
                is_for_of = next_word == "of" and not scanner.text.startswith("=", after_word)
                is_keyword = self._precedes_binding(end) and not (is_for_of and self._accepts("NAME"))
            case "yield":
                is_keyword = self._builder.in_generator
                if is_keyword and self._ends_line(end):
                    return (_BARE[word],)
            case "async":
                if self._ends_line(end) or not (precedes_key or precedes("*")):
                    return ()
                after_word = scanner.find_token_start(following + len(next_word))
                starts_function = next_word == "function" or scanner.text.startswith("=>", after_word)
                return (word, "ASYNC_METHOD") if starts_function else ("ASYNC_METHOD",)
            case _:
                is_keyword = True
        return (word,) if is_keyword else ()

    def _precedes_binding(self, end: int) -> bool:
        """Whether a name follows offset `end` on the same line."""
        next_word = self._scanner.peek_word(self._scanner.find_token_start(end))
        return next_word not in ("", "in", "instanceof") and not self._ends_line(end)

    def _expects_single_statement(self) -> bool:
        return self._accepts("if") and not self._accepts("}") and not self._accepts(END)

    def _ends_line(self, end: int) -> bool:
        return self._scanner.has_line_break(end, self._scanner.find_token_start(end))
