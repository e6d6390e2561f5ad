"""Large literals of plain data, which are built by a loop from columns of constants.

    [{ x: 1, name: "a" }, { x: 2, name: "b" }, ...]    // xs = [1, 2, ...], names = ["a", "b", ...]

Otherwise each row would be a class of its own, with its own code, and there would be enough of them to saturate every
type that they reach. A *decoder* stands for the values at one path in the literal, and emits code for the next of them.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import or_
from typing import final

from jsvm.ir import model, ops
from jsvm.ir.conversions import widen_numbers
from jsvm.ir.graph import Constant, Local, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Frame
from jsvm.syntax import ast
from jsvm.syntax.scopes.variables import Variable

_MIN_CONTAINER_COUNT = 64
_MIN_FLAT_LENGTH = 1000  # For a literal of primitives. Inference would not follow so many strings anyway.
_MAX_TUPLE_LENGTH = 8
_MAX_RECORD_KEYS = 48
_MAX_RECORD_VARIANTS = 8

type _Decoder = Callable[[], Value]


def lower_table(frame: Frame, node: ast.ArrayExpression | ast.ObjectExpression) -> Value | None:
    """The literal's value, if it is a table."""
    children = _get_children(node)
    if isinstance(node, ast.ArrayExpression):
        is_long = len(children) > _MAX_TUPLE_LENGTH
        is_huge = len(children) > _MIN_FLAT_LENGTH and all(
            isinstance(getattr(each, "value", 0), str) for each in children
        )
    else:  # With few keys or few rows, it is a record whose members have types of their own.
        is_huge = len(children) > _MIN_FLAT_LENGTH
        is_long = len(children) > _MAX_RECORD_KEYS and 2 * sum(map(_is_container, children)) > len(children)
    container_count = _count_containers(node) if is_long or is_huge else None
    if container_count is None or not (is_huge or container_count >= _MIN_CONTAINER_COUNT):
        return None
    builder = _TableBuilder(frame)
    return builder.plan_lists([node])() if isinstance(node, ast.ArrayExpression) else builder.plan_maps([node])()


def _is_container(node: ast.Node | None) -> bool:
    return isinstance(node, ast.ArrayExpression | ast.ObjectExpression)


def _get_children(node: ast.Node) -> list[ast.Node | None]:
    """The elements or the values, with None for a hole or for a member that is not plain data."""
    if isinstance(node, ast.ArrayExpression):
        return list(node.elements)
    assert isinstance(node, ast.ObjectExpression)
    return [
        each.value if isinstance(each, ast.Property) and _get_key(each) is not None else None
        for each in node.properties
    ]


def _get_key(member: ast.Node) -> str | float | None:
    match member:
        case ast.Property(kind="init", computed=False, key=ast.Literal(value=float() as number)):
            return number
        case ast.Property(kind="init", computed=False) if (name := ast.get_key_name(member.key)) != "__proto__":
            is_index = name and len(name) < 10 and name.isascii() and name.isdigit() and str(int(name)) == name
            return float(name) if name and is_index else name
    return None


def _count_containers(node: ast.Node | None) -> int | None:
    """None unless `node` is plain data, whose parts may be evaluated in any order."""
    match node:
        case ast.Literal(regex=None) | ast.Identifier(variable=Variable(), may_be_uninitialized=False):
            return 0
        case ast.UnaryExpression(operator="-" | "!" | "void", argument=ast.Literal(value=float())):
            return 0
        case ast.ArrayExpression() | ast.ObjectExpression():
            total = 1
            for child in _get_children(node):
                if (count := _count_containers(child)) is None:
                    return None
                total += count
            return total
    return None


def _list_keys(node: ast.Node) -> tuple[str | float, ...]:
    assert isinstance(node, ast.ObjectExpression)
    return tuple(key for each in node.properties if (key := _get_key(each)) is not None)


