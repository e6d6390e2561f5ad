"""Caches the syntax trees of large dependencies, which seldom change. Loading one is five times as fast as parsing."""

import io
import pickle
from collections.abc import Callable
from functools import cache
from operator import attrgetter

from jsvm.cache import load, store
from jsvm.syntax import ast
from jsvm.syntax.modules.runtime_files import get_front_end_version
from jsvm.syntax.source import Source

_KIND = "syntax"
_MIN_LENGTH = 20_000  # In characters. A shorter file is not worth an entry.

type _Reducer = Callable[[ast.Node], tuple[type[ast.Node], tuple[object, ...]]]


def get_or_parse(source: Source, variant: str, parse: Callable[[], ast.Program]) -> ast.Program:
    """The result of `parse`, which may depend only on the text of `source` and on `variant`."""
    if not source.is_dependency or len(source.text) < _MIN_LENGTH:
        return parse()
    key = f"{get_front_end_version()} {variant} {source.text}"
    if data := load(_KIND, key):
        program: ast.Program = pickle.loads(data)
        return program
    program, stream = parse(), io.BytesIO()
    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _make_reducers()
    pickler.dump(program)
    store(_KIND, key, stream.getvalue())
    return program


@cache
def _make_reducers() -> dict[type, _Reducer]:
    """A node is pickled as a call of its constructor, which is much faster than pickle's handling of slots."""

    def make_reducer(node_class: type[ast.Node]) -> _Reducer:
        get_arguments = attrgetter("start", "end", *vars(node_class)["__slots__"])
        return lambda node: (node_class, get_arguments(node))

    classes = [each for each in vars(ast).values() if isinstance(each, type) and "fields" in vars(each)]
    return {each: make_reducer(each) for each in classes}
