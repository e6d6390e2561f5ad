"""The `FunctionInfo` of a function or class, and the lowering of its body: receivers, parameters and results."""

import re
from collections.abc import Sequence
from functools import partial

from jsvm.ir import model, ops
from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import UNDEFINED, Function, Value
from jsvm.lower.coroutines import bodies
from jsvm.lower.expressions import references
from jsvm.lower.frame import Frame, ProgramContext
from jsvm.lower.functions import arguments, callers, classes, closures
from jsvm.lower.statements import disposal, patterns
from jsvm.lower.variables import scopes
from jsvm.syntax import ast
from jsvm.syntax.modules.records import Module
from jsvm.syntax.scopes.variables import FunctionScope
from jsvm.syntax.source import Span

_STATIC_KEYWORD = re.compile(
    r"(?:\w+\s+)??static(?:\s|/\*.*?\*/|//[^\n]*)*", re.DOTALL
)  # TypeScript allows `private static`.
_TAG = r"@(\w+)[ \t]*((?:(?!\*/|@)[^\n])*)"


def parse_tags(*docs: str | None) -> dict[str, str]:
    """The tags of some JSDoc comments, each with the text that follows it."""
    return {tag: text.strip() for doc in docs if doc and "@" in doc for tag, text in re.findall(_TAG, doc)}


class SourceFunctionInfo(FunctionInfo):
    """`function` is the code that runs: for a class, its constructor, if it has one."""

    def __init__(
        self, program: ProgramContext, node: ast.FunctionAST | ast.ClassAST, module: Module, name: str, is_builtin: bool
    ) -> None:
        self._program = program
        self._bodies: dict[bool, Function] = {}
        self.node = node
        self.module = module
        self.function = function = ast.find_constructor(node) if isinstance(node, ast.ClassAST) else node
        self.is_runtime = module.source.is_runtime
        self.span = None if self.is_runtime else module.span(node)
        self.is_class = isinstance(node, ast.ClassAST)
        self.defines_prototype = self.is_class or (function is not None and function.is_generator)
        is_ordinary = node.form in ("declaration", "expression") and not bodies.is_coroutine(node)
        tags = parse_tags(node.doc, function.doc if function else None) if self.is_runtime else {}
        if self.is_runtime and self.is_class:
            tags["inline"] = ""
        self.tags = frozenset(tags)
        self.is_constructor = self.is_class or (is_ordinary and not is_builtin and "method" not in tags)
        self.makes_prototype = self.is_constructor and not self.is_class and "noPrototype" not in tags
        self.is_sloppy = is_ordinary and not self.is_runtime and not node.scope.function.strict and not self.is_class
        self.name = tags.get("name", name)
        self.length = int(tags["length"].split()[0]) if "length" in tags else _count_expected_arguments(function)

    def body(self, construct: bool) -> Function:
        if construct not in self._bodies:
            frame = Frame(self._program, self.module, f"new {self}" if construct else str(self), self.span)
            _lower_body(frame, self, construct)
            self._bodies[construct] = frame.finish()
        return self._bodies[construct]

    def get_source_span(self) -> Span | None:
        """A method's node starts at its parameters, and its text at its key, after any `static`."""
        if self.span is None or self.span.source.path.endswith(".json"):  # ESTree input has no JavaScript text.
            return None
        if self.node.form != "method":
            return self.span
        member = _find_parent(self.module.program, self.node)
        keyword = getattr(member, "static", False) and _STATIC_KEYWORD.match(self.span.source.text, member.start)
        return Span(self.span.source, keyword.end() if keyword else member.start, self.node.end)

    def get_compact_construct_body(self) -> Function:
        if not self.makes_prototype or self.function is None or self.function.scope.new_target is not None:
            return self.body(construct=True)
        frame = Frame(self._program, self.module, f"new {self}", self.span)
        instance = _allocate_this(frame)
        _return_from_base(frame, instance, frame.emit(ops.FORWARD, frame.get_callee(), instance, attr=str(self)))
        return frame.finish()


