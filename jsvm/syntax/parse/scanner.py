"""Splits source text into tokens, and collects its comments.

The scanner gives each token its likeliest kind. `contextual_tokens` resolves the ambiguous ones, and may ask
for a `/` to be scanned again as a regular expression, or a `}` as the rest of a template.
"""

import re
import unicodedata
from collections.abc import Iterator

from jsvm.diagnostics import CompileError
from jsvm.syntax.ast import Comment
from jsvm.syntax.parse.literals import InvalidEscapeError, to_code_units, unescape
from jsvm.syntax.parse.tables import CONTEXTUAL_WORD, END
from jsvm.syntax.source import LINE_BREAK, Source, Span

# Kind, text (a name's is unescaped), start and end.
type Token = tuple[str, str, int, int]

KEYWORDS = frozenset(
    """break case catch class const continue debugger default delete do else enum export extends false finally for
    function if import in instanceof new null return super switch this throw true try typeof var void while
    with""".split()  # noqa: SIM905
)
# A kind that no state accepts, for tokens that `contextual_tokens` must always resolve.
UNDECIDED = "UNDECIDED"

TOKEN_KINDS = {
    **{keyword: keyword for keyword in KEYWORDS},
    **dict.fromkeys(("as", "async", "await", "from", "get", "let", "of", "set", "static", "yield"), CONTEXTUAL_WORD),
    **dict.fromkeys(("break", "continue", "in", "return", "++", "--"), UNDECIDED),
    "using": CONTEXTUAL_WORD,
    "{": "_BLOCK",
}

