// Compares series by dynamic time warping.
import { random, resetRandom } from "../random.mjs";

function computeDistance(first, second) {
  const costs = Array.from({ length: first.length + 1 }, () => new Float64Array(second.length + 1).fill(Infinity));
  costs[0][0] = 0;
  for (let i = 1; i <= first.length; i++) {
    for (let j = 1; j <= second.length; j++) {
      costs[i][j] = Math.abs(first[i - 1] - second[j - 1]) + Math.min(costs[i - 1][j], costs[i][j - 1], costs[i - 1][j - 1]);
    }
  }
  return costs[first.length][second.length];
}

export function run(n) {
  resetRandom();
  const series = Array.from({ length: n }, (_, k) => Array.from({ length: 250 }, (_, i) => Math.sin(i / (5 + k)) + random() / 4));
  let total = 0;
  for (let i = 0; i < n; i++) for (let j = 0; j < i; j++) total += computeDistance(series[i], series[j]);
  return total;
}
