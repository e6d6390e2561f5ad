"""jsvm compiles JavaScript to self-contained native object files. `jsvm.pipeline` is the place to start reading."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # As `typing`'s, which takes time to import.
if TYPE_CHECKING:
    from jsvm.diagnostics import CompileError as CompileError
    from jsvm.diagnostics import Diagnostic as Diagnostic
    from jsvm.python.api import check as check
    from jsvm.python.api import compile as compile
    from jsvm.python.api import load as load
    from jsvm.python.api import parse as parse
    from jsvm.python.dynamic import JavaScriptValue as JavaScriptValue
    from jsvm.python.errors import CompileWarning as CompileWarning
    from jsvm.python.errors import JavaScriptError as JavaScriptError
    from jsvm.python.handles import JavaScriptObject as JavaScriptObject
    from jsvm.syntax.ast import walk as walk
else:
    _HOMES = {
        **dict.fromkeys(("CompileError", "Diagnostic"), "jsvm.diagnostics"),
        **dict.fromkeys(("check", "compile", "load", "parse"), "jsvm.python.api"),
        **dict.fromkeys(("CompileWarning", "JavaScriptError"), "jsvm.python.errors"),
        "JavaScriptObject": "jsvm.python.handles",
        "JavaScriptValue": "jsvm.python.dynamic",
        "walk": "jsvm.syntax.ast",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'jsvm' has no attribute '{name}'")
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)

    def __dir__():
        return [*globals(), *_HOMES]
