"""Writes the typed IR of one specialization. `handlers/` has a handler for each generic op.

In the handlers, `e` is the `Emitter`, and a value of None means that control does not get there.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, final

from jsvm.infer import types
from jsvm.infer.builtin_changes import CHANGES, list_changeable_builtins
from jsvm.infer.objects import AbstractObject
from jsvm.infer.solver import TypeVariable
from jsvm.infer.specializations import Node, Specialization
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag, SwitchCases
from jsvm.ir.builder import Builder
from jsvm.ir.cfg import sort_blocks
from jsvm.ir.conversions import as_number, choose_local_rep, convert, widen_numbers
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import Block, Constant, Edge, Function, Instr, Rep, Storage, Value, make_bool, make_int, make_unset
from jsvm.ir.memory import ARRAY_ELEMENTS, WORD_SIZE, Access, Data
from jsvm.specialise.fact_checks import RECOMPUTED_OPS
from jsvm.specialise.layouts import SlotLocation
from jsvm.specialise.signatures import COUNT, VECTOR, Signature
from jsvm.syntax.source import Span

if TYPE_CHECKING:
    from jsvm.specialise.program import CompiledProgram


class Operand(NamedTuple):
    value: Value
    type: Type


# A handler takes the emitter, the node and an Operand for each argument. It returns the value, in any rep.
HandlerTable = ops.OpTable[Value | None]
type Handlers = Mapping[ops.Op, Callable[..., Value | None]]

VECTOR_ELEMENT = Access(Storage.I64, 0, ARRAY_ELEMENTS)

Arm = Callable[[Operand], Value | None]
type Arms = Sequence[tuple[Type, Arm]]


@final
class Emitter:
    def __init__(
        self, program: CompiledProgram, specialization: Specialization, function: Function, signature: Signature
    ) -> None:
        self.program = program
        self.specialization = specialization
        self.function = function
        self.layouts, self.statics, self.core = program.layouts, program.statics, program.core
        self.heap = program.analysis.heap
        self.builder = Builder(function)
        self.emit = self.builder.emit
        self.frame = signature.bind(function.params)
        self._has_generic_signature = signature.is_generic
        self.likely_strings: set[Value] | None = None  # See receiver_hints.py.
        self._values: dict[Value, Value] = {}
        self._blocks: dict[Block, Block] = {}

    def run(self, handlers: Handlers) -> None:
        source = self.specialization.body.function
        self._values.update(zip(source.params, self.function.params, strict=False))
        self._blocks[source.entry] = self.function.entry
        if self._has_generic_signature and self.specialization.arity is not None:
            self.frame |= enumerate(self.load_arguments())
        for block in self.specialization.body.dominators.blocks:
            if block in self._blocks:
                self.builder.enter(self._blocks[block])
                self._emit_block(block, handlers)
        for block in self.function.blocks:
            if not block.instrs or not block.terminator.op.is_terminator:
                block.instrs.append(Instr(ops.UNREACHABLE))
        sort_blocks(self.function)
        if self.program.fact_checker:
            self.program.fact_checker.check_unreachable_blocks(self.function)

    def load_arguments(self) -> list[Value]:
        """Load each formal argument from the generic convention's vector."""
        count, vector = self.frame[COUNT], self.frame[VECTOR]
        variables = enumerate(self.specialization.arguments)
        return [self.load_argument(count, vector, index, variable.type.kinds) for index, variable in variables]

    def load_argument(self, count: Value, vector: Value, index: int, kinds: int) -> Value:
        """With no branch and no guard, since omissions are common."""
        is_passed = self.test(ops.ILT, make_int(index), count)
        address = self.emit(ops.IADD, vector, make_int(WORD_SIZE * index))
        address = self.emit(ops.SELECT, is_passed, address, self.get_address(self.core.get_data("UNDEFINED_SLOT")))
        return self.emit(ops.LOAD, address, attr=VECTOR_ELEMENT, rep=Rep.TAGGED, kinds=kinds)

    def _emit_block(self, block: Block, handlers: Handlers) -> None:
        builder = self.builder
        for position, instr in enumerate(block.instrs):
            if instr.op is ops.CHECK:
                self.follow(instr.edges[0])
                return
            node = self.specialization.variables.get(instr)
            if builder.block is None or type(node) is not Node or 0 in [cell.type.kinds for cell in node.inputs]:
                return
            builder.span = instr.span
            if position == len(block.instrs) - 2 and block.terminator.op is ops.CHECK:
                builder.handler = self._emit_landing_pad(block.terminator)
            known = None if instr.rep is Rep.VOID else self.statics.get_constant(node.type)
            result = None
            if checker := self.program.fact_checker:
                operands = map(self.get_operand, instr.args, node.inputs, strict=False)
                checker.check_operands(builder, node, [each.value for each in operands])
            if known is None or _has_side_effects(node) or (checker and instr.op in RECOMPUTED_OPS):
                self._locate_change(node)
                result = handlers[instr.op](self, node, *map(self.get_operand, instr.args, node.inputs, strict=False))
            builder.handler = None
            if instr.rep is Rep.VOID:
                continue
            if checker and result is not None:
                checker.check_result(builder, node, result)
            value = known or result
            if value is None or not node.type.kinds:
                return
            if isinstance(value, Instr) and value.kinds == model.ANY:
                value.kinds = node.type.kinds
            self._values[instr] = value

    def _locate_change(self, node: Node) -> None:
        """Tell the core whether this instruction may modify a built-in; if not, where the trap for that is."""
        if node.instr.op not in CHANGES:
            return
        receivers, changeable = node.inputs[0].type, list_changeable_builtins(self.heap, node)
        may_trap = any(each.is_protected and each not in changeable for each in receivers.objects)
        if may_trap or (receivers.saturated and self.program.changes_builtins):
            self.call_core("noteLocation", get_location_text(self.program.analysis.singletons.get_source_span(node)))
        if changeable and (may_trap or receivers.saturated):
            receiver = self.to_tagged(self.get_operand(node.instr.args[0], node.inputs[0]))
            self.call_core(
                "permitListedBuiltinChange", receiver, self.get_address(self.statics.get_class_list(changeable))
            )
        elif changeable:
            self.call_core("permitBuiltinChange")

    def get_operand(self, value: Value, cell: TypeVariable) -> Operand:
        if isinstance(value, Constant):
            return Operand(
                self.statics.get_constant(cell.type) or Constant(value.value, kinds=cell.type.kinds), cell.type
            )
        return Operand(self._values[value], cell.type)

    def _emit_landing_pad(self, check: Instr) -> Edge:
        """A block that receives an exception and goes on to the check's handler."""
        builder = self.builder
        resume, landing = builder.block, builder.new_block(cold=True)
        self._values[check] = landing.add_param(kinds=self.program.analysis.thrown.type.kinds)
        builder.enter(landing)
        self.follow(check.edges[1])
        builder.block = resume
        return Edge(landing)

    def follow(self, edge: Edge) -> None:
        """Jump along an edge of the generic IR."""
        if edge not in self.specialization.taken or self.builder.block is None:
            self.builder.terminate(ops.UNREACHABLE)
            return
        cell = self.program.analysis.get_type_variable
        merged = [cell(self.specialization, param).type for param in edge.target.params]
        if edge.target not in self._blocks:
            block = self._blocks[edge.target] = self.function.new_block(edge.target.cold)
            for param, type_ in zip(edge.target.params, merged, strict=True):
                known = self.statics.get_constant(type_) if type_.kinds else make_unset(Rep.TAGGED)
                rep = Rep.INT if type_.kinds == model.INTEGRAL32 else choose_local_rep(type_.kinds)
                self._values[param] = known or block.add_param(rep, type_.kinds)
        arguments = []
        for value, param in zip(edge.args, edge.target.params, strict=True):
            if not isinstance(target := self._values[param], Constant):
                source = cell(self.specialization, value)
                given = self.get_operand(value, source).value if source.type.kinds else make_unset(target.rep)
                arguments.append(self.convert(given, target.rep))
        self.builder.jump(self._blocks[edge.target], *arguments)

    def convert(self, value: Value, rep: Rep, kinds: int = model.ANY) -> Value:
        return convert(self.builder, value, rep, kinds)

    def to_tagged(self, operand: Operand) -> Value:
        return self.convert(operand.value, Rep.TAGGED)

    def to_float(self, operand: Operand) -> Value:
        return as_number(self.builder, operand.value)

    def to_machine(self, operand: Operand, rep: Rep) -> Value:
        """An argument for the core or for C."""
        if rep is Rep.BOOL:
            return self.to_boolean(operand)
        if rep is Rep.INT and isinstance(operand.value, Constant) and operand.type.sole_number is not None:
            return make_int(int(max(-(2.0**62), min(operand.type.sole_number, 2.0**62))))
        if rep is Rep.INT:
            return self.emit(ops.FLOAT_TO_INT, self.to_float(operand))
        return self.to_float(operand) if rep is Rep.FLOAT else self.to_tagged(operand)

    def to_boolean(self, operand: Operand) -> Value:
        return operand.value if operand.value.rep is Rep.BOOL else self.test(ops.TRUTHY, operand.value)

    def test(self, op: ops.Op, *args: Value, attr: Any = None) -> Instr:
        return self.emit(op, *args, attr=attr, kinds=model.BOOLEAN)

    def is_kind(self, operand: Operand, kinds: int) -> Value:
        if not operand.type.kinds & kinds or operand.type.is_within(kinds):
            return make_bool(bool(operand.type.kinds & kinds))
        return self.test(ops.IS_KIND, operand.value, attr=kinds)

    def narrow(self, operand: Operand, part: Type, condition: Value | None = None, pins_class: bool = False) -> Operand:
        """The operand, where control flow has shown it to be of this part of its type."""
        value = operand.value
        if known := self.statics.get_constant(part):
            return Operand(known, part)
        if (part.kinds != value.kinds or pins_class) and not isinstance(value, Constant):
            arguments = [value, condition] if condition else [value]
            value = self.emit(
                ops.ASSUME, *arguments, attr=Flag.NARROWS_CLASS.when(pins_class), rep=value.rep, kinds=part.kinds
            )
        return Operand(value, part)

    def call_core(self, name: str, *arguments: Value, kinds: int = model.ANY) -> Instr:
        return self.builder.invoke(self.core.get_function(name), *arguments, kinds=kinds)

    def get_field_access(self, record: str, field: str, member: str = "") -> Access:
        access = self.core.get_struct(record).fields[field]
        return access._replace(alias_class=access.alias_class.get_subclass(member))

    def load(self, base: Value, location: SlotLocation, kinds: int) -> Value:
        is_number = location.rep is Rep.FLOAT64_OR_UNDEFINED and not kinds & ~model.NUMBER
        loaded = self.emit(
            ops.LOAD, base, attr=location.access, rep=Rep.FLOAT if is_number else location.rep, kinds=kinds
        )
        is_word = kinds == model.INTEGRAL32 and location.rep is Rep.TAGGED
        return self.emit(ops.UNBOX_INTEGER, loaded, kinds=kinds) if is_word else loaded

    def store(self, base: Value, location: SlotLocation, value: Value) -> None:
        self.emit(ops.STORE, base, self.convert(value, location.rep), attr=location.access)

    def get_address(self, data: Data | Function) -> Constant:
        return Constant(data, Rep.INT)

    def fail(self, message: str | StaticError) -> None:
        if self.builder.block is not None:
            self.builder.block.cold = True
        fault = message if isinstance(message, StaticError) else StaticError(model.TYPE_ERROR, message)
        self.builder.throw(Constant(fault, kinds=model.STATIC_ERROR))

    def trap(self, message: str, node: Node) -> None:
        span = self.program.analysis.singletons.get_source_span(node)
        self.call_core("abortHostCall", Constant(message, kinds=model.STRING), get_location_text(span))
        self.builder.terminate(ops.UNREACHABLE)

    def choose(
        self,
        condition: Value,
        then: Callable[[], Value | None],
        otherwise: Callable[[], Value | None],
        result: Type | None,
        cold: bool | None = None,
    ) -> Value | None:
        """An `if` with a value of that type, or with none. `cold` is the outcome that is not expected."""
        if isinstance(condition, Constant):
            return then() if condition.value else otherwise()
        blocks = [self.builder.new_block(cold is True), self.builder.new_block(cold is False)]
        merge = _Merge(self, result)
        self.builder.branch(condition, *blocks)
        for block, arm in zip(blocks, (then, otherwise), strict=True):
            self.builder.enter(block)
            merge.add(arm())
        return merge.finish()

    def dispatch(self, operand: Operand, arms: Arms, result: Type | None, cold_kinds: int = 0) -> Value | None:
        """Run the arm whose part of the operand's type holds the value. The parts are disjoint, and cover it."""
        arms = [(part, arm) for part, arm in arms if part.kinds]
        if len(arms) <= 1:
            return arms[0][1](operand) if arms else None
        hot = [arm for arm in arms if not arm[0].is_within(cold_kinds)]
        cold = [arm for arm in arms if arm[0].is_within(cold_kinds)]
        if hot and len(cold) > 1 and not any(part.kinds & cold_kinds for part, _ in hot):
            return self._dispatch_hot_first(operand, hot, cold, result)
        builder, merge = self.builder, _Merge(self, result)
        # Objects come last, so that they need no test of their own.
        arms.sort(key=lambda arm: (not arm[0].is_within(cold_kinds), bool(arm[0].objects)))
        while len(arms) > 1:
            part, arm = arms[0]
            rest = types.union(other for other, _ in arms[1:])
            tested = widen_numbers(part.kinds) & ~rest.kinds
            if not tested and part.is_within(model.OBJECT) and not rest.is_within(model.OBJECT):
                arms.sort(key=lambda arm: arm[0].is_within(model.OBJECT))  # A primitive has no class to load.
                continue
            if not tested and not rest.saturated:
                break
            if not tested:  # An unknown object has no class to test for, but it has its kind to itself.
                arms.sort(key=lambda arm: not arm[0].saturated)
                continue
            condition = self.test(ops.IS_KIND, operand.value, attr=tested)
            then = builder.new_block(cold=not tested & ~cold_kinds)
            otherwise = builder.new_block(cold=rest.is_within(cold_kinds))
            builder.branch(condition, then, otherwise)
            builder.enter(then)
            merge.add(arm(self.narrow(operand, part.only(tested), condition)))
            builder.enter(otherwise)
            arms = arms[1:] + ([(part.without(tested), arm)] if part.kinds & ~tested else [])
            operand = self.narrow(operand, rest.join(part.without(tested)), self.test(ops.BNOT, condition))
        if len(arms) == 1:
            merge.add(arms[0][1](operand))
        else:
            self._dispatch_on_class(operand, arms, merge)
        return merge.finish()

    def _dispatch_hot_first(self, operand: Operand, hot: Arms, cold: Arms, result: Type | None) -> Value | None:
        """One test leads to the likely arms, however many others there are."""
        likely, unlikely = (types.union(part for part, _ in arms) for arms in (hot, cold))
        is_likely = self.test(ops.IS_KIND, operand.value, attr=widen_numbers(likely.kinds))
        return self.choose(
            is_likely,
            lambda: self.dispatch(self.narrow(operand, likely, is_likely), hot, result),
            lambda: self.dispatch(self.narrow(operand, unlikely), cold, result),
            result,
            cold=False,
        )

    def _dispatch_on_class(self, operand: Operand, arms: Arms, merge: _Merge) -> None:
        """The arm with the most classes is the default."""
        builder = self.builder
        arms = sorted(arms, key=lambda arm: len(arm[0].objects))
        blocks = [builder.new_block() for _ in arms]
        targets = {each: block for (part, _), block in zip(arms, blocks, strict=True) for each in part.ordered}
        for stub, block in list(targets.items()):
            for method in self.heap.stubs.list_methods([stub]):
                targets.setdefault(method, block)
        cases = [(each.number, block) for each, block in targets.items() if block is not blocks[-1]]
        builder.terminate(
            ops.SWITCH,
            self.emit(ops.CLASS_OF, operand.value),
            attr=SwitchCases(number for number, _ in cases),
            edges=[*(Edge(block) for _, block in cases), Edge(blocks[-1])],
        )
        for (part, arm), block in zip(arms, blocks, strict=True):
            builder.enter(block)
            merge.add(arm(self.narrow(operand, part, pins_class=True)))


