// Support for exact conversion between binary and decimal: the fields of a double, powers of ten, and natural numbers
// large enough to scale any double by any of those powers.

import { FRACTION_BITS } from "../math/float-bits.js";

export const HIDDEN_BIT = 1 << FRACTION_BITS;
/** The weight of a subnormal's last bit, as a power of two. */
export const MIN_BINARY_EXPONENT = -1074;
export const INFINITY_BITS = 0x7ff0000000000000n;
export const MAX_SMALL_POWER = 18;
export const MIN_DECIMAL_EXPONENT = -343;
const MAX_DECIMAL_EXPONENT = 324;

const LIMB_COUNT = 126;
export const NATURAL_BYTES = 8 + 4 * LIMB_COUNT;
/** The largest powers of two and five by which a limb can be multiplied at once. */
const TWOS_PER_STEP = 30;
const FIVES_PER_STEP = 13;

const SMALL_POWERS = table(i64, [
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000,
]);

/** The first 128 bits of a power of ten, rounded down. */
class WidePower {
  low = i64;
  high = i64;
}

const WIDE_POWERS = zeros(16 * (MAX_DECIMAL_EXPONENT - MIN_DECIMAL_EXPONENT + 1));

/** `used` 32-bit limbs follow, the lowest first. The last is not zero. */
class Natural {
  used = i64;
}

/** |x| is `getSignificand(x) * 2 ** getUnitExponent(x)`. @type {(f64) => i64} @inline */
export function getSignificand(x) {
  const bits = floatToBits(x);
  return (bits & (HIDDEN_BIT - 1)) | ((bits & INFINITY_BITS) === 0 ? 0 : HIDDEN_BIT);
}

/** @type {(f64) => i64} @inline */
export function getUnitExponent(x) {
  return max((floatToBits(x) & INFINITY_BITS) >> FRACTION_BITS, 1) - 1 + MIN_BINARY_EXPONENT;
}

/** @type {(i64) => i64} @inline */
export function getSmallPowerOfTen(exponent) {
  return load(i64, SMALL_POWERS, exponent);
}

/** floor(log2(10 ** exponent)), for exponents up to 1233 either way. @type {(i64) => i64} @inline */
export function getLog2OfPowerOfTen(exponent) {
  return (exponent * 1741647) >> 19;
}

/**
 * Entries are computed on first use, so the table takes no space in the object file.
 * @type {(i64) => WidePower} @inline
 */
export function getWidePowerOfTen(exponent) {
  const power = WidePower(WIDE_POWERS + 16 * (exponent - MIN_DECIMAL_EXPONENT));
  if (unlikely(loadAcquire(power + offsetOf(WidePower, "high")) === 0)) computeWidePower(power, exponent);
  return power;
}

/** @type {(WidePower, i64) => void} @cold */
function computeWidePower(power, exponent) {
  const n = setNatural(stackSlot(NATURAL_BYTES), 1);
  scaleNatural(n, 127 - getLog2OfPowerOfTen(exponent), exponent);
  power.low = getNaturalWord(n, 0);
  storeRelease(power + offsetOf(WidePower, "high"), getNaturalWord(n, 1));
}

/** @type {(Natural, i64) => Natural} @inline */
export function setNatural(n, initial) {
  n.used = 0;
  multiplyNatural(n, 1, initial);
  return n;
}

/**
 * Bits [64 * index, 64 * index + 64), of which the upper half must not be zero.
 * @type {(Natural, i64) => i64} @inline
 */
export function getNaturalWord(n, index) {
  return load(i64, n + sizeOf(Natural), index);
}

/** n = n * factor + addend, for a factor below 2**31. @type {(Natural, i64, i64) => void} */
export function multiplyNatural(n, factor, addend) {
  const limbs = n + sizeOf(Natural);
  const used = n.used;
  let carry = addend;
  let i = 0;
  for (; i < used || carry !== 0; i++) {
    if (i < used) carry += load(u32, limbs, i) * factor;
    store(u32, limbs, i, carry);
    carry >>>= 32;
  }
  n.used = i;
}

/** Divides by less than 2**31, and gives the remainder. @type {(Natural, i64) => i64} */
export function divideNatural(n, divisor) {
  const limbs = n + sizeOf(Natural);
  let remainder = 0;
  for (let i = n.used - 1; i >= 0; i--) {
    const part = (remainder << 32) | load(u32, limbs, i);
    store(u32, limbs, i, udiv(part, divisor));
    remainder = urem(part, divisor);
  }
  if (n.used > 0 && load(u32, limbs, n.used - 1) === 0) n.used--;
  return remainder;
}

/**
 * n = floor(n * 2 ** binary * 10 ** decimal). Returns whether the result is inexact.
 * @type {(Natural, i64, i64) => bool}
 */
export function scaleNatural(n, binary, decimal) {
  const twos = binary + decimal;
  let lost = 0;
  for (let left = twos; left > 0; left -= TWOS_PER_STEP) multiplyNatural(n, getStepPowerOfTwo(left), 0);
  for (let left = decimal; left > 0; left -= FIVES_PER_STEP) multiplyNatural(n, getStepPowerOfFive(left), 0);
  for (let left = -decimal; left > 0; left -= FIVES_PER_STEP) lost |= divideNatural(n, getStepPowerOfFive(left));
  for (let left = -twos; left > 0; left -= TWOS_PER_STEP) lost |= divideNatural(n, getStepPowerOfTwo(left));
  return lost !== 0;
}

/** @type {(i64) => i64} @inline */
function getStepPowerOfTwo(left) {
  return 1 << min(left, TWOS_PER_STEP);
}

/** @type {(i64) => i64} @inline */
function getStepPowerOfFive(left) {
  const count = min(left, FIVES_PER_STEP);
  return getSmallPowerOfTen(count) >> count;
}
