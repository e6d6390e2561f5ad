"""Statements other than loops."""

from contextlib import nullcontext
from functools import partial

from jsvm.ir import model, ops
from jsvm.ir.conversions import KINDS_OF_TYPE
from jsvm.ir.graph import UNDEFINED, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.coroutines import suspension
from jsvm.lower.emitter import Fork, Paths
from jsvm.lower.expressions import conditions, operators
from jsvm.lower.frame import Frame, JumpTarget, RuleTable
from jsvm.lower.functions import closures
from jsvm.lower.statements import disposal, patterns
from jsvm.lower.variables import names, scopes
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import DEFAULT_EXPORT

lowers = RuleTable()


@lowers(ast.ExpressionStatement)
def _lower_expression(frame: Frame, node: ast.ExpressionStatement) -> None:
    operators.lower_for_effect(frame, node.expression)


@lowers(ast.EmptyStatement, ast.DebuggerStatement, ast.ImportDeclaration, ast.ExportAllDeclaration)
def _lower_empty(frame: Frame, node: ast.Node) -> None:
    pass


@lowers(ast.BlockStatement, ast.StaticBlock)
def _lower_block(frame: Frame, node: ast.BlockStatement | ast.StaticBlock) -> None:
    closures.enter_scope(frame, node.scope)
    disposal.lower_statements(frame, node.body)


@lowers(ast.VariableDeclaration)
def _lower_declaration(frame: Frame, node: ast.VariableDeclaration) -> None:
    for declarator in node.declarations:
        if frame.program.graph.find_unavailable_import(frame.module, declarator):
            continue  # Each use of its variables is a trap.
        if declarator.init is not None and node.kind in ast.USING_KINDS:
            frame.set_location(declarator)
            value = closures.lower_assigned_value(frame, declarator.init, declarator.id)
            patterns.bind_pattern(
                frame, declarator.id, disposal.register_resource(frame, node, value), is_declaration=True
            )
        elif declarator.init is not None:
            frame.set_location(declarator)
            patterns.bind_expression(frame, declarator.id, declarator.init, is_declaration=True)
        elif node.kind != "var":
            patterns.bind_pattern(frame, declarator.id, UNDEFINED, is_declaration=True)


@lowers(ast.ExportNamedDeclaration)
def _lower_export(frame: Frame, node: ast.ExportNamedDeclaration) -> None:
    if node.declaration is not None:
        frame.lower_statement(node.declaration)


@lowers(ast.ExportDefaultDeclaration)
def _lower_export_default(frame: Frame, node: ast.ExportDefaultDeclaration) -> None:
    exported = node.declaration
    match exported:
        case ast.FunctionAST(form="declaration") | ast.ClassAST(form="declaration", id=ast.Identifier()):
            frame.lower_statement(exported)
        case _:
            value = closures.lower_named_value(frame, exported, constants.string("default"))
            scopes.initialize_variable(frame, frame.module.scope.variables[DEFAULT_EXPORT], value)


@lowers(ast.IfStatement)
def _lower_if(frame: Frame, node: ast.IfStatement) -> None:
    passed, failed = conditions.lower_condition(frame, node.test)
    frame.resume_paths(passed)
    frame.lower_statement(node.consequent)
    if node.alternate is None:
        frame.join_paths(failed)
        return
    done = frame.end_path()
    frame.resume_paths(failed)
    frame.lower_statement(node.alternate)
    frame.join_paths(done)


@lowers(ast.SwitchStatement)
def _lower_switch(frame: Frame, node: ast.SwitchStatement) -> None:
    subject = _match_typeof_switch(node)
    value = frame.lower_expression(node.discriminant) if subject is None else names.lower_typeof_operand(frame, subject)
    closures.enter_scope(frame, node.scope)
    discriminant = conditions.match_discriminant(
        frame, node.discriminant, (each.test for each in node.cases if each.test)
    )
    entries: list[Paths] = []
    unmatched = frame.end_path()
    for case in node.cases:
        matched: Paths = []
        if case.test is not None:
            frame.resume_paths(unmatched)
            frame.set_location(case.test)
            if discriminant is None:
                matched, unmatched = _test_case(frame, value, case.test, subject)
            else:
                matched, unmatched = frame.fork_on_property(*discriminant, value, frame.lower_expression(case.test))
        entries.append(matched)
    target = JumpTarget((), is_switch=True)
    frame.regions.append(target)
    for case, matched in zip(node.cases, entries, strict=True):
        if case.test is None:
            matched, unmatched = unmatched, []
        frame.join_paths(matched)
        for statement in case.consequent:
            frame.lower_statement(statement)
    frame.regions.pop()
    frame.join_paths(target.breaks + unmatched)


