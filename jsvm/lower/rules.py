"""The lowering rule for each class of syntax node."""

from jsvm.lower.coroutines import suspension
from jsvm.lower.expressions import calls, conditions, literals, operators, references
from jsvm.lower.frame import RuleTable
from jsvm.lower.functions import classes, closures
from jsvm.lower.statements import control_flow, loops
from jsvm.lower.variables import names, scopes

RULES = RuleTable.merge(
    calls.lowers,
    suspension.lowers,
    conditions.lowers,
    literals.lowers,
    operators.lowers,
    references.lowers,
    classes.lowers,
    closures.lowers,
    control_flow.lowers,
    loops.lowers,
    names.lowers,
    scopes.lowers,
)
