"""Finds out which loops LLVM vectorises, for `--explain`.

The partitions that hold those loops are optimised once more, with a tag on each loop, and the result is searched.
"""

import re
from collections.abc import Iterator, Sequence

from jsvm.codegen.llvm import OptimisedModule
from jsvm.codegen.loop_metadata import TAG_PROPERTY
from jsvm.codegen.module import ModuleWriter
from jsvm.codegen.options import Options
from jsvm.codegen.partitions import ProgramPlan
from jsvm.codegen.targets import Target
from jsvm.ir.graph import Block, Function

_LOOP_NODE = re.compile(r"(?m)^(!\d+) = distinct !\{\1, (.*)\}$")
_TAG_NODE = re.compile(rf'(?m)^(!\d+) = !\{{!"{TAG_PROPERTY}", i32 (\d+)\}}$')
_LATCH = re.compile(r"(?m)^  br (.*), !llvm\.loop (!\d+)")
_VECTOR_TYPE = re.compile(r"<\d+ x ")


def find_vectorised_loops(
    roots: Sequence[Function], headers: Sequence[Block], target: Target, options: Options
) -> dict[Block, bool]:
    """Whether any copy of each loop uses vectors. A loop is left out if LLVM has unrolled or replaced it."""
    for tag, header in enumerate(headers):
        header.loop_tag = tag
    plan = ProgramPlan(roots, options, target.has_partitions)
    outcomes: dict[Block, bool] = {}
    for partition in plan.divide():
        text = ModuleWriter(plan, partition, target, options).write()
        if _TAG_NODE.search(text):
            for tag, has_vectors in _list_loops(OptimisedModule(text, target, options, partition.pipeline).text()):
                outcomes[headers[tag]] = outcomes.get(headers[tag], False) or has_vectors
    for header in headers:
        header.loop_tag = None
    return outcomes


def _list_loops(text: str) -> Iterator[tuple[int, bool]]:
    """The tag of each loop in the module `text`, and whether a vector type occurs from its header to its latch."""
    tags = dict(_TAG_NODE.findall(text))
    loops = {node: tags[each] for node, items in _LOOP_NODE.findall(text) for each in items.split(", ") if each in tags}
    for latch in _LATCH.finditer(text):
        if latch[2] in loops:
            function_start = text.rfind("\ndefine ", 0, latch.start())
            labels = re.findall(r"label %([^,\s]+)", latch[1])
            start = max(text.rfind(f"\n{label}:", function_start, latch.start()) for label in labels)
            yield int(loops[latch[2]]), start >= 0 and bool(_VECTOR_TYPE.search(text, start, latch.start()))
