// Errors, the heap's cap, threads and memory use.

let total = 0;
let hoard = [];

export function fail(which) {
  if (which === 0) throw new RangeError("too far");
  if (which === 1) throw 42;
  if (which === 2) throw Object.create(null);
  if (which === 3) return null[which];
  try {
    return which.toLocaleString("de-DE").length;
  } catch {
    return -1;
  } finally {
    total = -1000;
  }
}

export function depth(n) {
  return n === 0 ? 0 : 1 + depth(n - 1);
}

export function depthWithState(n) {
  total++;
  return n === 0 ? 0 : 1 + depthWithState(n - 1);
}

export function addToTotal(amount) {
  const boxes = [];
  for (let i = 0; i < 20; i++) boxes.push({ amount });
  return (total += boxes[19].amount);
}

export function hoardMegabytes(count) {
  for (let i = 0; i < count * 64; i++) hoard.push(new Float64Array(2048));
  return hoard.length / 64 + hoard[0][0];
}

/** @returns {void} */
export function letGo() {
  hoard = [];
  total = 0;
}

export class Echo {
  /** @param {string} text @param {number[]} numbers */
  constructor(text, numbers) {
    /** @type {string} */
    this.text = text + numbers.length;
    this._numbers = numbers;
  }

  /** @returns {number[]} */
  numbers() {
    return this._numbers;
  }
}
