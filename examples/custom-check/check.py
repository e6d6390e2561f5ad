"""Two checks of our own: one walks the syntax tree, and one is a pass over the typed IR."""

import sys
from collections.abc import Iterator
from pathlib import Path

import jsvm
from jsvm.ir import ops
from jsvm.ir.graph import Constant, Function
from jsvm.syntax import ast


def find_exact_comparisons(path: Path) -> Iterator[jsvm.Diagnostic]:
    module = jsvm.parse(path.read_text(encoding="utf-8"), path)
    for node in jsvm.walk(module.program):
        match node:
            case ast.BinaryExpression(operator="===" | "!==", right=ast.Literal(value=float(number))) if number % 1:
                yield jsvm.Diagnostic("warning", "a fraction is compared exactly", module.span(node))


def find_divisions_by_variables(path: Path) -> list[jsvm.Diagnostic]:
    """A pass sees only the code that can run, with its constants folded."""
    found = {}

    def find_divisions(function: Function) -> None:
        for instr in function.instrs():
            is_users = instr.span and not instr.span.source.is_runtime
            if is_users and instr.op is ops.FDIV and not isinstance(instr.args[1], Constant):
                found[instr.span] = jsvm.Diagnostic("warning", "the divisor is not a constant", instr.span)

    jsvm.load(path, passes=[find_divisions])
    return list(found.values())


if __name__ == "__main__":
    path = Path(sys.argv[1])
    warnings = [*find_exact_comparisons(path), *find_divisions_by_variables(path)]
    for warning in warnings:
        print(warning.render())
    sys.exit(1 if warnings else 0)