@final
class _TableBuilder:
    """Planning emits the columns. The decoders must then be called, once each."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def plan_lists(self, nodes: Sequence[ast.Node]) -> _Decoder:
        frame, rows = self._frame, list(map(_get_children, nodes))
        read_length = self._plan_column([constants.number(len(row)) for row in rows])
        read_element = self._plan_values([each for row in rows for each in row])

        def decode() -> Value:
            created = frame.new_array()
            self._repeat(read_length(), lambda: frame.emit(ops.APPEND, created, read_element()))
            return created

        return decode

    def plan_maps(self, nodes: Sequence[ast.Node]) -> _Decoder:
        frame, rows = self._frame, list(map(_get_children, nodes))
        read_size = self._plan_column([constants.number(len(row)) for row in rows])
        read_key = self._plan_column([constants.literal(key) for node in nodes for key in _list_keys(node)])
        read_value = self._plan_values([each for row in rows for each in row])

        def decode() -> Value:
            created = frame.new_object()
            self._repeat(
                read_size(), lambda: frame.emit(ops.DEFINE, created, read_key(), read_value(), constants.DATA_FLAGS)
            )
            return created

        return decode

    def _plan_positions(self, nodes: Sequence[ast.Node]) -> list[_Decoder]:
        return [self._plan_values(column) for column in zip(*map(_get_children, nodes), strict=True)]

    def _plan_tuples(self, nodes: Sequence[ast.Node]) -> _Decoder:
        decoders = self._plan_positions(nodes)
        return lambda: self._frame.new_array(*(decode() for decode in decoders))

    def _plan_records(self, nodes: Sequence[ast.Node]) -> _Decoder:
        frame, decoders = self._frame, self._plan_positions(nodes)

        def decode() -> Value:
            values = [decode_member() for decode_member in decoders]
            created = frame.new_object()
            for key, value in zip(_list_keys(nodes[0]), values, strict=True):
                frame.emit(ops.DEFINE, created, constants.literal(key), value, constants.DATA_FLAGS)
            return created

        return decode

    def _plan_primitives(self, nodes: Sequence[ast.Node]) -> _Decoder:
        expressions = [each for each in nodes if isinstance(each, ast.Expression)]
        return self._plan_column(list(map(self._frame.lower_expression, expressions)))

    def _plan_values(self, given: Sequence[ast.Node | None]) -> _Decoder:
        """Divides the values into variants, each of which one piece of code can build."""
        nodes = [each for each in given if each is not None]
        lengths = {len(each.elements) for each in nodes if isinstance(each, ast.ArrayExpression)}
        key_lists = {_list_keys(each) for each in nodes if isinstance(each, ast.ObjectExpression)}
        are_tuples = len(lengths) == 1 and max(lengths) <= _MAX_TUPLE_LENGTH
        are_records = len(key_lists) <= _MAX_RECORD_VARIANTS and all(
            len(keys) <= _MAX_RECORD_KEYS and float not in map(type, keys) for keys in key_lists
        )

        def classify(node: ast.Node) -> tuple[Callable[[Sequence[ast.Node]], _Decoder], Hashable]:
            if isinstance(node, ast.ArrayExpression):
                return self._plan_tuples if are_tuples else self.plan_lists, None
            if isinstance(node, ast.ObjectExpression):
                return (self._plan_records, _list_keys(node)) if are_records else (self.plan_maps, None)
            return self._plan_primitives, None

        variants = list(map(classify, nodes))
        groups: dict[tuple[Callable[[Sequence[ast.Node]], _Decoder], Hashable], list[ast.Node]] = {}
        for variant, node in zip(variants, nodes, strict=True):
            groups.setdefault(variant, []).append(node)
        numbers = {variant: constants.number(number) for number, variant in enumerate(groups)}
        read_variant = self._plan_column([numbers[each] for each in variants])
        decoders = [plan(members) for (plan, _), members in groups.items()]
        return partial(self._choose, read_variant, decoders or [read_variant])

    def _plan_column(self, values: list[Value]) -> _Decoder:
        frame, cursor = self._frame, Local("cursor")
        if len({repr(each.value) if isinstance(each, Constant) else each for each in values}) <= 1:
            return lambda: values[0] if values else constants.ZERO
        texts = [each.value for each in values if isinstance(each, Constant) and isinstance(each.value, str)]
        if len(texts) == len(values) and len(set(texts)) > _MIN_FLAT_LENGTH:
            return self._plan_texts(texts)
        column = frame.new_array(*values)
        kinds = reduce(or_, (each.kinds for each in values))
        frame.write(cursor, constants.ZERO)

        def decode() -> Value:
            index = frame.read(cursor)
            frame.write(cursor, frame.increment(index))
            return frame.narrow(frame.emit(ops.GET, column, index), widen_numbers(kinds))

        return decode

    def _plan_texts(self, texts: list[str]) -> _Decoder:
        """Slices one string, since a static cell for each would be most of the object file."""
        frame, cursor, joined = self._frame, Local("cursor"), constants.string("".join(texts))
        read_end = self._plan_column(list(map(constants.number, accumulate(map(len, texts)))))
        frame.write(cursor, constants.ZERO)

        def decode() -> Value:
            start, end = frame.read(cursor), read_end()
            frame.write(cursor, end)
            signature = frame.program.core.get_signature("sliceString")
            return frame.emit(ops.CALL_CORE, joined, start, end, attr=signature, kinds=model.STRING)

        return decode

    def _choose(self, read_variant: _Decoder, decoders: list[_Decoder]) -> Value:
        frame, variant = self._frame, read_variant()
        results: Paths = []
        for number, decode in enumerate(decoders[:-1]):
            is_chosen = frame.emit(ops.STRICT_EQUAL, variant, constants.number(number), kinds=model.BOOLEAN)
            chosen, others = frame.fork(is_chosen)
            frame.resume_paths(chosen)
            results += frame.end_path(decode())
            frame.resume_paths(others)
        return frame.join_paths(results, decoders[-1]())

    def _repeat(self, count: Value, emit_body: Callable[[], object]) -> None:
        frame, counter = self._frame, Local("counter")
        frame.write(counter, constants.ZERO)
        header = frame.start_loop()
        more, done = frame.fork(frame.emit(ops.LESS, frame.read(counter), count, kinds=model.BOOLEAN))
        frame.resume_paths(more)
        frame.write(counter, frame.increment(frame.read(counter)))
        emit_body()
        frame.jump(header)
        frame.resume_paths(done)
