// Built-in structures after a full heap, and number conversion in the host's floating-point mode.

let map, set, list, dictionary, sparse, weak, keys, text;

/** @returns {void} */
export function reset() {
  [map, set, list, dictionary, sparse, weak, keys, text] = [new Map(), new Set(), [], {}, [], new WeakMap(), [], ""];
}

/** Grows one structure until the heap is full. @returns {void} */
export function fill(which) {
  for (let i = 0; ; i++) {
    if (which === 0) map.set(i, i + 1);
    else if (which === 1) set.add(`key${i}`);
    else if (which === 2) list.splice(list.length, 0, i, i, i, i, i, i, i);
    else if (which === 3) dictionary[`key${i}`] = i;
    else if (which === 4) sparse[i * 1000] = i;
    else if (which === 5) keys.push(weak.set((keys.last = {}), i) && keys.last);
    else text += "0123456789";
  }
}

/** @returns {boolean} */
export function isConsistent() {
  let i = 0;
  for (const [key, value] of map) if (key !== i++ || value !== i || map.get(key) !== value) return false;
  if (i !== map.size || map.has(i) || map.set(i, -1).get(i) !== -1) return false;
  i = 0;
  for (const key of set) if (key !== `key${i++}` || !set.has(key)) return false;
  return (
    i === set.size &&
    list.length % 7 === 0 &&
    list.every((value, index) => value === Math.floor(index / 7)) &&
    Object.keys(dictionary).every((key, index) => key === `key${index}` && dictionary[key] === index) &&
    Object.keys(sparse).every((key, index) => sparse[key] === index && +key === index * 1000 && +key < sparse.length) &&
    keys.every((key, index) => weak.get(key) === index) &&
    text === "0123456789".repeat(text.length / 10)
  );
}

/** @param {string} source @returns {string} */
export function reformat(source) {
  const number = parseFloat(source);
  return `${number} ${JSON.parse(source)} ${number.toPrecision(3)} ${number.toExponential()}`;
}

/** @param {string} source @returns {string} */
export const convertRadix = (source) => `${parseInt(source, 36)} ${Number(`0.${source.length}`).toString(3)}`;
