"""Build each implementation of a benchmark, then time them in turn and check every answer."""

import os
import platform
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from peers import BENCHMARKS, TIMEOUT_SECONDS, BenchmarkError, Command, read_output
from results import COMPILERS, ENGINES, PACKAGE_SUITE, Result

CALLS = 6
STARTUP_RUNS = 2
HOSTS = BENCHMARKS / "hosts"
C_FLAGS = ("-O3", "-ffp-contract=off", "-fno-math-errno")


def find_peers(has_quickjs: bool) -> dict[str, str]:
    """The path of each peer that is on PATH."""
    paths = {name: shutil.which(name) for name in (*COMPILERS, *ENGINES, *(["qjs"] if has_quickjs else []))}
    paths["clang"] = shutil.which("clang-19") or paths["clang"]
    return {name: path for name, path in paths.items() if path}


def get_version(program: str) -> str:
    output = subprocess.run(
        [program, "--help" if Path(program).name == "qjs" else "--version"], capture_output=True, text=True
    )
    found = re.search(r"\d+[.-]\d+[.-]\d+", output.stdout)
    return found[0] if found else "(unknown version)"


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"


def _time_startup(command: Command) -> float:
    def time_process() -> float:
        start = time.perf_counter()
        read_output([*command, "1", "1"], timeout=None)  # With a timeout, the wait would poll.
        return (time.perf_counter() - start) * 1e3

    return min(time_process() for _ in range(STARTUP_RUNS))


@dataclass
class Runner:
    build_directory: Path
    jsvm: str | None
    peers: dict[str, str]
    native: bool
    rounds: int

    def __post_init__(self) -> None:
        read_output(["cc", "-O2", HOSTS / "peak.c", "-o", self.build_directory / "peak"])

    def run(self, source: Path, n: float, checksum: float) -> Result:
        result = Result(suite=source.parent.name, name=source.stem)
        try:
            commands = self._build_jsvm(source, result) | self._build_peers(source)
            for _ in range(self.rounds):
                for implementation, command in commands.items():
                    calls = 1 if implementation == "qjs" else CALLS  # An interpreter needs no warm-up.
                    milliseconds, peak_bytes = self._measure(implementation, [*command, str(n), str(calls)], checksum)
                    result.milliseconds[implementation] = min(
                        milliseconds, result.milliseconds.get(implementation, milliseconds)
                    )
                    result.peak_bytes[implementation] = max(peak_bytes, result.peak_bytes.get(implementation, 0))
            if result.suite == PACKAGE_SUITE:
                result.startup_milliseconds = {name: _time_startup(command) for name, command in commands.items()}
        except BenchmarkError as failure:
            result.failure = str(failure)
        return result

    def _build_jsvm(self, source: Path, result: Result) -> dict[str, Command]:
        if not self.jsvm:
            return {}
        obj, program = self.build_directory / "js.o", self.build_directory / "jsvm"
        start = time.perf_counter()
        read_output(
            ["env", "JSVM_NO_CACHE=1", self.jsvm, source, "-o", obj, *(["--cpu", "native"] if self.native else [])]
        )
        result.compile_seconds = time.perf_counter() - start
        result.object_bytes = obj.stat().st_size
        read_output(["cc", "-O2", HOSTS / "host.c", obj, "-lm", "-o", program])
        return {"jsvm": [program]}

    def _build_peers(self, source: Path) -> dict[str, Command]:
        flags = [*C_FLAGS, *(["-march=native"] if self.native else [])]
        c_source = source.with_suffix(".c")
        commands: dict[str, Command] = {}
        for implementation, program in self.peers.items():
            if implementation in ENGINES:
                commands[implementation] = [program, HOSTS / "host.mjs", source]
            elif implementation == "qjs" and source.parent.name == PACKAGE_SUITE:  # It needs them bundled.
                bundle = self.build_directory / "bundle.mjs"
                read_output(["bun", "build", source, "--outfile", bundle])
                commands[implementation] = [program, "--module", HOSTS / "quickjs.mjs", bundle]
            elif implementation in COMPILERS and c_source.exists():
                read_output(
                    [program, *flags, HOSTS / "host.c", c_source, "-lm", "-o", self.build_directory / implementation]
                )
                commands[implementation] = [self.build_directory / implementation]
        return commands

    def _measure(self, implementation: str, command: Command, checksum: float) -> tuple[float, int]:
        """The fastest call of one process in milliseconds, and that process's peak memory in bytes."""
        output = read_output(
            [self.build_directory / "peak", str(TIMEOUT_SECONDS), *command], name=implementation, timeout=None
        )
        *lines, peak_bytes = output.splitlines()
        try:
            calls = [(float(elapsed), float(answer)) for elapsed, answer in map(str.split, lines)]
            fastest = min(elapsed for elapsed, _ in calls)
        except ValueError as error:
            raise BenchmarkError(f"{implementation} printed something other than times and checksums") from error
        for _, answer in calls:
            if answer != checksum:
                raise BenchmarkError(f"{implementation} returned {answer!r}, not {checksum!r}")
        return max(fastest, 1e-3), int(peak_bytes)
