"""The collector on its own, driven by programs in the core dialect."""

import shutil
from pathlib import Path

import pytest
from machine import load

from jsvm.codegen.targets import Target
from jsvm.core_compiler.library import CORE_DIRECTORY, CoreLibrary
from jsvm.ir.graph import Constant, Rep

TREES, SIZES, CYCLES, SHRINKS, WEAK_CHAINS, WEAK_CYCLES, OVERRUN = range(7)


def workloads(working_directory, stress):
    shutil.copytree(CORE_DIRECTORY, working_directory, dirs_exist_ok=True)
    shutil.copy(Path(__file__).parent / "collector" / "workloads.js", working_directory)
    target = Target.parse()
    core = CoreLibrary(target.os, target.arch, stress, str(working_directory))
    # The pipeline would encode their messages.
    for name in ("abortOutOfMemory", "abortInterruptedCall", "checkAndPoisonCells"):
        for instr in core.get_function(name).instrs():
            instr.args = [
                Constant(core.get_string(each.value), Rep.INT)
                if isinstance(getattr(each, "value", None), str)
                else each
                for each in instr.args
            ]
    return load(core.get_function("runWorkload"))


@pytest.fixture
def run(tmp_path):
    """A heap of its own, so that no test counts what another left mapped."""
    return workloads(tmp_path, stress=0)


def test_trees_survive_collections(run):
    assert run(TREES, 14) == 101 * (2**15 - 1)


def test_cells_of_every_size_are_zeroed_and_kept_by_interior_pointers(run):
    assert run(SIZES, 2000) == 0


def test_cyclic_garbage_takes_bounded_memory(run):
    assert 12 <= run(CYCLES, 500) < 50


def test_memory_goes_back_to_the_system(run):
    assert run(SHRINKS, 200) < 50


def test_a_chain_of_ephemerons_lives_through_its_first_key(run):
    assert run(WEAK_CHAINS, 100_000) == 100_000


def test_an_ephemeron_does_not_keep_its_own_key(run):
    assert run(WEAK_CYCLES, 10_000) < 10  # A stale word on the stack may keep a few.


def test_collecting_at_every_allocation(tmp_path):
    run = workloads(tmp_path, stress=1)
    assert run(TREES, 5) == 101 * (2**6 - 1)
    assert run(SIZES, 200) == 0
    assert run(WEAK_CHAINS, 100) == 100


@pytest.mark.parametrize("size", [13, 100_000])
def test_stress_finds_a_write_past_a_cell(tmp_path, size):
    assert workloads(tmp_path, stress=1)(OVERRUN, size) == 1