def _has_side_effects(node: Node) -> bool:
    return node.proxy_site is not None or (node.instr.op is not ops.HAS and bool(node.instr.op.effects & ~ops.READS))


def get_location_text(span: Span | None) -> Constant:
    return Constant(span.brief, kinds=model.STRING) if span else make_int(0)


def group_by(objects: Iterable[AbstractObject], plan: Callable[[AbstractObject], Hashable]) -> list[tuple[Any, Type]]:
    """The objects, divided by what must be done with them."""
    groups: dict[Hashable, list[AbstractObject]] = {}
    for each in objects:
        groups.setdefault(plan(each), []).append(each)
    return [(key, types.of_objects(members)) for key, members in groups.items()]


@final
class _Merge:
    """Where the arms of a choice meet."""

    def __init__(self, emitter: Emitter, result: Type | None) -> None:
        self.emitter = emitter
        self.result = result
        self.block = emitter.builder.new_block()
        self.arrivals: list[tuple[Block, Value | None]] = []

    def add(self, value: Value | None) -> None:
        builder = self.emitter.builder
        if builder.block is not None and (self.result is None or (value is not None and self.result.kinds)):
            self.arrivals.append((builder.block, value))
        builder.block = None

    def finish(self) -> Value | None:
        emitter, builder = self.emitter, self.emitter.builder
        if not self.arrivals:
            return None
        if len(self.arrivals) == 1:
            builder.block, value = self.arrivals[0]
            return value
        param = None
        if self.result is not None:
            kinds = self.result.kinds
            is_tagged = all(value is not None and value.rep is Rep.TAGGED for _, value in self.arrivals)
            param = self.block.add_param(Rep.TAGGED if is_tagged else choose_local_rep(kinds), kinds)
        for block, value in self.arrivals:
            builder.enter(block)
            builder.jump(self.block, *([emitter.convert(value, param.rep)] if param and value else []))
        builder.enter(self.block)
        return param
