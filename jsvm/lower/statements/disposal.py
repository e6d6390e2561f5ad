"""`using` and `await using`: a block that has such declarations is a `try` whose `finally` disposes of them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from jsvm.ir import model
from jsvm.ir.graph import Value
from jsvm.lower import exceptions
from jsvm.lower.coroutines import suspension
from jsvm.lower.frame import Frame
from jsvm.syntax import ast


def list_using_kinds(statements: Iterable[ast.Node | None]) -> list[str]:
    declarations = (each for each in statements if type(each) is ast.VariableDeclaration)
    return [each.kind for each in declarations if each.kind in ast.USING_KINDS]


def lower_statements(frame: Frame, statements: Sequence[ast.Statement]) -> None:
    """Lower the statements of a block, whose scope is already open."""
    with dispose_on_exit(frame, statements):
        for statement in statements:
            frame.lower_statement(statement)


@contextmanager
def dispose_on_exit(frame: Frame, statements: Iterable[ast.Node | None]) -> Iterator[None]:
    """A region that disposes of the resources that `statements` declare."""
    kinds = list_using_kinds(statements)
    if not kinds:
        yield
        return
    disposer = frame.call_operator("newDisposer", kinds=model.PLAIN)

    def add_error(exception: Value) -> None:
        frame.call_operator("addDisposalError", disposer, exceptions.materialize_error(frame, exception))

    def dispose() -> None:
        header = frame.start_loop()
        must_await = frame.call_operator("disposeUntilAwait", disposer, kinds=model.BOOLEAN)
        if "await using" in kinds:
            pending, done = frame.fork(must_await)
            frame.resume_paths(pending)
            with exceptions.emit_try_catch(frame, add_error):
                suspension.emit_await(frame, frame.get_property(disposer, "pending"))
            frame.jump(header)
            frame.resume_paths(done)
        frame.call_operator("throwDisposalError", disposer)

    frame.disposers.append(disposer)
    with exceptions.emit_try_finally(frame, dispose), exceptions.emit_try_catch(frame, add_error):
        yield
    frame.disposers.pop()


def register_resource(frame: Frame, declaration: ast.VariableDeclaration, value: Value) -> Value:
    """Schedule the disposal of `value`, if `declaration` calls for it. Returns `value`."""
    if declaration.kind in ast.USING_KINDS:
        frame.call_operator(
            "addResource" if declaration.kind == "using" else "addAsyncResource", frame.disposers[-1], value
        )
    return value
