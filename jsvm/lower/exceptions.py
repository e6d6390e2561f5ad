"""Regions with an exception handler: the shapes of `catch` and `finally`, for any code that lowering emits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jsvm.ir import model, ops
from jsvm.ir.graph import Local, Value
from jsvm.lower import constants
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Cleanup, Finalizer, Frame


@contextmanager
def emit_try_catch(frame: Frame, emit_handler: Callable[[Value], object]) -> Iterator[None]:
    """A region whose exceptions go to `emit_handler`. The exception may be a static error; see `materialize_error`."""
    outer = frame.handler
    frame.handler = handler = frame.new_handler()
    yield
    frame.handler = outer
    completed = frame.end_path()
    emit_handler(frame.enter_handler(handler))
    frame.join_paths(completed)


def materialize_error(frame: Frame, exception: Value) -> Value:
    """The value that a program sees for `exception`."""
    return frame.call_operator("toCaughtValue", exception)


@contextmanager
def on_exception(frame: Frame, clean_up: Callable[[Value], object]) -> Iterator[None]:
    """A region that runs `clean_up` on an exception, and then rethrows it."""

    def emit_handler(exception: Value) -> None:
        clean_up(exception)
        frame.throw(exception)

    with emit_try_catch(frame, emit_handler):
        yield


@contextmanager
def on_abrupt_exit(frame: Frame, on_jump: Callable[[], None], on_throw: Callable[[], object]) -> Iterator[None]:
    """A region that emits `on_jump` on each jump out of it, and `on_throw` before it rethrows an exception."""
    frame.regions.append(Cleanup(on_jump, frame.handler))
    with on_exception(frame, lambda _: on_throw()):
        yield
    frame.regions.pop()


@contextmanager
def emit_try_finally(frame: Frame, emit_finalizer: Callable[[], object]) -> Iterator[None]:
    """A region whose every exit passes through one copy of the code that `emit_finalizer` emits."""
    finalizer, exception = Finalizer(), Local("exception")
    completed: Paths = []
    outer = frame.handler
    frame.handler = handler = frame.new_handler()
    frame.regions.append(finalizer)
    yield
    frame.regions.pop()
    frame.handler = outer

    def rethrow() -> None:
        frame.mark_cold()
        frame.throw(frame.read(exception))

    frame.enter_finalizer(finalizer, lambda: completed.extend(frame.end_path()))
    frame.write(exception, frame.enter_handler(handler))
    frame.enter_finalizer(finalizer, rethrow)
    frame.resume_paths(finalizer.entries)
    emit_finalizer()
    reason = frame.read(finalizer.reason)
    for index, emit_exit in enumerate(finalizer.exits[:-1]):
        taken, others = frame.fork(frame.emit(ops.STRICT_EQUAL, reason, constants.number(index), kinds=model.BOOLEAN))
        frame.resume_paths(taken)
        emit_exit()
        frame.resume_paths(others)
    finalizer.exits[-1]()
    frame.resume_paths(completed)
