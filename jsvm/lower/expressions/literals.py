"""Literals: primitives, templates, arrays and objects."""

from collections.abc import Sequence
lazy from decimal import Decimal

from jsvm.ir import model, ops
from jsvm.ir.attributes import CopyKeys
from jsvm.ir.entities import Captured
from jsvm.ir.graph import UNDEFINED, Constant, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Paths
from jsvm.lower.expressions.tables import lower_table
from jsvm.lower.frame import Frame, RuleTable
from jsvm.lower.functions import closures
from jsvm.lower.statements import iteration
from jsvm.lower.variables import scopes
from jsvm.syntax import ast
from jsvm.syntax.modules.records import ModuleKind

lowers = RuleTable()

_PROTOTYPES = model.OBJECT | model.NULL


@lowers(ast.Literal)
def _lower_literal(frame: Frame, node: ast.Literal) -> Value:
    if node.regex is not None:
        return _lower_regexp(frame, node, *node.regex)
    if node.bigint is not None:
        return constants.bigint(int(Decimal(node.bigint)))  # Unlike int(str), this has no limit on the digit count.
    return constants.literal(node.value)


def _lower_regexp(frame: Frame, node: ast.Literal, source: str, flags: str) -> Value:
    if message := frame.program.patterns.find_error(source, flags):
        raise frame.make_error(node, message)
    signature = frame.program.core.get_signature("getStaticPattern")
    pattern = frame.emit(ops.CALL_CORE, constants.string(source), constants.string(flags), attr=signature)
    may_describe_groups = "d" in flags or "(?<" in source.replace("(?<=", "").replace("(?<!", "")
    return frame.call_operator(
        "createRegExpLiteral", pattern, constants.literal(may_describe_groups), kinds=model.PLAIN
    )


@lowers(ast.TemplateLiteral)
def _lower_template(frame: Frame, node: ast.TemplateLiteral) -> Value:
    result: Value | None = None

    def add(piece: Value) -> Value:
        return piece if result is None else frame.emit(ops.ADD, result, piece, kinds=model.STRING)

    for index, text in enumerate(node.quasis):
        if text.cooked:
            result = add(constants.string(text.cooked))
        if index < len(node.expressions):
            result = add(frame.to_string(frame.lower_expression(node.expressions[index])))
    return result or constants.string("")


def get_template_object(frame: Frame, node: ast.TemplateLiteral) -> Value:
    """The first argument of a tag, which is the same object each time."""
    cache = frame.program.template_objects.setdefault(node, Captured("template", None, UNDEFINED))
    missing, created = frame.fork_on_kind(frame.emit(ops.LOAD_VARIABLE, UNDEFINED, attr=cache), model.UNDEFINED)
    frame.resume_paths(missing)
    frame.mark_cold()
    cooked = [UNDEFINED if text.cooked is None else constants.string(text.cooked) for text in node.quasis]
    raw = [constants.string(text.raw) for text in node.quasis]
    strings = frame.call_operator(
        "newTemplateObject", frame.new_array(*cooked), frame.new_array(*raw), kinds=model.ARRAY
    )
    frame.emit(ops.STORE_VARIABLE, UNDEFINED, strings, attr=cache)
    return frame.join_paths(created, strings)


@lowers(ast.ArrayExpression)
def _lower_array(frame: Frame, node: ast.ArrayExpression) -> Value:
    return lower_table(frame, node) or iteration.collect_elements(frame, node.elements)


