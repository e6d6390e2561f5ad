"""Destructuring, in declarations, parameters and assignments."""

from collections.abc import Callable
from functools import partial

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Local, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.assumptions import Assumption
from jsvm.lower.expressions import literals, references
from jsvm.lower.frame import Frame
from jsvm.lower.functions import closures
from jsvm.lower.statements import iteration
from jsvm.lower.variables import names
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import VariableKind


def bind_pattern(frame: Frame, pattern: ast.Pattern, value: Value, is_declaration: bool) -> None:
    if type(pattern) is ast.Identifier:
        if is_declaration:
            names.initialize_identifier(frame, pattern, value)
        else:
            names.assign_identifier(frame, pattern, value)
    elif type(pattern) is ast.ObjectPattern:
        _bind_object(frame, pattern, value, is_declaration)
    elif type(pattern) is ast.ArrayPattern:
        if is_declaration and all(map(_is_binding_unobservable, pattern.elements)):
            _declare_names(frame, pattern, value)
        else:
            _bind_array(frame, pattern, value, is_declaration)
    else:
        _bind_element(frame, pattern, lambda: value, is_declaration)


def _is_binding_unobservable(element: ast.Pattern | None) -> bool:
    """Whether neither the iterator nor a `catch` could tell when this part of a declaration is bound."""
    if type(element) is not ast.Identifier:
        return element is None
    return element.variable.kind is not VariableKind.VAR and not element.variable.captured


def bind_expression(frame: Frame, pattern: ast.Pattern, source: ast.Expression, is_declaration: bool) -> None:
    """Bind to a value that nothing else uses, so that `[a, b] = [b, a]` makes no array."""
    if type(pattern) is ast.ArrayPattern and type(source) is ast.ArrayExpression:
        kinds = {*map(type, pattern.elements), *map(type, source.elements)}
        if ast.RestElement not in kinds and ast.SpreadElement not in kinds:
            values = [UNDEFINED if element is None else frame.lower_expression(element) for element in source.elements]
            for target, value in zip(pattern.elements, _take_items(frame, values, len(pattern.elements)), strict=True):
                if target is not None:
                    bind_pattern(frame, target, value, is_declaration)
            return
    bind_pattern(frame, pattern, closures.lower_assigned_value(frame, source, pattern), is_declaration)


def _take_items(frame: Frame, elements: list[Value], count: int) -> list[Value]:
    """The first `count` items of an array of `elements`. The array is made only if its iterator has been changed."""
    items = [*elements, *[UNDEFINED] * count][:count]
    program = frame.program
    may_be_changed = program.is_mentioned("Symbol.iterator") and program.is_mentioned("Array.prototype")
    if frame.is_runtime or (not may_be_changed and program.assumptions.assume(Assumption.ORIGINAL_ARRAY_ITERATION)):
        return items
    slots = [Local("item") for _ in items]
    for slot, item in zip(slots, items, strict=True):
        frame.write(slot, item)

    def iterate() -> None:
        taken = frame.call_operator("takeItems", frame.new_array(*elements), constants.number(count), kinds=model.ARRAY)
        for index, slot in enumerate(slots):
            frame.write(slot, frame.emit(ops.GET, taken, constants.number(index)))

    iteration.emit_unless(frame, frame.call_operator("hasOriginalArrayIterator", kinds=model.BOOLEAN), iterate)
    return [frame.read(slot) for slot in slots]


def _bind_element(frame: Frame, element: ast.Pattern, fetch: Callable[[], Value], is_declaration: bool) -> None:
    """A target is evaluated before its value is fetched."""
    target, default = (element.left, element.right) if isinstance(element, ast.AssignmentPattern) else (element, None)
    is_pattern = isinstance(target, ast.Identifier | ast.ArrayPattern | ast.ObjectPattern)
    reference = None if is_pattern else references.evaluate_reference(frame, target)
    value = fetch()
    if default is not None:
        missing, present = frame.fork_on_kind(value, model.UNDEFINED)
        frame.resume_paths(frame.set_path_values(missing, UNDEFINED))
        is_parenthesized = target.start != element.start  # Then it gives a function no name.
        fallback = (
            frame.lower_expression(default)
            if is_parenthesized
            else closures.lower_assigned_value(frame, default, target)
        )
        value = frame.join_paths(present, fallback)
    if reference is None:
        bind_pattern(frame, target, value, is_declaration)
    else:
        references.store_reference(frame, reference, value)


def _bind_object(frame: Frame, pattern: ast.ObjectPattern, source: Value, is_declaration: bool) -> None:
    source = frame.require(source, constants.VALUE & ~model.NULLISH, "Cannot destructure undefined or null")
    keys: list[Value] = []
    for member in pattern.properties:
        if isinstance(member, ast.RestElement):
            _bind_element(frame, member.argument, partial(literals.copy_object, frame, source, keys), is_declaration)
        else:
            keys.append(closures.lower_property_key(frame, member.key, member.computed))
            _bind_element(frame, member.value, partial(frame.emit, ops.GET, source, keys[-1]), is_declaration)


def _declare_names(frame: Frame, pattern: ast.ArrayPattern, source: Value) -> None:
    """Takes all the items first, which needs no handler to close the iterator."""
    indexed, general = frame.fork(iteration.iterates_by_index(frame, source))
    frame.resume_paths(indexed)
    lists = frame.end_path(frame.narrow(source, iteration.INDEXED))
    frame.resume_paths(general)
    count = constants.number(len(pattern.elements))
    items = frame.join_paths(lists, frame.call_operator("takeItems", source, count, kinds=model.ARRAY))
    for index, element in enumerate(pattern.elements):
        if element is not None:
            bind_pattern(frame, element, frame.emit(ops.GET, items, constants.number(index)), is_declaration=True)


def _bind_array(frame: Frame, pattern: ast.ArrayPattern, source: Value, is_declaration: bool) -> None:
    by_index = iteration.iterates_by_index(frame, source)

    def either(indexed: Callable[[], Value], general: Callable[[], Value]) -> Value:
        passed, failed = frame.fork(by_index)
        frame.resume_paths(passed)
        results = frame.end_path(indexed())
        frame.resume_paths(failed)
        return frame.join_paths(results, general())

    cursor = either(lambda: UNDEFINED, lambda: frame.call_operator("openCursor", source))

    def with_cursor(operator: str) -> Value:
        return frame.call_operator(operator, frame.narrow(cursor, model.OBJECT))

    def item(index: int) -> Value:
        return either(
            lambda: frame.emit(ops.GET, frame.narrow(source, iteration.INDEXED), constants.number(index)),
            lambda: with_cursor("readNextItem"),
        )

    def rest(first: int) -> Value:
        return either(
            lambda: iteration.append_all(
                frame, frame.new_array(), iteration.Iteration(frame, source, constants.number(first), constants.TRUE)
            ),
            lambda: with_cursor("readRemainingItems"),
        )

    def if_general(operator: str) -> None:
        iteration.emit_unless(frame, by_index, lambda: with_cursor(operator))

    with exceptions.on_abrupt_exit(
        frame, lambda: if_general("closeCursor"), lambda: if_general("closeCursorAfterError")
    ):
        for index, element in enumerate(pattern.elements):
            if element is None:
                if_general("skipItem")
            elif isinstance(element, ast.RestElement):
                _bind_element(frame, element.argument, partial(rest, index), is_declaration)
            else:
                _bind_element(frame, element, partial(item, index), is_declaration)
    if_general("closeCursor")
