"""Compiles a program and its wrappers, as one object, so that a small export is inlined into its own.

Call it within `deep.call_with_deep_stack`.
"""

from jsvm import pipeline
from jsvm.abi import adapters
from jsvm.abi.c_types import Role
from jsvm.abi.interface import NonNumericExportsError
from jsvm.abi.signatures import HOST_STATUS, Api, Export, Scalar, TypedArray, list_types, strip_nullable
from jsvm.abi.wrappers import build_hook, list_adapter_parts
from jsvm.core_compiler.library import CoreLibrary
from jsvm.infer.objects import AbstractObject
from jsvm.ir import ops
from jsvm.ir.cfg import find_loop_blocks
from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import CFunction, Constant, Function, Instr, Storage
from jsvm.ir.reachability import Reachable
from jsvm.options import Options
from jsvm.python.program import (
    ATTACH_SIGNAL_STATE,
    BUILTIN_FUNCTIONS,
    CATCHING,
    DEFERRING,
    INITIALIZE,
    NUMERIC_TYPES,
    SIGNAL_HANDLER,
    Program,
    get_module_symbol,
    get_wrapper_symbol,
    list_callbacks,
)
from jsvm.python.wrappers import GilPolicy, Wrapper, build_import_thunks, build_start_function, load_glue
from jsvm.specialise.program import CompiledProgram
from jsvm.syntax.modules.graph import ModuleGraph

_UNBOUNDED = (ops.COPY, ops.FILL, ops.INVOKE_POINTER)


def build_program(
    path: str,
    text: str | None,
    options: Options,
    environment: pipeline.Environment = (),
    observer: pipeline.Observer = pipeline.UNOBSERVED,
    is_for_wheel: bool = False,
) -> tuple[ModuleGraph, Program]:
    """If inference shows that doubles won't do for some exports, it compiles again with dynamic values for those."""
    try:
        with pipeline.start_workers(options) as workers:
            graph = pipeline.load(path, observer, text, environment)
            return graph, _add_wrappers(pipeline.compile_program(graph, options, observer, workers), is_for_wheel)
    except NonNumericExportsError as error:
        if error.symbols <= options.dynamic_exports:
            raise
        options = options._replace(dynamic_exports=options.dynamic_exports | error.symbols)
        return build_program(path, text, options, environment, observer, is_for_wheel)


def _add_wrappers(compilation: pipeline.Compilation, is_for_wheel: bool) -> Program:
    interface, glue = compilation.interface, load_glue(compilation.options.target, is_stable_abi=is_for_wheel)
    exports = compilation.exports[: len(interface.api.exports)]
    own = {function.name: function for function in compilation.exports[len(exports) :]}
    # A program may call its exports anything, `round` and `free` included.
    for number, function in enumerate(compilation.exports):
        assert function.export is not None
        function.export.name = f"jsvm_export_{number}" if function in exports else get_module_symbol(function.name)

    builtins = BUILTIN_FUNCTIONS if _passes_data_to_host(interface.api) else (CATCHING, DEFERRING)
    compilation.exports += [
        build_start_function(glue, own[f"{interface.api.stem}_on_error"]),
        build_hook(glue, CFunction(ATTACH_SIGNAL_STATE, [Storage.I64] * 2, None), "attachSignalState"),
        build_hook(glue, CFunction(SIGNAL_HANDLER, [Storage.I32], None), "handleInterruptSignal"),
        build_hook(glue, CFunction(HOST_STATUS, [], Storage.F64), "takeHostStatus"),
        *(_build_builtin_function(glue, each) for each in builtins),
        Wrapper(glue, INITIALIZE).wrap_initializer(own["initialize"]),
    ]
    written_loans = _find_written_loans(compilation.program)
    written: list[tuple[str, int]] = []
    for index, (export, function) in enumerate(zip(interface.api.exports, exports, strict=True)):
        positions = _find_written_positions(export, written_loans)
        written += ((export.symbol, position) for position in positions)
        adapter = compilation.program.function(interface.get_entry(export))
        policy = GilPolicy(_may_take_long(adapter), takes_lock=export.symbol not in interface.lock_free)
        wrapper = Wrapper(glue, get_wrapper_symbol(index), index)
        compilation.exports.append(wrapper.wrap_export(export, function, positions, policy))
    if is_for_wheel:
        compilation.exports += build_import_thunks(glue, interface.api)
    return Program(compilation.object_code(), interface.api, tuple(written), builtins, compilation.diagnostics)


def _build_builtin_function(glue: CoreLibrary, name: str) -> Function:
    parameters = [Storage.I64] * len(glue.get_function(name).params)
    return build_hook(glue, CFunction(get_module_symbol(name), parameters, Storage.I64), name)


def _passes_data_to_host(api: Api) -> bool:
    signatures = [each.signature for each in api.host_functions]
    signatures += (callback.signature for *_, callback in list_callbacks(api))
    return not set(list_types(signatures)) <= {*NUMERIC_TYPES, Scalar.VOID}


def _may_take_long(adapter: Function) -> bool:
    return any(
        function.is_recursive or find_loop_blocks(function) or any(each.op in _UNBOUNDED for each in function.instrs())
        for function in Reachable([adapter]).functions
    )


def _find_written_loans(program: CompiledProgram) -> set[tuple[str, int]]:
    """The arrays that may be written to, each as its adapter's name and the argument that has its address."""
    written = set()
    for specialization in program.analysis.singletons.specializations:
        for node in specialization.nodes:
            if node.instr.op is ops.BORROW_TYPED_ARRAY and program.layouts.borrowing.written & {*node.type.objects}:
                match specialization.function, node.instr.args[-1]:
                    case AbstractObject(function_info=FunctionInfo(name=name)), Instr(
                        op=ops.ARGUMENT, args=[Constant(value=float() as index)]
                    ):
                        written.add((name, int(index)))
                    case _:
                        raise AssertionError("only an adapter borrows, and from an argument")
    return written


def _find_written_positions(export: Export, written_loans: set[tuple[str, int]]) -> list[int]:
    """A `Readonly` array is not among them: where it has to be, it is copied."""
    adapter = adapters.name_export_adapter(export.symbol)
    parts = list_adapter_parts(export)
    firsts = {part: argument for argument, part in reversed(list(enumerate(parts))) if part.role is Role.VALUE}
    values = [(argument, strip_nullable(part.type)) for part, argument in reversed(firsts.items())]
    return [
        position
        for position, (argument, declared) in enumerate(values)
        if isinstance(declared, TypedArray) and not declared.is_readonly and (adapter, argument) in written_loans
    ]
