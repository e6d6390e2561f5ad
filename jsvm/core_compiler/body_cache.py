"""Caches the lowered bodies of the core's functions, since unpickling one is ten times as fast as lowering it.

The bodies of one file share an entry. A body names the functions and static data that it refers to, and so can be
loaded into another library.
"""

import io
import marshal
import pickle
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, final

from jsvm.cache import load, store_all
from jsvm.ir import ops
from jsvm.ir.graph import Block, CFunction, Function, Op
from jsvm.ir.memory import Data
from jsvm.syntax.source import Source

_KIND = "core-bodies"
_SHARED_TYPES = frozenset((Function, CFunction, Data))


class QualifiedName(NamedTuple):
    """A top-level declaration of the file at `path`, which is empty for a predefined name.

    With None for `path`, `name` is the text of a static string.
    """

    path: str | None
    name: str


@final
class BodyCache:
    """`key` must cover all that lowering depends on."""

    def __init__(
        self, key: str, names: Mapping[object, QualifiedName], resolve: Callable[[str | None, str], object]
    ) -> None:
        self._key = key
        self._names = names
        self._resolve = resolve
        self._get_entry = cache(self._load_entry)
        self._changed_paths: set[str] = set()

    def load(self, source: Source, name: str) -> list[Block] | None:
        if (data := self._get_entry(source.path).get(name)) is None:
            return None
        unpickler = _Unpickler(io.BytesIO(data))
        unpickler.resolvers = {"_resolve_name": self._resolve, "_resolve_source": lambda: source}
        blocks: list[Block] = unpickler.load()
        return blocks

    def add(self, source: Source, name: str, blocks: list[Block]) -> None:
        pickler = _Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.names = self._names
        pickler.dump(blocks)
        self._get_entry(source.path)[name] = stream.getvalue()
        self._changed_paths.add(source.path)

    def save(self) -> None:
        """Writes the entries that have gained a body."""
        if self._changed_paths:
            store_all(_KIND, [(self._key + path, marshal.dumps(self._get_entry(path))) for path in self._changed_paths])
            self._changed_paths.clear()

    def _load_entry(self, path: str) -> dict[str, bytes]:
        data = load(_KIND, self._key + path)
        return marshal.loads(data) if data else {}


def _resolve_name(path: str | None, name: str) -> None:
    """A placeholder in a pickle, for one of the unpickler's `resolvers`."""


def _resolve_source() -> None:
    """As `_resolve_name`."""


def _get_op(name: str) -> Op:
    return ops.ALL[name]


class _Pickler(pickle.Pickler):
    names: Mapping[object, QualifiedName]

    def reducer_override(self, item: object) -> Any:
        """Static data and C functions that have no name belong to the body, and are pickled with it."""
        if type(item) is Op:
            return _get_op, (item.name,)
        if type(item) is Source:
            return _resolve_source, ()
        if type(item) in _SHARED_TYPES and item in self.names:
            return _resolve_name, tuple(self.names[item])
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    resolvers: Mapping[str, Callable[..., object]]

    def find_class(self, module: str, name: str) -> Any:
        return self.resolvers.get(name) or _find_global(module, name)


_find_global = cache(pickle.Unpickler(io.BytesIO()).find_class)
