// Loops and tests that the optimiser reshapes, at the edges of their windows and arrays.
const table = require("./support/table.cjs");

function scattered(length) {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = i === 66 ? NaN : (i * 37) % 101;
  return values;
}

const kernels = [
  // Scans: to each lane of a window, and off either end.
  (length, pivot) => {
    const values = new Int32Array(length).map((_, i) => i + 1);
    let up = 0, down = length - 1;
    while (values[up] < pivot) up++;
    while (values[down] > pivot) down--;
    return [up, down];
  },
  (length, pivot) => {
    const values = scattered(length), order = new Uint8Array(length).map((_, i) => (i === 11 ? 250 : i));
    let at = -1;
    do at++;
    while (values[order[at]] <= pivot);
    return at;
  },
  // Filters: over several windows, past the end, and with hits that change what lies ahead.
  (length, pivot) => {
    const values = scattered(length), found = [];
    for (let i = 0; i < length; i++) if (values[i] >= pivot && values[i] <= pivot + 9) found.push(i);
    return found;
  },
  (length, pivot) => {
    const values = scattered(length), found = [];
    for (let i = length + 1; i > -3; i -= 2) if (!(values[i] > pivot / 8)) found.push(i);
    return found;
  },
  (length, pivot) => {
    const values = scattered(length), found = [];
    for (let i = 0; i + 1 < length; i++) {
      if (values[i] < pivot / 4) values[i + 1] = found.push(i);
    }
    return found;
  },
  (length, pivot) => {
    const list = Array.from(scattered(length), (value, i) => (i === 20 ? 0.5 : value | 0)), found = [];
    delete list[40];
    for (let i = 0; i < list.length; i++) if (list[i] < pivot / 4 && found.push(i) === 12) break;
    return found;
  },
  // Loops that test last, or count down to zero, or until equal.
  (length, from) => {
    const cells = new Int16Array(9);
    let left = length + 1, at = from;
    do cells[--at] += left;
    while (--left);
    return cells;
  },
  (length, from) => {
    const cells = new Int16Array(9);
    for (let left = from; left--; ) cells[left] += length;
    for (let i = 0; i !== length; i++) cells[i + 1] += 1;
    return cells;
  },
  (length, from) => {
    const cells = new Int16Array(9);
    for (let i = from; ; i++) {
      cells[i] += 2;
      if (i >= length) break;
      cells[i + 1] += 1;
    }
    return cells;
  },
  // Neighbouring reads, of which only some are inside.
  (length, at) => {
    const bytes = new Uint8Array(length).fill(3), text = "abcdefghij".slice(0, length);
    bytes[0] = bytes[at - 1];
    return [bytes[at + 1] << 8 | bytes[at - 2], bytes[at], text.charCodeAt(at) + text.charCodeAt(at + 1)];
  },
  // A term that is computed whether or not it is needed, and whose index may be outside either way.
  (length, x) => {
    const weights = scattered(length);
    let sum = 0;
    for (let i = 0; i < 12; i++) {
      const room = 1.5 - Math.sqrt(i / (x + 0.5)) / 1.25;
      let term = 0.25;
      if (room >= 0) term = room * room * weights[i];
      sum += term;
    }
    return sum;
  },
  // Sums that are regrouped, and ints that are remade from the doubles they came from.
  (length, seed) => {
    const words = new Uint32Array(length).fill(0xfedcba98);
    let a = seed | 0, b = 7;
    for (let i = 0; i < length; i++) {
      const sum = (Math.imul(a, 0x1b873593) ^ b) + words[i] + 0xd76aa478 + i;
      b = a ^ (sum >>> 3) ^ words[i] ^ 5;
      a = ((sum << 7) + (a & 0xffff) * 0xcc9e2d51) | 0;
    }
    return [a, b];
  },
  (scale, x) => {
    const results = [];
    for (let i = -2; i < 3; i++) {
      const value = (i * x * 2 ** (scale % 40)) / 16;
      results.push(1 / (value | 0), value - (value | 0));
    }
    return results;
  },
];

table(kernels, [0, 1, 8, 9, 63, 70, 130], [0, 1, 7, 8, 9, 10, 17, 64, 200]);
