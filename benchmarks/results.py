"""What a run of the benchmarks found, its JSON form, and the speed-ups that follow from it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean

ENGINES = ("node", "bun")
COMPILERS = ("clang", "gcc")
PACKAGE_SUITE = "packages"  # It is also timed on QuickJS, and from the start of a process.
TITLES = {"jsvm": "jsvm", "clang": "clang", "gcc": "gcc", "node": "Node", "bun": "Bun", "qjs": "QuickJS"}

ByImplementation = dict[str, float]


@dataclass
class Result:
    """One benchmark. If it has a `failure`, its measurements mean nothing."""

    suite: str
    name: str
    milliseconds: ByImplementation = field(default_factory=dict)
    peak_bytes: ByImplementation = field(default_factory=dict)
    startup_milliseconds: ByImplementation = field(default_factory=dict)  # Of a process that calls `run(1)`.
    compile_seconds: float = 0
    object_bytes: int = 0
    failure: str = ""

    def find_fastest(self, implementations: Iterable[str]) -> float | None:
        return min(
            (
                self.milliseconds[implementation]
                for implementation in implementations
                if implementation in self.milliseconds
            ),
            default=None,
        )

    def compute_speed_ups(self) -> ByImplementation:
        """Speed-ups of jsvm (without it, of the fastest peer) over each peer; above 1 is ahead."""
        groups = {"node": ["node"], "bun": ["bun"], "best-engine": ENGINES, "clang": ["clang"], "best-c": COMPILERS}
        peers = {label: time for label, group in groups.items() if (time := self.find_fastest(group))}
        ours = self.milliseconds.get("jsvm") or min(peers.values(), default=0)
        # A speed-up counts up to twice C's speed, so that one outlier can't dominate the mean.
        ours = max(ours, peers.get("best-c", 0) / 2)
        return {label: time / ours for label, time in peers.items()}


def select_timed(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if not result.failure]


def compute_mean_speed_ups(results: Iterable[Result]) -> ByImplementation:
    """The geometric mean over each peer that took part in every benchmark."""
    rows = [result.compute_speed_ups() for result in select_timed(results)]
    peers = [
        implementation for implementation in (rows[0] if rows else ()) if all(implementation in row for row in rows)
    ]
    return {implementation: geometric_mean(row[implementation] for row in rows) for implementation in peers}


@dataclass
class Report:
    machine: str
    versions: dict[str, str]
    native: bool
    results: list[Result]

    def group_by_suite(self) -> dict[str, list[Result]]:
        suites: dict[str, list[Result]] = {}
        for result in self.results:
            suites.setdefault(result.suite, []).append(result)
        return suites

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n")

    @staticmethod
    def load(path: Path) -> Report:
        try:
            saved = json.loads(path.read_text())
            return Report(**saved | {"results": [Result(**result) for result in saved["results"]]})
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} was not written by --save") from error