def _match_typeof_switch(node: ast.SwitchStatement) -> ast.Expression | None:
    """The `x` of `switch (typeof x)`, if all the cases are strings."""
    discriminant = node.discriminant
    if not isinstance(discriminant, ast.UnaryExpression) or discriminant.operator != "typeof":
        return None
    tests = [case.test for case in node.cases if case.test is not None]
    return (
        discriminant.argument if all(type(test) is ast.Literal and type(test.value) is str for test in tests) else None
    )


def _test_case(frame: Frame, value: Value, test: ast.Expression, subject: ast.Expression | None) -> Fork:
    if subject is None or not isinstance(test, ast.Literal):
        return frame.fork(frame.emit(ops.STRICT_EQUAL, value, frame.lower_expression(test), kinds=model.BOOLEAN))
    local = scopes.get_narrowable_local(frame, subject)
    current = value if local is None else frame.read(local)
    return frame.fork_on_kind(current, KINDS_OF_TYPE.get(str(test.value), 0), local, keep=False)


@lowers(ast.LabeledStatement)
def _lower_labeled(frame: Frame, node: ast.LabeledStatement) -> None:
    labels: list[str] = []
    body: ast.Statement = node
    while isinstance(body, ast.LabeledStatement):
        labels.append(body.label.name)
        body = body.body
    if isinstance(body, ast.LOOPS):
        frame.labels[body] = labels
        frame.lower_statement(body)
        return
    target = JumpTarget(labels)
    frame.regions.append(target)
    frame.lower_statement(body)
    frame.regions.pop()
    frame.join_paths(target.breaks)


@lowers(ast.BreakStatement, ast.ContinueStatement)
def _lower_jump(frame: Frame, node: ast.BreakStatement | ast.ContinueStatement) -> None:
    is_break = isinstance(node, ast.BreakStatement)
    for depth in reversed(range(len(frame.regions))):
        target = frame.regions[depth]
        if isinstance(target, JumpTarget) and target.accepts(node.label.name if node.label else None, is_break):
            arrivals = target.breaks if is_break else target.continues
            break
    frame.exit_regions(depth + 1, lambda: arrivals.extend(frame.end_path()))


@lowers(ast.ReturnStatement)
def _lower_return(frame: Frame, node: ast.ReturnStatement) -> None:
    if node.argument is None:
        frame.return_value(UNDEFINED)
    else:
        frame.return_value(suspension.await_in_async_generator(frame, frame.lower_expression(node.argument)))


@lowers(ast.ThrowStatement)
def _lower_throw(frame: Frame, node: ast.ThrowStatement) -> None:
    frame.mark_cold()
    thrown = frame.lower_expression(node.argument)
    if thrown.kinds != model.STATIC_ERROR:  # A static error carries its own location.
        location = "" if frame.is_runtime else frame.module.span(node).brief
        frame.emit(
            ops.CALL_CORE, thrown, constants.string(location), attr=frame.program.core.get_signature("noteThrow")
        )
    frame.throw(thrown)


@lowers(ast.TryStatement)
def _lower_try(frame: Frame, node: ast.TryStatement) -> None:
    finalizer, handler = node.finalizer, node.handler
    with (
        exceptions.emit_try_finally(frame, partial(frame.lower_statement, finalizer)) if finalizer else nullcontext(),
        exceptions.emit_try_catch(frame, partial(_lower_catch, frame, handler)) if handler else nullcontext(),
    ):
        frame.catch_depth += node.handler is not None
        frame.lower_statement(node.block)
        frame.catch_depth -= node.handler is not None


def _lower_catch(frame: Frame, clause: ast.CatchClause, exception: Value) -> None:
    closures.enter_scope(frame, clause.scope)
    is_unused = isinstance(clause.param, ast.Identifier) and not clause.param.variable.reads
    if clause.param is not None and not is_unused:
        patterns.bind_pattern(frame, clause.param, exceptions.materialize_error(frame, exception), is_declaration=True)
    frame.lower_statement(clause.body)


@lowers(ast.WithStatement)
def _lower_with(frame: Frame, node: ast.WithStatement) -> None:
    frame.trap_unsupported(node)
