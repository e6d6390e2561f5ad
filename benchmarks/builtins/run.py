#!/usr/bin/env python3
"""Time each family of built-ins under jsvm and Node, on a small and a large input.

A family is one .js file here, compiled by itself so that inference doesn't merge it with the others. Times are
nanoseconds for each element of the input. "ratio" is jsvm's time over Node's, so below 1 is ahead. "growth" is the
time for an element of the large input over that for one of the small: near 1 if linear, near 200 if quadratic.
Exits 1 if a family fails, or if a case is marked WRONG (its answer isn't Node's), SLOW or GROWS.
"""

import argparse
import os
import sys
from pathlib import Path
from typing import NamedTuple

DIRECTORY = Path(__file__).resolve().parent
sys.path.insert(0, str(DIRECTORY.parent))

from peers import BenchmarkError, Command, fetch_peers, read_output  # noqa: E402

FAMILIES = sorted(path.stem for path in DIRECTORY.glob("*.js"))
SLOW_RATIO = 2
GROWTH_LIMIT = 8  # Allows for a logarithm and for falling out of the cache.
COLUMNS = "{:34}{:>10}{:>10}{:>7}  {:>10}{:>10}{:>7}  {:>7}{:>7}  {}"


class Timing(NamedTuple):
    small: float
    large: float
    answers: str

    @property
    def growth(self) -> float:
        return self.large / self.small


def time_cases(command: Command) -> dict[str, Timing]:
    rows = (line.split("\t") for line in read_output(command).splitlines())
    try:
        return {name: Timing(float(small), float(large), answers) for name, small, large, answers in rows}
    except ValueError as error:
        raise BenchmarkError(f"{command[0]} printed something other than timings") from error


def describe_regression(ours: Timing, node: Timing) -> str:
    if ours.answers != node.answers:
        return f"WRONG: {ours.answers}, not {node.answers}"
    if ours.growth > GROWTH_LIMIT:
        return "GROWS"
    return "SLOW" if max(ours.small / node.small, ours.large / node.large) > SLOW_RATIO else ""


def compare_family(family: str, jsvm: str) -> int:
    """Print a family's table, and return how many of its cases are at regression."""
    source = DIRECTORY / f"{family}.js"
    jsvm_cases, node_cases = time_cases([jsvm, "run", source]), time_cases(["node", source])
    if jsvm_cases.keys() != node_cases.keys():
        raise BenchmarkError("jsvm and Node ran different cases")
    print(COLUMNS.format(f"[{family}]", *["jsvm", "node", "ratio"] * 2, "jsvm", "node", "").rstrip())
    regressions = 0
    for name, ours in jsvm_cases.items():
        node = node_cases[name]
        small = ours.small, node.small, ours.small / node.small
        large = ours.large, node.large, ours.large / node.large
        cells = (f"{figure:.2f}" for figure in (*small, *large, ours.growth, node.growth))
        regression = describe_regression(ours, node)
        print(COLUMNS.format(name, *cells, regression).rstrip(), flush=True)
        regressions += bool(regression)
    return regressions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=f"default: {', '.join(FAMILIES)}")
    parser.add_argument("--jsvm", default=os.environ.get("JSVM", "jsvm"), help="the compiler to time")
    parser.add_argument("--no-fetch", action="store_true", help="install nothing, and take Node from PATH")
    args = parser.parse_args()
    if unknown := [family for family in args.families if family not in FAMILIES]:
        parser.error(f"no family named {', '.join(unknown)}")
    try:
        if not args.no_fetch:
            fetch_peers()
    except BenchmarkError as failure:
        sys.exit(f"error: {failure}")

    print(f"{'':34}{'small input (ns)':>27}  {'large input (ns)':>27}  {'growth':>14}")
    regressions = failed = 0
    for family in args.families or FAMILIES:
        try:
            regressions += compare_family(family, args.jsvm)
        except BenchmarkError as failure:
            failed += 1
            print(f"[{family}] FAILED: {failure}", flush=True)
    print(f"cases at regression: {regressions}, families failed: {failed}")
    return 1 if regressions or failed else 0


if __name__ == "__main__":
    sys.exit(main())
