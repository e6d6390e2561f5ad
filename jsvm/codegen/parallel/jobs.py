"""The unit of LLVM's work, and its entry in the cache."""

import functools
import os
from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

import llvmlite  # type: ignore[import-untyped]

from jsvm import cache
from jsvm.codegen.options import Options, Pipeline
from jsvm.codegen.targets import Target
lazy from jsvm.codegen.llvm import OptimisedModule

# Costs are roughly in tenths of a microsecond.
COST_PER_CHARACTER = {Pipeline.FULL: 30, Pipeline.LIGHT: 15, Pipeline.QUICK: 7, Pipeline.NONE: 2}

_KIND = "partition"
_LLVM_SETTINGS_PATH = os.path.join(os.path.dirname(os.path.dirname(__file__)), "llvm.py")


class Job(NamedTuple):
    text: str
    target: Target
    options: Options
    pipeline: Pipeline = Pipeline.FULL

    def estimate_cost(self) -> int:
        return len(self.text) * COST_PER_CHARACTER[self.pipeline]

    def compile(self) -> bytes:
        return OptimisedModule(self.text, self.target, self.options, self.pipeline).object_code()


def load_cached_code(job: Job) -> bytes | None:
    return cache.load(_KIND, _make_cache_key(job))


def store_code(results: Mapping[Job, bytes]) -> None:
    cache.store_all(_KIND, ((_make_cache_key(job), code) for job, code in results.items()))


def _make_cache_key(job: Job) -> str:
    """The rest of the compiler affects a partition's code only through its text."""
    return f"{_hash_llvm_settings()} {job.target} {job.options} {job.pipeline} {job.text}"


@functools.cache
def _hash_llvm_settings() -> str:
    with open(_LLVM_SETTINGS_PATH, "rb") as file:
        return f"{llvmlite.__version__} {blake2b(file.read()).hexdigest()}"
