"""What Node tells a module about its surroundings: `import.meta`, `require.resolve` and `process.env`."""

from collections.abc import Mapping
lazy from urllib.parse import quote

from jsvm.ir.graph import UNDEFINED, Value
from jsvm.lower import constants
from jsvm.lower.frame import Frame
from jsvm.lower.modules.commonjs import get_dirname, get_filename
from jsvm.lower.modules.statics import define_properties
from jsvm.syntax import ast
from jsvm.syntax.modules.resolution import is_node_builtin
from jsvm.syntax.parse.literals import to_code_units


def emit_import_meta(frame: Frame) -> Value:
    module = frame.module
    url = constants.string("file:///" + quote(module.name, safe="/?#@$&+,;=!'()*:", errors="surrogateescape"))
    is_main = constants.literal(module is frame.program.graph.entry)
    return frame.call_operator("newImportMeta", get_dirname(module), get_filename(module), is_main, url)


def emit_environment(frame: Frame, variables: Mapping[str, str]) -> Value:
    values = {to_code_units(name): constants.string(to_code_units(value)) for name, value in variables.items()}
    return define_properties(frame, frame.new_object(), **values)


def lower_require_resolve(frame: Frame, specifier: str, node: ast.Node) -> Value:
    if is_node_builtin(specifier):
        return constants.string(specifier)
    name = frame.program.graph.resolve_required_name(frame.module, specifier, node)
    if isinstance(name, str):
        return constants.string(to_code_units(name))
    return throw_missing_module(frame, specifier, "MODULE_NOT_FOUND")


def throw_missing_module(frame: Frame, specifier: str, code: str) -> Value:
    frame.mark_cold()
    frame.throw(frame.call_operator("newMissingModuleError", constants.string(specifier), constants.string(code)))
    return UNDEFINED
