/**
 * Lets heat spread over a grid whose edges keep their temperatures.
 * @param {Float64Array} grid Row after row. It is changed in place.
 * @param {number} width
 * @param {number} steps
 * @returns {void}
 */
export function diffuse(grid, width, steps) {
  const height = grid.length / width;
  const old = new Float64Array(grid.length);
  for (let step = 0; step < steps; step++) {
    old.set(grid);
    for (let y = 1; y < height - 1; y++) {
      for (let x = 1; x < width - 1; x++) {
        const i = y * width + x;
        grid[i] = (old[i - width] + old[i + width] + old[i - 1] + old[i + 1]) * 0.25;
      }
    }
  }
}
