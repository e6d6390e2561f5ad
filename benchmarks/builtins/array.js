import { time } from "./timer.mjs";

const ascending = (n) => Array.from({ length: n }, (_, i) => i);
const shuffled = (n) => Array.from({ length: n }, (_, i) => (i * 7919) % n);

time("push and pop", (n) => () => {
  const stack = [];
  for (let i = 0; i < n; i++) stack.push(i);
  let sum = 0;
  while (stack.length > 0) sum += stack.pop();
  return sum;
});

time("shift as a queue", (n) => {
  const queue = ascending(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const item = queue.shift();
      queue.push(item);
      sum += item;
    }
    return sum;
  };
});

time("unshift in batches", (n) => {
  const items = ascending(n);
  return () => {
    const copy = items.slice();
    for (let i = 0; i < 10; i++) copy.unshift(i);
    return copy[0] + copy.length;
  };
});

time("splice in the middle", (n) => {
  const items = ascending(n);
  return () => {
    const removed = items.splice(n / 2, 3);
    items.splice(n / 2, 0, ...removed);
    return items[n / 2];
  };
});

time("new Array and fill", (n) => () => new Array(n).fill(7)[n - 1]);

time("Array.from", (n) => () => Array.from({ length: n }, (_, i) => i * 2)[n - 1]);

time("slice and concat", (n) => {
  const items = ascending(n);
  return () => items.slice(1).concat(items)[n];
});

time("indexOf and lastIndexOf", (n) => {
  const items = ascending(n);
  return () => items.indexOf(n - 1) + items.lastIndexOf(0);
});

time("includes of a string", (n) => {
  const words = ascending(n).map((i) => `w${i}`);
  return () => words.includes("none") ? 1 : 0;
});

time("map, filter and reduce", (n) => {
  const items = ascending(n);
  return () => items.map((x) => x * 3).filter((x) => x % 2 === 0).reduce((sum, x) => sum + x, 0);
});

time("forEach", (n) => {
  const items = shuffled(n);
  return () => {
    let sum = 0;
    items.forEach((x, i) => (sum += x ^ i));
    return sum;
  };
});

time("findIndex, some and every", (n) => {
  const items = ascending(n);
  return () => items.findIndex((x) => x === n - 1) + items.some((x) => x < 0) + items.every((x) => x < n);
});

time("reverse and copyWithin", (n) => {
  const items = ascending(n);
  return () => items.slice().reverse().copyWithin(0, n / 2)[0];
});

time("flat and flatMap", (n) => {
  const pairs = ascending(n).map((i) => [i, i + 1]);
  return () => pairs.flat().length + pairs.flatMap((pair) => pair).length;
});

time("join", (n) => {
  const items = shuffled(n);
  return () => items.join(",").length;
});

time("sort shuffled", (n) => {
  const items = shuffled(n);
  return () => items.slice().sort((a, b) => a - b)[n / 2];
});

time("sort sorted", (n) => {
  const items = ascending(n);
  return () => items.slice().sort((a, b) => a - b)[n / 2];
});

time("sort reversed", (n) => {
  const items = ascending(n);
  return () => items.slice().sort((a, b) => b - a)[n / 2];
});

time("sort strings", (n) => {
  const words = shuffled(n).map((i) => `w${i}`);
  return () => words.slice().sort()[n / 2].length;
});

time("sort objects", (n) => {
  const rows = shuffled(n).map((id) => ({ id, rank: id % 17 }));
  return () => rows.slice().sort((a, b) => a.rank - b.rank)[n / 2].id;
});

time("fill backwards", (n) => () => {
  const items = [];
  for (let i = n - 1; i >= 0; i--) items[i] = i;
  return items[n / 2];
});

time("delete", (n) => {
  const items = ascending(n);
  return () => {
    const copy = items.slice();
    for (let i = 0; i < n; i += 2) delete copy[i];
    return copy[1] + (2 in copy);
  };
});
