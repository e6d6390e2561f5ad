"""The metadata that passes each loop's hint to LLVM."""

from typing import final

from jsvm.codegen.dispatch import Version
from jsvm.codegen.text import Metadata
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import Block, Function, LoopHint

TAG_PROPERTY = "jsvm.loop"
_LANES = ['!"llvm.loop.vectorize.width", i32 1', '!"llvm.loop.interleave.count", i32 1', '!"llvm.loop.unroll.disable"']
# Few machines lack AVX2, so the version for them is vectorised but not unrolled.
_COMPACT = ['!"llvm.loop.interleave.count", i32 1', '!"llvm.loop.unroll.disable"']
# The optimiser rules out only dependences at a distance of fewer than 16 iterations.
_PARALLEL = ['!"llvm.loop.vectorize.width", i32 8', '!"llvm.loop.interleave.count", i32 1']


@final
class LoopMetadata:
    def __init__(self, function: Function, version: Version, metadata: Metadata) -> None:
        self.latch_tags: dict[Block, str] = {}  # What follows the block's terminator.
        self.access_groups: dict[Block, str] = {}  # What follows each of its loads and stores.
        is_compact = version is Version.PORTABLE
        if not is_compact and not any(block.loop_hint or block.loop_tag is not None for block in function.blocks):
            return
        dominators = Dominators(function)
        for loop in Loops(dominators).all:
            hint, tag = loop.header.loop_hint, loop.header.loop_tag
            properties = [] if tag is None else [f'!"{TAG_PROPERTY}", i32 {tag}']
            if hint is LoopHint.PARALLEL:
                group = metadata.node("distinct !{}")
                self.access_groups.update(dict.fromkeys(loop.blocks, f", !llvm.access.group {group}"))
                properties += [*_PARALLEL, f'!"llvm.loop.parallel_accesses", {group}']
            elif hint is LoopHint.LANES:
                properties += _LANES
            if is_compact:
                properties += _COMPACT
            if not properties:
                continue
            node = metadata.loop_node(properties)
            latches = (source for source, _ in dominators.incoming[loop.header] if source in loop.blocks)
            self.latch_tags.update(dict.fromkeys(latches, f", !llvm.loop {node}"))
