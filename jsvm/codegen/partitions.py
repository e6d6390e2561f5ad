"""Divides a program into partitions, each of which becomes one LLVM module.

The division depends only on the program, so the output doesn't depend on the number of processes. Each function of
the core is a partition of its own, whose text is the same in every program that gives it the same pipeline. A callee
that LLVM may inline is copied into its caller's partition, if it is small.
"""

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse
from typing import NamedTuple, final

from jsvm.codegen.budget import InlineHint, OptimizationBudget, is_in_core_library
from jsvm.codegen.options import Options, Pipeline
from jsvm.core_compiler.library import CORE_DIRECTORY
from jsvm.ir import ops
from jsvm.ir.builder import get_effects, is_indirect_call
from jsvm.ir.cfg import find_reachable
from jsvm.ir.graph import Constant, Function, Instr
from jsvm.ir.memory import Data
from jsvm.ir.reachability import Reachable

type Entity = Function | Data

# Sizes are in instructions.
_MAX_UNDIVIDED_SIZE = 1000
_MAX_COPIED_SIZE = 72  # After inlining the core.
# Each takes LLVM about a tenth of a second, so that the workers finish together.
_MIN_PARTITION_SIZES = {Pipeline.FULL: 400, Pipeline.LIGHT: 700, Pipeline.QUICK: 1500, Pipeline.NONE: 4000}
_MAX_SIZE_FACTOR = 2
_BOUNDARY_ODDS = 4
_UNKNOWN_EFFECTS = ops.READS | ops.WRITES | ops.LOOPS
_HOST_DIRECTORY = os.path.join(CORE_DIRECTORY, "host")


class Partition(NamedTuple):
    """`exported` holds the members that other partitions may refer to."""

    members: Sequence[Entity]
    exported: frozenset[Entity] = frozenset()
    pipeline: Pipeline = Pipeline.FULL


class _References(NamedTuple):
    copied: list[Function]
    linked: list[Entity]


def _is_defined_in(function: Function, directory: str) -> bool:
    return function.span is not None and function.span.source.path.startswith(directory)


def _list_callees(function: Function | None) -> set[Function | None]:
    """None stands for the host. Outside `core/host`, a pointer leads only to more of the core."""
    if function is None:
        return set()
    direct = {instr.attr for instr in function.instrs() if type(instr.attr) is Function}
    calls_host = _is_defined_in(function, _HOST_DIRECTORY) and any(map(is_indirect_call, function.instrs()))
    return {*direct, None} if calls_host else {*direct}


