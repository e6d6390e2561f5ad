"""Runs a JavaScript kernel on a NumPy array, in place, and compares it with the same sums in NumPy."""

from pathlib import Path
from time import perf_counter

import numpy as np

import jsvm

SIZE, STEPS = 256, 200

heat = jsvm.load(Path(__file__).with_suffix(".js"))

grid = np.zeros((SIZE, SIZE))
grid[0] = 100
expected = grid.copy()

start = perf_counter()
heat.diffuse(grid, SIZE, STEPS)
middle = perf_counter()
for _ in range(STEPS):
    expected[1:-1, 1:-1] = (expected[:-2, 1:-1] + expected[2:, 1:-1] + expected[1:-1, :-2] + expected[1:-1, 2:]) * 0.25
end = perf_counter()

print(f"identical: {np.array_equal(grid, expected)}")
print(f"jsvm {1e3 * (middle - start):.1f} ms, NumPy {1e3 * (end - middle):.1f} ms")
