/** @import { Order } from "../abi/interface/orders.js" */

/** @param {Order} order @param {(order: Order) => Order} relay @returns {Order} */
export const relayOrder = (order, relay) => relay(order);

/** @typedef {(number | null)[][]} Rows */
/** @param {Rows} rows @param {(rows: Rows) => Rows} relay @returns {Rows} */
export const relayRows = (rows, relay) => relay(rows);

/** @param {string} text @param {number} [width] @param {Uint8Array} [data] @returns {string} */
export const pad = (text, width = 3, data) => text.padEnd(width, data ? String.fromCharCode(data[0]) : ".");

/** @param {unknown} value @returns {unknown} */
export const identity = (value) => value;

export const describe = (values) => values.map((value) => typeof value).join(" ");

// Only inference can tell that the result is not a number.
const styles = { loud: (text) => `${text}`.toUpperCase() };
export const shout = (text) => styles.loud(text);

class Counter {
  count = 0;
  step = 1;
  seen = new Set();

  add() {
    this.seen.add((this.count += this.step));
    return this;
  }

  map(convert) {
    return [...this.seen].map(convert);
  }
}

export const makeCounter = () => new Counter();

function reject(code) {
  throw Object.assign(new Error("no"), { code });
}

export function failWithCode(code) {
  return 1 + reject(code);
}

export function spin(limit) {
  let count = 0;
  while (count !== limit) count++;
  return count;
}