@final
class ProgramPlan:
    """What the writers of all partitions need to know about the whole program."""

    def __init__(self, roots: Sequence[Function], options: Options, is_divisible: bool) -> None:
        self._roots = roots
        self._is_divisible = is_divisible
        self._reachable = Reachable(roots)
        self.budget = OptimizationBudget(roots, self._reachable, options, is_divisible)
        self._effects: dict[Function, int] = {}
        self._find_references = cache(self._find_direct_references)
        self._list_callees = cache(_list_callees)
        self._calls_host: dict[Function | None, bool] = {}

    def is_copied(self, callee: Function, hint: InlineHint) -> bool:
        """Whether a call with `hint` goes to a private copy of `callee`, if another partition defines that."""
        is_small = hint is InlineHint.ALLOWED and self.budget.get_expanded_size(callee) <= _MAX_COPIED_SIZE
        return callee.export is None and (hint is InlineHint.ALWAYS or (is_small and not callee.is_vectorisable))

    def needs_unwind_table(self, function: Function) -> bool:
        """A backtrace must pass through the program's own frames, and through any that the host's may follow."""
        if not _is_defined_in(function, CORE_DIRECTORY) or function.calls_back:
            return True
        if function not in self._calls_host:
            known = self._calls_host
            reached = find_reachable(
                list[Function | None]([function]),
                lambda each: () if known.get(each) is False else self._list_callees(each),
            )
            known.update({function: True} if None in reached else dict.fromkeys(reached, False))
        return self._calls_host[function]

    def get_machine_effects(self, function: Function) -> int:
        """What LLVM would infer from the body. The declared effects won't do: a `@pure` function may fill a cache."""
        if function not in self._effects:
            self._effects[function] = _UNKNOWN_EFFECTS  # For recursive calls.
            effects, seen = ops.PURE, set()
            for block in function.blocks:
                seen.add(block)
                if any(edge.target in seen for edge in block.edges):
                    effects |= ops.LOOPS
                for instr in block.instrs[:-1]:
                    if effects & ops.WRITES:
                        break
                    effects |= self._get_instr_effects(instr)
            self._effects[function] = _UNKNOWN_EFFECTS if effects & ops.WRITES else effects
        return self._effects[function]

    def _get_instr_effects(self, instr: Instr) -> int:
        if type(instr.attr) is Function:
            return self.get_machine_effects(instr.attr)
        return _UNKNOWN_EFFECTS if instr.op is ops.STACK_POINTER else get_effects(instr)

    def make_whole(self) -> Partition:
        return Partition([*self._roots, *self._reachable.functions, *self._reachable.data])

    def divide(self) -> list[Partition]:
        if not self._is_divisible or sum(map(self.budget.get_size, self._reachable.functions)) <= _MAX_UNDIVIDED_SIZE:
            return [self.make_whole()]
        defined = self._list_defined()
        functions = [each for each in defined if isinstance(each, Function)]
        groups: list[tuple[Sequence[Entity], Pipeline]] = []
        for pipeline in Pipeline:
            members = [each for each in functions if self.budget.get_pipeline(each) is pipeline]
            chunks = self._split(filterfalse(is_in_core_library, members), _MIN_PARTITION_SIZES[pipeline])
            groups += [(chunk, pipeline) for chunk in chunks]
            groups += [([each], pipeline) for each in filter(is_in_core_library, members)]
        groups.append(([each for each in defined if isinstance(each, Data)], Pipeline.NONE))
        shared: set[Entity] = {each for each in functions if is_in_core_library(each)}
        for group, _ in groups:
            shared.update(set(self._list_linked(group, set(group))).difference(group))
        return [
            Partition(members, frozenset(shared.intersection(members)), pipeline)
            for members, pipeline in groups
            if members
        ]

    def _list_defined(self) -> list[Entity]:
        """All that needs a definition of its own, in depth-first order, so that callees are near their callers."""
        defined: dict[Entity, None] = {}
        copied: set[Entity] = set()
        pending: list[Entity] = list(reversed(self._roots))
        while pending:
            if (entity := pending.pop()) not in defined:
                defined[entity] = None
                pending += reversed(list(self._list_linked([entity], copied)))
        return list(defined)

    def _list_linked(self, entities: Iterable[Entity], visited: set[Entity]) -> Iterator[Entity]:
        """What `entities` and their copied callees refer to by symbol. Callees in `visited` are left out."""
        pending = list(entities)
        for entity in pending:
            copied, linked = self._find_references(entity)
            yield from linked
            for callee in copied:
                if callee not in visited:
                    visited.add(callee)
                    pending.append(callee)

    def _find_direct_references(self, entity: Entity) -> _References:
        if isinstance(entity, Data):
            return _References([], self._reachable.references[entity])
        references = _References([], [])
        for block in entity.blocks:
            for instr in block.instrs:
                if type(callee := instr.attr) is Function:
                    is_copied = self.is_copied(callee, self.budget.get_inline_hint(entity, block, instr))
                    (references.copied if is_copied else references.linked).append(callee)
                for value in instr.operands() if instr.edges else instr.args:
                    if type(value) is Constant and (type(known := value.value) is Data or type(known) is Function):
                        references.linked.append(known)
        return references

    def _split(self, functions: Iterable[Function], min_size: int) -> Iterator[list[Function]]:
        """Boundaries go by the functions' names, so that an edit moves few of them and the rest stay cached."""
        chunk: list[Function] = []
        size = 0
        for function in functions:
            is_boundary = zlib.crc32(function.name.encode("utf-8", "replace")) % _BOUNDARY_ODDS == 0
            own_size = self.budget.get_size(function)
            if size >= min_size and (is_boundary or size + own_size > _MAX_SIZE_FACTOR * min_size):
                yield chunk
                chunk, size = [], 0
            chunk.append(function)
            size += own_size
        yield chunk
