"""The source locations of inlined code."""

from typing import final

from jsvm.syntax.source import Span


@final
class InlinedSpan(Span):
    """The span `inner` within a call at `call`. For the runtime's code, which has none, it equals the call's."""

    __slots__ = ("call", "inner")

    def __init__(self, inner: Span | None, call: Span) -> None:
        shown = inner or call
        super().__init__(shown.source, shown.start, shown.end)
        self.inner = inner
        self.call = call


def list_source_frames(span: Span | None) -> list[Span]:
    """One span in each of the program's own functions that are active there, innermost first."""
    if isinstance(span, InlinedSpan):
        return [*list_source_frames(span.inner), *list_source_frames(span.call)]
    return [span] if span else []


def is_in_runtime(span: Span | None) -> bool:
    while isinstance(span, InlinedSpan):
        span = span.inner
    return span is None
