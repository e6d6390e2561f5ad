// -0 and NaN, made by or handed to code that guesses integers.
const table = require("./support/table.cjs");

function repeat(count, step) {
  let result = 1;
  for (let i = 0; i < count; i++) result = step(i);
  return result;
}

const UNCALLED = [];
const kernels = [
  (a, b) => {
    let product = a;
    for (let i = 0; i < 2; i++) product *= b - i;
    return product;
  },
  (a, b) => repeat(2, (i) => (a * i) % b),
  (a, b) => repeat(2, (i) => -(a + b * i)),
  (a, b) => repeat(2, (i) => (a / (b * i)) % 4),
  (a, b) => repeat(2, (i) => [Math.min(a, b * i), Math.max(a * i, b), Math.abs(a * b), Math.floor((a * i) / 2)]),
  (a, b) => {
    let sum = a;
    for (let i = 0; i < 2; i++) sum = sum + a * b - i * 0;
    return 1 / sum;
  },
  (a, b) => {
    let count = 0;
    for (let i = -3; i < a / b && count < 9; i++) count++;
    for (let i = 3; i >= a * b && count < 20; i--) count++;
    return count;
  },
  // Only the code that a guard has cut away looks at the sign.
  (a, b) => {
    const product = a * b;
    let total = product | 0;
    for (let i = 0, item = 1; i < 4; i++) {
      total += item * 2;
      if (typeof item === "string") return 1 / product;
      item = i > b ? "x" : i;
    }
    return total;
  },
  // Arithmetic on undefined is folded, and its NaN goes into a slot that could hold undefined.
  (a) => {
    let half;
    if (!9007199254740991) half = 0.5;
    half /= 2;
    UNCALLED.push(() => (half = a / 3));
    return [half];
  },
];

const values = [0, -0, 2, -2, NaN, -Infinity].map(Math.trunc);
table(kernels, values, values);
