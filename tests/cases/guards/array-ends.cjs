// Loops that reach the first and the last index, and one past each, where a guard fails after some stores are done.
const table = require("./support/table.cjs");

let calls = 0;
const kernels = [
  (from, to) => {
    const cells = new Int32Array([1, 2, 3, 4]);
    let sum = 0;
    for (let i = from; i <= to; i++) sum += cells[i]++;
    return [sum, cells];
  },
  (from, to) => {
    const cells = new Float64Array([1, 2, 3, 4]);
    for (let i = to; i > from; i -= 2) cells[i] += cells[i - 1];
    return cells;
  },
  (from, to) => {
    const cells = new Uint8Array(12);
    for (let row = from; row < 3; row++) for (let column = 0; column < to; column++) cells[row * 4 + column] += row + 2;
    return cells;
  },
  (from, to) => {
    const list = [1, 2, , 4];
    for (let i = from; i < to; i++) list[i + 1] += list[i];
    return list;
  },
  (from, to) => {
    const list = [1, 2, 3, 4];
    let sum = 0;
    for (let i = 0; i < to; i++) {
      if (i === from) list.length = 2;
      sum += list[i];
    }
    return sum;
  },
  (from, to) => {
    const cells = new Int16Array([1, 2, 3, 4]);
    for (let i = 0; i < to; i++) cells[(i + from) / 2] *= 3;
    return [cells, cells[from * 2 ** 32], cells[from - 2 ** 31]];
  },
  // Once the read is guarded, the branch that throws is the only one, and a later guard must not repeat its effect.
  (from, to) => {
    const cells = new Int32Array(3);
    for (let i = 0; i < to; i++) {
      if (cells[from + i] !== undefined) throw ++calls + (((to | 0) * 4000000 * 4000000 * 4000) % 7);
    }
    return calls;
  },
  // Views of one buffer, long enough to be vectorised.
  (from, to) => {
    const whole = new Int32Array(40).map((_, i) => i);
    const target = whole.subarray(from + 1);
    const source = whole.subarray(to);
    for (let i = 0; i < 34; i++) target[i] = source[i] + 1;
    return whole.reduce((digest, each) => (digest * 31 + each) | 0);
  },
  (from, to) => {
    const words = new Uint32Array(2);
    const bytes = new Uint8Array(words.buffer);
    let sum = 0;
    for (let i = from; i < to; i++) {
      bytes[i] = 200;
      sum += words[0];
      words[1] = sum;
      sum += bytes[4];
    }
    return sum;
  },
];

table(kernels, [-1, 0, 1, 3], [0, 3, 4, 5]);
