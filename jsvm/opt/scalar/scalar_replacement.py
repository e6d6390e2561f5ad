"""Scalar replacement: a cell that is only loaded from and stored to becomes a set of locals.

Objects, closures, scopes and short array literals are all plain cells by now, so one pass serves them all.
A cell that is stored in another is freed by the next round, once its holder is gone.
"""

from typing import NamedTuple

from jsvm.ir import model, ops
from jsvm.ir.builder import Builder
from jsvm.ir.conversions import convert, make_number
from jsvm.ir.graph import FLOAT_REPS, HOLE, Constant, Function, Instr, Local, Rep, Storage, Value, make_int
from jsvm.ir.memory import Access
from jsvm.ir.ssa import promote_locals
from jsvm.opt.analysis.matching import has_index

_ACCESSES = (ops.LOAD, ops.FIELD, ops.STORE)


class _Slot(NamedTuple):
    """A slot of a cell, with one of the instructions that load it."""

    local: Local
    reader: Instr


def replace_scalars(function: Function) -> bool:
    cells = _find_non_escaping_cells(function)
    if not cells:
        return False
    builder = Builder(function)
    for block in function.blocks:
        builder.enter(block)
        for instr in block.take_instrs():
            if instr in cells:
                for local, reader in cells[instr].values():
                    builder.emit(ops.WRITE, _make_zero(reader), attr=local)
            elif not instr.args or instr.args[0] not in cells:
                block.instrs.append(instr)
            elif instr.op in _ACCESSES and (word := cells[instr.args[0]].get(instr.get_attr(Access).offset)):
                local = word.local
                if instr.op is ops.STORE:
                    value = instr.args[1]
                    if local.rep in FLOAT_REPS:
                        value = convert(builder, value, local.rep)
                    builder.emit(ops.WRITE, value, attr=local)
                else:
                    instr.op, instr.args, instr.attr = ops.READ, [], local
                    block.instrs.append(instr)
    promote_locals(function)
    return True


def _make_zero(reader: Instr) -> Constant:
    if reader.rep is Rep.TAGGED:
        return HOLE if reader.kinds & model.HOLE else Constant(HOLE.value, kinds=0)
    return make_int(0) if reader.rep is Rep.INT else make_number(0.0, reader.rep)


def _find_non_escaping_cells(function: Function) -> dict[Value, dict[int, _Slot]]:
    """For each cell that doesn't escape, its words by offset."""
    uses: dict[Value, list[Instr]] = {instr: [] for instr in function.instrs() if instr.op is ops.ALLOCATE}
    if not uses:
        return {}
    # An array's cell points at the elements within it.
    interior = {each: each.args[0] for each in function.instrs() if each.op is ops.IADD and each.args[0] in uses}
    escaped: set[Value] = set()
    for instr in function.instrs():
        for position, value in enumerate(instr.operands()):
            if value in interior and not (instr.op is ops.STORE and position == 1 and instr.args[0] is interior[value]):
                escaped.add(interior[value])
            elif value in uses and instr not in interior:
                is_word = instr.op in _ACCESSES and instr.get_attr(Access).storage in (Storage.I64, Storage.F64)
                if is_word and position == 0 and not has_index(instr):
                    uses[value].append(instr)
                else:
                    escaped.add(value)

    cells: dict[Value, dict[int, _Slot]] = {}
    for cell, accesses in uses.items():
        readers = [each for each in accesses if each.op is not ops.STORE]
        words = {each.get_attr(Access).offset: _Slot(Local("field", each.rep), each) for each in readers}
        if cell not in escaped and all(_has_consistent_rep(each, words, interior) for each in accesses):
            cells[cell] = words
    return cells


def _has_consistent_rep(access: Instr, words: dict[int, _Slot], interior: dict[Instr, Value]) -> bool:
    if access.get_attr(Access).offset not in words:
        return True
    rep = words[access.get_attr(Access).offset].local.rep
    if access.op is not ops.STORE:
        return access.rep is rep
    stored = access.args[1]
    return stored not in interior and (stored.rep is rep or (stored.rep in FLOAT_REPS and rep in FLOAT_REPS))
