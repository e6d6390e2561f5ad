// Index arithmetic is done in integers, and its checks are made once, before each nest.

/** @param {Float64Array} a @param {Float64Array} b @param {Float64Array} product @param {number} size */
export function multiply(a, b, product, size) {
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < size; k++) {
      const factor = a[i * size + k];
      for (let j = 0; j < size; j++) product[i * size + j] += factor * b[k * size + j]; // => vectorised
    }
  }
}

/** @param {Float32Array} signal @param {Float32Array} slope */
export function differences(signal, slope) {
  for (var i = signal.length - 2; i > 0; i--) slope[i] = signal[i + 1] - signal[i - 1]; // => vectorised
}

/** @param {Int32Array} values */
export function reverse(values) {
  for (let low = 0, high = values.length - 1; low < high; low++, high--) { // => scalar
    const saved = values[low];
    values[low] = values[high];
    values[high] = saved;
  }
}

/** @param {Int32Array} values */
export function sumOfPositives(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > 0) sum += values[i]; // => vectorised
  return sum;
}

/** @param {Uint8Array} bytes */
export function checksum(bytes) {
  let hash = 0;
  for (const byte of bytes) hash = (hash * 31 + byte) >>> 0; // => scalar
  return hash;
}

/** @param {Int32Array} links @param {number} start */
export function follow(links, start) {
  let at = start | 0;
  for (let step = 0; step < 100; step++) at = links[at]; // => checked scalar
  return at;
}

/** @param {Uint16Array} positions @param {number} shift */
export function slide(positions, shift) {
  let left = positions.length;
  do positions[left - 1] -= shift | 0;
  while (--left); // => vectorised
}
