// Multiplication of very long limb arrays in O(n log n) time. The limbs are convolved by a number-theoretic transform
// modulo each of three primes, whose product exceeds any coefficient, and recombined by the Chinese remainder theorem.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { pollInterrupt } from "../host/interrupts.js";
import { LIMB_BYTES, getLimb, setLimb, skipLimbs } from "./limbs.js";

/** Each is below 2 ** 62, and 1 modulo 2 ** 55. They are in increasing order. */
const PRIME_1 = 27 * 2 ** 56 + 1;
const PRIME_2 = 69 * 2 ** 55 + 1;
const PRIME_3 = 29 * 2 ** 57 + 1;
/** A quadratic non-residue of all three, so its powers include a root of unity of every needed order. */
const GENERATOR = 15;

/**
 * Montgomery's product a * b / 2 ** 64 modulo `prime`. `b` is below `prime`, and `a` is any limb.
 * @type {(i64, i64, i64) => i64} @inline @pure
 */
function multiplyResidues(a, b, prime) {
  // 2 - prime is the inverse of `prime` modulo 2 ** 64, because (prime - 1) ** 2 is a multiple of that.
  return subtractResidues(umulh(a, b), umulh(a * b * (2 - prime), prime), prime);
}

/** @type {(i64, i64, i64) => i64} @inline @pure */
function subtractResidues(a, b, prime) {
  return a - b + (((a - b) >> 63) & prime);
}

/** @type {(i64, i64, i64) => i64} @inline @pure */
function addResidues(a, b, prime) {
  return subtractResidues(a, prime - b, prime);
}

/** `residue * 2 ** 64` modulo `prime`. @type {(i64, i64) => i64} @pure */
function toMontgomeryForm(residue, prime) {
  let result = residue;
  for (let i = 0; i < 64; i++) result = addResidues(result, result, prime);
  return result;
}

/** `base ** exponent` modulo `prime`, in Montgomery form. @type {(i64, i64, i64) => i64} @pure */
function raiseResidue(base, exponent, prime) {
  const factor = toMontgomeryForm(base, prime);
  let power = toMontgomeryForm(1, prime);
  for (let bit = 63 - clz(exponent); bit >= 0; bit--) {
    power = multiplyResidues(power, power, prime);
    if (((exponent >> bit) & 1) !== 0) power = multiplyResidues(power, factor, prime);
  }
  return power;
}

/** Writes `size / 2` roots of unity, or their inverses, in bit-reversed order. @type {(ptr, i64, bool, i64) => void} */
function computeRoots(roots, size, isInverse, prime) {
  setLimb(roots, 0, toMontgomeryForm(1, prime));
  for (let count = 1; 2 * count < size; count *= 2) {
    const exponent = (prime - 1) >> ctz(4 * count);
    const root = raiseResidue(GENERATOR, isInverse ? prime - 1 - exponent : exponent, prime);
    for (let i = 0; i < count; i++) setLimb(roots, count + i, multiplyResidues(getLimb(roots, i), root, prime));
  }
}

/**
 * Transforms `size` values in place, depth first so that small blocks stay in the cache. `block` is their index among
 * the blocks of that size.
 * @type {(ptr, i64, i64, ptr, i64) => void}
 */
function transformForward(values, size, block, roots, prime) {
  pollInterrupt();
  const half = size >> 1;
  applyForwardButterflies(values, half, getLimb(roots, block), prime);
  if (half > 2) {
    transformForward(values, half, 2 * block, roots, prime);
    transformForward(skipLimbs(values, half), half, 2 * block + 1, roots, prime);
  } else {
    applyForwardButterflies(values, 1, getLimb(roots, 2 * block), prime);
    applyForwardButterflies(skipLimbs(values, 2), 1, getLimb(roots, 2 * block + 1), prime);
  }
}

/** @type {(ptr, i64, i64, i64) => void} @inline */
function applyForwardButterflies(values, half, root, prime) {
  for (let i = 0; i < half; i++) {
    const low = getLimb(values, i);
    const high = multiplyResidues(getLimb(values, half + i), root, prime);
    setLimb(values, i, addResidues(low, high, prime));
    setLimb(values, half + i, subtractResidues(low, high, prime));
  }
}

/** The inverse of `transformForward`, except for a factor of `size`. @type {(ptr, i64, i64, ptr, i64) => void} */
function transformInverse(values, size, block, roots, prime) {
  pollInterrupt();
  const half = size >> 1;
  if (half > 2) {
    transformInverse(values, half, 2 * block, roots, prime);
    transformInverse(skipLimbs(values, half), half, 2 * block + 1, roots, prime);
  } else {
    applyInverseButterflies(values, 1, getLimb(roots, 2 * block), prime);
    applyInverseButterflies(skipLimbs(values, 2), 1, getLimb(roots, 2 * block + 1), prime);
  }
  applyInverseButterflies(values, half, getLimb(roots, block), prime);
}

