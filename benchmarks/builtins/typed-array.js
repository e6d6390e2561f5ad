import { time } from "./timer.mjs";

const shuffled = (n) => Float64Array.from({ length: n }, (_, i) => (i * 7919) % n);

time("allocate", (n) => {
  let latest = new Float64Array(n);
  return () => latest[n - 1] + (latest = new Float64Array(n)).length;
});

time("allocate many small", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const vector = new Float32Array(4);
    vector[i & 3] = i;
    sum += vector[1];
  }
  return sum;
});

time("from an array", (n) => {
  const items = Array.from({ length: n }, (_, i) => i);
  return () => new Int32Array(items)[n - 1];
});

time("to an array", (n) => {
  const values = shuffled(n);
  return () => Array.from(values)[n - 1];
});

time("fill", (n) => {
  const values = new Int32Array(n);
  return () => values.fill(3)[n - 1];
});

time("set of the same type", (n) => {
  const source = shuffled(n);
  const target = new Float64Array(n);
  return () => {
    target.set(source);
    return target[n - 1];
  };
});

time("set of another type", (n) => {
  const source = shuffled(n);
  const target = new Uint8Array(n);
  return () => {
    target.set(source);
    return target[n - 1];
  };
});

time("slice and copyWithin", (n) => {
  const values = shuffled(n);
  return () => values.slice().copyWithin(0, n / 2)[0];
});

time("subarray", (n) => {
  const bytes = new Uint8Array(n).fill(1);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += bytes.subarray(i, i + 4).length;
    return sum;
  };
});

time("indexOf", (n) => {
  const values = shuffled(n);
  return () => values.indexOf(-1);
});

time("map and reduce", (n) => {
  const values = shuffled(n);
  return () => values.map((x) => x / 2).reduce((sum, x) => sum + x, 0);
});

time("reverse", (n) => {
  const values = shuffled(n);
  return () => values.reverse().reverse()[1];
});

time("sort shuffled", (n) => {
  const values = shuffled(n);
  return () => values.slice().sort()[n / 2];
});

time("sort sorted", (n) => {
  const values = shuffled(n).sort();
  return () => values.slice().sort()[n / 2];
});

time("sort with a comparator", (n) => {
  const values = shuffled(n);
  return () => values.slice().sort((a, b) => b - a)[n / 2];
});

time("ArrayBuffer slice", (n) => {
  const buffer = new ArrayBuffer(n);
  return () => buffer.slice(1).byteLength;
});
