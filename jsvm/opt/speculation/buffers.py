"""Stack buffers, through which a function exchanges values with its fallback or with an outlined loop."""

from collections.abc import Iterable

from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import Constant, Instr, Rep, Storage, Value
from jsvm.ir.memory import STACK_BUFFERS, WORD_SIZE, Access

_STORAGE = {Rep.FLOAT: Storage.F64, Rep.FLOAT64_OR_UNDEFINED: Storage.F64, Rep.BOOL: Storage.BOOL}


def make_buffer(words: int) -> Instr:
    return Instr(ops.STACK_SLOT, attr=WORD_SIZE * max(1, words))


def assign_buffer_slots(values: Iterable[Value]) -> dict[Value, Access]:
    """A slot of a buffer for each distinct value that is not a constant."""
    variable = dict.fromkeys(value for value in values if not isinstance(value, Constant))
    return {
        value: Access(_STORAGE.get(value.rep, Storage.I64), WORD_SIZE * index, STACK_BUFFERS)
        for index, value in enumerate(variable)
    }


def load_buffer(builder: Builder, buffer: Value, accesses: dict[Value, Access]) -> dict[Value, Value]:
    return {
        value: builder.emit(ops.LOAD, buffer, attr=access, rep=value.rep, kinds=value.kinds)
        for value, access in accesses.items()
    }
