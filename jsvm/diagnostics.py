"""What the compiler tells its user, as data, as text and as JSON.

Rendered text is safe to print: control characters from a user's file never reach the terminal.
"""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from jsvm.syntax.source import Span

type Severity = Literal["error", "warning", "note"]

_EXCERPT_WIDTH = 160
_TAB_STOP = 4
_ELLIPSIS = "..."
_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;36", "help": "1;32", "caret": "1;32", "bold": "1"}


class Diagnostic:
    """One message. Each note is a diagnostic of its own; a plain string stands for a note without a span."""

    __slots__ = ("id", "message", "notes", "severity", "span", "suggestion")

    def __init__(
        self,
        severity: Severity,
        message: str,
        span: Span | None = None,
        notes: Iterable[Diagnostic | str] = (),
        suggestion: str | None = None,
        id: str | None = None,
    ) -> None:
        self.severity = severity
        self.message = message
        self.span = span
        self.notes: list[Diagnostic] = [Diagnostic("note", note) if isinstance(note, str) else note for note in notes]
        self.suggestion = suggestion
        self.id = id

    def __repr__(self) -> str:
        return f"Diagnostic({self.severity!r}, {self.message!r}, {self.span!r})"

    def render(self, colour: bool = False) -> str:
        """The text form, without a final newline."""

        def paint(style: str, text: str) -> str:
            return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text

        location = _escape_text(str(self.span)) if self.span else "jsvm"
        message = _escape_lines(self.message) + (f" [{self.id}]" if self.id else "")
        lines = [
            f"{paint('bold', location + ':')} {paint(self.severity, self.severity + ':')} {paint('bold', message)}"
        ]
        if self.span and self.span.source.text:
            excerpt, indent, width = _format_excerpt(self.span)
            gutter = f"{self.span.line:5}"
            lines.append(f"{gutter} | {excerpt}".rstrip())
            lines.append(f"{' ' * len(gutter)} | {' ' * indent}{paint('caret', '^'.ljust(width, '~'))}")
        if self.suggestion:
            lines.append(f"{paint('help', 'help:')} {_escape_lines(self.suggestion)}")
        lines.extend(note.render(colour) for note in self.notes)
        return "\n".join(lines)

    def to_json(self) -> dict[str, object]:
        """The form for tools, ready for `json.dumps`. The end position is just past the span."""
        location: dict[str, object] = dict.fromkeys(("file", "line", "column", "end_line", "end_column"))
        if self.span:
            source = self.span.source
            values = (source.path, *source.location(self.span.start), *source.location(self.span.end))
            location = dict(zip(location, values, strict=True))
        return {
            "severity": self.severity,
            "id": self.id,
            "message": self.message,
            **location,
            "suggestion": self.suggestion,
            "notes": [note.to_json() for note in self.notes],
        }


class CompileError(Exception):
    """The program can't be compiled, for the reasons in `diagnostics`."""

    def __init__(self, diagnostics: Diagnostic | Iterable[Diagnostic]) -> None:
        self.diagnostics = [diagnostics] if isinstance(diagnostics, Diagnostic) else list(diagnostics)
        super().__init__(self.diagnostics)

    @classmethod
    def at(
        cls, span: Span | None, message: str, suggestion: str | None = None, notes: Iterable[Diagnostic | str] = ()
    ) -> CompileError:
        """The usual case: a single error."""
        return cls(Diagnostic("error", message, span, notes, suggestion))

    def __str__(self) -> str:
        return render(self.diagnostics)


def render(diagnostics: Iterable[Diagnostic], colour: bool = False) -> str:
    """The text form of several diagnostics, without a final newline."""
    return "\n".join(diagnostic.render(colour) for diagnostic in diagnostics)


def _format_excerpt(span: Span) -> tuple[str, int, int]:
    """The span's first line as shown, the terminal column where the span starts in it, and how many it covers."""
    line, column = span.source.location(span.start)
    text, start = span.source.get_line_text(line), column - 1
    left = max(0, min(start - _EXCERPT_WIDTH // 2, len(text) - _EXCERPT_WIDTH))
    right = left + _EXCERPT_WIDTH
    lead = _ELLIPSIS if left else ""

    def format_up_to(end: int) -> str:
        return _escape_text((lead + text[left : min(end, right)]).expandtabs(_TAB_STOP))

    indent = _measure_width(format_up_to(start))
    width = _measure_width(format_up_to(start + span.end - span.start)) - indent
    return format_up_to(right) + (_ELLIPSIS if right < len(text) else ""), indent, width


def _escape_text(text: str) -> str:
    return "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in text)


def _escape_lines(text: str) -> str:
    return "\n".join(map(_escape_text, text.split("\n")))


def _measure_width(text: str) -> int:
    """How many terminal columns printable text takes."""
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
