"""What a compiled module raises, and what compiling one warns of."""

import re
from typing import Any
lazy import json

lazy from jsvm.diagnostics import Diagnostic

_PARTS = re.compile(r"(?:(?P<location>(?:(?!: ).)*:\d+): )?(?:(?P<name>[\w$]+)(?:: |\Z))?(?P<message>.*)", re.DOTALL)


class JavaScriptError(Exception):
    """An uncaught exception, an unsupported feature, stack overflow or a full heap ended the call.

    For an Error object, `name` is "RangeError", say. `location` is a file and a line. Either may be None.
    `stack` has the JavaScript frames, and `properties` the error's own enumerable ones, such as "code".
    """

    def __init__(self, text: str, details: str = "{}") -> None:
        super().__init__(text)
        parts = _PARTS.fullmatch(text)
        assert parts is not None
        self.location: str | None = parts["location"]
        self.name: str | None = parts["name"]
        self.message: str = parts["message"]
        self.properties: dict[str, Any] = json.loads(details)
        self.stack: str = self.properties.pop("stack", text)
        self.properties.pop("name", None)
        self.properties.pop("message", None)
        if (frames := self.stack.removeprefix(text.removeprefix(f"{self.location}: "))).count("\n") > 1:
            self.add_note("JavaScript stack:" + frames)


class CompileWarning(UserWarning):
    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return self.diagnostic.render()
