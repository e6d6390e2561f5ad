"""Python's side of a handle: an instance of an exported class, or a function that an export returned."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from jsvm.python.values import make_type_error


class JavaScriptObject:
    """Keeps an object alive until it is released: by `release`, at the end of a `with` block, or when it is collected.

    A module makes a subclass for each kind of handle. Its members never start with an underscore.
    """

    __slots__ = ("__weakref__", "_callbacks", "_handle")

    _release: ClassVar[Callable[[int], None]]
    _unloaded: ClassVar[list[bool]]
    _callbacks: tuple[object, ...]  # Those given to the constructor, which compiled code holds no references to.
    _handle: int

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        raise TypeError(f"{type(self).__name__} objects come only from JavaScript")

    def release(self) -> None:
        handle, self._handle = getattr(self, "_handle", 0), 0
        if handle and not type(self)._unloaded:
            type(self)._release(handle)
            self._callbacks = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        JavaScriptObject.release(self)  # A subclass may have a field of that name.

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_finalizing():  # By then, a daemon thread may have been stopped with the module's lock held.
            JavaScriptObject.release(self)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} can't be copied or pickled")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...


def unwrap_handle(kind: type[JavaScriptObject], is_nullable: bool, subject: str, value: object) -> int:
    if is_nullable and value is None:
        return 0
    if not isinstance(value, kind):
        raise make_type_error(subject, f"an instance of this module's {kind.__name__}", value)
    if not (handle := getattr(value, "_handle", 0)):
        raise ValueError(f"{subject} has been released")
    return handle


def wrap_handle(kind: type[JavaScriptObject], handle: int) -> JavaScriptObject | None:
    if not handle:
        return None
    instance = object.__new__(kind)
    instance._handle = handle
    return instance


def make_initializer(construct: Callable[..., int], has_callbacks: bool) -> Callable[..., None]:
    def __init__(self: JavaScriptObject, /, *arguments: object, **keywords: object) -> None:
        handle = construct(*arguments, **keywords)
        JavaScriptObject.release(self)
        self._handle = handle
        self._callbacks = tuple(filter(callable, (*arguments, *keywords.values()))) if has_callbacks else ()

    __init__.__doc__ = construct.__doc__
    return __init__


class StaticField:
    def __init__(self, read: Callable[[], object]) -> None:
        self._read = read

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self._read()


class SharedName:
    """A static member and a member of the instances, which JavaScript keeps apart."""

    def __init__(self, static: Any, of_instances: Any) -> None:
        self._static, self._of_instances = static, of_instances

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return (self._static if instance is None else self._of_instances).__get__(instance, owner)
