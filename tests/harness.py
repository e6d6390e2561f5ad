"""Runs jsvm and other programs as a user would, each in a process of its own."""

import os
import re
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
FIBO = ROOT / "examples" / "fibo.js"
MAIN_CPP = ROOT / "c_harness" / "main.cpp"
JSVM = [sys.executable, "-m", "jsvm"]
TIMEOUT = 120
RUNS_ALL_CASES = os.environ.get("JSVM_ALL_CASES") == "1"


def run_command(*command, status=0, env=None, **options):
    """Fails the test unless the exit status equals `status` (None accepts any). `env` adds to the environment."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    result = subprocess.run(
        command,
        env=build_environment(env),
        encoding="utf-8",
        errors="surrogateescape",
        timeout=TIMEOUT,
        **streams | options,
    )
    if status is not None and result.returncode != status:
        pytest.fail(f"exit status {result.returncode}, not {status}:\n{result.stderr[-4000:]}", pytrace=False)
    return result


def run_jsvm(*arguments, **options):
    result = run_command(*JSVM, *arguments, **options)
    assert "Traceback" not in result.stderr
    return result


def build_environment(extra=None):
    return {**os.environ, "PYTHONPATH": str(ROOT), **(extra or {})}


def write_file(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def strip_nullability(header):
    """The header as a compiler other than Clang reads it."""
    return re.sub(r"JSVM_(NULLABLE|NONNULL) ", "", header)


def report_unavailable(reason):
    """Skips the test, except in CI, where nothing may be missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_tool(name):
    return shutil.which(name) or report_unavailable(f"needs {name}")


def require_package(name):
    if not (TESTS / "node_modules" / name).is_dir():
        report_unavailable(f"needs the npm package {name}: install npm and run `make test`")


def find_cxx_compiler():
    return shutil.which("clang++") or require_tool("c++")


def list_programs(directory):
    """The JavaScript and TypeScript files directly in `directory`."""
    return sorted(path for path in directory.iterdir() if path.suffix in (".js", ".mjs", ".cjs", ".ts"))


def expect_recorded_output(result, case):
    assert result.stdout.split("\n") == case.with_suffix(".out").read_text(encoding="utf-8").split("\n")


def run_as_executable(case, directory, *flags, runner=(), env=None):
    run_jsvm(case, *flags, "--emit", "exe", "-o", directory / "program", env=env)
    return run_command(*runner, directory / "program")


class Terminal:
    """A command on a pseudo-terminal that it controls, so that Ctrl-C and line editing behave as in a shell."""

    _EXEC_ON_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"

    def __init__(self, *command, env=None):
        self._primary, secondary = os.openpty()
        self._unread = ""
        self._process = subprocess.Popen(
            [sys.executable, "-c", self._EXEC_ON_TERMINAL, *command],
            stdin=secondary,
            env=build_environment({"TERM": "xterm", "NO_COLOR": "", "INPUTRC": os.devnull, **(env or {})}),
        )
        os.close(secondary)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._primary)

    def type(self, keys):
        os.write(self._primary, keys.encode())

    def read_until(self, pattern):
        """The output, up to the end of the next match."""
        deadline = time.monotonic() + TIMEOUT
        while not (match := re.search(pattern, self._unread)):
            assert self._read(deadline), f"no {pattern!r} in {self._unread!r}"
        output, self._unread = self._unread[: match.end()], self._unread[match.end() :]
        return output

    def finish(self):
        """The exit status, and the remaining output."""
        deadline = time.monotonic() + TIMEOUT
        while self._read(deadline):
            pass
        return self._process.wait(timeout=10), self._unread

    def _read(self, deadline):
        if not select.select([self._primary], [], [], max(0, deadline - time.monotonic()))[0]:
            return False
        try:
            data = os.read(self._primary, 1 << 16)
        except OSError:
            return False
        self._unread += data.decode(errors="replace").replace("\r\n", "\n")
        return bool(data)
