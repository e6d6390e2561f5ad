"""The code around the body of a generator, an async function or an async generator."""

from collections.abc import Callable

from jsvm.ir import model, ops
from jsvm.ir.entities import FunctionInfo, ScopeRecord
from jsvm.ir.graph import UNDEFINED, Function, Instr, Value
from jsvm.lower import exceptions
from jsvm.lower.coroutines import suspension
from jsvm.lower.emitter import Paths
from jsvm.lower.frame import Coroutine, Frame
from jsvm.syntax import ast

type _Emit = Callable[[], object]


class _ResumeFunctionInfo(FunctionInfo):
    """Its body is filled in when the coroutine's frame is finished. Clones would share every spilled variable."""

    tags = frozenset(["uncloned"])

    def __init__(self, frame: Frame) -> None:
        self.name = frame.function.name
        self.length = 0
        self.span = frame.function.span
        self.is_runtime = frame.is_runtime
        self.function = Function(self.name, span=self.span)

    def body(self, construct: bool) -> Function:
        return self.function


def is_coroutine(node: ast.Node) -> bool:
    return isinstance(node, ast.FunctionAST) and (node.is_async or node.is_generator)


def get_class_name(node: ast.FunctionAST) -> str:
    """The built-in class of which a coroutine is an instance."""
    return f"{'Async' * node.is_async}{'Generator' * node.is_generator}Function"


def contains_await(node: ast.Node) -> bool:
    """Whether `node` awaits, other than in a nested function."""
    pending = [node]
    while pending:
        match pending.pop():
            case ast.AwaitExpression() | ast.ForOfStatement(is_await=True):
                return True
            case ast.VariableDeclaration(kind="await using"):
                return True
            case ast.FunctionAST():
                pass
            case other:
                pending += ast.children(other)
    return False


def lower_coroutine(frame: Frame, node: ast.FunctionAST, bind_parameters: _Emit, lower_body: _Emit) -> None:
    if not node.is_generator:
        lower_async_body(frame, node.body, bind_parameters, lower_body)
        return
    bind_parameters()
    coroutine, resume = _begin_coroutine(frame)
    prototype = frame.get_property(frame.get_callee(), "prototype")
    generator = frame.call_operator(
        "newAsyncGenerator" if node.is_async else "newGenerator", prototype, resume, kinds=model.PLAIN
    )
    suspension.emit_suspend(frame, generator)
    if not node.is_async:
        suspension.receive_argument(frame)
        lower_body()
        return
    coroutine.async_generator = generator
    _lower_settling(frame, lower_body, "completeAsyncGenerator", "failAsyncGenerator", generator, UNDEFINED)


def lower_async_body(frame: Frame, body: ast.Node, lower_prologue: _Emit, lower_body: _Emit) -> None:
    """Make the frame return a promise for the outcome of `body`. Without `await` it needs no state machine.

    `lower_prologue` emits the code that comes before the state machine, and must not await or return.
    """
    promise = frame.call_operator("newResultPromise", kinds=model.PLAIN)

    def reject(exception: Value) -> None:
        frame.call_operator("rejectPromise", promise, exceptions.materialize_error(frame, exception))
        frame.terminate(ops.RETURN, promise)

    with exceptions.emit_try_catch(frame, reject):
        lower_prologue()
    result: Value = promise
    if contains_await(body):
        _, resume = _begin_coroutine(frame)
        frame.emit(ops.CALL, resume, UNDEFINED, attr="resume")
        suspension.emit_suspend(frame, promise)
        result = UNDEFINED
    _lower_settling(frame, lower_body, "resolvePromise", "rejectPromise", promise, result)


def _begin_coroutine(frame: Frame) -> tuple[Coroutine, Value]:
    """Returns the coroutine, and its resume closure."""
    info = _ResumeFunctionInfo(frame)
    scope = Instr(ops.NEW_SCOPE, [UNDEFINED], ScopeRecord(f"{info}.coroutine", None), span=frame.function.span)
    frame.coroutine = Coroutine(info.function, scope)
    prototype = frame.get_builtin("Function.prototype")
    return frame.coroutine, frame.emit(ops.CLOSURE, scope, prototype, attr=info, kinds=model.FUNCTION)


def _lower_settling(
    frame: Frame, lower_body: _Emit, on_return: str, on_throw: str, target: Value, result: Value
) -> None:
    """Pass `target` and the body's outcome to the operator `on_return` or `on_throw`, and then return `result`."""
    returns: Paths = []

    def fail(exception: Value) -> None:
        frame.call_operator(on_throw, target, exceptions.materialize_error(frame, exception))
        frame.terminate(ops.RETURN, result)

    frame.emit_return = lambda value: returns.extend(frame.end_path(value))
    with exceptions.emit_try_catch(frame, fail):
        lower_body()
    frame.call_operator(on_return, target, frame.join_paths(returns))
    frame.terminate(ops.RETURN, result)
