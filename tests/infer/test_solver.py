"""The fixed-point solver."""

from jsvm.infer import types
from jsvm.infer.solver import Solver, Task, TypeVariable


class Reader(Task):
    def __init__(self, solver, compute):
        super().__init__()
        self.solver, self.compute = solver, compute

    def run(self):
        self.solver.add(self, self.solver.memoize("key", self.compute))


def test_a_memoized_result_is_computed_once_for_each_change():
    solver, source, results = Solver(), TypeVariable(types.TRUE), []

    def compute():
        results.append(solver.read(source))
        return results[-1]

    readers = [Reader(solver, compute) for _ in range(3)]
    for reader in readers:
        solver.schedule(reader)
    solver.drain()
    solver.add(source, types.FALSE)
    solver.drain()
    assert [each.kinds for each in results] == [types.TRUE.kinds, types.BOOLEAN.kinds]
    assert {reader.type.kinds for reader in readers} == {types.BOOLEAN.kinds}
