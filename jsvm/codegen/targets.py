"""The machines that code can be made for. LLVM ends the process on an unknown CPU, so every name is checked here."""

import os
import re
import sys
from typing import NamedTuple

from jsvm.diagnostics import CompileError

_ARCHITECTURES = {"x86_64": "x86_64", "amd64": "x86_64", "x64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
_APPLE_VERSION = r"(\d{1,2}(?:\.\d{1,2}){0,2})?"
_MIN_ANDROID_API_LEVEL = 23  # The first whose C library defines `stdout` and `stderr`.

_X86_WITHOUT_AVX2 = (
    "x86-64", "x86-64-v2", "core2", "penryn", "nehalem", "westmere", "sandybridge", "ivybridge", "silvermont",
    "goldmont", "goldmont-plus", "tremont", "btver2", "bdver1", "bdver2", "bdver3",
)  # fmt: skip
_X86_WITH_AVX2 = (
    "x86-64-v3", "x86-64-v4", "haswell", "broadwell", "skylake", "skylake-avx512", "cascadelake", "icelake-client",
    "icelake-server", "tigerlake", "rocketlake", "alderlake", "raptorlake", "meteorlake", "arrowlake", "lunarlake",
    "sapphirerapids", "emeraldrapids", "graniterapids", "znver1", "znver2", "znver3", "znver4", "znver5",
)  # fmt: skip
_ARM = (
    "generic", "cortex-a53", "cortex-a55", "cortex-a57", "cortex-a72", "cortex-a73", "cortex-a75", "cortex-a76",
    "cortex-a77", "cortex-a78", "cortex-a510", "cortex-a710", "cortex-x1", "cortex-x2", "cortex-x3", "neoverse-n1",
    "neoverse-n2", "neoverse-v1", "neoverse-v2", "ampere1", "apple-a7", "apple-a12", "apple-a13", "apple-a14",
    "apple-a15", "apple-a16", "apple-a17", "apple-m1", "apple-m2", "apple-m3", "apple-m4",
)  # fmt: skip
CPUS = {"x86_64": _X86_WITHOUT_AVX2 + _X86_WITH_AVX2, "aarch64": _ARM}

KNOWN_TRIPLES = (
    "x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-linux-musl", "aarch64-linux-musl",
    "aarch64-linux-android", "x86_64-linux-android", "x86_64-apple-macos",
    "arm64-apple-macos", "arm64-apple-ios", "arm64-apple-ios-simulator", "x86_64-apple-ios-simulator",
    "x86_64-windows-msvc", "aarch64-windows-msvc", "x86_64-windows-gnu", "aarch64-windows-gnu",
)  # fmt: skip


class Target(NamedTuple):
    """`os` and `arch` are as the core sees them, so iOS is "darwin" and Android "linux". The rest is LLVM's."""

    triple: str
    os: str
    arch: str
    cpu: str
    features: str = ""

    @staticmethod
    def parse(triple: str | None = None, cpu: str | None = None) -> Target:
        """By default, this machine's system, and any CPU that it runs on. Raises CompileError on an unknown name."""
        target = _parse_triple(_get_host_triple() if triple is None else triple)
        if cpu is None:
            return target
        if cpu == "native":
            if not target.is_host_architecture:
                raise CompileError.at(None, f"the CPU 'native' is not a CPU for {target.arch}")
            from jsvm.codegen.llvm import get_host_cpu

            name, features = get_host_cpu()
            return target._replace(cpu=name, features=features)
        if cpu not in CPUS[target.arch]:
            known = ", ".join(("native", *CPUS[target.arch]))
            raise CompileError.at(None, f"unknown CPU '{cpu}' for {target.arch}", f"choose one of {known}")
        return target._replace(cpu=cpu)

    @property
    def has_partitions(self) -> bool:
        """Whether a program may be several modules. Only ELF objects can be linked here."""
        return self.os == "linux"

    @property
    def is_host_architecture(self) -> bool:
        return _ARCHITECTURES.get(_get_host_machine()) == self.arch

    @property
    def is_host(self) -> bool:
        """Whether its code is for this kind of machine and system."""
        return self.triple == _parse_triple(_get_host_triple()).triple

    @property
    def environment(self) -> str:
        """The C library's family: "gnu", "musl", "android" or "msvc"; or "" on Apple's systems."""
        return "" if self.os == "darwin" else self.triple.rpartition("-")[2].rstrip("0123456789")

    @property
    def is_msvc(self) -> bool:
        return self.environment == "msvc"

    @property
    def has_avx2(self) -> bool:
        return "+avx2" in self.features.split(",") if self.features else self.cpu in _X86_WITH_AVX2


def _get_host_machine() -> str:
    if sys.platform == "win32":
        return os.environ.get("PROCESSOR_ARCHITECTURE", "").lower()
    return os.uname().machine


def _get_host_triple() -> str:
    return f"{_get_host_machine()}-{sys.platform}"


def _parse_triple(triple: str) -> Target:
    """LLVM takes triples as they come, and picks a wrong object format for many usual spellings."""
    machine, _, rest = triple.lower().partition("-")
    system = re.sub(r"^\w+-(?=linux|macos|darwin|ios|windows|win32|mingw32)", "", rest)  # Without any vendor.
    arch = _ARCHITECTURES.get(machine)
    if arch:
        is_arm = arch == "aarch64"
        cpu = "generic" if is_arm else "x86-64-v2"
        apple = "arm64-apple" if is_arm else "x86_64-apple"
        if match := re.fullmatch(r"linux(?:-(gnu|musl))?", system):
            return Target(f"{arch}-unknown-linux-{match[1] or 'gnu'}", "linux", arch, cpu)
        if match := re.fullmatch(r"(?:linux-)?android(\d{1,3})?", system):
            if (api_level := int(match[1] or _MIN_ANDROID_API_LEVEL)) < _MIN_ANDROID_API_LEVEL:
                raise CompileError.at(None, f"the API level of '{triple}' is below {_MIN_ANDROID_API_LEVEL}")
            return Target(f"{arch}-unknown-linux-android{api_level}", "linux", arch, cpu)
        if match := re.fullmatch(rf"macosx?{_APPLE_VERSION}|darwin[\d.]*", system):
            return Target(f"{apple}-macosx{match[1] or '11.0.0'}", "darwin", arch, "apple-m1" if is_arm else cpu)
        if match := re.fullmatch(rf"ios{_APPLE_VERSION}(-sim|-simulator)?", system):
            suffix = "-simulator" if match[2] or not is_arm else ""
            return Target(f"{apple}-ios{match[1] or '14.0'}{suffix}", "darwin", arch, "apple-a7" if is_arm else cpu)
        if system in ("windows", "windows-msvc", "win32"):
            return Target(f"{arch}-pc-windows-msvc", "windows", arch, cpu)
        if system in ("windows-gnu", "windows-gnullvm", "mingw32", "mingw32ucrt"):
            return Target(f"{arch}-w64-windows-gnu", "windows", arch, cpu)
    raise CompileError.at(None, f"unknown target '{triple}'", f"choose one of {', '.join(KNOWN_TRIPLES)}")
