// One export for each kind of value that crosses to Python.

/** Adds two numbers. */
export const add = (a, b) => a + b;
export const round = (x) => Math.round(x);
export function fibo(n) {
  return n < 2 ? n : fibo(n - 1) + fibo(n - 2);
}

/** @param {boolean} flag @returns {boolean} */
export const not = (flag) => !flag;

/** @param {string} name @returns {string} */
export const greet = (name) => `${name} has ${name.length} units`;

/** @param {Float64Array} data @param {number} factor @returns {void} */
export function scale(data, factor) {
  for (let i = 0; i < data.length; i++) data[i] *= factor;
}

/** @param {Uint8Array} from @param {Int32Array} to @returns {void} */
export function widen(from, to) {
  for (let i = 0; i < from.length; i++) to[i] = -from[i];
}

/** @param {Readonly<Float64Array>} data @returns {Float32Array} */
export const narrowed = (data) => new Float32Array(data);

/** @param {number[]} list @returns {number[]} */
export const reversed = (list) => list.reverse();

let kept = new Float64Array(0);
/** @param {Float64Array} data @returns {number} The first element of the one before. */
export function keep(data) {
  const first = kept.length > 0 ? kept[0] : 0;
  kept = data;
  return first;
}

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ shown: boolean, name: string, at: Point }} Label */

/** @param {Label} label @returns {Label} */
export const flip = ({ shown, name, at }) => ({ shown: !shown, name: name + "!", at: { x: at.y, y: at.x } });

/** @param {(x: number) => number} f @param {number} x */
export const twice = (f, x) => f(f(x));

/** @param {(text: string, data: Int32Array, at: Point) => Label} f @returns {string} */
export function describe(f) {
  const data = new Int32Array([1, 2]);
  const label = f("é", data, { x: 3, y: 4 });
  return `${label.name} ${label.at.y} ${data[1]}`;
}

export let cleanups = 0;
/** @param {() => string} f @returns {string} */
export function rescue(f) {
  try {
    return f();
  } catch (error) {
    return error.message;
  } finally {
    cleanups++;
  }
}

/** @param {number} step @returns {() => number} */
export function counter(step) {
  let total = 0;
  return () => (total += step);
}

/** A balance, and whom to tell of it. */
export class Account {
  static opened = 0;

  /** @param {string} owner @param {(balance: number) => void} notify */
  constructor(owner, notify) {
    this.owner = owner;
    this.balance = 0;
    this._notify = notify;
    Account.opened++;
  }

  /** @returns {Account} */
  deposit(amount) {
    if (amount < 0) throw new RangeError("a deposit: not negative");
    this._notify((this.balance += amount));
    return this;
  }

  /** @param {Account} first @param {Account} second */
  static total(first, second) {
    return first.balance + second.balance;
  }
}

export function fail(kind) {
  if (kind === 0) throw "text: 1";
  return kind === 1 ? null.x : fail(kind) + 1;
}

/** @param {Int32Array} flags Sets the first, and waits for the second. @param {number} most */
export function spin(flags, most) {
  flags[0] = 1;
  let turns = 0;
  while (flags[1] === 0 && turns < most) turns += performance.now() >= 0 ? 1 : 0; // The clock makes it look again.
  return flags[1];
}
