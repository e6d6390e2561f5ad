"""The last step before code generation: encodes tagged constants, and fills in the collector's table of roots."""

from jsvm.ir.graph import Constant, Function, Instr, Rep, Special, Value
from jsvm.ir.memory import Address, Data
from jsvm.ir.reachability import Reachable
from jsvm.specialise.program import CompiledProgram


def _is_encoded(constant: Constant) -> bool:
    return type(constant.value) in (int, Data) or constant.value is Special.UNSET


def finish(program: CompiledProgram, exports: list[Function]) -> None:
    def encode(values: list[Value], user: Instr) -> None:
        for index, value in enumerate(values):
            if type(value) is Constant and value.rep is Rep.TAGGED and not _is_encoded(value):
                # An error that the core throws has no location, since users don't have that file.
                span = None if user.span and user.span.source.is_runtime else user.span
                values[index] = Constant(program.statics.encode_tagged(value, span))

    def encode_operands(function: Function) -> None:
        for block in function.blocks:
            for instr in block.instrs:
                for value in instr.args:
                    if type(value) is Constant and value.rep is Rep.TAGGED:
                        encode(instr.args, instr)
                        break
            for edge in block.edges:
                if edge.args:
                    encode(edge.args, block.terminator)

    roots = [data for data in Reachable(exports, prepare=encode_operands).data if data.is_root]
    program.core.roots.chunks = [*(Address(data, end) for data in roots for end in (0, data.size)), bytes(8)]
    program.core.roots.is_root_table = True
