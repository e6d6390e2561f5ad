"""Times calls into compiled code: from C beside the same function in C, and from Python beside a lambda."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from timeit import Timer

import jsvm

HERE = Path(__file__).resolve().parent
EXPORTS = HERE / "exports.js"
PYTHON_CALLS = 20_000

Row = tuple[str, float, float]


def from_c(turns: int) -> Iterator[Row]:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    with tempfile.TemporaryDirectory() as directory:

        def run(*command: str | Path) -> str:
            return subprocess.run(command, cwd=directory, check=True, stdout=subprocess.PIPE, text=True).stdout

        run(sys.executable, "-m", "jsvm", EXPORTS, "-o", "exports.o", "--header", "exports.h")
        run(sys.executable, "-m", "jsvm", HERE / "orders.ts", "--instances", "-o", "orders.o", "--header", "orders.h")
        for sources in [HERE / "timer.c", HERE / "reference.c", "exports.o"], [HERE / "orders.c", "orders.o"]:
            run(*compiler, "-O2", "-ffp-contract=off", "-I.", *sources, "-lm", "-pthread", "-o", "timer")
            for line in run("./timer", str(turns)).splitlines():
                name, ours, theirs = line.split("\t")
                yield f"C: {name}", float(ours), float(theirs)


def from_python(turns: int) -> Iterator[Row]:
    def compare(name: str, call: str, *functions: Callable[..., object]) -> Row:
        timers = [Timer(call, "f = function", globals={"function": function}) for function in functions]
        times = [[timer.timeit(PYTHON_CALLS) for timer in timers] for _ in range(turns)]
        ours, theirs = (1e9 * min(column) / PYTHON_CALLS for column in zip(*times, strict=True))
        return f"Python: {name}", ours, theirs

    def compare_all(suffix: str) -> Iterator[Row]:
        yield compare(f"pure export{suffix}", "f(1.5, 2.5)", js.add, lambda a, b: a + b)
        yield compare(f"recursive export{suffix}", "f(1)", js.fibo, lambda n: n if n < 2 else 0)
        yield compare(f"locked export{suffix}", "f(1.5)", js.accumulate, lambda amount: amount + 1.0)

    js = jsvm.load(EXPORTS)
    yield from compare_all("")
    finished = threading.Event()
    threading.Thread(target=finished.wait, daemon=True).start()
    yield from compare_all(", with another thread")
    finished.set()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=40, help="how many timings to take the best of (default: 40)")
    turns = parser.parse_args().turns
    print(f"{'Call':48}{'jsvm, ns':>14}{'beside, ns':>14}{'ratio':>8}")
    for name, ours, theirs in (*from_c(turns), *from_python(turns)):
        print(f"{name:48}{ours:14,.1f}{theirs:14,.1f}{ours / theirs:8.2f}")


if __name__ == "__main__":
    main()
