"""Runs the seeded Math, BigInt and RegExp tests on many more inputs, beside Node. Arguments go to `jsvm run`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from regexp.pattern_generator import generate_dynamic_program, generate_static_program

PATTERN_SEEDS = range(2, 12)
CASES = Path(__file__).with_name("cases")
COUNT_CONSTANTS = {"numbers/math-bits.js": "INPUT_COUNT", "bigint/random-arithmetic.js": "ROUND_COUNT"}


def generate_programs():
    for case_name, constant in COUNT_CONSTANTS.items():
        yield re.sub(rf"(const {constant} = \d+)", r"\1 * 100", (CASES / case_name).read_text())
    for seed in PATTERN_SEEDS:
        yield generate_dynamic_program(seed, 10_000)
        yield generate_static_program(seed, 100)


def list_differing_lines(source):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "case.js")
        path.write_text(source)
        expected = subprocess.check_output(["node", path], text=True)
        actual = subprocess.check_output([sys.executable, "-m", "jsvm", "run", *sys.argv[1:], path], text=True)
    return [line for line, oracle in zip(actual.split("\n"), expected.split("\n"), strict=True) if line != oracle]


if __name__ == "__main__":
    differences = [line for source in generate_programs() for line in list_differing_lines(source)]
    sys.exit("\n".join(["These lines differ from Node's:", *differences]) if differences else 0)
