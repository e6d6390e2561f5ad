// Numbers, booleans, strings, arrays, records and variables.

export function plain(a, b) {
  return a > b ? true : a < b ? undefined : a + b;
}

/**
 * Negates a truth. Comments survive: *\/ and /* and ??/
 * @param {boolean} truth what to negate
 * @returns {boolean} its opposite
 */
export const negate = (truth) => !truth;

/** @param {string} name @returns {string} */
export function greet(name) {
  return `Hello, ${name}! (${name.length})`;
}

/** @param {number} code @returns {string} */
export function fromCode(code) {
  return code < 0 ? code : code === 1 ? "" : String.fromCharCode(code);
}

/** @param {number} which @returns {number} */
export function strict(which) {
  return [1, undefined, true, "1"][which];
}

/** @param {Float64Array} data @param {number} factor @returns {void} */
export function scale(data, factor) {
  for (let i = 0; i < data.length; i++) data[i] *= factor;
}

/** @param {Readonly<Float64Array>} a @param {Readonly<Float64Array>} b */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** @param {Int32Array} from @param {Int32Array} to @returns {void} */
export function addOne(from, to) {
  for (let i = 0; i < from.length; i++) to[i] = from[i] + 1;
}

/**
 * @param {Int8Array} a @param {Uint8Array} b @param {Uint8ClampedArray} c @param {Int16Array} d
 * @param {Uint16Array} e @param {Uint32Array} f @param {Float32Array} g
 * @returns {void}
 */
export function fillEach(a, b, c, d, e, f, g) {
  a[0] = b[0] = c[0] = d[0] = e[0] = f[0] = g[0] = -1.1;
  a[1] = 7;
}

/** @param {Readonly<Float32Array>} data */
export function scribble(data) {
  data[0] = 99;
  return data[0] + data[1];
}

/** @param {number[]} list @returns {number[]} */
export function extended(list) {
  list.push(list.length, Array.isArray(list) ? 1 : 0);
  list[0] = -1;
  return list;
}

/** @param {number} which @returns {number[]} */
export function badList(which) {
  return which ? [1, "2"] : 3;
}

/** @param {number} count @returns {Uint16Array} */
export function squares(count) {
  const result = new Uint16Array(count);
  for (let i = 0; i < count; i++) result[i] = i * i;
  return result;
}

/**
 * A place.
 * @typedef {Object} Point
 * @property {number} x to the right
 * @property {number} y
 */

/** @typedef {{ visible: boolean, at: Point, label: string, class: boolean }} Marker */

/** @param {Marker} marker @param {Point} by @returns {Marker} */
export function moved(marker, { x, y }) {
  const at = { x: marker.at.x + x, y: marker.at.y + y };
  return { visible: !marker.visible, at, label: marker.label + "'", class: true };
}

/** @param {Point} point @returns {Point} */
export function swapped(point) {
  return point.x < 0 ? { x: 1 } : { x: point.y, y: point.x };
}

export let count = 40;
/** @type {string} */
export const VERSION = "1.2";

/** @returns {void} */
export function bump() {
  count++;
}
