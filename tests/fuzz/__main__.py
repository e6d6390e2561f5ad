"""python -m tests.fuzz [--seed S] [--count N]: tries the programs with seeds S to S + N - 1."""

import argparse
import os
import random
import sys
from collections import Counter
from pathlib import Path

from .campaign import compare_with_node, generate_batches, isolate_failure
from .engines import BUILDS, build_source, preload_compiler
from .generator import THEMES, get_seeds
from .shrink import shrink_failure


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="the first seed; random by default")
    parser.add_argument("--count", type=int, default=5000, help="how many programs to try")
    parser.add_argument("--theme", type=int, choices=range(len(THEMES)), help="try only the seeds of this theme")
    parser.add_argument("--builds", nargs="+", choices=BUILDS, default=BUILDS, help="which to compare with Node")
    parser.add_argument("--rotate", action="store_true", help="give each batch one of the builds, in rotation")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"), help="where to save programs that fail")
    parser.add_argument("--no-shrink", action="store_true", help="save failing programs without reducing them")
    arguments = parser.parse_args()

    print(f"seed {arguments.seed}", flush=True)
    preload_compiler()
    passed_by_build = Counter()
    passed = failed = 0
    for index, programs in enumerate(generate_batches(get_seeds(arguments.seed, arguments.count, arguments.theme))):
        names = list(arguments.builds)
        if arguments.rotate:
            names = [names[(arguments.seed + index) % len(names)]]
        if failure := compare_with_node(programs, [BUILDS[name] for name in names]):
            failed += 1
            report_failure(failure if arguments.no_shrink else shrink_failure(isolate_failure(failure)), arguments.out)
        else:
            passed += len(programs)
            passed_by_build.update(dict.fromkeys(names, len(programs)))
        counts = ", ".join(f"{name} {count}" for name, count in passed_by_build.items())
        cpu_seconds = sum(os.times()[:4])
        print(f"{passed} programs passed ({counts}), {failed} batches failed, {cpu_seconds:.0f} s of CPU", flush=True)
    return bool(failed)


def report_failure(failure, output_directory):
    output_directory.mkdir(parents=True, exist_ok=True)
    path = output_directory / f"{failure.programs[0].seed}.cjs"
    path.write_text(build_source(failure.programs))
    variables = " ".join(f"{name}={value}" for name, value in failure.build.environment.items())
    command = f"{variables} jsvm run -O{failure.build.level} {path}"
    sources = [
        each.get_source()
        for each in failure.programs
        if len(failure.programs) == 1 or each.seed == failure.failing_seed
    ]
    print(
        "", f"FAILED ({failure.kind}): {command}", *sources, *failure.detail.splitlines()[-8:], "", sep="\n", flush=True
    )


if __name__ == "__main__":
    sys.exit(main())
