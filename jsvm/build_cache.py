"""Caches the result of a whole build, so that repeating one neither parses nor compiles.

The key covers the compiler's own files, the options, the environment switches and the entry. The cached value lists
each file that the build read or found missing, each directory that it listed, and each import's resolution. It is used
only while all of those are unchanged.
"""

import io
import os
import pickle
import time
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple

import llvmlite  # type: ignore[import-untyped]

from jsvm import __version__, cache
from jsvm.options import Options, get_compiler_switches, should_cache_code
from jsvm.syntax.modules.resolution import ResolutionError, ResolutionKey, Resolver
lazy from jsvm.syntax.modules.graph import ModuleGraph
lazy from jsvm.syntax.modules.records import Binding

_KIND = "build"


class _Inputs(NamedTuple):
    digests: dict[str, bytes | None]  # None for a file that must not exist.
    listings: dict[str, list[str]]
    resolutions: dict[ResolutionKey, str | None]

    def are_unchanged(self) -> bool:
        resolver = Resolver()

        def resolve(key: ResolutionKey) -> str | None:
            try:
                return resolver.resolve(*key)
            except ResolutionError:
                return None

        return (
            all(_hash_file(path) == digest for path, digest in self.digests.items())
            and all(os.path.isdir(path) and sorted(os.listdir(path)) == names for path, names in self.listings.items())
            and all(resolve(key) == path for key, path in self.resolutions.items())
        )


def get_or_build[T](
    variant: object, path: str, text: str | None, options: Options, build: Callable[[], tuple[ModuleGraph, T]]
) -> T:
    """The result of `build`, from the cache if possible.

    The entry is `text`, or else the file at `path`. The `repr` of `variant` must cover whatever else the result
    depends on, such as the kind of output.
    """
    # What a Python function depends on is unknown, and a pipe can be read only once.
    if options.extra_passes or not should_cache_code() or (text is None and not os.path.isfile(path)):
        return build()[1]
    entry = path, os.path.realpath(path), os.getcwd(), text
    # The order of a set differs between processes.
    settings = [sorted(each) if isinstance(each, frozenset) else each for each in options._replace(job_count=None)]
    versions = __version__, llvmlite.__version__, cache.hash_compiler_files()
    key = repr((versions, get_compiler_switches(), settings, variant, entry))
    if data := cache.load(_KIND, key):
        cached: tuple[_Inputs, T] = _Unpickler(io.BytesIO(data)).load()
        if cached[0].are_unchanged():
            return cached[1]

    start_time = time.time_ns()
    graph, result = build()
    paths = [*graph.files_read, *([path] if text is None else [])]
    digests = {os.path.abspath(each): _hash_file(each, unmodified_since=start_time) for each in paths}
    if None not in digests.values():
        stream = io.BytesIO()
        inputs = _Inputs(digests | dict.fromkeys(graph.files_missing), graph.listings, graph.resolutions)
        _Pickler(stream, pickle.HIGHEST_PROTOCOL).dump((inputs, result))
        cache.store(_KIND, key, stream.getvalue())
    return result


def _hash_file(path: str, unmodified_since: int | None = None) -> bytes | None:
    """None if the file can't be read, or has been modified after `unmodified_since`, in nanoseconds."""
    try:
        with open(path, "rb") as file:
            digest = blake2b(file.read()).digest()
            is_modified = unmodified_since is not None and os.fstat(file.fileno()).st_ctime_ns > unmodified_since
    except OSError:
        return None
    return None if is_modified else digest


class _Pickler(pickle.Pickler):
    """Omits bindings, which refer to the whole syntax tree. After compilation, only their presence matters."""

    def persistent_id(self, item: object) -> bool | None:
        return True if isinstance(item, Binding.__value__) else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, placeholder: bool) -> bool:
        return placeholder
