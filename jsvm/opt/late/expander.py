"""The builder that expansions emit through. It expands what it is given in turn.

The core's fast paths are inlined only in hot blocks, within a budget, since they cost LLVM most of its time.
"""

from collections.abc import Callable, Mapping
from typing import final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import (
    FLOAT_REPS,
    UNDEFINED,
    Function,
    Inlining,
    Instr,
    Rep,
    Value,
    make_bool,
)

_MAX_INLINED = 600


@final
class Expander:
    def __init__(
        self, function: Function, core: CoreLibrary, expansions: Mapping[ops.Op, Callable[..., Value]]
    ) -> None:
        self._expansions = expansions
        self.builder = Builder(function)
        self.core = core
        self.is_hot = False
        self._inlined = 0

    @property
    def is_likely(self) -> bool:
        """Whether the current block is hot, and not on a slow path."""
        return self.is_hot and self.builder.block is not None and not self.builder.block.cold

    def add(self, instr: Instr) -> Value:
        if rule := self._expansions.get(instr.op):
            instr.replacement = rule(self, instr, *instr.args)
            return instr
        is_hot = self.is_likely and self._inlined < _MAX_INLINED
        if is_hot and instr.op is ops.INVOKE and instr.get_attr(Function).inlining is Inlining.WHEN_HOT:
            instr.op = ops.INVOKE_HOT
            self._inlined += 1
        self.builder.append(instr)
        return instr

    def emit(
        self, op: ops.Op, *args: Value, attr: object = None, rep: Rep | None = None, kinds: int = model.ANY
    ) -> Value:
        return self.add(Instr(op, args, attr, rep, self.builder.span, (), kinds))

    def call(self, name: str, *args: Value) -> Value:
        function = self.core.get_function(name)
        return self.emit(ops.INVOKE, *args, attr=function, rep=function.result)

    def choose(
        self, condition: Value, likely: Callable[[], Value], other: Callable[[], Value], rep: Rep, is_cold: bool
    ) -> Value:
        builder = self.builder
        blocks, after = [builder.new_block(), builder.new_block(is_cold)], builder.new_block()
        builder.branch(condition, *blocks)
        for block, arm in zip(blocks, (likely, other), strict=True):
            builder.enter(block)
            value = arm()
            builder.jump(after, *([] if rep is Rep.VOID else [value]))
        builder.enter(after)
        return UNDEFINED if rep is Rep.VOID else after.add_param(rep)

    def bits(self, value: Value) -> Value:
        return self.emit(ops.FLOAT_TO_BITS, value) if value.rep in FLOAT_REPS else value

    def any_of(self, conditions: list[Value]) -> Value:
        result = conditions[0] if conditions else make_bool(False)
        for condition in conditions[1:]:
            result = self.emit(ops.BOR, result, condition)
        return result
