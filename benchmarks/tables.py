"""Write a report into a Markdown page, as tables between `<!-- bench:NAME -->` and `<!-- /bench:NAME -->`.

The names are `machine`, `summary`, and for each suite `SUITE` (times), `SUITE-costs` (memory, compile time and object
size) and `SUITE-startup`. Other text is kept.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from results import ENGINES, PACKAGE_SUITE, TITLES, Report, Result, compute_mean_speed_ups, select_timed

NOT_AVAILABLE = "n/a"


def write_tables(report: Report, page: Path) -> None:
    """Replace each block that the page has."""
    text = page.read_text()
    for name, block in _format_blocks(report).items():
        opening, closing = f"<!-- bench:{name} -->", f"<!-- /bench:{name} -->"
        before, opened, rest = text.partition(opening)
        _, closed, after = rest.partition(closing)
        if not opened:
            continue
        if not closed:
            raise ValueError(f"{page} has {opening} but no {closing}")
        text = f"{before}{opening}\n\n{block}\n\n{closing}{after}"
    page.write_text(text)


def _format_blocks(report: Report) -> dict[str, str]:
    suites = report.group_by_suite()
    times = {"summary": _format_summary(suites)} | {suite: _format_times(results) for suite, results in suites.items()}
    versions = ", ".join(f"{TITLES[implementation]} {version}" for implementation, version in report.versions.items())
    costs = {f"{suite}-costs": _format_costs(select_timed(results)) for suite, results in suites.items()}
    startups = {
        f"{suite}-startup": _format_startups(select_timed(results))
        for suite, results in suites.items()
        if suite == PACKAGE_SUITE
    }
    return {"machine": f"Measured on {report.machine}, with {versions}."} | times | costs | startups


def _format_summary(suites: dict[str, list[Result]]) -> str:
    peers = {"node": "Node", "bun": "Bun", "best-engine": "the faster engine", "clang": "clang"}
    rows = []
    for suite, results in suites.items():
        means = compute_mean_speed_ups(results)
        cells = [
            f"{means[implementation]:.2f}x" if implementation in means else NOT_AVAILABLE for implementation in peers
        ]
        rows.append([suite, f"{len(select_timed(results))} of {len(results)}", *cells])
    table = _format_table(["Suite", "Timed", *(f"Over {title}" for title in peers.values())], rows)
    return (
        f"{table}\n\nGeometric means of jsvm's speed-ups. A speed-up counts only up to twice the speed of the faster C."
    )


def _format_times(results: list[Result]) -> str:
    implementations = _list_implementations(select_timed(results))
    rows = []
    for result in results:
        if result.failure:
            rows.append([result.name, *[NOT_AVAILABLE] * len(implementations), "failed"])
            continue
        times, engine = result.milliseconds, result.find_fastest(ENGINES)
        cells = [
            f"{times[implementation]:.2f}" if implementation in times else NOT_AVAILABLE
            for implementation in implementations
        ]
        rows.append([result.name, *cells, f"{engine / times['jsvm']:.2f}x" if engine else NOT_AVAILABLE])
    return _format_table(
        [
            "Benchmark",
            *(f"{TITLES[implementation]} (ms)" for implementation in implementations),
            "Over the faster engine",
        ],
        rows,
    )


def _format_costs(results: list[Result]) -> str:
    implementations = _list_implementations(results)
    rows = []
    for result in results:
        peaks = [
            f"{result.peak_bytes[implementation] / 1e6:.1f}" if implementation in result.peak_bytes else NOT_AVAILABLE
            for implementation in implementations
        ]
        rows.append([result.name, f"{result.compile_seconds:.1f}", f"{result.object_bytes / 1e3:.1f}", *peaks])
    return _format_table(
        [
            "Benchmark",
            "Compile (s)",
            "Object (kB)",
            *(f"{TITLES[implementation]} (MB)" for implementation in implementations),
        ],
        rows,
    )


def _format_startups(results: list[Result]) -> str:
    implementations = _list_implementations(results)
    header = ["Benchmark", *(f"{TITLES[each]} (ms)" for each in implementations)]
    return _format_table(
        header, ([row.name, *(f"{row.startup_milliseconds[each]:.0f}" for each in implementations)] for row in results)
    )


def _list_implementations(results: list[Result]) -> list[str]:
    return [
        implementation for implementation in TITLES if any(implementation in result.milliseconds for result in results)
    ]


def _format_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    alignment = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, alignment, *rows))
