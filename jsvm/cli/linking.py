"""Makes libraries and executables from an object, with the system's tools: `CC` and `AR`, or else the usual ones.

The tools work in a temporary directory, so a failure leaves nothing behind.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile

from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError


def make_static_library(code: bytes, member: str, target: Target) -> bytes:
    """`member` is the object's name in the archive."""
    is_native_format = target.os == sys.platform
    usual = ("ar", "llvm-ar") if is_native_format else ("llvm-ar",)
    archiver = _find_tool("AR", "an archiver", target, (f"{_get_cross_prefix(target)}ar", *usual))
    # No dates or owners, so that builds can be reproduced. Apple's ar lacks D, and reads ZERO_AR_DATE instead.
    mode = "rcs" if sys.platform == "darwin" else "rcsD"
    with _BuildDirectory(code, member) as directory:
        return directory.run([*archiver, mode, directory.product, directory.object])


def make_shared_library(code: bytes, file_name: str, exports: list[str], target: Target) -> bytes:
    """The host's functions that the code imports are left for the loader to find, where the system allows that."""
    if target.os == "darwin":
        flags = [
            "-dynamiclib",
            *_format_linker_flags("-install_name", f"@rpath/{file_name}", "-undefined", "dynamic_lookup"),
        ]
    elif target.os == "linux":
        flags = ["-shared", *_format_linker_flags(f"-soname={file_name}")]
    elif target.is_msvc:
        flags = ["-shared", *_format_linker_flags(*(f"/export:{symbol}" for symbol in exports))]
    else:
        flags = ["-shared"]
    return _link(code, flags, target)


def make_executable(code: bytes, target: Target) -> bytes:
    return _link(code, [], target)


def _link(code: bytes, flags: list[str], target: Target) -> bytes:
    prefix = _get_cross_prefix(target)
    usual = ("cc", "clang", "gcc") if target.is_host else (f"{prefix}gcc", f"{prefix}clang")
    compiler = _find_tool("CC", "a C compiler", target, usual)
    if target.os == "darwin":
        flags = [*flags, *_format_linker_flags("-dead_strip")]
    elif not target.is_msvc:
        flags = [*flags, *_format_linker_flags("--gc-sections", "--as-needed"), "-lm"]
    if target.os == "linux":
        flags.append("-pthread")
    if target.environment == "android":  # Devices may have 16 KB pages, and older NDKs align segments to 4 KB.
        flags += _format_linker_flags("-z", "max-page-size=16384")
    with _BuildDirectory(code, "program.o") as directory:
        return directory.run([*compiler, directory.object, "-o", directory.product, *flags])


def _format_linker_flags(*words: str) -> list[str]:
    """Unlike -Wl, this doesn't split a word at its commas."""
    return [each for word in words for each in ("-Xlinker", word)]


def _get_cross_prefix(target: Target) -> str:
    return target.triple.replace("-unknown", "").replace("windows-gnu", "mingw32") + "-"


def _find_tool(variable: str, description: str, target: Target, candidates: tuple[str, ...]) -> list[str]:
    if chosen := os.environ.get(variable, "").strip():
        try:
            return [chosen] if shutil.which(chosen) else shlex.split(chosen)
        except ValueError as error:
            raise CompileError.at(None, f"{variable} is not a valid command: {error}") from None
    for candidate in candidates:
        if shutil.which(candidate):
            return [candidate]
    needed = description if target.is_host else f"{description} for {target.triple}"
    suggestion = f"install one or name it in {variable}; --emit obj needs no other tool"
    raise CompileError.at(None, f"this kind of output needs {needed}, and none was found", suggestion)


class _BuildDirectory:
    """A temporary directory that holds the object file."""

    def __init__(self, code: bytes, name: str) -> None:
        self._code = code
        self._directory = tempfile.TemporaryDirectory(prefix="jsvm-")
        self.object = os.path.join(self._directory.name, name)
        self.product = os.path.join(self._directory.name, "product.out")

    def __enter__(self) -> _BuildDirectory:
        return self

    def __exit__(self, *_: object) -> None:
        self._directory.cleanup()

    def run(self, command: list[str]) -> bytes:
        """Runs `command`, and returns the contents of the file `product` that it writes."""
        with open(self.object, "wb") as file:
            file.write(self._code)
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                env={**os.environ, "ZERO_AR_DATE": "1"},
            )
        except OSError as error:
            raise CompileError.at(None, f"cannot run '{command[0]}': {error.strerror}") from None
        if done.returncode or not os.path.exists(self.product):
            tool_output = done.stdout.strip()
            raise CompileError.at(
                None, f"'{command[0]}' failed with status {done.returncode}", notes=[tool_output] if tool_output else []
            )
        sys.stderr.write(done.stdout)
        with open(self.product, "rb") as product:
            return product.read()
