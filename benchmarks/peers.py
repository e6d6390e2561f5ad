"""Fetch and start the programs that the benchmarks need. Any failure raises `BenchmarkError`."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent
TIMEOUT_SECONDS = 300

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """An implementation did not build, crashed or answered wrongly."""


def read_output(command: Command, *, name: str = "", timeout: float | None = TIMEOUT_SECONDS) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchmarkError(str(error)) from error
    if done.returncode:
        reason = done.stderr.strip().partition("\n")[0]
        raise BenchmarkError(f"{name or Path(command[0]).name} exited {done.returncode}: {reason}")
    return done.stdout


def fetch_peers() -> None:
    """Install what package.json lists, unless that is done, and put its Node and Bun first on PATH."""
    modules = BENCHMARKS / "node_modules"
    stamp = modules / ".installed"
    if not stamp.exists() or stamp.stat().st_mtime < (BENCHMARKS / "package.json").stat().st_mtime:
        if not shutil.which("npm"):
            raise BenchmarkError("npm is needed to fetch Node, Bun and the libraries; --no-fetch uses those on PATH")
        print("Fetching Node, Bun and the libraries...", flush=True)
        flags = ["--include=dev", "--no-package-lock", "--no-audit", "--no-fund"]
        read_output(["npm", "install", "--prefix", BENCHMARKS, *flags], timeout=None)
        stamp.touch()
    os.environ["PATH"] = f"{modules / '.bin'}{os.pathsep}{os.environ['PATH']}"
