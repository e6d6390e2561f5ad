"""For `--instances`: moves the module's static state into an *image*, of which each instance has a relocated copy.

The image holds the mutable static data, and the immutable data that points to any of that. A function that uses it
takes the instance's address as a last parameter, and so does every function that is called through a pointer.

An *entry* is a function that declares that parameter itself. The code that calls entries runs on behalf of no instance,
so whatever it reaches in any other way exists once in the process: the error handler and the thread key, for example.
"""

import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import ops
from jsvm.ir.builder import is_indirect_call
from jsvm.ir.cfg import find_reachable
from jsvm.ir.graph import CFunction, Constant, Function, Instr, Rep, Storage, Value, make_int
from jsvm.ir.memory import WORD_SIZE, Access, Address, Chunk, Data
from jsvm.ir.reachability import Reachable, find_references

type _Entity = Function | Data


def move_state_to_instances(exports: Sequence[Function], entries: Collection[Function], core: CoreLibrary) -> None:
    """Runs on finished machine IR, and fills in the core's INSTANCE_LAYOUT."""
    process_wide: Collection[_Entity] = find_reachable(
        list[_Entity](exports), lambda each: (target for target in find_references(each) if target not in entries)
    )
    assert core.roots not in process_wide, "code that has no instance uses the heap"
    reachable = Reachable(entries)
    functions = [each for each in reachable.functions if each not in process_wide]
    data = [each for each in reachable.data if each not in process_wide]

    users: defaultdict[_Entity, list[_Entity]] = defaultdict(list)
    for entity in list[_Entity]([*functions, *data]):
        for target in find_references(entity):
            # Code has one address for all instances.
            if isinstance(entity, Function) or isinstance(target, Data):
                users[target].append(entity)
    seeds: list[_Entity] = [each for each in data if each.is_mutable]
    seeds += (each for each in _find_addressed(functions, data) if each not in process_wide)
    seeds += (each for each in functions if any(map(is_indirect_call, each.instrs())))
    dependent = find_reachable(seeds, users.__getitem__)

    offsets = _lay_out_image([each for each in data if each in dependent], core)
    callees = {each for each in functions if each in dependent and each not in entries}
    for function in functions:
        if function in dependent:
            instance = function.entry.add_param(Rep.INT) if function in callees else function.params[-1]
            _rebase_function(function, instance, offsets, callees)


def _find_addressed(functions: Iterable[Function], data: Iterable[Data]) -> list[Function]:
    values = (value for function in functions for instr in function.instrs() for value in instr.operands())
    targets = [value.value for value in values if type(value) is Constant]
    targets += (target for each in data for target in find_references(each))
    return [each for each in targets if isinstance(each, Function)]


def _lay_out_image(members: list[Data], core: CoreLibrary) -> dict[Data, int]:
    """Returns the offset of each member. The roots are contiguous, and all that starts as zeros is last."""
    if core.roots in members:
        core.roots.chunks = [Address(core.roots), Address(core.roots), bytes(WORD_SIZE)]

    def get_rank(data: Data) -> int:
        return 3 - data.is_root if data.is_zero_filled else int(data.is_root)

    offsets: dict[Data, int] = {}
    size = template_size = start = core.get_struct("Instance").size
    members.sort(key=get_rank)
    for data in members:
        offsets[data] = size
        size += _get_padded_size(data)
        if not data.is_zero_filled:
            template_size = size
    if core.roots in offsets:
        roots = [each for each in members if each.is_root] or [core.roots]
        core.roots.chunks[:2] = Address(roots[0]), Address(roots[-1], _get_padded_size(roots[-1]))

    template: list[Chunk] = [bytes(start)]
    relocations: list[int] = []
    for data in members:
        if offsets[data] >= template_size:
            break
        position = offsets[data]
        for chunk in data.chunks:
            if isinstance(chunk, Address) and isinstance(chunk.target, Data) and chunk.target in offsets:
                relocations.append(position)
                template.append(struct.pack("<q", offsets[chunk.target] + chunk.offset))
            else:
                template.append(chunk)
            position += WORD_SIZE if isinstance(chunk, Address) else len(chunk)
        template.append(bytes(offsets[data] + _get_padded_size(data) - position))

    core.get_data("INSTANCE_LAYOUT").chunks = core.get_struct("InstanceLayout").record(
        size=size,
        template=Data("template", template),
        templateSize=template_size,
        relocations=Data("relocations", [struct.pack(f"<{len(relocations)}I", *relocations)]),
        relocationCount=len(relocations),
    )
    return offsets


def _get_padded_size(data: Data) -> int:
    """Even an empty object has an address of its own."""
    return max(data.size + -data.size % WORD_SIZE, WORD_SIZE)


def _rebase_function(function: Function, instance: Value, offsets: dict[Data, int], callees: set[Function]) -> None:
    def find_offset(value: Value) -> int | None:
        return offsets.get(value.value) if type(value) is Constant and type(value.value) is Data else None

    for block in function.blocks:
        for instr in block.take_instrs():
            if instr.op in (ops.LOAD, ops.STORE) and (offset := find_offset(instr.args[0])) is not None:
                access = instr.get_attr(Access)
                instr.args[0], instr.attr = instance, access._replace(offset=access.offset + offset)
            for values in (instr.args, *(edge.args for edge in instr.edges)):
                for index, value in enumerate(values):
                    if (offset := find_offset(value)) is not None:
                        values[index] = address = Instr(ops.IADD, [instance, make_int(offset)], span=instr.span)
                        block.instrs.append(address)
            if is_indirect_call(instr) or (type(instr.attr) is Function and instr.attr in callees):
                instr.args.append(instance)  # A callback of the host's ignores it, as C's calling conventions allow.
                if isinstance(signature := instr.attr, CFunction):
                    params = [*signature.params, Storage.I64]
                    instr.attr = CFunction(None, params, signature.result, signature.attributes)
            block.instrs.append(instr)
