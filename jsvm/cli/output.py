"""Writes results. A file appears whole or not at all, and never in place of a source file."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from jsvm.diagnostics import CompileError
from jsvm.options import UsageError

STANDARD_OUTPUT = "-"
_DEPFILE_ADVICE = "rename it, or leave out -MD"
_SOURCE_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")


def protect_sources(path: str, sources: Iterable[str]) -> None:
    """Rejects a `path` that is a JavaScript file or one of `sources`, under any of its names."""
    if path == STANDARD_OUTPUT or not os.path.isfile(path):
        return
    is_input = any(os.path.exists(source) and os.path.samefile(path, source) for source in sources)
    if is_input or os.path.realpath(path).endswith(_SOURCE_SUFFIXES):
        raise UsageError.at(None, f"the output would overwrite the source file '{path}'", "name another file with -o")


def write(path: str, data: bytes, is_executable: bool = False) -> None:
    try:
        if path == STANDARD_OUTPUT:
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
        elif is_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data, 0o777 if is_executable else 0o666)
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "to standard output" if path == STANDARD_OUTPUT else f"'{path}'"
        raise CompileError.at(None, f"cannot write {name}: {error.strerror}") from None


def write_text(path: str, text: str) -> None:
    write(path, encode(text))


def encode(text: str) -> bytes:
    """UTF-8, with the bytes of a file name that is not UTF-8 as they were."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # A JavaScript string may hold any lone surrogate.
        return text.encode("utf-8", "backslashreplace")


def is_stream(path: str) -> bool:
    """Whether the destination is a device, a pipe or an open descriptor, which can be written but not replaced."""
    is_descriptor = path in (STANDARD_OUTPUT, "/dev/stdout", "/dev/stderr") or path.startswith("/dev/fd/")
    return is_descriptor or (os.path.exists(path) and not os.path.isfile(path))


def _replace(path: str, data: bytes, mode: int) -> None:
    temporary_path = os.path.join(os.path.dirname(path), f".jsvm-{os.urandom(8).hex()}")
    try:
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        os.replace(temporary_path, path)
    except BaseException:
        with suppress(OSError):
            os.remove(temporary_path)
        raise


def format_dependency_rules(target: str, sources: Iterable[str]) -> str:
    """A depfile. Each source after the first has an empty rule, so that deleting it doesn't stop the next build.

    Make reads `=` as an assignment in a target or in the first prerequisite, and Ninja has no escape for it. So a
    source with `=` comes last, and has no empty rule.
    """
    names = sorted(map(_escape_for_make, dict.fromkeys(sources)), key=lambda name: "=" in name)
    for name in (target, names[0]):
        if "=" in name:
            raise CompileError.at(None, f"a depfile can't start with '{name}', because of its '='", _DEPFILE_ADVICE)
    rule = " \\\n  ".join([f"{_escape_for_make(target)}:", *names])
    return "\n".join([rule, *(f"\n{name}:" for name in names[1:] if "=" not in name), ""])


def _escape_for_make(path: str) -> str:
    """`path` in the syntax that both Make and Ninja read. The rejected characters are part of Make's own syntax."""
    path = path.replace(os.sep, "/")
    if unsupported := re.search(r"[\0-\x1f;|\\]", path):
        message = f"a depfile can't name '{path}', because of its {unsupported[0]!r}"
        raise CompileError.at(None, message, _DEPFILE_ADVICE)
    return re.sub(r"([ #]|:(?!/))", r"\\\1", path).replace("$", "$$")


def format_module_map(path: str, header: str) -> str:
    """A Clang module that is named after `header`, for the module map at `path`."""
    name = re.sub(r"\W", "_", os.path.splitext(os.path.basename(header))[0])
    relative_path = os.path.relpath(header, os.path.dirname(path) or os.curdir).replace(os.sep, "/")
    if re.search(r'["\\\x00-\x1f]', relative_path):
        raise UsageError.at(None, f"a module map can't name the header '{header}'", "rename it")
    return f'module "{name}" {{\n  header "{relative_path}"\n  export *\n}}\n'
