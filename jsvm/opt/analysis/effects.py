"""Side-effect analysis: each function's effects, and the alias classes that it may write.

Writes to cells that the function itself allocates are ignored, since no caller can have read them before.
"""

from collections.abc import Collection, Iterable
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.builder import get_effects
from jsvm.ir.graph import Block, Function, Instr, Value
from jsvm.ir.memory import ANY_MEMORY, Access, AliasClass, Elements
from jsvm.opt.analysis.aliasing import ARRAY_HEADER

EVERYTHING = frozenset([ANY_MEMORY])
_MAX_WRITTEN_CLASSES = 200
_RESIZING = (ops.PUT_ARRAY_ELEMENT, ops.PUSH, ops.SET_LENGTH)


def may_write(written: Collection[AliasClass], read: AliasClass) -> bool:
    if ANY_MEMORY in written or read in written:
        return True
    return AliasClass(read.family) in written if read.member else any(map(read.overlaps, written))


@final
class Effects:
    def __init__(self) -> None:
        self._written: dict[Function, frozenset[AliasClass]] = {}

    def get_written_classes(self, instr: Instr) -> Collection[AliasClass]:
        op = instr.op
        if op is ops.STORE:
            return (instr.get_attr(Access).alias_class,)
        if op is ops.PUT_ELEMENT:
            return (instr.get_attr(Elements).access.alias_class,)
        if op in _RESIZING:
            elements = instr.get_attr(Elements)
            return (elements.access.alias_class, *(field.get_subclass(elements.header) for field in ARRAY_HEADER))
        if op.is_terminator or op in (ops.NAME, ops.STACK_SLOT, ops.KEEP_ALIVE) or not get_effects(instr) & ops.WRITES:
            return ()
        return self._written.get(instr.attr, EVERYTHING) if type(instr.attr) is Function else EVERYTHING

    def find_written_classes(self, blocks: Iterable[Block]) -> frozenset[AliasClass]:
        """The alias classes that `blocks` write, other than in cells that they allocate."""
        classes = {each for instr in list_writes(blocks) for each in self.get_written_classes(instr)}
        return EVERYTHING if ANY_MEMORY in classes or len(classes) > _MAX_WRITTEN_CLASSES else frozenset(classes)

    def summarise(self, component: list[Function], addressed: Collection[Function]) -> None:
        """Computes the effects of one strongly connected component, whose other callees are already summarised."""
        for function in component:
            function.effects = ops.PURE
            self._written[function] = frozenset()
        effects = ops.THROWS | ops.LOOPS if component and component[0].is_recursive else ops.PURE
        classes: frozenset[AliasClass] = frozenset()
        for function in component:
            effects |= _compute_own_effects(function)
            classes |= self.find_written_classes(function.blocks)
        for function in component:
            function.effects = effects | ops.WRITES if classes else effects
            function.may_throw = bool(effects & ops.THROWS) or function in addressed
            self._written[function] = EVERYTHING if ANY_MEMORY in classes else classes


def _compute_own_effects(function: Function) -> int:
    """The effects of `function`, apart from its own stores. Its blocks must be in reverse postorder."""
    effects = ops.PURE
    seen: set[Block] = set()
    for block in function.blocks:
        seen.add(block)
        last = block.terminator
        caught = last.args[0] if last.op is ops.CHECK else None
        for instr in block.instrs:
            own = instr.op.effects if instr.attr is None else get_effects(instr)
            if not own:
                continue
            effects |= own & ~(ops.WRITES | ops.THROWS if instr is caught else ops.WRITES)
            if own & ops.WRITES and type(instr.attr) is Function:
                effects |= ops.WRITES
        if last.op is ops.THROW and last.args[0].kinds & ~model.STATIC_ERROR:
            effects |= ops.READS  # Only a static error can be reported without the lock.
        for edge in last.edges:
            if edge.target in seen:
                effects |= ops.LOOPS
    return effects


def list_writes(blocks: Iterable[Block]) -> list[Instr]:
    """The instructions of `blocks` that may write memory, other than cells that they allocate."""
    writes: list[Instr] = []
    fresh: set[Value] = set()
    for block in blocks:
        for instr in block.instrs:
            op = instr.op
            if op.effects & ops.WRITES:
                if not op.is_terminator and not (op is ops.STORE and instr.args[0] in fresh):
                    writes.append(instr)
            elif op is ops.ALLOCATE or (op is ops.IADD and instr.args[0] in fresh):
                fresh.add(instr)
    return writes
