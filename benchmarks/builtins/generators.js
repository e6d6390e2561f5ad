import { time } from "./timer.mjs";

function* generateRange(count) {
  for (let i = 0; i < count; i++) yield i;
}

function* mapValues(values, transform) {
  for (const value of values) yield transform(value);
}

function buildTree(start, end) {
  const middle = (start + end) >> 1;
  return start === end ? null : { value: middle, left: buildTree(start, middle), right: buildTree(middle + 1, end) };
}

function* walkTree(node) {
  if (node === null) return;
  yield* walkTree(node.left);
  yield node.value;
  yield* walkTree(node.right);
}

function* accumulateSent() {
  for (let total = 0; ; ) total += yield total;
}

function* generateWithCleanup(log) {
  try {
    yield 1;
    yield 2;
  } finally {
    log.cleanupCount++;
  }
}

time("for-of a generator", (n) => () => {
  let sum = 0;
  for (const value of generateRange(n)) sum += value;
  return sum;
});

time("a pipeline of generators", (n) => () => {
  let sum = 0;
  for (const value of mapValues(mapValues(generateRange(n), (x) => x * 3), (x) => x & 63)) sum += value;
  return sum;
});

time("spread a generator", (n) => () => [...generateRange(n)][n - 1]);

time("yield* through a tree", (n) => {
  const tree = buildTree(0, n);
  return () => {
    let sum = 0;
    for (const value of walkTree(tree)) sum += value;
    return sum;
  };
});

time("send values", (n) => () => {
  const accumulator = accumulateSent();
  let total = 0;
  for (let i = 0; i < n; i++) total = accumulator.next(i).value;
  return total;
});

time("close early", (n) => () => {
  const log = { cleanupCount: 0 };
  for (let i = 0; i < n; i++) for (const value of generateWithCleanup(log)) if (value === 1) break;
  return log.cleanupCount;
});

time("iterator helpers", (n) => () => {
  const evens = generateRange(n).filter((x) => x % 2 === 0);
  return evens.map((x) => x + 1).reduce((sum, x) => sum + x, 0);
});
