"""Treats a computed key as a constant, where it can only be one of a few strings.

    point[axes[depth % 2]]    // axes[depth % 2] === "x" ? point.x : point.y

A literal is one cell wherever it goes, so the test is of an address. An equal string in another cell fails every
test, and takes the generic path.
"""

from collections.abc import Callable
from functools import partial

from jsvm.infer import types
from jsvm.infer.objects import get_field_key, is_named
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.graph import Constant, Value
from jsvm.specialise.emitter import Arm, Emitter, Operand

_MAX_NAMES = 6


def branch_on_name(
    e: Emitter, key: Operand, direct: Callable[[str], Arm | None], generic: Arm, result: Type | None
) -> Value | None:
    """`direct` gives the arm for a name, if it has one that beats `generic`. Each arm is passed the key."""
    names = sorted(key.type.strings or ())
    if len(names) > _MAX_NAMES:
        return generic(key)
    arms = [(name, arm) for name in names if is_named(get_field_key(name)) and (arm := direct(name))]

    def test(position: int) -> Value | None:
        if position == len(arms):
            return generic(key)
        name, arm = arms[position]
        constant = Operand(Constant(name, kinds=model.STRING), types.of_key(name))
        is_named_so = e.test(ops.IEQ, e.to_tagged(key), constant.value)
        cold = False if position + 1 == len(names) else None
        return e.choose(is_named_so, partial(arm, constant), partial(test, position + 1), result, cold)

    return test(0)