def _find_parent(root: ast.Node, node: ast.Node) -> ast.Node:
    """Searches every node whose span covers `node`: the span of a method may overlap that of its computed key."""
    pending = [root]
    while node not in (children := ast.children(parent := pending.pop())):
        pending += [child for child in children if child.start <= node.start and node.end <= child.end]
    return parent


def _count_expected_arguments(function: ast.FunctionAST | None) -> int:
    params = function.params if function else []
    optional = (
        index for index, param in enumerate(params) if isinstance(param, ast.AssignmentPattern | ast.RestElement)
    )
    return next(optional, len(params))


def _lower_body(frame: Frame, info: SourceFunctionInfo, construct: bool) -> None:
    node, function = info.node, info.function
    if info.is_class and not construct and "callable" not in info.tags:
        frame.throw_error(f"Class constructor {info.name} cannot be invoked without 'new'")
    elif function is not None:
        _lower_function(frame, function, info.name, node if isinstance(node, ast.ClassAST) else None, construct)
    elif isinstance(node, ast.ClassAST):
        _lower_default_constructor(frame, node, construct)


def _get_new_target(frame: Frame) -> Value:
    return frame.get_invariant(ops.NEW_TARGET, model.FUNCTION)


def _allocate_this(frame: Frame) -> Value:
    prototype = references.get_instance_prototype(frame, _get_new_target(frame))
    return frame.emit(ops.NEW_THIS, prototype, kinds=model.PLAIN)


def _lower_default_constructor(frame: Frame, node: ast.ClassAST, construct: bool) -> None:
    frame.outer = frame.storage.get_nearest_record(node.scope)
    if not construct:
        instance = _forward_arguments(frame, frame.get_callee(), frame.get_callee())
    else:
        if _is_derived(frame, node):
            instance = _forward_arguments(frame, frame.get_prototype(frame.get_callee()), _get_new_target(frame))
        else:
            instance = _allocate_this(frame)
        classes.initialize_instance(frame, node, instance)
    frame.emit_return(instance)


def _forward_arguments(frame: Frame, constructor: Value, new_target: Value) -> Value:
    return frame.emit(ops.CONSTRUCT_SPREAD, constructor, new_target, attr="super", kinds=model.OBJECT)


def _is_derived(frame: Frame, node: ast.ClassAST | None) -> bool:
    if node is None or node.super_class is None:
        return False
    return not (frame.is_runtime and isinstance(node.super_class, ast.Literal))


def _lower_function(
    frame: Frame, node: ast.FunctionAST, name: str, owner: ast.ClassAST | None, construct: bool
) -> None:
    scope: FunctionScope = node.scope
    frame.strict = scope.strict
    frame.source_function = node
    frame.outer = frame.storage.get_closure_record(scope)
    scopes.open_scope(frame, scope)
    if scope.new_target is not None:
        scopes.initialize_variable(frame, scope.new_target, _get_new_target(frame) if construct else UNDEFINED)
    if scope.own_name is not None:
        scopes.initialize_variable(frame, scope.own_name, frame.get_callee())
    if construct:
        _start_construction(frame, node, owner)
    elif scope.this is not None and owner is not None:
        scopes.leave_this_unbound(frame, scope.this)
    elif scope.this is not None:
        receiver = frame.emit(ops.THIS)
        scopes.bind_this(frame, scope.this, receiver if scope.strict else _coerce_sloppy_receiver(frame, receiver))
    if bodies.is_coroutine(node):
        bodies.lower_coroutine(frame, node, partial(_bind_parameters, frame, node), partial(_lower_code, frame, node))
    else:
        with callers.track_activation(frame, node, name):
            _bind_parameters(frame, node)
            _lower_code(frame, node)


def _lower_code(frame: Frame, node: ast.FunctionAST) -> None:
    scope: FunctionScope = node.scope
    closures.hoist_functions(frame, scope)
    if not isinstance(node.body, ast.BlockStatement):
        frame.set_location(node.body)
        frame.emit_return(frame.lower_expression(node.body))
        return
    if (inner := node.body.scope) is not None:
        scopes.open_scope(frame, inner)
        for variable in inner.variables.values():
            if variable.copied_from is not None:
                scopes.store_variable(frame, variable, scopes.load_variable(frame, variable.copied_from))
        closures.hoist_functions(frame, inner)
    _lower_top_level(frame, scope, node.body.body)


