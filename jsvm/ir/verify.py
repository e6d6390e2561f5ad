"""Checks the IR's invariants. `JSVM_VERIFY=1` runs it after lowering and after every pass.

1. A block ends with its only terminator, and no edge leads to the entry.
2. Each instruction has the operands, result, attribute and edge count that its op declares.
3. All ops of a function belong to one tier.
4. An edge passes one value for each parameter of its target, in the same register class.
5. Every use is dominated by its definition, and none is of a replaced value.
6. `check` directly follows the instruction that it checks.
7. Calls, returns and memory accesses agree with their signature or storage type.
"""

from collections.abc import Sequence

from jsvm.ir import ops
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.cfg import Dominators
from jsvm.ir.graph import Block, CFunction, Constant, Function, Instr, Local, Rep, Storage, Tier, Value
from jsvm.ir.memory import Access
from jsvm.ir.printer import format_function

_REGISTER_CLASS = {Rep.TAGGED: Rep.INT, Rep.FLOAT64_OR_UNDEFINED: Rep.FLOAT}


class InvalidIR(Exception):
    """The compiler has produced IR that breaks an invariant."""


def verify(function: Function, after: str = "", tiers: Tier = Tier.ALL) -> None:
    """Raises `InvalidIR` unless `function` is valid in one of `tiers`. `after` names the pass, for the message."""
    if error := _find_tier_error(function, tiers) or _find_error(function):
        raise InvalidIR(f"{error}, after {after or 'building'}, in\n{format_function(function)}")


def _find_tier_error(function: Function, tiers: Tier) -> str | None:
    for op in dict.fromkeys(instr.op for instr in function.instrs()):
        if not tiers & op.tiers:
            return f"{op} is not an op of the {(tiers.name or '').lower()} tier"
        tiers &= op.tiers
    conditions = [instr.args for instr in function.instrs() if instr.op is ops.BRANCH]
    if Tier.GENERIC not in tiers and any(value.rep is not Rep.BOOL for values in conditions for value in values):
        return "the condition of a branch must be a bool"
    return None


def _find_error(function: Function) -> str | None:
    for block in function.blocks:
        if [instr for instr in block.instrs if instr.op.is_terminator] != block.instrs[-1:] or not block.instrs:
            return "a block does not end with its only terminator"
    dominators = Dominators(function)
    if dominators.incoming[function.entry]:
        return "an edge leads to the entry"
    defining_blocks: dict[Value, Block] = {}
    for number, block in enumerate(function.blocks):
        defining_blocks.update(dict.fromkeys(block.params, block))
        for index, instr in enumerate(block.instrs):
            for value in instr.operands():
                is_defined = (
                    isinstance(value, Constant)
                    or (value in defining_blocks and dominators.dominates(defining_blocks[value], block))
                    or (value is instr and instr.op is ops.CHECK)
                )
                if not is_defined or value.replacement is not None:
                    return f"b{number}: {instr.op} uses a value that is not defined there"
            defining_blocks[instr] = block
            if error := _find_declaration_error(instr) or _find_signature_error(function, instr):
                return f"b{number}: {instr.op} {error}"
            if instr.op is ops.CHECK and (index == 0 or instr.args[0] is not block.instrs[index - 1]):
                return f"b{number}: check does not directly follow its operand"
    return None


def _find_declaration_error(instr: Instr) -> str | None:
    op, attr = instr.op, instr.attr
    if not any(_matches_attr_type(attr, expected) for expected in op.attr_types):
        names = " or ".join(each.__name__ if isinstance(each, type) else str(each) for each in op.attr_types)
        return f"expects an attribute of type {names}, got {attr!r}"
    operands = op.match_operands(len(instr.args))
    if operands is None:
        return f"expects the operands ({', '.join(op.operands)}), got {len(instr.args)}"
    for name, value in zip(operands, instr.args, strict=True):
        if value.rep not in op.operands[name].reps:
            return f"expects {_format_reps(op.operands[name].reps)} for operand '{name}', got {value.rep.value}"
    if instr.rep not in op.results:
        return f"expects a result of {_format_reps(op.results)}, got {instr.rep.value}"
    edge_count = len(attr) + 1 if isinstance(attr, SwitchCases) else op.edge_count
    if len(instr.edges) != edge_count:
        return f"expects {edge_count} edges, got {len(instr.edges)}"
    return None


def _matches_attr_type(attr: object, expected: object) -> bool:
    if isinstance(attr, bool):  # A subclass of int, but never a count or a mask.
        return expected is bool
    return isinstance(attr, expected) if isinstance(expected, type) else attr is expected


def _format_reps(reps: Sequence[Rep]) -> str:
    return " or ".join(rep.value for rep in reps)


def _find_signature_error(function: Function, instr: Instr) -> str | None:
    """Checks the reps that depend on the attribute, on the function or on the targets of edges."""
    op, attr = instr.op, instr.attr
    checks: list[tuple[Sequence[Value], list[Rep]]] = [
        (edge.args, [param.rep for param in edge.target.params]) for edge in instr.edges
    ]
    if op is ops.RETURN:
        checks.append((instr.args, [] if function.result is Rep.VOID else [function.result]))
    elif op is ops.SELECT:
        checks.append((instr.args[1:], [instr.rep, instr.rep]))
    elif isinstance(attr, Function):
        checks.append(([*instr.args, instr], [*(param.rep for param in attr.params), attr.result]))
    elif isinstance(attr, Access):
        checks.append((instr.args[-1:] if op is ops.STORE else [instr], [attr.storage.rep]))
    elif isinstance(attr, Storage):
        checks.append(([*instr.args, instr], [attr.rep, attr.rep]))
    elif isinstance(attr, Local):
        checks.append((instr.args or [instr], [attr.rep]))
    elif isinstance(attr, CFunction) and instr.rep is not Rep.TAGGED:  # A generic call converts its operands.
        checks.append((instr.args[0 if attr.name else 1 :], [storage.rep for storage in attr.params]))
    for values, reps in checks:
        actual = [value.rep for value in values]
        if [_REGISTER_CLASS.get(rep, rep) for rep in actual] != [_REGISTER_CLASS.get(rep, rep) for rep in reps]:
            expected_text, actual_text = (", ".join(rep.value for rep in each) for each in (reps, actual))
            return f"expects values of ({expected_text}), got ({actual_text})"
    return None
