// Nested data on its error paths, errors as JSON, and interrupts.

/** @typedef {"standard" | "gold"} Tier */
/** @typedef {{ sku: string, cents: bigint, tags?: string[] }} Item */
/** @typedef {{ tier: Tier, items: Item[], discount?: number, notes: Record<string, number> | null }} Order */
/** @typedef {{ name: string, children: Tree[] }} Tree */

class PricingError extends Error {
  constructor(message, sku) {
    super(message);
    this.name = "PricingError";
    this.code = "E_PRICE";
    this.details = { sku, retry: false };
  }
}

function checkItem(item) {
  if (item.cents < 0n) throw new PricingError('a "negative"\nprice', item.sku);
  return item.cents;
}

function sumItems(items) {
  let total = 0n;
  for (const item of items) total += checkItem(item);
  return total;
}

/** @param {Order} order @returns {Promise<bigint>} */
export async function priceLater(order) {
  return sumItems(await order.items);
}

/** @param {Order} order @returns {bigint} */
export function price(order) {
  return sumItems(order.items);
}

/** @param {Order} order @returns {string} */
export const listKeys = (order) => `${Object.keys(order)} ${order.notes?.a}`;

/** Its last item has the wrong type, or a price out of range. @returns {Order} */
export function makeBadOrder(which) {
  const last = which ? { sku: "c", cents: 2n ** 63n } : { sku: "c", cents: 1n, tags: ["x", 5] };
  return { tier: "gold", items: [{ sku: "a", cents: 1n, tags: ["x", "y"] }, last], notes: { a: 1 } };
}

/** @param {Tree} tree @returns {Tree} */
export const mirror = (tree) => ({ name: tree.name, children: tree.children.map(mirror).reverse() });

/** @param {(() => void) | null} [notify] @returns {boolean} */
export const tryNotify = (notify) => (notify?.(), notify !== undefined);

let cleanupCount = 0;
const seen = new Map();

const countCalls = (n) => (n < 2 ? 1 : countCalls(n - 1) + countCalls(n - 2.5));

/** Takes no lock. Never returns for a negative `n`. */
export function spinStateless(n) {
  for (let x = 0.5; n < 0; ) {
    try {
      x = x * 0.5 + countCalls(3);
    } catch {
      return -1;
    }
  }
  return countCalls(n);
}

function* countForever() {
  for (let i = 0; ; i++) if (i < 0) yield i;
}

function growLeaves(n) {
  return n < 2 ? seen.set(n, n).size : growLeaves(n - 1) + growLeaves(n - 2);
}

function skipByZero(steps) {
  let count = 0;
  for (let i = 0; i < steps.length; i += steps[i]) count++;
  return count;
}

function missTheExit(cells) {
  for (let i = 0; ; i++) {
    if (cells[2] > 0 && i > 10) return i;
    cells[5]++;
  }
}

export function spinLocked(which) {
  try {
    if (which === 0) for (let i = 0; ; i++) seen.set(i & 1023, i);
    if (which === 1) return spinStateless(-1);
    if (which === 2) return countCalls(500);
    if (which === 3) return growLeaves(500);
    if (which === 4) return +/^(a+)+\1b$/.test("a".repeat(80));
    if (which === 5) return countForever().next().value;
    if (which === 6) return skipByZero(new Int32Array(64));
    if (which === 7) return missTheExit(new Int32Array(64));
    if (which === 8) return +(BigInt(which - 5) ** 600_000_000n > 0n);
    if (which === 9) return Object.assign([], { 4e9: 1 }).indexOf(which);
    return cleanupCount;
  } catch {
    return -1;
  } finally {
    cleanupCount++;
  }
}
