#!/usr/bin/env python3
"""Time benchmarks side by side: jsvm's object file, plain C, warmed-up Node and Bun.

A benchmark is NAME.mjs (exports `run(n)`), an entry in its directory's sizes.json and, where there is one, NAME.c
(defines `double run(double)`). Each implementation calls run(n) six times in one process; its fastest call over all
rounds counts, so the engines are measured with a warm JIT. Missing peers are left out. "best" is the faster of two, per
benchmark.
Exits 1 if an implementation fails to build or returns a wrong checksum.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from chart import draw_chart
from peers import BENCHMARKS, BenchmarkError, fetch_peers
from results import Report, Result, compute_mean_speed_ups, select_timed
from runner import Runner, describe_machine, find_peers, get_version
from tables import write_tables

SUITE_NAMES = ("untuned-kernels", "untuned-programs", "kernels", "programs", "libraries", "packages", "cliffs")
SUITES = [BENCHMARKS / suite for suite in SUITE_NAMES]
DOCS = BENCHMARKS.parent / "docs"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("directories", nargs="*", type=Path, default=SUITES, help=f"default: {', '.join(SUITE_NAMES)}")
    add("--jsvm", default=os.environ.get("JSVM", "jsvm"), help="the compiler to time")
    add("--native", action="store_true", help="tune jsvm and C to this CPU")
    add("--quickjs", action="store_true", help="also time the qjs on PATH, for the suite of packages")
    add("--peers-only", action="store_true", help="leave jsvm out")
    add("--no-fetch", action="store_true", help="install nothing, and take Node and Bun from PATH")
    add("--only", nargs="+", metavar="NAME", help="run just these benchmarks")
    add("--goal", type=float, default=0, help="exit 1 if a directory's mean over the best engine is below this")
    add("--rounds", type=int, default=2, help="processes for each implementation (default: 2)")
    add("--save", type=Path, metavar="JSON", help="write the results here")
    add("--load", type=Path, metavar="JSON", help="time nothing, and use saved results")
    add("--write-docs", type=Path, nargs="?", const=DOCS, metavar="DIR", help="update performance.md and speed.svg")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if args.native and args.write_docs:
        parser.error("--write-docs needs a run with default flags, not --native")
    return args


def run_benchmarks(args: argparse.Namespace) -> Report:
    sizes = {
        directory.resolve() / f"{name}.mjs": size
        for directory in args.directories
        for name, size in json.loads((directory / "sizes.json").read_text()).items()
        if not args.only or name in args.only
    }
    if unknown := sorted(set(args.only or ()) - {source.stem for source in sizes}):
        raise BenchmarkError(f"no benchmark named {', '.join(unknown)}")
    if not args.no_fetch:
        fetch_peers()
    peers = find_peers(args.quickjs)
    report = Report(
        describe_machine(),
        {implementation: get_version(path) for implementation, path in peers.items()},
        args.native,
        [],
    )
    with tempfile.TemporaryDirectory() as build_directory:
        runner = Runner(Path(build_directory), None if args.peers_only else args.jsvm, peers, args.native, args.rounds)
        for source, size in sizes.items():
            report.results.append(runner.run(source, size["n"], size["checksum"]))
            print(describe_result(report.results[-1]), flush=True)
    return report


def describe_result(result: Result) -> str:
    if result.failure:
        return f"{result.name:18} FAILED: {result.failure}"
    times = "  ".join(f"{implementation} {time:7.1f}" for implementation, time in result.milliseconds.items())
    gains = " ".join(f"{implementation} {gain:.2f}x" for implementation, gain in result.compute_speed_ups().items())
    peaks = "  ".join(f"{implementation} {peak / 1e6:7.1f}" for implementation, peak in result.peak_bytes.items())
    if result.object_bytes:
        peaks += f" | compiled in {result.compile_seconds:.1f} s to {result.object_bytes / 1e3:.1f} kB"
    return f"{result.name:18} ms: {times} | speed-up over {gains}\n{'':18} MB: {peaks}"


def summarise_suite(suite: str, results: list[Result]) -> str:
    passed = select_timed(results)
    means = " ".join(f"{implementation}={mean:.2f}" for implementation, mean in compute_mean_speed_ups(passed).items())
    worst = min((result.compute_speed_ups().get("node", 0) for result in passed), default=0)
    counts = f"timed={len(passed)} failed={len(results) - len(passed)}"
    return f"{suite}: {counts} geomean speed-up: {means} worst-over-node={worst:.2f}"


def write_docs(report: Report, docs: Path) -> None:
    if not all({"jsvm", "node"} <= result.milliseconds.keys() for result in select_timed(report.results)):
        raise BenchmarkError("--write-docs needs the times of both jsvm and Node")
    if report.native:
        raise BenchmarkError("--write-docs needs a run with default flags, not --native")
    write_tables(report, docs / "performance.md")
    (docs / "speed.svg").write_text(draw_chart(report))


def main() -> int:
    args = parse_arguments()
    try:
        report = Report.load(args.load) if args.load else run_benchmarks(args)
        for suite, results in report.group_by_suite().items():
            print(summarise_suite(suite, results))
        if args.save:
            report.save(args.save)
        if args.write_docs:
            write_docs(report, args.write_docs)
    except (BenchmarkError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    means = [compute_mean_speed_ups(results).get("best-engine", 0) for results in report.group_by_suite().values()]
    failed = any(result.failure for result in report.results)
    return 1 if failed or not means or min(means) < args.goal else 0


if __name__ == "__main__":
    sys.exit(main())
