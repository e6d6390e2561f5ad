"""Control flow, a function's own frame, and captured variables."""

from jsvm.infer.specializations import Node
from jsvm.ir import model, ops
from jsvm.ir.conversions import choose_signature_rep, is_within
from jsvm.ir.entities import Captured, ScopeRecord
from jsvm.ir.graph import UNDEFINED, Constant, Rep, Value, make_int
from jsvm.ir.memory import WORD_SIZE, Cell, Elements
from jsvm.specialise import signatures
from jsvm.specialise.emitter import VECTOR_ELEMENT, Emitter, HandlerTable, Operand

handler = HandlerTable()


@handler(ops.JUMP)
def _emit_jump(e: Emitter, node: Node) -> None:
    e.follow(node.instr.edges[0])


@handler(ops.BRANCH)
def _emit_branch(e: Emitter, node: Node, condition: Operand) -> None:
    edges = [edge for edge in node.instr.edges if edge in e.specialization.taken]
    if len(edges) == 1:
        e.follow(edges[0])
        return
    blocks = [e.function.new_block(edge.target.cold or node.block.cold) for edge in edges]
    e.builder.branch(e.to_boolean(condition), *blocks)
    for block, edge in zip(blocks, edges, strict=True):
        e.builder.enter(block)
        e.follow(edge)


@handler(ops.RETURN)
def _emit_return(e: Emitter, node: Node, *returned: Operand) -> None:
    rep = e.function.result
    if rep is Rep.VOID:
        e.builder.terminate(ops.RETURN)
    elif e.specialization.function is None:
        e.builder.terminate(ops.RETURN, e.to_machine(returned[0], rep))
    else:
        e.builder.terminate(ops.RETURN, e.convert(returned[0].value if returned else UNDEFINED, rep))


@handler(ops.THROW)
def _emit_throw(e: Emitter, node: Node, exception: Operand) -> None:
    e.builder.throw(e.to_tagged(exception))


@handler(ops.TRAP)
def _emit_stop(e: Emitter, node: Node) -> None:
    e.trap(f"{node.instr.attr} is not supported", node)


@handler(ops.UNREACHABLE)
def _emit_unreachable(e: Emitter, node: Node) -> None:
    e.builder.terminate(ops.UNREACHABLE)


@handler(ops.NAME)
def _emit_name(e: Emitter, node: Node, named: Operand) -> None:
    is_number = named.type.is_within(model.NUMBER)
    e.emit(ops.NAME, e.to_float(named) if is_number else named.value, attr=node.instr.attr)


def callee(e: Emitter) -> Value:
    assert e.specialization.function is not None
    return e.statics.get_constant(e.specialization.function.type) or e.frame[signatures.CALLEE]


@handler(ops.CALLEE)
def _emit_callee(e: Emitter, node: Node) -> Value:
    return callee(e)


@handler(ops.THIS, ops.NEW_TARGET)
def _emit_this(e: Emitter, node: Node) -> Value:
    return e.frame[signatures.THIS if node.instr.op is ops.THIS else signatures.NEW_TARGET]


@handler(ops.ARGUMENT_COUNT)
def _emit_argument_count(e: Emitter, node: Node) -> Value:
    return e.frame[signatures.COUNT]


def get_own_arguments(e: Emitter, first: int = 0) -> list[Value]:
    """Of a specialization with a fixed arity."""
    cells = enumerate(e.specialization.arguments[first:], first)
    return [e.statics.get_constant(cell.type) or e.frame[index] for index, cell in cells]


