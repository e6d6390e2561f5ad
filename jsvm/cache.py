"""A disk cache for whatever is slow to make and can be made again.

Entries are bytes, named by a kind and a key that must cover everything they depend on. Their directory must be one that
only this user can write, because callers unpickle or run them. A cache that is missing, read-only, shared or damaged
costs time and nothing else, and any number of processes may use it at once.
"""

import functools
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b

_MAX_BYTES = 512 << 20
_MAX_ENTRIES = 10_000
_SUFFIX = ".jsvm-cache"
_CHECKSUM_SIZE = 4
_EVICTIONS_PER_TURNOVER = 64
_PACKAGE_DIRECTORY = os.path.dirname(os.path.abspath(__file__))


def get_directory() -> str:
    """Where entries are kept: `JSVM_CACHE_DIR`, or `jsvm` in the user's cache directory."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
    return os.environ.get("JSVM_CACHE_DIR") or os.path.join(base, "jsvm")


def cached(kind: str, key: bytes | str, make: Callable[[], bytes]) -> bytes:
    """The entry for a key, made and stored first if need be."""
    data = load(kind, key)
    if data is None:
        data = make()
        store(kind, key, data)
    return data


def load(kind: str, key: bytes | str) -> bytes | None:
    """The entry for a key, unless it is missing or damaged."""
    try:
        with open(path := _get_private_path(kind, key), "rb", buffering=0) as file:
            checksum, data = file.read(_CHECKSUM_SIZE), file.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # Eviction goes by this time.
    return data if checksum == _compute_checksum(data) else None


def store(kind: str, key: bytes | str, data: bytes) -> None:
    store_all(kind, [(key, data)])


def store_all(kind: str, entries: Iterable[tuple[bytes | str, bytes]]) -> None:
    """Stores each pair of a key and its data, if possible. A reader never sees a partial entry."""
    with suppress(OSError):
        os.makedirs(get_directory(), mode=0o700, exist_ok=True)
        share = 0.0
        for key, data in entries:
            path = _get_private_path(kind, key)
            temporary_path = f"{path}.{os.urandom(8).hex()}{_SUFFIX}"
            with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(_compute_checksum(data) + data)
            os.replace(temporary_path, path)
            share += max(len(data) / _MAX_BYTES, 1 / _MAX_ENTRIES)
        # Eviction scans the directory, so it is left to chance, in proportion to the share of the limits just used.
        if os.urandom(1)[0] < 256 * share * _EVICTIONS_PER_TURNOVER:
            _evict()


@functools.cache
def hash_compiler_files() -> str:
    """A key for the compiler's own files, since a checkout changes while its version number stays the same."""
    stamps = [sys.version, _PACKAGE_DIRECTORY]
    for directory, subdirectories, names in os.walk(_PACKAGE_DIRECTORY, followlinks=True):
        subdirectories[:] = sorted(name for name in subdirectories if name != "__pycache__")
        for name in sorted(names):
            status = os.stat(f"{directory}/{name}")
            stamps.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return blake2b(os.fsencode("\n".join(stamps))).hexdigest()


def _get_private_path(kind: str, key: bytes | str) -> str:
    status = os.stat(directory := get_directory())
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
        raise PermissionError("others can write to the cache directory")
    digest = blake2b(key.encode("utf-8", "surrogatepass") if isinstance(key, str) else key, digest_size=20)
    return os.path.join(directory, f"{kind}-{digest.hexdigest()}{_SUFFIX}")


def _compute_checksum(data: bytes) -> bytes:
    return zlib.crc32(data, len(data) + 1).to_bytes(_CHECKSUM_SIZE, "little")


def _evict() -> None:
    """Removes the least recently used entries beyond the limits, and with them abandoned temporary files."""
    with os.scandir(get_directory()) as listing:
        entries = [entry for entry in listing if entry.name.endswith(_SUFFIX)]
    entries.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    size = 0
    for count, entry in enumerate(entries):
        size += entry.stat().st_size
        if size > _MAX_BYTES or count >= _MAX_ENTRIES:
            os.remove(entry.path)
