// Compiled with --instances. Every kind of static state is here: variables, objects, shapes, caches and built-ins.

const registry = { names: new Map(), history: [1.5, "start"] };
const scratch = new Float64Array(4);
let total = 0;

export const square = (instance) => instance * instance;

export const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));

export function add(amount) {
  scratch[0] += amount;
  return (total += amount) + scratch[0];
}

/** @param {string} name @returns {string} */
export function registerName(name) {
  registry.names.set(name.replace(/\s+/g, "-"), registry.names.size);
  registry[name] = { [name]: registry.history.push(name) };
  return `${[...registry.names.keys()]} ${Object.keys(registry).length} ${registry[name][name]}`;
}

export function churn(count) {
  for (let i = 0; i < count; i++) registry.history[i % 64] = { text: `item ${i}`, list: [i] };
  return registry.history[(count - 1) % 64].list[0];
}

export function hoard() {
  for (;;) registry.history.push(new Float64Array(4096));
}

/** @param {() => number} callback */
export const relay = (callback) => total + callback();

/** @param {() => void} onStart */
export function spin(onStart) {
  onStart();
  for (;;) total = (total + 1) % 1000;
}

export const getRandom = () => Math.random();

/** @returns {{ x: number, label: string }} */
export const describe = () => ({ x: total, label: "total" });

export class Counter {
  constructor(start) {
    this.count = start + total;
  }

  /** @param {Counter | null} other */
  merge(other) {
    return (this.count += other?.count ?? 0);
  }

  /** @returns {Counter} */
  static zero() {
    return new Counter(-total);
  }
}
