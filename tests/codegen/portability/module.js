// Reaches every part of the runtime that calls the system, and every way in which a host's pointer comes in.

const cache = new Map();
const recurse = (depth) => (depth > 0 ? 1 + recurse(depth - 1) : 0);

/** @param {string} name @param {Float64Array} values @returns {string} */
export function describe(name, values) {
  if (name === "") throw new RangeError("no name");
  const [x, y] = values;
  cache.set(name, new Float64Array(x));
  return `${name} ${x ** y} ${x % y} ${parseFloat("0.1") + cache.size}`;
}

/** @param {string[]} words @param {(word: string) => string} translate @returns {string[]} */
export function translateAll(words, translate) {
  return words.map((word) => translate(word) + "!");
}

export function allocateBuffers(count) {
  const buffers = [];
  for (let i = 0; i < count; i++) buffers.push(new Float64Array(1000));
  return buffers.length;
}

export function measureDepth(depth) {
  return recurse(depth);
}

/** @returns {boolean} */
export function checkSystemCalls() {
  const [first, second] = crypto.getRandomValues(new Uint32Array(2));
  const date = new Date(2024, 1, 29, 12);
  console.log(date.toString().slice(0, 24));
  return first !== second && Date.now() > date.getTime() && performance.now() >= 0 && Math.random() < 1;
}
