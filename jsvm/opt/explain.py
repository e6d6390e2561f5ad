"""The remarks of `--explain`: the checks, allocations and generic operations that remain in each loop."""

from collections.abc import Iterator

from jsvm.ir import model, ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.graph import FLOAT_REPS, Block, Function, Instr, LoopHint, Rep
from jsvm.ir.printer import format_kinds
from jsvm.opt.analysis.matching import ELEMENT_ACCESSES
from jsvm.opt.analysis.vectorization import find_blocker
from jsvm.syntax.source import Span

_GENERIC_ACCESSES = ("lookup", "assign", "defineOwn", "getNamed", "getKeyed", "setNamed", "setKeyed")  # Prefixes.
_SCALAR = "scalar: "
_OUTCOMES = {
    True: "vectorised: LLVM runs several iterations at once",
    False: f"{_SCALAR}LLVM found a dependence, an unsupported operation or no gain",
    None: "replaced: LLVM unrolled the loop completely, or made it a formula or a library call",
}


def _describe_cost(instr: Instr) -> str | None:
    op = instr.op
    if op is ops.GUARD:
        return f"checked: {instr.get_attr(GuardKind).value}"
    if op in ELEMENT_ACCESSES:
        return "checked: bounds check kept: the index may be out of range"
    if op is ops.ALLOCATE:
        return "allocated: the object escapes, or merges with another at a join"
    if op is ops.INVOKE_POINTER:
        return "generic: the call has too many possible targets"
    callee = instr.get_attr(Function) if op is ops.INVOKE else None
    if callee is not None and callee.is_core and callee.name.startswith(_GENERIC_ACCESSES):
        return "generic: the property has no fixed offset, so it needs a lookup"
    if op is ops.CONVERT and instr.rep is Rep.TAGGED and instr.args[0].rep in FLOAT_REPS:
        return "tagged: the double is boxed, because its destination also holds other types"
    if op in (ops.CONVERT, ops.AS_NUMBER) and instr.args[0].rep is Rep.TAGGED and instr.rep is not Rep.BOOL:
        kinds = instr.args[0].kinds & ~model.HOLE
        return f"tagged: the value may be {format_kinds(kinds | model.NUMBER).replace('|', ' or ')}"
    return None


def find_remarks(function: Function, vector_candidates: dict[Block, Span]) -> Iterator[tuple[Span, str]]:
    """Adds to `vector_candidates` the header of each loop whose outcome is up to LLVM."""
    loops = Loops(Dominators(function))
    for block in function.blocks:
        if block.cold or block not in loops.innermost:
            continue
        for instr in block.instrs:
            if instr.span is not None and (text := _describe_cost(instr)):
                yield instr.span, text
    for loop in loops.all:
        span = next((instr.span for instr in reversed(loop.header.instrs) if instr.span), None)
        if span is None or loop.children or span.source.is_runtime:
            continue
        if loop.header.loop_hint is not LoopHint.LANES and (blocker := find_blocker(loop)):
            yield span, f"{_SCALAR}{blocker.value}"
        else:
            vector_candidates[loop.header] = span


def add_vector_remarks(
    remarks: list[tuple[Span, str]], candidates: dict[Block, Span], outcomes: dict[Block, bool]
) -> list[tuple[Span, str]]:
    """`outcomes` says whether LLVM vectorised each of `candidates`. One vectorised copy decides for a source loop."""
    vectorised = {span for header, span in candidates.items() if outcomes.get(header)}
    remarks = [*remarks, *((span, _OUTCOMES[outcomes.get(header)]) for header, span in candidates.items())]
    return [(span, text) for span, text in remarks if span not in vectorised or not text.startswith(_SCALAR)]
