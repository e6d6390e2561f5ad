"""How a specialization is called. A direct call passes only what isn't constant, each in the rep that suits its type.

The generic convention is (callee, this, new.target, count, vector), with every argument tagged. A specialization with
no fixed arity has that signature, so a shape can point straight at it.
"""

from collections.abc import Sequence
from typing import final

from jsvm.infer.specializations import Specialization
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.conversions import choose_signature_rep
from jsvm.ir.graph import Function, Param, Rep, Value
from jsvm.specialise.layouts import Layouts

CALLEE, THIS, NEW_TARGET, COUNT, VECTOR = "callee", "this", "new.target", "count", "vector"

Role = str | int  # One of the above, or the index of an argument.


def _choose_rep(passed: Type) -> Rep:
    return Rep.INT if passed.kinds == model.INTEGRAL32 else choose_signature_rep(passed.kinds)


@final
class Signature:
    def __init__(self, specialization: Specialization, layouts: Layouts, is_generic: bool) -> None:
        self.is_generic = is_generic
        self.params: dict[Role, tuple[Rep, int]] = {}
        returned = specialization.result.type
        if specialization.function is None:
            source = specialization.body.function
            self.result = source.result
            self.params = {
                index: (param.rep, specialization.variables[param].type.kinds)
                for index, param in enumerate(source.params)
            }
            return
        if is_generic:
            self.result = Rep.TAGGED
            this = (Rep.TAGGED, specialization.this.type.kinds)
            self.params = {CALLEE: (Rep.TAGGED, model.FUNCTION), THIS: this, NEW_TARGET: this}
            self.params |= {COUNT: (Rep.INT, model.LIKELY_INTEGER), VECTOR: (Rep.INT, model.ANY)}
            return

        def add(role: Role, passed: Type) -> None:
            if passed.kinds and not layouts.is_constant(passed):
                self.params[role] = (_choose_rep(passed), passed.kinds)

        is_void = not returned.kinds or layouts.is_constant(returned)
        self.result = Rep.VOID if is_void else _choose_rep(returned)
        if any(
            node.instr.op is ops.CALLEE
            or (node.instr.op is ops.CLOSURE_SCOPE and layouts.needs_scope(node.scope_record))
            for node in specialization.nodes
        ):
            add(CALLEE, specialization.function.type)
        if specialization.body.uses_this:
            add(NEW_TARGET if specialization.is_construct else THIS, specialization.this.type)
        for index, cell in enumerate(specialization.arguments):
            add(index, cell.type)
        if self.result is Rep.TAGGED and self._is_float_recursion(specialization):
            self.result = Rep.FLOAT

    def _is_float_recursion(self, specialization: Specialization) -> bool:
        """Its fallback computes in doubles, and would box and unbox a tagged result at each of its own calls."""
        return (
            specialization.result.type.is_within(model.NUMBER)
            and any(rep is Rep.FLOAT for rep, _ in self.params.values())
            and any(site.node.specialization is specialization for site in specialization.callers)
        )

    def declare(self, function: Function) -> None:
        function.result = self.result
        for rep, kinds in self.params.values():
            function.entry.add_param(rep, kinds)

    def bind(self, params: Sequence[Param]) -> dict[Role, Value]:
        return dict(zip(self.params, params, strict=True))
