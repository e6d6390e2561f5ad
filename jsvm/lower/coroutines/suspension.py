"""Suspension points: `await`, `yield` and `yield*`."""

from jsvm.ir import model, ops
from jsvm.ir.graph import UNDEFINED, Edge, Local, Value
from jsvm.lower import constants, exceptions
from jsvm.lower.emitter import Fork
from jsvm.lower.frame import Frame, RuleTable
from jsvm.syntax import ast

lowers = RuleTable()

# As in runtime/builtins/generator/resume-modes.js.
_NEXT, _THROW, _RETURN = map(constants.number, range(3))
# The arguments of a synchronous generator's resume function.
_GENERATOR, _MODE, _SENT = map(constants.number, range(3))


def emit_suspend(frame: Frame, result: Value = UNDEFINED) -> None:
    """Return `result` to the caller. The code that follows runs in the next call of the resume function."""
    assert frame.coroutine is not None
    if frame.block is not None:
        frame.coroutine.suspensions.append(frame.block)
        resume_point = frame.new_block()
        frame.terminate(ops.JUMP, result, edges=[Edge(resume_point)])
        frame.enter(resume_point)


def emit_await(frame: Frame, value: Value) -> Value:
    if frame.coroutine is None:  # Only the REPL has `await` outside a coroutine.
        return frame.call_operator("awaitByRunningJobs", value)
    awaited = frame.call_operator("beginAwait", value, frame.emit(ops.CALLEE, kinds=model.FUNCTION))
    emit_suspend(frame)
    return frame.call_operator("endAwait", awaited)


@lowers(ast.AwaitExpression)
def _lower_await(frame: Frame, node: ast.AwaitExpression) -> Value:
    return emit_await(frame, frame.lower_expression(node.argument))


def await_in_async_generator(frame: Frame, value: Value) -> Value:
    """An async generator awaits the operand of `return`."""
    return emit_await(frame, value) if frame.coroutine and frame.coroutine.async_generator else value


@lowers(ast.YieldExpression)
def _lower_yield(frame: Frame, node: ast.YieldExpression) -> Value:
    assert frame.coroutine is not None
    value = UNDEFINED if node.argument is None else frame.lower_expression(node.argument)
    if (generator := frame.coroutine.async_generator) is not None:
        if node.delegate:
            return _lower_async_delegation(frame, generator, value)
        mode, sent = _yield_to_request(frame, generator, emit_await(frame, value))
        return _continue_in_mode(frame, mode, sent)
    if node.delegate:
        frame.call_operator("beginDelegation", frame.emit(ops.ARGUMENT, _GENERATOR), value)
        emit_suspend(frame)
    else:
        frame.call_operator("suspendGenerator", frame.emit(ops.ARGUMENT, _GENERATOR))
        emit_suspend(frame, value)
    return receive_argument(frame)


def receive_argument(frame: Frame) -> Value:
    """At a resume point of a synchronous generator: the argument of `next`, or the effect of `throw` or `return`."""
    return _continue_in_mode(frame, frame.emit(ops.ARGUMENT, _MODE), frame.emit(ops.ARGUMENT, _SENT))


def _fork_on_mode(frame: Frame, mode: Value, expected: Value) -> Fork:
    return frame.fork(frame.emit(ops.STRICT_EQUAL, mode, expected, kinds=model.BOOLEAN))


def _continue_in_mode(frame: Frame, mode: Value, sent: Value) -> Value:
    normal, abrupt = _fork_on_mode(frame, mode, _NEXT)
    frame.resume_paths(abrupt)
    frame.mark_cold()
    throwing, returning = _fork_on_mode(frame, mode, _THROW)
    frame.resume_paths(throwing)
    frame.throw(sent)
    frame.resume_paths(returning)
    frame.return_value(await_in_async_generator(frame, sent))
    frame.resume_paths(normal)
    return sent


def _yield_to_request(frame: Frame, generator: Value, value: Value) -> tuple[Value, Value]:
    """Returns the mode and the value of the next request."""
    idle, requested = frame.fork(frame.call_operator("yieldToRequest", generator, value, kinds=model.BOOLEAN))
    frame.resume_paths(idle)
    emit_suspend(frame)
    frame.join_paths(requested)
    request = frame.narrow(frame.call_operator("getRequest", generator), model.PLAIN)
    return frame.get_property(request, "mode"), frame.get_property(request, "value")


def await_iterator_result(frame: Frame, returned: Value) -> Value:
    return frame.require(emit_await(frame, returned), model.OBJECT, "Iterator result is not an object")


def close_async_iterator(frame: Frame, iterator: Value) -> None:
    missing, present = frame.fork_on_kind(frame.get_property(iterator, "return"), model.NULLISH)
    await_iterator_result(frame, frame.emit(ops.CALL, frame.resume_paths(present), iterator, attr="iterator.return"))
    frame.join_paths(frame.set_path_values(missing, UNDEFINED))


def _lower_async_delegation(frame: Frame, generator: Value, iterable: Value) -> Value:
    """`yield*` in an async generator: a loop that forwards each request to the inner iterator."""
    iterator = frame.call_operator("getAsyncIterator", iterable, kinds=model.OBJECT)
    next_method = frame.get_property(iterator, "next")
    mode_local, sent_local = Local("mode"), Local("sent")

    def set_request(mode: Value, sent: Value) -> None:
        frame.write(mode_local, mode)
        frame.write(sent_local, sent)

    set_request(_NEXT, UNDEFINED)
    header = frame.start_loop()
    mode, sent = frame.read(mode_local), frame.read(sent_local)
    method = frame.call_operator("getDelegateMethod", iterator, next_method, mode)
    missing, present = frame.fork_on_kind(method, model.UNDEFINED)

    frame.resume_paths(missing)
    frame.mark_cold()
    throwing, returning = _fork_on_mode(frame, mode, _THROW)
    frame.resume_paths(throwing)
    close_async_iterator(frame, iterator)
    frame.throw_error("The iterator does not provide a 'throw' method")
    frame.resume_paths(returning)
    frame.return_value(emit_await(frame, sent))

    returned = frame.emit(ops.CALL, frame.resume_paths(present), iterator, sent, attr="the iterator's method")
    result = await_iterator_result(frame, returned)
    done, more = frame.fork(frame.get_property(result, "done"))
    frame.resume_paths(more)
    next_mode, next_sent = _yield_to_request(frame, generator, frame.get_property(result, "value"))
    set_request(next_mode, next_sent)
    returning, others = _fork_on_mode(frame, next_mode, _RETURN)
    frame.resume_paths(returning)
    with exceptions.emit_try_catch(
        frame, lambda error: set_request(_THROW, exceptions.materialize_error(frame, error))
    ):
        set_request(_RETURN, emit_await(frame, next_sent))
    frame.join_paths(others)
    frame.jump(header)

    frame.resume_paths(done)
    value = frame.get_property(result, "value")
    returning, others = _fork_on_mode(frame, mode, _RETURN)
    frame.resume_paths(returning)
    frame.return_value(value)
    frame.resume_paths(others)
    return value
