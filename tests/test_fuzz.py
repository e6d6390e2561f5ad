"""A short seeded run of the fuzzer finds nothing, and does find a compiler that leaves out one kind of guard."""

import sys

import pytest
from fuzz.generator import generate_program
from harness import ROOT, require_tool, run_command

# The fuzzer forks, which a process with pytest's threads must not, so each test starts it afresh.
FUZZ = [sys.executable, "-m", "tests.fuzz"]


def test_programs_depend_only_on_their_seed():
    sources = [generate_program(seed).get_source() for seed in range(200)]
    assert sources == [generate_program(seed).get_source() for seed in range(200)]
    assert len(set(sources)) == len(sources)


@pytest.mark.parametrize("build", ["O2", "stress", "facts"])
def test_quick_run(build, tmp_path):
    require_tool("node")
    process = run_command(
        *FUZZ, "--seed=0", "--count=80", "--builds", build, f"--out={tmp_path}", "--no-shrink", status=None, cwd=ROOT
    )
    assert process.returncode == 0 and "80 programs passed" in process.stdout, process.stdout + process.stderr


@pytest.mark.parametrize("guard", ["overflow", "negative-zero", "bounds"])
def test_a_missing_guard_is_caught(guard):
    require_tool("node")
    assert "caught" in run_command(sys.executable, "-m", "tests.fuzz.fault_injection", guard, cwd=ROOT).stdout