# The pattern that finds nearly every token. It keeps to ASCII, which compiles and matches much faster.
_TOKEN = re.compile(
    r"""[ \t\n\r]*+(?:
        ([A-Za-z_$][\w$]*+(?![^\0-\[\]-\x7f]))
      | ([(),;\[\]{}:~] | \.(?:\.\.|(?!\d)) | =(?:>|={0,2}) | !={0,2} | \+[+=]? | -(?!->)[-=]? | \*\*?=? | /(?![/*])=?
          | <(?!!--)<?=? | >{1,3}=? | &&?=? | \|\|?=? | [%^]=? | \?(?:\?=?|\.(?!\d))?)
      | ((?>0[xX][\da-fA-F](?:_?[\da-fA-F])*n? | 0[oO][0-7](?:_?[0-7])*n? | 0[bB][01](?:_?[01])*n? | 0[0-7]+(?!\d)
          | (?:0|[1-9](?:_?\d)*)n
          | (?:(?:0\d*|[1-9](?:_?\d)*)(?:\.(?:\d(?:_?\d)*)?)? | \.\d(?:_?\d)*) (?:[eE][-+]?\d(?:_?\d)*)?
        )(?![\w$\\]))
      | ("(?:[^"\\\n\r]++|\\\r\n|\\.)*+" | '(?:[^'\\\n\r]++|\\\r\n|\\.)*+')
      | ()
    )""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_WORD, _PUNCTUATOR, _NUMBER, _STRING = 1, 2, 3, 4

# Rarer patterns are compiled on first use.
_NAME = r"(?:[\w$]|[^\0-\x7f\s\ufeff]|\\u\{\w*\}|\\)+"
_TEMPLATE = r"(?s)(?:[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)"
_REGEX = r"/(?:[^/\\\[\n\r]|\\.|\[(?:[^\]\\\n\r]|\\.)*+\])*+/([\w$]*)"
_TRIVIA = r"(?s)(?:[\s\ufeff]++|//[^\n\r\u2028\u2029]*+|/\*.*?\*/)*+"


# Python's identifiers lack `$`, and the letters that normalization turns into something else.
_TO_PYTHON_LETTERS = dict.fromkeys(
    (
        *map(ord, "$\u037a\u0e33\u0eb3\u309b\u309c\ufdfa\ufdfb\uff9e\uff9f"),
        *range(0xFC5E, 0xFC64),
        *range(0xFE70, 0xFE80, 2),
    ),
    "_",
)


def is_name(text: str) -> bool:
    """Whether text, as code points, has the form of an identifier."""
    plain = text.translate(_TO_PYTHON_LETTERS)
    return plain[:1].isidentifier() and plain.replace("\u200c", "").replace("\u200d", "").isidentifier()


class Scanner:
    def __init__(self, source: Source, is_module: bool, kinds: dict[str, str] = TOKEN_KINDS) -> None:
        self.source = source
        self.text = source.text
        self.is_module = is_module
        self._kinds = kinds
        self.position = 0
        self.comments: list[Comment] = []
        self.docs: dict[int, str] = {}  # JSDoc comments, by the offset of what follows them
        if self.text.startswith("#!"):
            self._skip_line_comment(0, "#!")

    def tokens(self) -> Iterator[Token]:
        """Each token from `position` on, which may be moved between tokens. The end token repeats for ever."""
        text, match_token, kind_of = self.text, _TOKEN.match, self._kinds.get
        while True:
            previous_end = self.position
            while True:
                match = match_token(text, self.position)
                assert match and match.lastindex
                group = match.lastindex
                start, end = match.span(group)
                self.position = end
                value = match[group]
                if group == _PUNCTUATOR:
                    yield kind_of(value, value), value, start, end
                elif group == _WORD:
                    yield kind_of(value, "NAME"), value, start, end
                elif group == _NUMBER:
                    yield "NUMBER", value, start, end
                elif group == _STRING:
                    yield "STRING", value, start, end
                elif self._skip_trivia(start, previous_end):
                    continue
                else:
                    yield self._scan_rare_token(start)
                break

    def find_token_start(self, offset: int) -> int:
        """Where the first token at or after an offset starts."""
        if self.text.startswith(" ", offset):
            offset += 1
        char = self.text[offset : offset + 1]
        return offset if " " < char <= "~" and char != "/" else self._find_match_end(_TRIVIA, offset)

    def peek_word(self, offset: int) -> str:
        """The name or keyword at an offset, as written, or else an empty string."""
        match = _TOKEN.match(self.text, offset)
        if match and match.lastindex and match.lastindex <= _STRING:
            return match[_WORD] or ""
        return self.text[offset : self._find_match_end(_NAME, offset)]

    def has_line_break(self, start: int, end: int) -> bool:
        return LINE_BREAK.search(self.text, start, end) is not None

    def regex(self, start: int) -> Token:
        match = re.compile(_REGEX).match(self.text, start)
        if not match or self.has_line_break(start, match.end()):
            raise self.error(start, start + 1, "unterminated regular expression")
        flags = match[1]
        if flags.strip("dgimsuvy") or len(set(flags)) < len(flags) or {"u", "v"} <= set(flags):
            raise self.error(*match.span(1), f"invalid regular expression flags '{flags}'")
        return self._consume("REGEX", start, match.end())

    def template(self, start: int) -> Token:
        """A piece of a template, with the delimiters on both sides."""
        match = re.compile(_TEMPLATE).match(self.text, start + 1)
        if not match:
            raise self.error(start, start + 1, "unterminated template string")
        if self.text[start] == "`":
            return self._consume("TEMPLATE" if match[1] == "`" else "TEMPLATE_HEAD", start, match.end())
        return self._consume("TEMPLATE_TAIL" if match[1] == "`" else "TEMPLATE_MIDDLE", start, match.end())

    def error(self, start: int, end: int, message: str, suggestion: str | None = None) -> CompileError:
        return CompileError.at(Span(self.source, start, end), message, suggestion)

    def _consume(self, kind: str, start: int, end: int) -> Token:
        self.position = end
        return kind, self.text[start:end], start, end

    def _find_match_end(self, pattern: str, offset: int) -> int:
        match = re.compile(pattern).match(self.text, offset)
        return match.end() if match else offset

    def _skip_trivia(self, start: int, previous_end: int) -> bool:
        """Pass over one comment or unusual space, if there is one at `start`."""
        text = self.text
        doc = self.docs.get(start)
        if text.startswith("//", start):
            self._skip_line_comment(start, "//")
        elif text.startswith("/*", start):
            close = text.find("*/", start + 2)
            if close < 0:
                raise self.error(start, start + 2, "unterminated comment")
            self.position = close + 2
            self.comments.append(Comment(start, self.position, text[start + 2 : close], True))
            if text.startswith("*", start + 2, close):
                doc = text[start : self.position]
        elif start == len(text):
            return False
        elif text[start] in "\v\f\u2028\u2029\ufeff" or unicodedata.category(text[start]) == "Zs":
            self.position = start + 1
        elif opener := self._find_html_comment_opener(start, previous_end):
            self._skip_line_comment(start, opener)
        else:
            return False
        if doc:
            self.docs[self._find_match_end(r"[ \t\n\r]*", self.position)] = doc
        return True

    def _find_html_comment_opener(self, start: int, previous_end: int) -> str | None:
        if self.is_module:
            return None
        if self.text.startswith("-->", start) and (previous_end == 0 or self.has_line_break(previous_end, start)):
            return "-->"
        return "<!--" if self.text.startswith("<!--", start) else None

    def _skip_line_comment(self, start: int, opener: str) -> None:
        line_break = LINE_BREAK.search(self.text, start)
        self.position = end = line_break.start() if line_break else len(self.text)
        self.comments.append(Comment(start, end, self.text[start + len(opener) : end], False))

    def _scan_rare_token(self, start: int) -> Token:
        char = self.text[start : start + 1]
        if not char:
            return self._consume(END, start, start)
        if char == "`":
            return self.template(start)
        if char == "<":
            return self._consume("<", start, start + 1)
        if char == "-":
            return self._consume(UNDECIDED, start, start + 2)
        if char in "\"'":
            raise self.error(start, start + 1, "unterminated string", f"close it with {char} on the same line")
        if char in ".0123456789":
            raise self.error(start, self._find_match_end(r"[\w$.]+", start), "invalid number")
        if char == "@":
            raise self.error(start, start + 1, "decorators are not supported", "call the decorator as a function")
        if char == "#":
            return "PRIVATE_NAME", self._scan_name(start + 1, start), start, self.position
        name = self._scan_name(start, start)
        is_escaped = "\\" in self.text[start : self.position]
        return "NAME" if is_escaped else self._kinds.get(name, "NAME"), name, start, self.position

    def _scan_name(self, start: int, token_start: int) -> str:
        """Scan a name that may hold escapes and any letter."""
        self.position = end = self._find_match_end(_NAME, start)
        written = self.text[start:end]
        if "\\" in written:
            try:
                name = unescape(written) if written.count("\\") == written.count("\\u") else ""
            except InvalidEscapeError:
                name = ""
            if not is_name(name):
                raise self.error(start, end, "invalid escape sequence in a name")
            return to_code_units(name)
        if is_name(written):
            return to_code_units(written)
        invalid_offsets = (start + index for index, char in enumerate(written) if not is_name("_" + char))
        invalid_offset = next(invalid_offsets) if is_name(written[:1]) else token_start
        raise self.error(invalid_offset, invalid_offset + 1, f"unexpected character '{self.text[invalid_offset]}'")
