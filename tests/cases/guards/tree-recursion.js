// A function that calls itself twice is inlined into itself. A guard may then fail at either level, after a side effect.
const log = [];
function visit(depth, weight) {
  if (depth <= 0) return log.push(weight) && weight;
  const left = visit(depth - 1, weight * 3 + 1);
  if (left === 121) throw new RangeError(`at depth ${depth}`);
  return (left + visit(depth - 2, weight === 5 ? 0.5 : weight + 1)) % 1000;
}
for (let depth = 0; depth < 9; depth++) {
  try {
    console.log(`${visit(depth, depth % 3)} ${log.length} ${log.at(-1)}`);
  } catch (error) {
    console.log(`${error.message} ${log.length}`);
  }
}

const count = (node) => (node ? 1 + count(node.left) + count(node.right) : 0);
const cycle = { left: null, right: null };
cycle.left = cycle;
try {
  count(cycle);
} catch (error) {
  console.log(`${error.name} ${count({ left: { left: null, right: null }, right: null })}`);
}
