// Integers that cross 2**31, 2**32, 2**48 and 2**53, before a loop and in the middle of one.
const table = require("./support/table.cjs");

const kernels = [
  (start, step) => {
    let sum = start;
    for (let i = 0; i < 4; i++) sum += step;
    return [sum, sum | 0, sum >>> 0];
  },
  (start, step) => {
    let product = start;
    for (let i = 0; i < 3; i++) product = product * step - 1;
    return [product % 10, product & 255];
  },
  (start, step) => {
    const boxed = ["", 0];
    let hits = 0;
    for (let i = 0, value = start; i < 4; i++, value += step) {
      boxed[1] = value;
      if (boxed[i & 1] === start + step) hits++;
    }
    return [hits, boxed[1]];
  },
  (start, step) => {
    let count = start;
    for (let i = 0; i < 5; i++) if (i !== step) count++;
    return count;
  },
  (start, step) => {
    let digits = 0;
    for (let rest = start + step; Math.abs(rest) > 9; rest = Math.floor(rest / 10)) {
      digits = (digits * 3 + (rest % 10)) | 0;
    }
    return [digits, Math.floor((start - step) / 4), ((start + step) / 3) | 0];
  },
  (start, step) => {
    const bytes = new Uint8ClampedArray(2);
    const words = new Uint32Array(2);
    for (let i = 0; i < 2; i++) {
      bytes[i] = (start + i * step) / 2;
      words[i] = start + i * step;
    }
    return [bytes, words, words[0] + words[1], Math.imul(words[0], step)];
  },
  // Falls from a large constant, which range analysis must not follow step by step.
  (start, step) => {
    let left = 4294967296;
    for (let i = 0; i < step; i++) left -= 5 + (start & 1);
    return left;
  },
];

const starts = [
  5, 2 ** 31 - 2, -(2 ** 31) + 1, 2 ** 32 - 2, 2 ** 48 - 2, -(2 ** 48) + 1, 2 ** 50, 2 ** 53 - 2, -(2 ** 53) + 1,
];
table(kernels, starts, [1, -1, 3, 9]);