/** @type {(ptr, i64, i64, i64) => void} @inline */
function applyInverseButterflies(values, half, root, prime) {
  for (let i = 0; i < half; i++) {
    const low = getLimb(values, i);
    const high = getLimb(values, half + i);
    setLimb(values, i, addResidues(low, high, prime));
    setLimb(values, half + i, multiplyResidues(low - high + prime, root, prime));
  }
}

/** Writes the transform of `limbs`, padded with zeros to `size`. @type {(ptr, i64, ptr, i64, ptr, i64) => void} */
function transformLimbs(values, size, limbs, length, roots, prime) {
  const one = getLimb(roots, 0);
  for (let i = 0; i < length; i++) setLimb(values, i, multiplyResidues(getLimb(limbs, i), one, prime));
  fill(skipLimbs(values, length), 0, (size - length) * LIMB_BYTES);
  transformForward(values, size, 0, roots, prime);
}

/**
 * The `size` coefficients of the convolution of `a` and `b`, modulo `prime`. `scratch` has `3 * size / 2` limbs.
 * @type {(i64, ptr, i64, ptr, i64, ptr, i64) => ptr}
 */
function convolveLimbs(size, a, aLength, b, bLength, scratch, prime) {
  const values = allocateUninitializedBytes(size * LIMB_BYTES);
  const roots = skipLimbs(scratch, size);
  const isSquare = a === b && aLength === bLength;
  computeRoots(roots, size, false, prime);
  transformLimbs(values, size, a, aLength, roots, prime);
  if (!isSquare) transformLimbs(scratch, size, b, bLength, roots, prime);
  const others = select(isSquare, values, scratch);
  const scale = toMontgomeryForm(raiseResidue(size, prime - 2, prime), prime);
  for (let i = 0; i < size; i++) {
    setLimb(values, i, multiplyResidues(multiplyResidues(getLimb(values, i), getLimb(others, i), prime), scale, prime));
  }
  computeRoots(roots, size, true, prime);
  transformInverse(values, size, 0, roots, prime);
  return values;
}

/** @type {(ptr, ptr, i64, ptr, i64) => void} */
export function multiplyByTransform(product, a, aLength, b, bLength) {
  const length = aLength + bLength;
  const size = 1 << (64 - clz(length - 1));
  const scratch = allocateUninitializedBytes((size + size / 2) * LIMB_BYTES);
  const residues1 = convolveLimbs(size, a, aLength, b, bLength, scratch, PRIME_1);
  const residues2 = convolveLimbs(size, a, aLength, b, bLength, scratch, PRIME_2);
  const residues3 = convolveLimbs(size, a, aLength, b, bLength, scratch, PRIME_3);

  // Garner's method: a coefficient is digit1 + PRIME_1 * (digit2 + PRIME_2 * digit3).
  const inverse12 = raiseResidue(PRIME_1, PRIME_2 - 2, PRIME_2);
  const inverse13 = raiseResidue(PRIME_1, PRIME_3 - 2, PRIME_3);
  const inverse23 = raiseResidue(PRIME_2, PRIME_3 - 2, PRIME_3);
  let carryLow = 0;
  let carryHigh = 0;
  for (let i = 0; i < length; i++) {
    const digit1 = getLimb(residues1, i);
    const digit2 = multiplyResidues(getLimb(residues2, i) + PRIME_2 - digit1, inverse12, PRIME_2);
    const quotient = multiplyResidues(getLimb(residues3, i) + PRIME_3 - digit1, inverse13, PRIME_3);
    const digit3 = multiplyResidues(quotient + PRIME_3 - digit2, inverse23, PRIME_3);
    const upperLow = digit3 * PRIME_2 + digit2;
    const upperHigh = umulh(digit3, PRIME_2) + i64(ult(upperLow, digit2));

    const low = upperLow * PRIME_1 + digit1;
    const limb = low + carryLow;
    const middle = umulh(upperLow, PRIME_1) + i64(ult(low, digit1)) + i64(ult(limb, low)) + carryHigh;
    carryLow = upperHigh * PRIME_1 + middle;
    carryHigh = umulh(upperHigh, PRIME_1) + i64(ult(carryLow, middle));
    setLimb(product, i, limb);
  }
}
