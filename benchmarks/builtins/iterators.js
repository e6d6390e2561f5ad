import { time } from "./timer.mjs";

const integersOf = (n) => Array.from({ length: n }, (_, i) => i);

function range(end) {
  return {
    [Symbol.iterator]() {
      let at = 0;
      return { next: () => (at < end ? { value: at++, done: false } : { value: undefined, done: true }) };
    },
  };
}

time("for-of an array", (n) => {
  const items = integersOf(n);
  return () => {
    let sum = 0;
    for (const item of items) sum += item;
    return sum;
  };
});

time("for-of entries", (n) => {
  const items = integersOf(n);
  return () => {
    let sum = 0;
    for (const [i, item] of items.entries()) sum += i ^ (item >> 1);
    return sum;
  };
});

time("for-of a typed array", (n) => {
  const values = new Float64Array(integersOf(n));
  return () => {
    let sum = 0;
    for (const value of values) sum += value;
    return sum;
  };
});

time("for-of a string", (n) => {
  const text = "abcd".repeat(n / 4);
  return () => {
    let sum = 0;
    for (const letter of text) sum += letter.charCodeAt(0);
    return sum;
  };
});

time("for-of a Map", (n) => {
  const map = new Map(integersOf(n).entries());
  return () => {
    let sum = 0;
    for (const [key, value] of map) sum += key + value;
    return sum;
  };
});

time("for-of a Set", (n) => {
  const set = new Set(integersOf(n));
  return () => {
    let sum = 0;
    for (const item of set) sum += item;
    return sum;
  };
});

time("for-of a custom iterator", (n) => () => {
  let sum = 0;
  for (const item of range(n)) sum += item;
  return sum;
});

time("next by hand", (n) => {
  const items = integersOf(n);
  return () => {
    const iterator = items.values();
    let sum = 0;
    for (let step = iterator.next(); !step.done; step = iterator.next()) sum += step.value;
    return sum;
  };
});

time("spread an array", (n) => {
  const items = integersOf(n);
  return () => [...items, ...items][n + 1];
});

time("spread a Set", (n) => {
  const set = new Set(integersOf(n));
  return () => [...set][n - 1];
});

time("spread a string", (n) => {
  const text = "abcd".repeat(n / 4);
  return () => [...text].length;
});

time("Array.from a custom iterator", (n) => () => Array.from(range(n))[n - 1]);

time("destructure with a rest", (n) => {
  const rows = integersOf(n).map((i) => [i, 1, 2]);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const [head, ...tail] = rows[i];
      sum += head + tail.length;
    }
    return sum;
  };
});
