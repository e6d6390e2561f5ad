#!/usr/bin/env python3
"""Time builds of the given programs, in wall time and at default flags.

  empty      with an empty cache
  first      with the cache as one other, small program leaves it
  unchanged  the first build again
  edited     after a statement is appended to the program

With --baseline, another checkout is timed too, and each figure is followed by the speed-up over its build. To compare
with an earlier commit, first run `git worktree add DIRECTORY COMMIT`. Each program is copied to a temporary file beside
it. The memory is the peak of the largest process.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCENARIOS = ("empty", "first", "unchanged", "edited")
WARM_UP = "console.log([1.5, 'a'].map((x) => x + 1), { key: new Map() });\n"


class BuildError(Exception):
    pass


class Checkout:
    def __init__(self, root: Path, work_directory: Path) -> None:
        self.root = root
        self.work_directory = work_directory
        self.peak_megabytes = 0
        self.warm_cache = work_directory / "warm"
        work_directory.mkdir()
        (source := work_directory / "warm-up.js").write_text(WARM_UP)
        self.time_build(source, self.warm_cache)

    def time_build(self, source: Path, cache: Path) -> float:
        environment = {**os.environ, "PYTHONPATH": str(self.root), "JSVM_CACHE_DIR": str(cache)}
        command = [sys.executable, "-P", "-m", "jsvm", source, "--emit", "exe", "-o", self.work_directory / "program"]
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as build:
            messages = build.stderr.read().decode(errors="replace")
            _, status, usage = os.wait4(build.pid, 0)
        if status:
            raise BuildError(messages.partition("\n")[0])
        self.peak_megabytes = max(self.peak_megabytes, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10))
        return time.perf_counter() - start

    def time_scenarios(self, program: Path, scenarios: Collection[str]) -> dict[str, float]:
        seconds = {}
        self.peak_megabytes = 0
        with (
            tempfile.TemporaryDirectory(dir=self.work_directory) as directory,
            tempfile.NamedTemporaryFile("w", dir=program.parent, suffix=program.suffix, delete_on_close=False) as copy,
        ):
            copy.close()
            source, cache = Path(copy.name), Path(directory, "cache")
            source.write_bytes(program.read_bytes())
            if "empty" in scenarios:
                seconds["empty"] = self.time_build(source, Path(directory, "empty"))
            if set(scenarios) != {"empty"}:
                shutil.copytree(self.warm_cache, cache)
                seconds["first"] = self.time_build(source, cache)
            if "unchanged" in scenarios:
                seconds["unchanged"] = self.time_build(source, cache)
            if "edited" in scenarios:
                source.write_bytes(program.read_bytes() + b'\nconsole.log("edited");\n')
                seconds["edited"] = self.time_build(source, cache)
        return seconds


def print_table(programs: list[Path], scenarios: list[str], checkout: Checkout, baseline: Checkout | None) -> bool:
    """Returns whether `checkout` compiled every program."""
    print(f"{'seconds':24}" + "".join(f"{title:>16}" for title in (*scenarios, "memory (MB)")))
    speed_ups: list[list[float]] = []
    has_failed = False
    for program in programs:
        try:
            seconds = checkout.time_scenarios(program, scenarios)
        except BuildError as error:
            print(f"{program.name:24}failed: {error}")
            has_failed = True
            continue
        cells = [f"{seconds[each]:.2f}" for each in scenarios]
        with suppress(BuildError):  # The baseline may not support the program.
            if baseline:
                old_seconds = baseline.time_scenarios(program, scenarios)
                speed_ups.append([old_seconds[each] / seconds[each] for each in scenarios])
                cells = [f"{cell} ({ratio:.1f}x)" for cell, ratio in zip(cells, speed_ups[-1], strict=True)]
        print(f"{program.name:24}" + "".join(f"{cell:>16}" for cell in (*cells, checkout.peak_megabytes)), flush=True)
    if speed_ups:
        means = map(statistics.geometric_mean, zip(*speed_ups, strict=True))
        print(f"{'geometric mean':24}" + "".join(f"{mean:15.2f}x" for mean in means))
    return not has_failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="+", type=Path, help="such as tests/libraries/*.mjs")
    parser.add_argument("--baseline", type=Path, metavar="DIRECTORY", help="another checkout of jsvm")
    parser.add_argument("--only", action="append", choices=SCENARIOS, help="time this scenario; may be repeated")
    arguments = parser.parse_args()
    scenarios = [each for each in SCENARIOS if each in (arguments.only or SCENARIOS)]
    with tempfile.TemporaryDirectory() as directory:
        checkout = Checkout(ROOT, Path(directory, "current"))
        baseline = Checkout(arguments.baseline.resolve(), Path(directory, "baseline")) if arguments.baseline else None
        return 0 if print_table(arguments.programs, scenarios, checkout, baseline) else 1


if __name__ == "__main__":
    sys.exit(main())
