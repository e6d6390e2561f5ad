"""Reassociation of the 32-bit sums and xors in hash functions, so that the term which is ready last is added last.

    a = (a + f(b, c, d) + words[i] + 0xd76aa478) | 0    // ((a + 0xd76aa478) + words[i]) + f(b, c, d)
    hash = (hash * 31 + code) | 0                       // (code - hash) + (hash << 5)

This shortens the critical path. LLVM's own reassociation would undo it, so each partial result is pinned.
"""

from collections import Counter
from heapq import heapify, heappop, heappush
from typing import NamedTuple, final

from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loops, apply_replacements
from jsvm.ir.graph import Block, Function, Instr, Op, Rep, Storage, Value, make_int
from jsvm.ir.memory import Access
from jsvm.opt.analysis.latency import Latencies
from jsvm.opt.analysis.matching import match_int_constant
from jsvm.opt.analysis.vectorization import is_vectorisable
from jsvm.opt.scalar.cleanup import remove_dead_code

_MIN_CHAIN_LATENCY = 20  # cycles


class _Term(NamedTuple):
    value: Value
    is_negated: bool = False
    shift: int = 0


def reassociate_terms(function: Function) -> None:
    roots = _find_narrow_chains(function)
    if not roots:
        return
    uses = Counter(value for instr in function.instrs() for value in instr.operands())
    dominators = Dominators(function)
    loops = Loops(dominators)
    latencies = Latencies(dominators, loops)
    vectorisable = {block for loop in loops.all if is_vectorisable(loop) for block in loop.blocks}
    for block in function.blocks:
        if not block.cold and block not in vectorisable:
            _Reassociator(block, latencies, {instr for instr in block.instrs if uses[instr] == 1}).run(roots)
    apply_replacements(function)
    remove_dead_code(function)


def _get_operator(instr: Instr) -> ops.Op:
    """On the low 32 bits, a narrow op and a wide one agree."""
    return instr.get_attr(Op) if instr.op is ops.NARROW32 else instr.op


def _find_narrow_chains(function: Function) -> set[Value]:
    """Of the sums and xors, those that may be computed in 32 bits."""
    wide: set[Value] = set()
    for instr in function.instrs():
        if instr.op is ops.STORE:
            wide.update(instr.args[:-1] if instr.get_attr(Access).storage.size <= 4 else instr.args)
        elif instr.op is not ops.NARROW32 and not (instr.op is ops.WRAP and instr.get_attr(Storage).size <= 4):
            wide.update(instr.operands())
    chains = (instr for instr in function.instrs() if _get_operator(instr) in (ops.IADD, ops.IXOR))
    return {instr for instr in chains if instr.op is ops.NARROW32 or instr not in wide}


@final
class _Reassociator:
    def __init__(self, block: Block, latencies: Latencies, used_once: set[Value]) -> None:
        self.block, self.latencies, self.used_once = block, latencies, used_once
        self.absorbed: set[Value] = set()

    def run(self, roots: set[Value]) -> None:
        reassociated: dict[Value, list[Instr]] = {}
        for root in reversed(self.block.instrs):
            if root in roots and root not in self.absorbed and len(terms := self._collect_terms(root)) > 2:
                times = [self.latencies.get_ready_time(term.value, self.block) + bool(term.shift) for term in terms]
                if max(times) >= _MIN_CHAIN_LATENCY and max(times) > min(times) + 1:
                    reassociated[root] = _emit_balanced_tree(root, terms, times)
        self.block.instrs = [each for instr in self.block.instrs for each in reassociated.get(instr, (instr,))]

    def _collect_terms(self, root: Instr) -> list[_Term]:
        terms: list[_Term] = []
        pending = [_Term(value) for value in root.args]
        while pending:
            term = pending.pop()
            value = term.value
            is_inner = value in self.used_once and not term.shift
            if (
                is_inner
                and isinstance(value, Instr)
                and (parts := _split_terms(value, term.is_negated, _get_operator(root)))
            ):
                self.absorbed.add(value)
                pending += parts
            else:
                terms.append(term)
        return terms


def _split_terms(instr: Instr, is_negated: bool, chain: ops.Op) -> list[_Term]:
    """The terms that `instr` contributes to a chain of the op `chain`; empty if it can't be split."""
    op = _get_operator(instr)
    if op is chain or (op is ops.WRAP and instr.rep is Rep.INT and instr.get_attr(Storage).size == 4):
        return [_Term(value, is_negated) for value in instr.args]
    if chain is ops.IADD and op is ops.ISUB:
        return [_Term(instr.args[0], is_negated), _Term(instr.args[1], not is_negated)]
    if chain is ops.IADD and op is ops.IMUL and 9 < (factor := match_int_constant(instr.args[1]) or 0) < 1 << 31:
        for power in (factor - 1, factor + 1):
            if power.bit_count() == 1:
                shifted = _Term(instr.args[0], is_negated, power.bit_length() - 1)
                return [shifted, _Term(instr.args[0], is_negated != (power > factor))]
    return []


def _emit_balanced_tree(root: Instr, terms: list[_Term], times: list[int]) -> list[Instr]:
    """The instructions that replace the root. As in Huffman's code, each combines the two values that come first."""
    instrs: list[Instr] = []

    def emit(op: ops.Op, left: Value, right: Value) -> Value:
        instrs.append(Instr(ops.NARROW32, [left, right], op, span=root.span, kinds=root.kinds))
        return instrs[-1]

    def get_value(term: _Term) -> Value:
        value = emit(ops.SHL, term.value, make_int(term.shift)) if term.shift else term.value
        return emit(ops.ISUB, make_int(0), value) if term.is_negated else value

    waiting = list(zip(times, range(len(terms)), map(get_value, terms), strict=True))
    heapify(waiting)
    while len(waiting) > 1:
        (_, _, first), (time, order, second) = heappop(waiting), heappop(waiting)
        combined = emit(_get_operator(root), first, second)
        instrs.append(Instr(ops.PIN, [combined], span=root.span))
        heappush(waiting, (time + 1, order, combined))
    root.replacement = waiting[0][2]
    return instrs[:-1]
