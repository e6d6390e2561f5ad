"""The order of a module's static data, and the collector's table of roots that follows from it."""

from itertools import batched

from jsvm.ir.memory import Address, Chunk, Data

_MAX_CHUNKS_BEFORE_TARGETS = 64


def get_layout_rank(data: Data) -> int:
    """Data is defined in this order, so that the roots are adjacent.

    Long tables come after their targets, since LLVM's parser rebuilds a constant for each forward reference in it.
    """
    is_long = len(data.chunks) > _MAX_CHUNKS_BEFORE_TARGETS
    if _is_adjacent_root(data):
        return 2 if is_long else 1
    return 3 if is_long else 0


def merge_root_ranges(table: Data, defined: list[Data]) -> list[Chunk]:
    """The chunks of `table`, with one range for the adjacent roots. LLVM must keep `defined` in its order."""
    *bounds, terminator = table.chunks
    adjacent = list(filter(_is_adjacent_root, defined))
    merged: set[tuple[Chunk, ...]] = {(Address(data), Address(data, data.size)) for data in adjacent}
    chunks = [bound for pair in batched(bounds, 2, strict=True) if pair not in merged for bound in pair]
    if len(chunks) < len(bounds):
        chunks += [Address(adjacent[0]), Address(adjacent[-1], adjacent[-1].size)]
    return [*chunks, terminator]


def _is_adjacent_root(data: Data) -> bool:
    """These all go in `.data`."""
    return data.is_root and data.is_mutable and not data.section and not data.is_zero_filled
