"""The decorator that defines the classes of `ast`.

It does what `dataclass(slots=True, eq=False)` does, but generates each constructor on its first call, and nothing else.
`dataclasses` would add 30 ms to every build.
"""

from typing import Any, dataclass_transform, get_args

_SCALAR_TYPES = frozenset([int, str, bool])


@dataclass_transform(eq_default=False)
def node_class[T](declared: type[T]) -> type[T]:
    """Turn the annotations of `declared` into slots, a constructor, `fields` and `child_fields`."""
    namespace = {key: value for key, value in vars(declared).items() if key not in ("__dict__", "__weakref__")}
    hints = {name: hint for name, hint in declared.__annotations__.items() if name not in ("fields", "child_fields")}
    defaults = {name: namespace.pop(name) for name in hints if name in namespace}
    required = tuple(name for name in hints if name not in defaults)

    def generate_constructor(self: T, *args: object, **kwargs: object) -> None:
        names = ["start", "end", *required, *defaults]
        assignments = "; ".join(f"self.{name} = {name}" for name in names)
        scope: dict[str, Any] = {}
        exec(f"def __init__(self, {', '.join(names)}): {assignments}", scope)
        constructor = scope["__init__"]
        constructor.__defaults__ = tuple(defaults.values())
        setattr(slotted, "__init__", constructor)  # noqa: B010
        constructor(self, *args, **kwargs)

    namespace.update(
        __slots__=tuple(hints),
        __init__=generate_constructor,
        fields=required,
        child_fields=tuple(
            name for name in required if _SCALAR_TYPES.isdisjoint((hints[name], *get_args(hints[name])))
        ),
    )
    slotted: type[T] = type(declared.__name__, declared.__bases__, namespace)
    return slotted
