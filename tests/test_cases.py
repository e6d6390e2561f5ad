"""Every tests/cases/FAMILY/NAME.js must print NAME.out, which tests/record.py records from Node.

A case in rejected/ starts `// error at line N: WORD`, and must fail to compile with that word in an error at that line.
Files in subdirectories are only there to be imported. The slower ways of running take a sample, chosen by the hash of
a case's name; with JSVM_ALL_CASES=1 they take every case.
"""

import re
import zlib

import pytest
from harness import (
    RUNS_ALL_CASES,
    TESTS,
    expect_recorded_output,
    list_programs,
    require_tool,
    run_as_executable,
    run_jsvm,
)

EVERY_CASE = [
    case for family in sorted((TESTS / "cases").iterdir()) if family.is_dir() for case in list_programs(family)
]
REJECTED = [case for case in EVERY_CASE if case.parent.name == "rejected"]
ACCEPTED = [case for case in EVERY_CASE if case not in REJECTED]

# Allocations between collections under stress: few, and more for the cases that allocate heavily.
USUAL_STRESS_INTERVAL = 3
STRESS_INTERVALS = {
    "arrays/other-receivers": 23,
    "bigint/random-arithmetic": 1009,
    "collections/map-and-set": 101,
    "core/array-sort": 23,
    "core/garbage-and-temporaries": 5003,
    "core/long-linked-list": 50021,
    "core/string-building": 1009,
    "errors/runaway": 50021,
    "strings/empty-parts": 50021,
    "strings/sharing": 5003,
    "typed-arrays/resizing-and-halves": 101,
}


def get_case_name(case):
    return f"{case.parent.name}/{case.stem}"


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=get_case_name)


def sample(one_in, purpose):
    return [
        case
        for case in ACCEPTED
        if RUNS_ALL_CASES or zlib.crc32(f"{get_case_name(case)} {purpose}".encode()) % one_in == 0
    ]


@each(ACCEPTED)
def test_default(case):
    expect_recorded_output(run_jsvm("run", case), case)


@each(ACCEPTED)
def test_unoptimised(case):
    expect_recorded_output(run_jsvm("run", "-O0", case), case)


@each(sample(9, "executable"))
def test_executable(case, tmp_path):
    require_tool("cc")
    expect_recorded_output(run_as_executable(case, tmp_path), case)


@each([case for case in ACCEPTED if case.parent.name == "inference" or case in sample(23, "facts")])
def test_facts_hold(case):
    expect_recorded_output(run_jsvm("run", "-O1", case, env={"JSVM_CHECK_FACTS": "1"}), case)


@each([case for case in ACCEPTED if case.parent.name == "saturation" or case in sample(17, "saturated")])
def test_saturated(case):
    environment = {"JSVM_SATURATE": "1", "JSVM_CHECK_FACTS": "1"}
    expect_recorded_output(run_jsvm("run", "-O0", case, env=environment), case)


@each(sample(19, "size"))
def test_optimised_for_size(case):
    expect_recorded_output(run_jsvm("run", "-Os", case), case)


@each([case for case in ACCEPTED if get_case_name(case) in STRESS_INTERVALS or case in sample(5, "stress")])
def test_collector_stress(case):
    interval = STRESS_INTERVALS.get(get_case_name(case), USUAL_STRESS_INTERVAL)
    expect_recorded_output(run_jsvm("run", "-O2", case, env={"JSVM_GC_STRESS": str(interval)}), case)


# arm64 has a fused multiply-add, which must never change a result of Math.
@each(sorted({*sample(17, "aarch64"), *(case for case in ACCEPTED if case.stem == "math-bits")}))
def test_aarch64(case, tmp_path):
    compiler = require_tool("aarch64-linux-gnu-gcc")
    emulator = [require_tool("qemu-aarch64")]
    done = run_as_executable(
        case, tmp_path, "--target", "aarch64-linux-gnu", runner=emulator, env={"CC": f"{compiler} -static"}
    )
    expect_recorded_output(done, case)


@each(sample(244, "system"))
def test_on_other_systems(case, system):
    """At -O0, which compiles fastest and uses the same runtime; every ninth case is optimised."""
    level = "-O2" if zlib.crc32(get_case_name(case).encode()) % 9 == 0 else "-O0"
    compiler = f"{require_tool(system.c_compiler)} -static"
    run_jsvm(case, level, "--target", system.triple, "--emit", "exe", "-o", "program.exe", env={"CC": compiler})
    expect_recorded_output(system.run(), case)


@each(REJECTED)
def test_rejected(case, tmp_path):
    line, word = re.match(r"// error at line (\d+): (.+)", case.read_text(encoding="utf-8")).groups()
    done = run_jsvm(case, "-o", tmp_path / "case.o", status=1)
    messages = re.findall(rf"{re.escape(case.name)}:{line}:\d+: error: (.*)", done.stderr)
    assert messages and word.strip().lower() in messages[0].lower(), done.stderr
    assert not any(tmp_path.iterdir())
