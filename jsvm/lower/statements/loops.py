"""Loops. Each has a header that tests, a body, and one latch that updates."""

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Local, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Paths
from jsvm.lower.expressions import conditions, operators
from jsvm.lower.frame import Frame, JumpTarget, RuleTable
from jsvm.lower.statements import disposal, patterns
from jsvm.lower.statements.iteration import AsyncIteration, Iteration
from jsvm.lower.variables import scopes
from jsvm.syntax import ast

lowers = RuleTable()

type _Loop = ast.ForStatement | ast.ForInStatement | ast.ForOfStatement | ast.WhileStatement | ast.DoWhileStatement


def _lower_body(frame: Frame, node: _Loop, item: Value | None = None) -> Paths:
    """Lower a loop's body up to its latch, with its variable bound to `item`. Returns the paths that break out."""
    target = JumpTarget(frame.labels.get(node, ()), is_loop=True)
    frame.regions.append(target)
    if item is not None and isinstance(node, ast.ForInStatement | ast.ForOfStatement):
        with disposal.dispose_on_exit(frame, [node.left]):
            _bind_item(frame, node, item)
            frame.lower_statement(node.body)
    else:
        frame.lower_statement(node.body)
    frame.regions.pop()
    frame.join_paths(target.continues)
    return target.breaks


def _enter_if(frame: Frame, test: ast.Expression | None) -> Paths:
    if test is None:
        return []
    passed, failed = conditions.lower_condition(frame, test)
    frame.resume_paths(passed)
    return failed


@lowers(ast.WhileStatement)
def _lower_while(frame: Frame, node: ast.WhileStatement) -> None:
    header = frame.start_loop()
    exits = _enter_if(frame, node.test) + _lower_body(frame, node)
    frame.jump(header)
    frame.resume_paths(exits)


@lowers(ast.DoWhileStatement)
def _lower_do_while(frame: Frame, node: ast.DoWhileStatement) -> None:
    header = frame.start_loop()
    exits = _lower_body(frame, node) + _enter_if(frame, node.test)
    frame.jump(header)
    frame.resume_paths(exits)


@lowers(ast.ForStatement)
def _lower_for(frame: Frame, node: ast.ForStatement) -> None:
    with disposal.dispose_on_exit(frame, [node.init]):
        _lower_for_loop(frame, node)


def _lower_for_loop(frame: Frame, node: ast.ForStatement) -> None:
    renews = isinstance(node.init, ast.VariableDeclaration) and node.init.kind == "let" and node.scope is not None
    if node.scope is not None:
        scopes.open_scope(frame, node.scope)
    if renews:
        scopes.make_renewable(frame, node.scope)
    closure_count = frame.closure_count
    if isinstance(node.init, ast.VariableDeclaration):
        frame.lower_statement(node.init)
    elif node.init is not None:
        operators.lower_for_effect(frame, node.init)
    if renews and frame.closure_count != closure_count:
        scopes.renew_scope(frame, node.scope)
    header = frame.start_loop()
    exits = _enter_if(frame, node.test) + _lower_body(frame, node)
    if renews:
        scopes.renew_scope(frame, node.scope)
    if node.update is not None:
        operators.lower_for_effect(frame, node.update)
    frame.jump(header)
    frame.resume_paths(exits)


def _lower_subject(frame: Frame, node: ast.ForInStatement | ast.ForOfStatement) -> Value:
    """The right side is in a scope where the loop's variables are never initialized."""
    if node.scope is not None:
        can_see_scope = any(variable.may_be_uninitialized for variable in node.scope.variables.values())
        if can_see_scope or (frame.storage.get_record(node.scope) and _makes_closures(node.right)):
            scopes.open_scope(frame, node.scope)
    return frame.lower_expression(node.right)


def _makes_closures(node: ast.Node) -> bool:
    return any(isinstance(part, ast.FunctionAST | ast.ClassAST) for part in ast.walk(node))


def _bind_item(frame: Frame, node: ast.ForInStatement | ast.ForOfStatement, item: Value) -> None:
    if node.scope is not None:
        scopes.open_scope(frame, node.scope)
    if isinstance(node.left, ast.VariableDeclaration):
        disposal.register_resource(frame, node.left, item)
        patterns.bind_pattern(frame, node.left.declarations[0].id, item, is_declaration=True)
    else:
        patterns.bind_pattern(frame, node.left, item, is_declaration=False)


@lowers(ast.ForOfStatement)
def _lower_for_of(frame: Frame, node: ast.ForOfStatement) -> None:
    iterable = _lower_subject(frame, node)
    iteration = AsyncIteration(frame, iterable) if node.is_await else Iteration(frame, iterable)
    item, exhausted = iteration.step()
    with iteration.closing():
        breaks = _lower_body(frame, node, item)
    iteration.repeat()
    frame.resume_paths(breaks)
    iteration.close()
    frame.join_paths(exhausted)


@lowers(ast.ForInStatement)
def _lower_for_in(frame: Frame, node: ast.ForInStatement) -> None:
    if isinstance(node.left, ast.VariableDeclaration) and node.left.declarations[0].init is not None:
        frame.lower_statement(node.left)
    nullish, present = frame.fork_on_kind(_lower_subject(frame, node), model.NULLISH)
    holder = frame.to_object(frame.resume_paths(present))
    keys = frame.call_operator("getEnumerableKeys", holder, kinds=model.ARRAY)
    counter = Local("index")
    frame.write(counter, constants.ZERO)
    header = frame.start_loop()
    index = frame.read(counter)
    more, exhausted = frame.fork(frame.emit(ops.LESS, index, frame.get_property(keys, "length"), kinds=model.BOOLEAN))
    frame.resume_paths(more)
    key = frame.narrow(frame.emit(ops.GET, keys, index), model.STRING)
    exists, deleted = frame.fork(frame.emit(ops.HAS, holder, key, kinds=model.BOOLEAN))
    frame.resume_paths(exists)
    breaks = _lower_body(frame, node, key)
    frame.join_paths(deleted)
    frame.write(counter, frame.increment(index))
    frame.jump(header)
    frame.resume_paths(frame.set_path_values(nullish, UNDEFINED) + exhausted + breaks)
