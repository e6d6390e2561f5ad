"""Source files and positions in them.

Offsets index `Source.text`, so they count code points. Lines and columns start at 1, and lines end where ECMAScript
says they do.
"""

import os
import re
from bisect import bisect_right

LINE_BREAK = re.compile("[\r\n\u2028\u2029](?:(?<=\r)\n)?")  # `re` searches quickly for a leading class.
RUNTIME_DIRECTORY = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "runtime")


def is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".mts", ".cts"))


def is_declaration_file(path: str) -> bool:
    return path.endswith((".d.ts", ".d.mts", ".d.cts"))


def is_in_node_modules(path: str) -> bool:
    return "node_modules" in path.split(os.sep)


class Source:
    """One file's text, with the path that diagnostics show for it. A byte order mark is not part of the text."""

    __slots__ = ("_line_starts", "is_dependency", "is_runtime", "path", "text")

    def __init__(
        self, path: str | os.PathLike[str], text: str, is_dependency: bool | None = None, is_runtime: bool | None = None
    ) -> None:
        """`is_dependency` and `is_runtime` are derived from `path` when None."""
        self.path = os.fspath(path)
        self.text = text.removeprefix("\ufeff")
        self.is_runtime = (
            os.path.abspath(path).startswith(RUNTIME_DIRECTORY + os.sep) if is_runtime is None else is_runtime
        )
        self.is_dependency = is_in_node_modules(self.path) if is_dependency is None else is_dependency
        self._line_starts: list[int] | None = None

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    def location(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset."""
        starts = self._get_line_starts()
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def get_line_text(self, line: int) -> str:
        """A line without its terminator."""
        starts = self._get_line_starts()
        end = starts[line] if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end].rstrip("\r\n\u2028\u2029")

    def _get_line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [0, *(match.end() for match in LINE_BREAK.finditer(self.text))]
        return self._line_starts


class Span:
    """The range `source.text[start:end]`."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def line(self) -> int:
        return self.source.location(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.location(self.start)[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def brief(self) -> str:
        """The location as compiled code reports it: a package's name and path, or else the file's name alone."""
        _, separator, in_package = self.source.path.replace(os.sep, "/").rpartition("node_modules/")
        return f"{in_package if separator else os.path.basename(self.source.path)}:{self.line}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and (self.source, self.start, self.end) == (other.source, other.start, other.end)

    def __hash__(self) -> int:
        return hash((self.source.path, self.start, self.end))

    def __str__(self) -> str:
        line, column = self.source.location(self.start)
        return f"{self.source.path}:{line}:{column}"

    def __repr__(self) -> str:
        return f"Span({self})"
