"""Times calls from Python beside two embedded engines. Needs `pip install mini-racer quickjs-ng`, and `make bench`."""

import argparse
import atexit
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import Timer
from types import ModuleType

import quickjs
from py_mini_racer import MiniRacer

import jsvm

BENCHMARKS = Path(__file__).resolve().parents[1]
ITEM = {"sku": "pen", "cents": 250, "quantity": 4}
PRICE = 'const price = (item) => (item.sku === "pen" ? item.cents * item.quantity : 0);'
ITEM_TYPE = "{ sku: string, cents: number, quantity: number }"
PAGE = BENCHMARKS.parent / "docs" / "python.md"
SECONDS_PER_TURN = 0.02

type Call = Callable[[], object]


def make_engine_calls(script: str, name: str, argument: object) -> dict[str, Call]:
    """The fastest way that each engine has to call the global function `name`. QuickJS takes a dict only as JSON."""
    racer, context = MiniRacer(), quickjs.Context()
    racer.eval(script)
    context.eval(script)
    racer_function, quick_function = racer.eval(name), context.eval(name)
    atexit.register(racer.close)  # Its functions don't keep it alive.
    if isinstance(argument, str):
        return {"mini-racer": lambda: racer_function(argument), "quickjs-ng": lambda: quick_function(argument)}
    return {
        "mini-racer": lambda: racer.call(name, argument),
        "quickjs-ng": lambda: quick_function(context.parse_json(json.dumps(argument))),
    }


def load_as_package(source: str) -> ModuleType:
    with TemporaryDirectory() as directory, chdir(directory):
        package_directory = Path("node_modules/price")
        package_directory.mkdir(parents=True)
        (package_directory / "package.json").write_text('{"type": "module", "main": "index.js"}')
        (package_directory / "index.js").write_text(source)
        return jsvm.load("price")


def compare_calls(title: str, calls: dict[str, Call], turn_count: int) -> None:
    """Uses the process's CPU time, since mini-racer runs JavaScript on a thread of its own."""
    if len({call() for call in calls.values()}) != 1:
        sys.exit(f"{title}: the results differ")
    timers = {name: Timer(call, timer=time.process_time) for name, call in calls.items()}
    best = {name: timer.timeit(3) / 3 for name, timer in timers.items()}
    for _ in range(turn_count):
        for name, timer in timers.items():
            call_count = max(1, round(SECONDS_PER_TURN / best[name]))
            best[name] = min(best[name], timer.timeit(call_count) / call_count)
    fastest_engine = min(seconds for name, seconds in best.items() if not name.startswith("jsvm"))
    print(title)
    for name, seconds in best.items():
        print(f"  {name:20}{seconds * 1e6:12,.2f} µs{fastest_engine / seconds:8.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=40, help="how many timings to take the best of (default: 40)")
    parser.add_argument("--packages", type=Path, default=BENCHMARKS, help="the directory with marked in node_modules")
    arguments = parser.parse_args()

    declared = jsvm.compile(f"/** @param {{{ITEM_TYPE}}} item */ export {PRICE}").price
    dynamic = jsvm.compile(f"/** @param {{any}} item */ export {PRICE}").price
    package = load_as_package(f"export {PRICE}")
    calls = {
        "jsvm, declared": lambda: declared(ITEM),
        "jsvm, dynamic": lambda: dynamic(ITEM),
        "jsvm, by name": lambda: package.price(ITEM),
    }
    compare_calls("A small call with a dict", calls | make_engine_calls(PRICE, "price", ITEM), arguments.turns)

    os.chdir(arguments.packages)
    page, parse = PAGE.read_text(encoding="utf-8"), jsvm.load("marked").parse
    bundle = Path("node_modules/marked/lib/marked.umd.js").read_text(encoding="utf-8")
    calls = {"jsvm": lambda: parse(page)} | make_engine_calls(bundle, "marked.parse", page)
    compare_calls(f"{len(page):,} characters of Markdown", calls, arguments.turns)


if __name__ == "__main__":
    main()
