"""Calls, `new` and tagged templates."""

from collections.abc import Sequence

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Local, Value
from jsvm.lower.expressions import intrinsics, literals, references
from jsvm.lower.expressions.object_assign import expand_object_assign
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.functions import arguments, classes
from jsvm.lower.modules import metadata
from jsvm.lower.statements import iteration
from jsvm.lower.variables import names, scopes
from jsvm.lower.variables.bindings import CoreFunction, Resolved
from jsvm.syntax import ast
from jsvm.syntax.checks.subset import makes_return_this
from jsvm.syntax.modules.commonjs import get_required_specifier, get_resolved_specifier, get_string_literal
from jsvm.syntax.modules.records import ExportsValue, Namespace, VirtualBinding
from jsvm.syntax.scopes.variables import Variable

lowers = RuleTable()


@lowers(ast.CallExpression)
def _lower_call(frame: Frame, node: ast.CallExpression) -> Value:
    callee = node.callee
    if type(callee) is ast.Super:
        return _lower_super_call(frame, callee, node)
    if makes_return_this(node):
        return frame.call_operator("getReturnThisFunction", kinds=model.FUNCTION)
    if (target := expand_object_assign(frame, node)) is not None:
        return target
    if (specifier := get_required_specifier(node)) is not None:
        return frame.program.loader.require(frame, specifier, node)
    if (specifier := get_resolved_specifier(node)) is not None:
        return metadata.lower_require_resolve(frame, specifier, node)
    if type(callee) is ast.Identifier and (variable := callee.variable) is not None:
        binding = frame.program.bindings.resolve(variable)
        if isinstance(binding, VirtualBinding | CoreFunction):
            return intrinsics.lower_native_call(frame, binding, node)
    function, receiver = _lower_callee(frame, callee)
    if not isinstance(function, Value):
        return intrinsics.lower_native_call(frame, function, node)
    if node.optional:
        function = references.skip_if_nullish(frame, function, callee)
    with arguments.update_mappings(frame, ast.get_reflected_target(node)):
        return _emit_call(frame, ops.CALL, function, receiver, node.arguments, frame.get_source_text(callee))


def _emit_call(
    frame: Frame, op: ops.Op, function: Value, receiver: Value, actuals: Sequence[ast.Expression], text: str
) -> Value:
    kinds = model.ANY if op is ops.CALL else model.OBJECT
    if ast.SpreadElement not in map(type, actuals):
        return frame.emit(
            op, function, receiver, *[frame.lower_expression(node) for node in actuals], attr=text, kinds=kinds
        )
    op = ops.CALL_SPREAD if op is ops.CALL else ops.CONSTRUCT_SPREAD
    return frame.emit(op, function, receiver, iteration.collect_elements(frame, actuals), attr=text, kinds=kinds)


def _lower_callee(frame: Frame, node: ast.Expression) -> tuple[Value | VirtualBinding, Value]:
    """What is called, and its `this`."""
    if type(node) is ast.ChainExpression and type(node.expression) is ast.MemberExpression:
        return _lower_chained_method(frame, node.expression)
    if type(node) is not ast.MemberExpression:
        return frame.lower_expression(node), UNDEFINED
    if type(node.object) is ast.Super:
        method = references.evaluate_super_property(frame, node.object, node)
        assert method.receiver is not None
        return references.load_reference(frame, method), method.receiver
    base = references.evaluate_base(frame, node.object)
    if isinstance(base, Namespace) and (name := references.get_constant_name(node)) is not None:
        binding = references.resolve_export(frame, base, name)
        if isinstance(binding, VirtualBinding):
            return binding, UNDEFINED
        return names.read_export(frame, binding, node), _get_namespace_receiver(frame, base, binding, node)
    method = references.evaluate_property(frame, base, node)
    return references.load_reference(frame, method), method.object


def _get_namespace_receiver(frame: Frame, namespace: Namespace, binding: Resolved | None, node: ast.Node) -> Value:
    """A namespace object keeps all of its module alive, so it is not made for a function that ignores `this`."""
    if isinstance(binding, ExportsValue):
        return names.read_binding(frame, ExportsValue(binding.module, None), node)
    if not isinstance(binding, Variable) or frame.is_runtime:
        return UNDEFINED
    function = frame.program.bindings.find_definition(binding.value)
    if isinstance(function, ast.ClassAST) or (function is not None and function.scope.this is None):
        return UNDEFINED
    return names.read_binding(frame, namespace, node)


def _lower_chained_method(frame: Frame, node: ast.MemberExpression) -> tuple[Value, Value]:
    """`(a?.b)()`, which keeps its `this`."""
    outer, frame.short_circuits = frame.short_circuits, []
    method = references.evaluate_property(frame, frame.lower_expression(node.object), node)
    function = references.load_reference(frame, method)
    skipped, frame.short_circuits = frame.short_circuits, outer
    receiver = Local("receiver")
    frame.write(receiver, method.object)
    return frame.join_paths(frame.set_path_values(skipped, UNDEFINED), function), frame.read(receiver)


@lowers(ast.ImportExpression)
def _lower_import(frame: Frame, node: ast.ImportExpression) -> Value:
    specifier = get_string_literal(node.source)
    if specifier is None:
        return frame.trap_unsupported(node)
    if node.options:
        frame.lower_expression(node.options)
    return frame.program.loader.import_dynamically(frame, specifier, node)


@lowers(ast.NewExpression)
def _lower_new(frame: Frame, node: ast.NewExpression) -> Value:
    if makes_return_this(node):
        return frame.call_operator("getReturnThisFunction", kinds=model.FUNCTION)
    constructor = frame.lower_expression(node.callee)
    return _emit_call(
        frame, ops.CONSTRUCT, constructor, constructor, node.arguments, frame.get_source_text(node.callee)
    )


def _lower_super_call(frame: Frame, keyword: ast.Super, node: ast.CallExpression) -> Value:
    this = keyword.this_variable
    constructor = frame.get_callee() if this in frame.receivers else scopes.load_variable(frame, keyword.variable)
    new_target = scopes.load_variable(frame, keyword.new_target)
    instance = _emit_call(frame, ops.CONSTRUCT, frame.get_prototype(constructor), new_target, node.arguments, "super")
    scopes.bind_derived_this(frame, this, instance, node)
    classes.initialize_instance(frame, keyword.variable.scope.node, instance)
    return instance


@lowers(ast.TaggedTemplateExpression)
def _lower_tagged_template(frame: Frame, node: ast.TaggedTemplateExpression) -> Value:
    tag, receiver = _lower_callee(frame, node.tag)
    if not isinstance(tag, Value):
        tag = names.read_binding(frame, tag, node.tag)
    strings = literals.get_template_object(frame, node.quasi)
    values = [frame.lower_expression(expression) for expression in node.quasi.expressions]
    return frame.emit(ops.CALL, tag, receiver, strings, *values, attr=frame.get_source_text(node.tag))
