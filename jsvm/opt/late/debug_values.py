"""Under -g -O0, gives each variable one representation that a debugger can read.

A variable that is always a number, or always a boolean, is shown as that. Any other gets a stack slot with the core's
DebugValue, which each assignment updates. Its `name` instruction then names that slot.
"""

import os
from collections import defaultdict
from collections.abc import Iterable

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Constant, Function, Rep, Value, make_int
from jsvm.ir.memory import FORMATS, Data

_SCRIPT_PATH = os.path.join(os.path.dirname(__file__), "pretty_printers.gdb")
_SCRIPT_HEADER = b"\4jsvm-pretty-printers\n"  # The kind of entry that holds Python text, and its name.
_PRINTED_RECORDS = (
    "ArrayCell BigIntCell Cell DebugValue ObjectCell Property Rope Shape StringCell SymbolCell TypedArrayCell"
)


def expose_variables(functions: Iterable[Function], core: CoreLibrary, embeds_script: bool) -> None:
    script = Constant(_make_script(core), Rep.INT) if embeds_script else None
    for function in functions:
        reps: defaultdict[str, set[Rep]] = defaultdict(set)
        for instr in function.instrs():
            if instr.op is ops.NAME:
                reps[instr.get_attr(str)].add(_get_shown_rep(instr.args[0]))
        mixed = [name for name, each in reps.items() if len(each) > 1 or Rep.TAGGED in each]
        _rewrite_names(function, mixed, core, script)


def _get_shown_rep(value: Value) -> Rep:
    return Rep.FLOAT if value.rep in (Rep.INT, Rep.FLOAT64_OR_UNDEFINED) else value.rep


def _rewrite_names(function: Function, mixed: list[str], core: CoreLibrary, script: Constant | None) -> None:
    builder, size = Builder(function), core.get_constant("DEBUG_VALUE_BYTES")
    builder.span = core.get_function("showValue").span  # A debugger doesn't stop in the runtime's code.
    slots: dict[str, Value] = {}
    for block in function.blocks:
        instrs = block.take_instrs()
        builder.enter(block)
        for name in mixed if block is function.entry else ():
            slots[name] = builder.emit(ops.STACK_SLOT, attr=size)
            builder.emit(ops.NAME, slots[name], attr=name)
            for field in core.get_struct("DebugValue").fields.values():
                builder.emit(ops.STORE, slots[name], make_int(0), attr=field)
        if script and mixed and block is function.entry:
            builder.emit(ops.KEEP_ALIVE, script)
        for instr in instrs:
            if instr.op is ops.NAME and instr.args[0].rep is Rep.INT:
                instr.args[0] = builder.emit(ops.INT_TO_FLOAT, instr.args[0])
            if instr.op is not ops.NAME or instr.attr not in slots:
                builder.append(instr)
            elif (rep := _get_shown_rep(instr.args[0])) is not Rep.VOID:
                routine = {Rep.FLOAT: "showNumber", Rep.BOOL: "showBoolean", Rep.TAGGED: "showValue"}[rep]
                builder.invoke(core.get_function(routine), slots[instr.get_attr(str)], instr.args[0])


def _make_script(core: CoreLibrary) -> Data:
    """gdb loads it from the program itself, so it always matches the program's layouts."""
    fields: dict[str, object] = {}
    for name in _PRINTED_RECORDS.split():
        record = core.get_struct(name)
        fields[name] = record.size
        fields |= {f"{name}.{field}": (each.offset, FORMATS[each.storage]) for field, each in record.fields.items()}
    constants = {name: value for name, value in vars(model).items() if name.isupper()}
    with open(_SCRIPT_PATH, encoding="utf-8") as file:
        text = f"FIELDS = {fields!r}\nMODEL = {constants!r}\n{file.read()}"
    encoded = _SCRIPT_HEADER + text.encode() + b"\0"
    # gdb takes any padding between two objects' scripts for an invalid entry.
    script = Data("gdb script", [encoded[:-1] + b"\n" * (-len(encoded) % 8) + b"\0"])
    script.section = ".debug_gdb_scripts"
    return script
