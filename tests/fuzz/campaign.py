"""Runs programs in batches, and traces a batch's failure to the fewest programs that show it."""

from itertools import zip_longest
from typing import NamedTuple

from .engines import Build, build_source, run_in_jsvm, run_in_node
from .generator import THEMES, generate_program, get_theme

# Large enough to share the cost of compiling the runtime; small enough to stay within inference's budget.
_BATCH_SIZE = 100
_MAX_BATCH_CHARACTERS = 40_000  # Dynamic programs are long, and slow to compile.


class Failure(NamedTuple):
    programs: list
    build: Build
    kind: str  # The same for failures that probably have the same cause.
    detail: str
    failing_seed: int | None = None  # The seed of the first program that printed something wrong.


def generate_batches(seeds, size=_BATCH_SIZE):
    pending = {theme: [] for theme in THEMES}
    for seed in seeds:
        pending[theme := get_theme(seed)].append(generate_program(seed))
        if len(pending[theme]) == size or (
            "dynamic" in theme and _count_characters(pending[theme]) > _MAX_BATCH_CHARACTERS
        ):
            yield pending[theme]
            pending[theme] = []
    rest = [program for programs in pending.values() for program in programs]
    yield from (rest[start : start + size] for start in range(0, len(rest), size))


def _count_characters(programs):
    return sum(len(each.get_source()) for each in programs)


def compare_with_node(programs, builds):
    """The first failure, or None."""
    source = build_source(programs)
    expected = run_in_node(source)
    if expected.error:
        return Failure(programs, builds[0], "Node can't run it", expected.error)
    for build in builds:
        actual = run_in_jsvm(source, build)
        if actual.error:
            frames = [line.strip() for line in actual.error.splitlines() if line.startswith("  File")]
            return Failure(programs, build, " ".join([actual.error.partition(":")[0], *frames[-1:]]), actual.error)
        for actual_line, expected_line in zip_longest(actual.lines, expected.lines, fillvalue=""):
            if actual_line != expected_line:
                seed = int((expected_line or expected.lines[-1]).split()[0])
                return Failure(programs, build, "wrong output", f"node: {expected_line}\njsvm: {actual_line}", seed)
    return None


def isolate_failure(failure):
    """Bisects the batch while the failure reproduces."""
    while len(programs := failure.programs) > 1:
        candidates = [each for each in programs if each.seed == failure.failing_seed]
        half = len(programs) // 2
        parts = filter(None, (candidates, programs[:half], programs[half:]))
        smaller = next(filter(None, (compare_with_node(part, [failure.build]) for part in parts)), None)
        if smaller is None:
            break
        failure = smaller
    return failure
