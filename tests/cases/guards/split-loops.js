// Loops with clamped, wrapped and conditional indices, and updates in place, at sizes around each boundary.
const SIZES = [0, 1, 2, 3, 15, 16, 17, 33, 70];

function digest(values) {
  let hash = values.length;
  for (let i = 0; i < values.length; i++) {
    const text = Object.is(values[i], -0) ? "-0" : String(values[i]);
    for (let k = 0; k < text.length; k++) hash = (Math.imul(hash, 31) + text.charCodeAt(k)) | 0;
  }
  return hash;
}

function fillRamp(array) {
  for (let i = 0; i < array.length; i++) array[i] = ((i * 37) % 101) - 20;
  return array;
}

function smoothClamped(from, to, count, last) {
  for (let x = 0; x < count; x++) to[x] = from[Math.max(x - 1, 0)] + 2 * from[x] + from[Math.min(x + 1, last)];
  return to;
}

function rotate(from, to, shift, period) {
  for (let x = 0; x < to.length; x++) to[x] = from[(x + shift) % period] - from[x === 0 ? period - 1 : x - 1] + from[(x + shift) & 31];
  return to;
}

function rotateBackwards(from, to, period) {
  for (let x = to.length - 1; x >= 0; x--) to[x] = x > 0 && x < period - 1 ? from[(2 * x) % period] * (from[x + 1] || 7) : -1;
  return to;
}

function addAtDistance(values, distance) {
  for (let i = Math.max(distance, 0); i < values.length + Math.min(distance, 0); i++) values[i] += values[i - distance];
  return values;
}

function maximizeDescending(values, distance, gain) {
  for (let i = values.length - 1; i >= distance; i--) {
    if (values[i - distance] + gain > values[i]) values[i] = values[i - distance] + gain;
  }
  return values;
}

function relaxRow(row, other, pivot) {
  for (let j = 0; j < row.length; j++) if (row[pivot] + other[j] < row[j]) row[j] = row[pivot] + other[j];
  return row;
}

function copyWhere(mask, from, to) {
  for (let i = 0; i < mask.length; i++) if (mask[i] > 30) to[i] = from[i] * from[i];
  return to;
}

function truncateScaled(from, to, scale) {
  for (let i = 0; i < to.length; i++) to[i] = from[i] * scale;
  return to;
}

for (const size of SIZES) {
  const digests = [];
  const bytes = fillRamp(new Uint8Array(size));
  digests.push(digest(smoothClamped(bytes, new Uint8Array(size), size, size - 1)));
  digests.push(digest(smoothClamped(bytes, new Uint8Array(size), size + 2, size + 1)));
  digests.push(digest(smoothClamped(bytes, bytes, size, size - 1)));
  const doubles = fillRamp(new Float64Array(size));
  for (const period of [size, size + 3, 5, 1, 0, -20]) {
    for (const shift of [0, 1, size, -3]) digests.push(digest(rotate(doubles, new Float64Array(size), shift, period)));
    digests.push(digest(rotateBackwards(doubles, new Float64Array(size), period)));
  }
  for (const distance of [0, 1, 7, 8, 15, 16, 17, 40, -1, -16]) {
    digests.push(digest(addAtDistance(fillRamp(new Int32Array(size)), distance)));
    digests.push(digest(maximizeDescending(fillRamp(new Int32Array(size)), distance, 9)));
    for (const gain of [9, 0.5, 2 ** 31, 2 ** 48]) {
      digests.push(digest(maximizeDescending(fillRamp(new Array(size)), distance, Math.floor(gain * 2) / 2)));
    }
  }
  for (const pivot of [0, 1, 9, size - 1, size]) {
    const row = fillRamp(new Float64Array(size + 3));
    row[2] = NaN;
    digests.push(digest(relaxRow(row.subarray(0, size), doubles, pivot)));
    digests.push(digest(relaxRow(row.subarray(3), row, pivot)), digest(relaxRow(row.subarray(0, size), row.subarray(3), pivot)));
  }
  for (const length of [size, size >> 1]) {
    digests.push(digest(copyWhere(bytes, fillRamp(new Int16Array(length)), new Int32Array(size))));
  }
  for (const scale of [0.3, -1e7 - 0.5, 2 ** 31, 2 ** 52 + 1, 3e20, 1e300, Infinity, NaN]) {
    digests.push(digest(truncateScaled(doubles, new Int32Array(size), scale)));
  }
  console.log(`${size}: ${digest(digests)}`);
}

function addModulo(left, right, modulus) {
  const results = [];
  for (let i = -2; i <= 2; i++) results.push((left + i + right) % modulus, (left + i + right) % 1000003);
  return digest(results);
}

const sums = [];
for (const modulus of [1000003, 7, 1, -7, 0]) {
  for (const left of [0, modulus, 2 * modulus, -modulus, 2 ** 40]) sums.push(addModulo(left, 0, modulus), addModulo(left, modulus, modulus));
}
console.log(`${digest(sums)}`);
