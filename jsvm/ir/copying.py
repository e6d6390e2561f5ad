"""Copies blocks, for inlining, unrolling and deoptimization fallbacks."""

from collections.abc import Iterable

from jsvm.ir.graph import Block, Edge, Instr, Value


def copy_blocks(blocks: Iterable[Block], values: dict[Value, Value]) -> dict[Block, Block]:
    """Copy blocks that are in reverse postorder. `values` gains each copy; a parameter already in it is dropped."""
    copies = {block: Block(block.cold) for block in blocks}
    for block, copy in copies.items():
        for param in block.params:
            if param not in values:
                values[param] = copy.add_param(param.rep, param.kinds)
    lookup = values.get
    for block, copy in copies.items():
        for instr in block.instrs:
            arguments = [lookup(value, value) for value in instr.args]
            values[instr] = duplicate = Instr(instr.op, arguments, instr.attr, instr.rep, instr.span, (), instr.kinds)
            if instr.edges:
                duplicate.edges = [
                    Edge(copies.get(edge.target, edge.target), [lookup(value, value) for value in edge.args])
                    for edge in instr.edges
                ]
            copy.instrs.append(duplicate)
    return copies
