"""Appends instructions to a function, one block at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from jsvm.ir import model, ops
from jsvm.ir.graph import Block, CFunction, Edge, Function, Instr, Rep, Value
lazy from jsvm.syntax.source import Span


class Builder:
    """After a terminator there is no current block, and emitted instructions are discarded until `enter`."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.block: Block | None = function.entry
        self.span: Span | None = None
        # Where exceptions go: the exception is passed as the target's first parameter, before the edge's own.
        self.handler: Edge | None = None

    def new_block(self, cold: bool = False) -> Block:
        return self.function.new_block(cold or (self.block is not None and self.block.cold))

    def enter(self, block: Block) -> None:
        self.block = block

    @contextmanager
    def before(self, block: Block, instr: Instr) -> Iterator[None]:
        """Within the context, instructions are inserted in `block` before `instr`."""
        position = block.instrs.index(instr)
        block.instrs, rest = block.instrs[:position], block.instrs[position:]
        self.block, self.span = block, instr.span
        yield
        block.instrs += rest

    def emit(
        self, op: ops.Op, *args: Value, attr: object = None, rep: Rep | None = None, kinds: int = model.ANY
    ) -> Instr:
        instr = Instr(op, args, attr, rep, self.span, (), kinds)
        self.append(instr)
        return instr

    def append(self, instr: Instr) -> None:
        if self.block is None:
            return
        self.block.instrs.append(instr)
        if instr.op.is_terminator:
            self.block = None
        elif self.handler is not None and get_effects(instr) & ops.THROWS:
            self.check(instr)

    def check(self, instr: Instr) -> None:
        """Send an exception from `instr`, which was just appended, to the current handler."""
        if self.handler is not None and self.block is not None:
            rest = self.new_block()
            check = Instr(ops.CHECK, [instr], span=instr.span)
            check.edges = [Edge(rest), Edge(self.handler.target, [check, *self.handler.args])]
            self.append(check)
            self.block = rest

    def terminate(self, op: ops.Op, *args: Value, edges: Sequence[Edge] = (), attr: object = None) -> None:
        self.append(Instr(op, args, attr, None, self.span, edges))

    def jump(self, target: Block, *args: Value) -> None:
        self.terminate(ops.JUMP, edges=[Edge(target, args)])

    def branch(self, condition: Value, then: Block, otherwise: Block) -> None:
        self.terminate(ops.BRANCH, condition, edges=[Edge(then), Edge(otherwise)])

    def throw(self, exception: Value) -> None:
        if self.handler is None:
            self.terminate(ops.THROW, exception)
        else:
            self.jump(self.handler.target, exception, *self.handler.args)

    def invoke(self, callee: Function, *args: Value, kinds: int = model.ANY) -> Instr:
        return self.emit(ops.INVOKE, *args, attr=callee, rep=callee.result, kinds=kinds)


def calls_pointer(instr: Instr) -> bool:
    """Whether it may call any function whose address is taken, itself or through the core."""
    return instr.op is ops.INVOKE_POINTER or (type(instr.attr) is Function and instr.attr.calls_back)


def is_indirect_call(instr: Instr) -> bool:
    return instr.op is ops.INVOKE_POINTER or (type(instr.attr) is CFunction and instr.attr.name is None)


def get_effects(instr: Instr) -> int:
    attr = instr.attr
    if type(attr) is Function:
        return attr.effects
    if type(attr) is CFunction and "pure" in attr.attributes:
        return ops.PURE
    return instr.op.effects
