// Grows classification trees from rows of named features.
import { random, resetRandom } from "../random.mjs";

const FEATURES = ["age", "income", "debt", "tenure"];

function computeImpurity(rows) {
  const counts = new Map();
  for (const { label } of rows) counts.set(label, (counts.get(label) ?? 0) + 1);
  return 1 - [...counts.values()].reduce((sum, count) => sum + (count / rows.length) ** 2, 0);
}

function growTree(rows, depth) {
  let best = null;
  for (const feature of depth > 0 && rows.length > 10 ? FEATURES : []) {
    for (let step = 1; step < 8; step++) {
      const threshold = rows[Math.floor((step * rows.length) / 8)][feature];
      const below = rows.filter((row) => row[feature] < threshold), above = rows.filter((row) => row[feature] >= threshold);
      const cost = below.length * computeImpurity(below) + above.length * computeImpurity(above);
      if (below.length > 0 && (!best || cost < best.cost)) best = { feature, threshold, below, above, cost };
    }
  }
  if (!best) return { label: rows[0].label };
  return { feature: best.feature, threshold: best.threshold, left: growTree(best.below, depth - 1), right: growTree(best.above, depth - 1) };
}

const classify = (tree, row) => tree.label ?? classify(row[tree.feature] < tree.threshold ? tree.left : tree.right, row);

export function run(n) {
  resetRandom();
  let correctCount = 0;
  for (let round = 0; round < n; round++) {
    const rows = Array.from({ length: 2000 }, () => {
      const row = { age: 20 + 50 * random(), income: 100 * random(), debt: 60 * random(), tenure: 20 * random() };
      const score = row.income - row.debt + row.tenure + 20 * random();
      return { ...row, label: score > 70 ? "approve" : score > 30 ? "review" : "decline" };
    });
    const tree = growTree(rows, 6);
    correctCount += rows.filter((row) => classify(tree, row) === row.label).length;
  }
  return correctCount;
}
