"""Liveness analysis at given instructions. The result can be quadratic in size, so it has a budget."""

from jsvm.ir.graph import Block, Constant, Function, Instr, Value

_MAX_LIVE_VALUES = 300_000


def find_live_values(function: Function, positions: set[Instr]) -> dict[Instr, list[Value]] | None:
    """The values that are live before each of `positions`, in definition order; or None if over budget."""
    values = [value for block in function.blocks for value in block.values()]
    numbers = {value: number for number, value in enumerate(values)}

    def step_back(live: set[int], instr: Instr) -> None:
        for value in instr.operands() if instr.edges else instr.args:
            if type(value) is not Constant:
                live.add(numbers[value])
        live.discard(numbers[instr])

    used: dict[Block, set[int]] = {}
    defined: dict[Block, set[int]] = {}
    for block in function.blocks:
        used[block] = live = set[int]()
        for instr in reversed(block.instrs):
            step_back(live, instr)
        defined[block] = set(map(numbers.__getitem__, block.values()))
        live -= defined[block]

    def get_live_out(block: Block) -> set[int]:
        live: set[int] = set()
        for edge in block.instrs[-1].edges:
            live |= used[edge.target]
        return live

    changed = True
    while changed:
        changed = False
        budget = _MAX_LIVE_VALUES
        for block in reversed(function.blocks):
            size = len(used[block])
            used[block] |= get_live_out(block) - defined[block]
            changed |= len(used[block]) > size
            budget -= len(used[block])
            if budget < 0:
                return None

    live_at: dict[Instr, list[Value]] = {}
    for block in function.blocks:
        if positions.isdisjoint(block.instrs):
            continue
        live = get_live_out(block)
        for instr in reversed(block.instrs):
            step_back(live, instr)
            if instr in positions:
                live_at[instr] = [values[number] for number in sorted(live)]
                budget -= len(live)
                if budget < 0:
                    return None
    return live_at