@handler(ops.ARGUMENT)
def _emit_argument(e: Emitter, node: Node, index: Operand) -> Value:
    if e.specialization.arity is not None and index.type.sole_number is not None:
        return e.frame[int(index.type.sole_number)]
    position = e.to_machine(index, Rep.INT)
    if e.specialization.arity is None:
        count, vector, kinds = e.frame[signatures.COUNT], e.frame[signatures.VECTOR], node.type.kinds
        if isinstance(position, Constant) and 0 <= position.get_value(int) < e.specialization.body.formal_count:
            return e.load_argument(count, vector, position.get_value(int), kinds)
        return e.emit(ops.ELEMENT, vector, count, position, attr=Elements(VECTOR_ELEMENT, kinds), kinds=kinds)
    rep = choose_signature_rep(node.type.kinds)
    possible = [
        (number, argument)
        for number, argument in enumerate(get_own_arguments(e))
        if e.specialization.arguments[number].type.is_within(node.type.kinds)
    ]
    result = e.convert(UNDEFINED if node.type.kinds & model.UNDEFINED else possible.pop()[1], rep)
    for number, argument in possible:
        is_chosen = e.test(ops.IEQ, position, make_int(number))
        result = e.emit(ops.SELECT, is_chosen, e.convert(argument, rep), result, rep=rep, kinds=node.type.kinds)
    return result


def _get_variable_base(e: Emitter, record: ScopeRecord | None, variable: Captured | None, scope: Value) -> Value:
    if e.program.analysis.singletons.is_static_scope(record):
        return e.get_address(e.statics.get_variable(record, variable, e.layouts.get_variables(record)[variable]))
    return scope


@handler(ops.NEW_SCOPE)
def _emit_new_scope(e: Emitter, node: Node, parent: Operand) -> Value:
    record = node.scope_record
    locations = e.layouts.get_variables(record)
    is_static = e.program.analysis.singletons.is_static_scope(record)
    scope: Value = UNDEFINED
    if locations and not is_static:
        scope = e.emit(ops.ALLOCATE, attr=Cell(WORD_SIZE * len(locations)), kinds=model.SCOPE)
    for variable, location in locations.items():
        if variable is None:
            e.store(_get_variable_base(e, record, None, scope), location, parent.value)
        elif not is_static and (first := e.statics.get_initial_value(variable)):
            e.store(scope, location, first)
    return scope


@handler(ops.CLOSURE_SCOPE)
def _emit_closure_scope(e: Emitter, node: Node) -> Value:
    if not e.layouts.needs_scope(node.scope_record):
        return UNDEFINED
    return e.emit(
        ops.FIELD, callee(e), attr=e.get_field_access("FunctionCell", "scope"), rep=Rep.TAGGED, kinds=model.SCOPE
    )


@handler(ops.PARENT_SCOPE)
def _emit_parent_scope(e: Emitter, node: Node, scope: Operand) -> Value:
    location = e.layouts.get_variables(node.scope_record).get(None)
    if location is None:
        return UNDEFINED
    base = _get_variable_base(e, node.scope_record, None, scope.value)
    return e.emit(ops.FIELD, base, attr=location.access, rep=Rep.TAGGED, kinds=model.SCOPE)


@handler(ops.LOAD_VARIABLE)
def _emit_load_variable(e: Emitter, node: Node, scope: Operand) -> Value | None:
    if not node.type.kinds:  # The top-level code always fails before it sets the variable.
        return None
    variable = node.captured
    location = e.layouts.get_variables(variable.record)[variable]
    return e.load(_get_variable_base(e, variable.record, variable, scope.value), location, node.type.kinds)


@handler(ops.STORE_VARIABLE)
def _emit_store_variable(e: Emitter, node: Node, scope: Operand, stored: Operand) -> None:
    variable = node.captured
    location = e.layouts.get_variables(variable.record).get(variable)
    if location is not None and can_hold(e.program.analysis.variables[variable].values.type.kinds, stored):
        e.store(_get_variable_base(e, variable.record, variable, scope.value), location, stored.value)


def can_hold(kinds: int, stored: Operand) -> bool:
    """Whether a slot of these kinds is meant to hold the value. If not, the value is overwritten before any read."""
    return is_within(stored.type.kinds, kinds)
