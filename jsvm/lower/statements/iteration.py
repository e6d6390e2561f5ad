"""Stepping through an iterable: by index where its iterator is the built-in one, else by the iterator protocol.

One flag chooses between the two at each step, so no code is duplicated, and inference usually folds the flag.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from jsvm.ir import model, ops
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import HOLE, Local, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.coroutines import suspension
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Frame
from jsvm.syntax import ast

INDEXED = model.LIST | model.TYPED_ARRAY


def iterates_by_index(frame: Frame, iterable: Value) -> Value:
    return frame.call_operator("iteratesByIndex", iterable, kinds=model.BOOLEAN)


class Iteration:
    """A loop over an iterable: `step` starts an iteration, and `repeat` ends it."""

    def __init__(
        self, frame: Frame, iterable: Value, first: Value = constants.ZERO, by_index: Value | None = None
    ) -> None:
        self._frame = frame
        self._iterable = iterable
        self._by_index = by_index or iterates_by_index(frame, iterable)
        self._index, self._iterator, self._next = Local("index"), Local("iterator"), Local("next")
        frame.write(self._index, first)
        emit_unless(frame, self._by_index, self._open)
        self._header = frame.start_loop()

    def _open(self) -> None:
        frame = self._frame
        iterator = frame.call_operator("getIterator", self._iterable, kinds=model.OBJECT)
        frame.write(self._iterator, iterator)
        frame.write(self._next, frame.get_property(iterator, "next"))

    def step(self) -> tuple[Value, Paths]:
        """The next item, and the paths on which there is none."""
        frame = self._frame
        indexed, general = frame.fork(self._by_index)
        frame.resume_paths(indexed)
        elements, index = frame.narrow(self._iterable, INDEXED), frame.read(self._index)
        length = frame.get_property(elements, "length")
        more, exhausted = frame.fork(frame.emit(ops.LESS, index, length, kinds=model.BOOLEAN))
        frame.resume_paths(more)
        items = frame.end_path(frame.emit(ops.GET, elements, index))

        frame.resume_paths(general)
        returned = frame.emit(ops.CALL, frame.read(self._next), frame.read(self._iterator), attr="iterator.next")
        result = frame.require(returned, model.OBJECT, "Iterator result is not an object")
        done, more = frame.fork(frame.get_property(result, "done"))
        frame.resume_paths(more)
        return frame.join_paths(items, frame.get_property(result, "value")), exhausted + done

    def repeat(self) -> None:
        frame = self._frame
        frame.write(self._index, frame.increment(frame.read(self._index)))
        frame.jump(self._header)

    def close(self, operator: str = "closeIterator") -> None:
        frame = self._frame
        emit_unless(frame, self._by_index, lambda: frame.call_operator(operator, frame.read(self._iterator)))

    def closing(self) -> AbstractContextManager[None]:
        """A region that closes the iterator if it is left by a jump or an exception."""
        return exceptions.on_abrupt_exit(self._frame, self.close, lambda: self.close("closeIteratorAfterError"))


class AsyncIteration:
    """The loop of `for await`, with the methods of `Iteration`."""

    def __init__(self, frame: Frame, iterable: Value) -> None:
        self._frame = frame
        self._iterator = frame.call_operator("getAsyncIterator", iterable, kinds=model.OBJECT)
        self._next = frame.get_property(self._iterator, "next")
        self._header = frame.start_loop()

    def step(self) -> tuple[Value, Paths]:
        frame = self._frame
        returned = frame.emit(ops.CALL, self._next, self._iterator, attr="iterator.next")
        result = suspension.await_iterator_result(frame, returned)
        done, more = frame.fork(frame.get_property(result, "done"))
        frame.resume_paths(more)
        return frame.get_property(result, "value"), done

    def repeat(self) -> None:
        self._frame.jump(self._header)

    def close(self) -> None:
        suspension.close_async_iterator(self._frame, self._iterator)

    def closing(self) -> AbstractContextManager[None]:
        def close_ignoring_errors() -> None:
            with exceptions.emit_try_catch(self._frame, lambda _: None):
                self.close()

        return exceptions.on_abrupt_exit(self._frame, self.close, close_ignoring_errors)


def emit_unless(frame: Frame, condition: Value, emit: Callable[[], object]) -> None:
    passed, failed = frame.fork(condition)
    if failed:
        frame.resume_paths(failed)
        emit()
    frame.join_paths(passed)


def append_all(frame: Frame, target: Value, iteration: Iteration) -> Value:
    item, exhausted = iteration.step()
    frame.emit(ops.APPEND, target, item)
    iteration.repeat()
    frame.resume_paths(exhausted)
    return target


def _append_spread(frame: Frame, array: Value, source: Value) -> None:
    plain, others = frame.fork_on_kind(source, model.PLAIN)
    iterable = frame.join_paths(others, frame.call_operator("toSpreadable", frame.resume_paths(plain)))
    by_index = iterates_by_index(frame, iterable)
    indexed, general = frame.fork(by_index)
    frame.resume_paths(indexed)
    lists, typed = frame.fork_on_kind(iterable, model.LIST)
    copy = frame.program.core.get_signature("appendLeadingElements")
    copied = frame.emit(ops.CALL_CORE, array, frame.resume_paths(lists), attr=copy)
    first = frame.join_paths(frame.set_path_values(general + typed, constants.ZERO), copied)
    append_all(frame, array, Iteration(frame, iterable, first, by_index))


def collect_elements(frame: Frame, elements: Sequence[ast.Expression | None]) -> Value:
    """A new array of some expressions, which may be spread. None is a hole."""
    fixed = next((index for index, element in enumerate(elements) if type(element) is ast.SpreadElement), len(elements))
    array = frame.new_array(
        *[HOLE if element is None else frame.lower_expression(element) for element in elements[:fixed]]
    )
    for element in elements[fixed:]:
        if element is None:
            frame.emit(
                ops.SET, array, constants.LENGTH, frame.increment(frame.get_property(array, "length")), attr=Flag.STRICT
            )
        elif isinstance(element, ast.SpreadElement):
            _append_spread(frame, array, frame.lower_expression(element.argument))
        else:
            frame.emit(ops.APPEND, array, frame.lower_expression(element))
    return array
