// Finds shortest paths by relaxing a list of edges until nothing changes.
import { randomInt, resetRandom } from "../random.mjs";

function findDistances(edges, vertexCount, source) {
  const distances = new Array(vertexCount).fill(Infinity);
  distances[source] = 0;
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const { from, to, cost } of edges) {
      if (distances[from] + cost < distances[to]) {
        distances[to] = distances[from] + cost;
        hasChanged = true;
      }
    }
  }
  return distances;
}

export function run(n) {
  resetRandom();
  const count = 4000;
  const edges = Array.from({ length: 6 * count }, () => {
    const from = randomInt(count);
    return { from, to: (from + count - 100 + randomInt(200)) % count, cost: 1 + randomInt(40) };
  });
  let total = 0;
  for (let source = 0; source < n; source++) {
    total += findDistances(edges, count, source).filter(Number.isFinite).reduce((sum, each) => sum + each, 0);
  }
  return total;
}