def _lower_top_level(frame: Frame, scope: FunctionScope, statements: Sequence[ast.Statement]) -> None:
    if disposal.list_using_kinds(statements):
        disposal.lower_statements(frame, statements)  # No statement dominates the exit, so none is a boundary.
        return
    for statement in statements:
        scopes.mark_boundary(frame, scope.this, statement)
        frame.lower_statement(statement)


def _coerce_sloppy_receiver(frame: Frame, receiver: Value) -> Value:
    objects, primitives = frame.fork_on_kind(receiver, model.OBJECT)
    nullish, others = frame.fork_on_kind(frame.resume_paths(primitives), model.NULLISH)
    wrapper = frame.call_operator("toObject", frame.resume_paths(others), kinds=model.OBJECT)
    return frame.join_paths(objects + frame.set_path_values(nullish, frame.get_builtin("globalThis")), wrapper)


def _bind_parameters(frame: Frame, node: ast.FunctionAST) -> None:
    scope: FunctionScope = node.scope
    created: Value = UNDEFINED
    if scope.arguments is not None and not arguments.is_virtual(scope.arguments):
        created = arguments.make_object(frame, scope)
        scopes.initialize_variable(frame, scope.arguments, created)
    for index, param in enumerate(node.params):
        if isinstance(param, ast.Identifier):
            scopes.initialize_variable(frame, param.variable, arguments.load_argument(frame, index))
            if scope.aliases_parameters:
                arguments.map_parameter(frame, param.variable, index, created)
            continue
        outer = frame.set_location(param)
        if isinstance(param, ast.RestElement):
            patterns.bind_pattern(frame, param.argument, arguments.collect_rest(frame, index), is_declaration=True)
        else:
            patterns.bind_pattern(frame, param, arguments.load_argument(frame, index), is_declaration=True)
        frame.span = outer


def _start_construction(frame: Frame, node: ast.FunctionAST, owner: ast.ClassAST | None) -> None:
    scope: FunctionScope = node.scope
    if _is_derived(frame, owner):
        assert scope.this is not None
        scopes.leave_this_unbound(frame, scope.this)
        frame.emit_return = partial(_return_from_derived, frame, scope)
        return
    has_members = owner is not None and bool(classes.get_instance_members(owner))
    is_proxy = frame.is_runtime and "proxy" in parse_tags(node.doc)  # Only its calls use `this`.
    if is_proxy and scope.this is not None:
        scopes.bind_this(frame, scope.this, UNDEFINED)
    if frame.is_runtime and not has_members and (is_proxy or scope.this is None or not scope.this.reads):
        frame.emit_return = partial(_return_without_this, frame)
        return
    instance = _allocate_this(frame)
    if owner is not None:
        classes.initialize_instance(frame, owner, instance)
    if scope.this is not None:
        scopes.bind_this(frame, scope.this, instance)
    frame.emit_return = partial(_return_from_base, frame, instance)


def _return_if_object(frame: Frame, result: Value) -> Value:
    objects, primitives = frame.fork_on_kind(result, model.OBJECT)
    frame.terminate(ops.RETURN, frame.resume_paths(objects))
    return frame.resume_paths(primitives)


def _return_from_base(frame: Frame, instance: Value, result: Value) -> None:
    _return_if_object(frame, result)
    frame.terminate(ops.RETURN, instance)


def _return_from_derived(frame: Frame, scope: FunctionScope, result: Value) -> None:
    message = "Derived constructors may only return object or undefined"
    frame.require(_return_if_object(frame, result), model.UNDEFINED, message)
    assert scope.this is not None
    frame.terminate(ops.RETURN, scopes.read_this(frame, scope.this, may_be_uninitialized=True))


def _return_without_this(frame: Frame, result: Value) -> None:
    frame.terminate(ops.RETURN, _allocate_this(frame) if result is UNDEFINED else result)
