"""Reads tokens ahead of the parser, without moving its scanner."""

import re

from jsvm.diagnostics import CompileError
from jsvm.syntax.parse.scanner import Scanner
from jsvm.syntax.source import Source

# `<` and `>` are always tokens of their own, since `<<` and `>>` may open and close type arguments.
_TOKEN = re.compile(
    r"""(?P<number>\.?\d(?:[eE][-+]|[\w.])*)
      | (?P<word>\#?(?:[\w$\\]|[^\0-\x7f\s\ufeff])+)
      | (?P<string>"(?:[^"\\\n\r]++|\\\r\n|\\.)*+" | '(?:[^'\\\n\r]++|\\\r\n|\\.)*+')
      | (?P<punctuator>=> | \.\.\. | \|\|?=? | &&?=? | <= | \?\? | \?\.(?!\d) | [=!]==? | \+\+ | -- | .)
      | (?P<end>)""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_WORDS_BEFORE_OPERANDS = frozenset(
    ["await", "case", "delete", "do", "else", "in", "instanceof", "new", "of", "return", "throw", "typeof", "void"]
)


class TokenCursor:
    """The current token is `text`, from `start` to `end`; its `kind` is the name of a group of `_TOKEN`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._scanner = Scanner(source, is_module=True)
        self._group_ends: dict[int, int] = {}
        self.kind = self.text = ""
        self.previous_end = self.start = self.end = 0

    def seek(self, offset: int) -> None:
        """Move to the first token at or after `offset`."""
        match = _TOKEN.match(self.source.text, self._scanner.find_token_start(offset))
        assert match and match.lastgroup
        self.previous_end, self.kind, self.text = offset, match.lastgroup, match[0]
        self.start, self.end = match.span()

    def advance(self) -> None:
        self.seek(self.end)

    def peek(self) -> str:
        """The text of the token after the current one."""
        match = _TOKEN.match(self.source.text, self._scanner.find_token_start(self.end))
        return match[0] if match else ""

    @property
    def starts_line(self) -> bool:
        return self._scanner.has_line_break(self.previous_end, self.start)

    def accept(self, *texts: str) -> bool:
        if is_match := self.text in texts:
            self.advance()
        return is_match

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.make_error(f"'{text}'")

    def expect_name(self) -> str:
        name = self.text
        if self.kind != "word":
            raise self.make_error("a name")
        self.advance()
        return name

    def make_error(self, expected: str) -> CompileError:
        found = {"end": "the end of the file", "string": "a string"}.get(self.kind, f"'{self.text[:40]}'")
        return self._scanner.error(self.start, self.end, f"expected {expected} but found {found}")

    def skip_template_text(self) -> bool:
        """Pass from the current `` ` `` or `}` to the next substitution, or the end. Returns whether one follows."""
        kind, _, _, end = self._scanner.template(self.start)
        self.seek(end)
        return kind in ("TEMPLATE_HEAD", "TEMPLATE_MIDDLE")

    def skip_operand_or_token(self, allows_regex: bool = False) -> bool:
        """Pass one token of code, or a whole bracketed group. Returns whether a regular expression may follow.

        That is judged by the last token alone, which is enough to find the end of a parameter list.
        """
        open_groups: list[tuple[str, int]] = []
        while True:
            text, start, was_word = self.text, self.start, self.kind != "punctuator"
            if self.kind == "end":
                raise self.make_error("a closing bracket")
            if text == "`" or (text == "}" and open_groups and open_groups[-1][0] == "`"):
                if text == "}":
                    open_groups.pop()
                if allows_regex := self.skip_template_text():
                    open_groups.append(("`", start))
            elif text == "/" and allows_regex:
                self.seek(self._scanner.regex(start)[3])
                allows_regex = False
            elif start in self._group_ends:
                self.seek(self._group_ends[start])
                allows_regex = False
            else:
                if text in _CLOSERS:
                    open_groups.append((text, start))
                elif text in _CLOSERS.values() and open_groups:
                    self._group_ends[open_groups.pop()[1]] = self.end
                is_postfix = text in ("++", "--") or (text == "!" and not allows_regex)
                allows_regex = text in _WORDS_BEFORE_OPERANDS or not (was_word or is_postfix or text in ")]}")
                self.advance()
            if not open_groups:
                return allows_regex
