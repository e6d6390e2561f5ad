"""Rules for a function's frame and for captured variables. A variable has one type, whichever closure uses it."""

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.intraprocedural.guards import get_lower_bound, is_known_passed
from jsvm.infer.specializations import Node
from jsvm.infer.types import Type
from jsvm.ir import ops

rule = RuleTable()


@rule(ops.CALLEE)
def _infer_callee(analysis: Analysis, node: Node) -> Type:
    assert node.specialization.function is not None
    return node.specialization.function.type


@rule(ops.THIS, ops.NEW_TARGET)
def _infer_this(analysis: Analysis, node: Node) -> Type:
    return analysis.solver.read(node.specialization.this)


@rule(ops.ARGUMENT_COUNT)
def _infer_argument_count(analysis: Analysis, node: Node) -> Type:
    return types.INTEGER if node.specialization.arity is None else types.of_number(float(node.specialization.arity))


@rule(ops.ARGUMENT)
def _infer_argument(analysis: Analysis, node: Node, index: Type) -> Type:
    specialization = node.specialization
    if index.sole_number is not None and index.sole_number < len(specialization.arguments):
        return analysis.solver.read(specialization.arguments[int(index.sole_number)])
    if index.sole_number is not None and specialization.arity is not None:
        return types.UNDEFINED
    variables = [specialization.any_argument]
    if specialization.arity is not None:
        variables = specialization.arguments[get_lower_bound(node, node.instr.args[0]) :]
    passed = types.union(map(analysis.solver.read, variables))
    return passed if is_known_passed(node) else passed.join(types.UNDEFINED)


@rule(ops.NEW_SCOPE)
def _infer_new_scope(analysis: Analysis, node: Node, parent: Type) -> Type:
    analysis.scope_creators.setdefault(node.scope_record, {})[node] = None
    return types.SCOPE


@rule(ops.CLOSURE_SCOPE, ops.PARENT_SCOPE)
def _infer_scope(analysis: Analysis, node: Node, *scope: Type) -> Type:
    return types.SCOPE


@rule(ops.LOAD_VARIABLE)
def _infer_load_variable(analysis: Analysis, node: Node, scope: Type) -> Type:
    slot = analysis.get_captured_slot(node.captured)
    slot.is_read = True
    return analysis.solver.read(slot.values)


@rule(ops.STORE_VARIABLE)
def _infer_store_variable(analysis: Analysis, node: Node, scope: Type, value: Type) -> None:
    slot = analysis.get_captured_slot(node.captured)
    slot.writers[node] = None
    analysis.solver.add(slot.get_destination(node), value)


@rule(ops.RETURN)
def _infer_return(analysis: Analysis, node: Node, value: Type = types.UNDEFINED) -> None:
    analysis.solver.add(node.specialization.result, value)


@rule(ops.THROW)
def _infer_throw(analysis: Analysis, node: Node, value: Type) -> None:
    analysis.solver.add(analysis.thrown, value)


@rule(ops.NAME, ops.TRAP, ops.UNREACHABLE)
def _infer_nothing(analysis: Analysis, node: Node, *arguments: Type) -> None:
    return None


@rule(ops.JUMP)
def _infer_jump(analysis: Analysis, node: Node) -> None:
    analysis.take(node.specialization, node.instr.edges[0])


@rule(ops.BRANCH)
def _infer_branch(analysis: Analysis, node: Node, condition: Type) -> None:
    for edge, part in zip(node.instr.edges, (condition.truthy(), condition.falsy()), strict=True):
        if part.kinds:
            analysis.take(node.specialization, edge)
