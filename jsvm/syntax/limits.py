"""How large and how deep a file may be. Later stages may recurse over any tree that is within these limits."""

from jsvm.diagnostics import CompileError
from jsvm.syntax.source import Source, Span

MAX_SOURCE_LENGTH = 16_000_000
# The depth of the syntax tree, in which each operator of `a + b + c` and each `else if` is a level.
MAX_NESTING = 10_000
# Changing the radix of a BigInt takes quadratic time.
MAX_BIGINT_LENGTH = 50_000


def check_length(source: Source) -> None:
    if len(source.text) > MAX_SOURCE_LENGTH:
        message = f"the file is too large: the limit is {MAX_SOURCE_LENGTH:,} characters"
        raise CompileError.at(Span(source, 0, 0), message)


def make_nesting_error(source: Source, offset: int) -> CompileError:
    message = f"the code is nested too deeply: the limit is {MAX_NESTING:,} levels"
    return CompileError.at(Span(source, offset, offset), message)
