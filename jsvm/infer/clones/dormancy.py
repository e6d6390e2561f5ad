"""Suspends the analysis of specializations that nothing calls.

A call site moves to another clone when its types grow. Most clones of a large program are left behind in this way, and
would otherwise go on reacting to the heap, and cloning their own callees. One is resumed if a caller comes back to it.
"""

from jsvm.infer.solver import Solver
from jsvm.infer.specializations import CallSite, Specialization


def suspend_if_uncalled(specialization: Specialization) -> None:
    pending = [specialization]
    while pending:
        current = pending.pop()
        if current.callers or current.is_dormant:
            continue
        current.is_dormant = True
        current.budget.cloned_size -= current.charged_size
        for site in _list_call_sites(current):
            for target in site.targets.values():
                target.callers.pop(site, None)
                pending.append(target)


def add_caller(specialization: Specialization, site: CallSite, solver: Solver) -> None:
    pending = [(specialization, site)]
    while pending:
        current, caller = pending.pop()
        current.callers[caller] = None
        if not current.is_dormant:
            continue
        current.is_dormant = False
        current.budget.cloned_size += current.charged_size
        for task in current.suspended_tasks:
            solver.schedule(task)
        current.suspended_tasks.clear()
        pending += [(target, site) for site in _list_call_sites(current) for target in site.targets.values()]


def _list_call_sites(specialization: Specialization) -> list[CallSite]:
    return [site for node in specialization.nodes for site in node.call_sites]