@lowers(ast.ObjectExpression)
def _lower_object(frame: Frame, node: ast.ObjectExpression) -> Value:
    """The object is unobservable until it is complete, so it is allocated as late as spreads allow."""
    if table := lower_table(frame, node):
        return table
    if node.scope is not None:
        scopes.open_scope(frame, node.scope)
    created: Value | None = None
    prototype: Value | None = None
    pending: list[tuple[Value, str, Value]] = []

    def flush() -> Value:
        target = created or frame.new_object(prototype)
        for key, kind, value in pending:
            closures.define_method(frame, target, key, kind, value, model.DATA_FLAGS)
        pending.clear()
        return target

    order = _get_order_after_spread(node.properties)
    last_reordered = node.properties[max(order) + 1] if order else None
    for member in node.properties:
        if member is node.properties[0] and isinstance(member, ast.SpreadElement):
            added = _get_leading_names(list(order.values()))
            created = copy_object(frame, frame.lower_expression(member.argument), added=added)
            continue
        if isinstance(member, ast.SpreadElement):
            source = frame.lower_expression(member.argument)
            created = flush()
            frame.call_operator("copyDataProperties", created, source)
            continue
        key = closures.lower_property_key(frame, member.key, member.computed)
        if sets_prototype(member, key) and frame.module.kind is not ModuleKind.JSON:
            prototype = get_prototype_or_default(frame, frame.lower_expression(member.value), _PROTOTYPES)
            if created is not None:
                frame.emit(ops.SET_PROTOTYPE, created, prototype)
        elif member.kind != "init" and isinstance(member.value, ast.FunctionAST):
            accessor = closures.make_function(frame, member.value, key, closures.get_accessor_prefix(member.kind))
            pending.append((key, member.kind, accessor))
        else:
            pending.append((key, member.kind, closures.lower_named_value(frame, member.value, key)))
        if member is last_reordered:
            pending[:] = [pending[index] for index in order]
    created = flush()
    if node.scope is not None:
        for home in node.scope.variables.values():
            scopes.store_variable(frame, home, created)
    return created


def _get_order_after_spread(members: Sequence[ast.Property | ast.SpreadElement]) -> dict[int, ast.Property]:
    """The members with constant names that follow a leading spread, by index among them, in the order of definition.

    Node departs from the standard here: it skips a member that a later one replaces, and defines accessors last.
    """
    if not members or not isinstance(members[0], ast.SpreadElement):
        return {}
    kept: dict[tuple[str, str], tuple[int, ast.Property]] = {}  # By name and kind.
    for index, member in enumerate(members[1:]):
        if not isinstance(member, ast.Property) or member.computed:
            break
        if (name := ast.get_key_name(member.key, False)) is None or name == "__proto__":
            break
        for replaced in ("init", "get", "set") if member.kind == "init" else ("init", member.kind):
            kept.pop((name, replaced), None)
        kept[name, member.kind] = index, member
    return dict(sorted(kept.values(), key=lambda entry: entry[1].kind != "init"))


def _get_leading_names(members: Sequence[ast.Property | ast.SpreadElement]) -> list[str]:
    """The keys of `members`, up to the first that is not a data property with a constant name."""
    names = []
    for member in members:
        if not isinstance(member, ast.Property) or member.kind != "init":
            break
        if (name := ast.get_key_name(member.key, member.computed)) is None or name == "__proto__":
            break
        names.append(name)
    return names


def fork_known_copy(frame: Frame, source: Value, omitted: Sequence[str] = (), added: Sequence[str] = ()) -> Paths:
    """The paths that pass a copy of `source`, if inference knows its keys. Emission continues on the other path."""
    copy = frame.emit(ops.NEW_COPY, source, attr=CopyKeys(tuple(omitted), tuple(added)), kinds=model.PLAIN | model.HOLE)
    known, unknown = frame.fork_on_kind(copy, model.PLAIN)
    frame.resume_paths(frame.set_path_values(unknown, UNDEFINED))
    return known


def copy_object(frame: Frame, source: Value, omitted: Sequence[Value] = (), added: Sequence[str] = ()) -> Value:
    """A new object with the source's enumerable properties. The caller must define those that it says are `added`."""
    names = [key.value for key in omitted if isinstance(key, Constant) and isinstance(key.value, str)]
    known = fork_known_copy(frame, source, names, added) if len(names) == len(omitted) else []
    created = frame.new_object()
    frame.call_operator("copyDataProperties", created, source, *([frame.new_array(*omitted)] if omitted else []))
    return frame.join_paths(known, created)


def sets_prototype(member: ast.Property, key: Value) -> bool:
    is_plain = member.kind == "init" and not (member.computed or member.shorthand or member.method)
    return is_plain and isinstance(key, Constant) and key.value == "__proto__"


def get_prototype_or_default(frame: Frame, value: Value, kinds: int) -> Value:
    usable, unusable = frame.fork_on_kind(value, kinds)
    return frame.resume_paths(usable + frame.set_path_values(unusable, frame.get_builtin("Object.prototype")))
