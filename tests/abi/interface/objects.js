// Callbacks, host functions, closures, classes, and arrays that are kept.

import { read_sensor } from "jsvm:host";
/** @type {(text: string, at: Point, samples: Float32Array) => string} */
import { annotate } from "jsvm:host";

/** @typedef {{ x: number, y: number }} Point */

export function sense(channel) {
  return read_sensor(channel, true) * 2;
}

/** @returns {string} */
export function annotated() {
  const samples = new Float32Array([1, 2]);
  return annotate("caf\u00e9", { x: 1, y: 2 }, samples) + samples[1];
}

/** @param {(x: number) => number} f @param {number} count */
export function sumOver(f, count) {
  const results = [];
  for (let i = 0; i < count; i++) results.push({ value: f(i) });
  return results.reduce((sum, each) => sum + each.value, 0);
}

/**
 * @callback Mirror
 * @param {Point} point
 * @param {boolean} twice
 * @returns {Point}
 */

/** @param {Mirror} mirror */
export function mirroredX(mirror) {
  return mirror({ x: 3, y: 4 }, true).x;
}

let saved = null;

/** @param {function(): void} callback @returns {void} */
export function save(callback) {
  saved = callback;
  callback();
}

/** @returns {boolean} */
export function callSaved() {
  saved();
  return true;
}

/** @param {number} start @returns {(step: number) => number} */
export function makeCounter(start) {
  return (step) => (start += step);
}

class Named {
  /** @returns {string} */
  describe() {
    return `${this.name}: ${this.balance}`;
  }
}

/** Holds money. */
export class Account extends Named {
  /** @type {boolean} */
  isOpen = true;
  history = [];

  /** @param {string} name @param {(balance: number) => void} onChange */
  constructor(name, onChange) {
    super();
    this.name = name;
    this.balance = 0;
    this.onChange = onChange;
    lastAccount = this;
  }

  get doubled() {
    return this.balance * 2;
  }

  /** @returns {Account} */
  deposit(amount) {
    this._record(amount);
    this.onChange((this.balance += amount));
    return this;
  }

  /** @param {Account} other @returns {boolean} */
  isSame(other) {
    return other === this;
  }

  _record(entry) {
    this.history.push(entry);
  }

  static fee(amount) {
    return amount / 100;
  }
}

let lastAccount = null;

export function depositToLast(amount) {
  return lastAccount.deposit(amount).balance;
}

let whole, tail, bytes;

/** @param {Int32Array} first @param {Int32Array} second @param {boolean} fails @returns {void} */
export function keep(first, second, fails) {
  whole = first;
  tail = second.subarray(1);
  bytes = new DataView(first.buffer);
  first[0] = 10;
  if (fails) throw new Error("kept all the same");
}

export function touchKept() {
  tail[0] += 100;
  return whole[0] + whole[2] + bytes.getInt32(4, true) + tail[tail.length - 1];
}

/** @param {Float64Array} data @returns {() => number} */
export function firstOf(data) {
  return () => data[0];
}
