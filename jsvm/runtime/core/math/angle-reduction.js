// Argument reduction for sin, cos and tan: writes an angle as quadrant * pi / 2 + (high + low), with abs(high) at most
// about pi / 4.

import { FRACTION_BITS, FRACTION_MASK, flipSign, getBinaryExponent, getHighWord, makePowerOfTwo } from "./float-bits.js";

export class ReducedAngle {
  high = f64;
  low = f64;
  /** Only the two low bits are significant. */
  quadrant = i64;
}

export const HALF_PI = 1.5707963267948966;
const TWO_OVER_PI = 0.6366197723675814;
/** pi / 2 in parts of 33 bits, whose products with a quadrant are exact. Each tail is the remainder after its part. */
const HALF_PI_PART_1 = 1.57079632673412561417;
const HALF_PI_TAIL_1 = 6.07710050650619224932e-11;
const HALF_PI_PART_2 = 6.07710050630396597660e-11;
const HALF_PI_TAIL_2 = 2.02226624879595063154e-21;
const HALF_PI_PART_3 = 2.02226624871116645580e-21;
const HALF_PI_TAIL_3 = 8.47842766036889956997e-32;
/** Of 2 ** 19 * pi, above which a quadrant has too many bits for those products. */
const MAX_MEDIUM_HIGH_WORD = 0x413921fb;

const DIGIT_BITS = 24;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
/** The fraction of 2 / pi in base 2 ** 24, after three digits of padding. */
const TWO_OVER_PI_DIGITS = table(u32, [
  0, 0, 0,
  0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
  0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
  0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
  0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
  0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3,
]);
/** pi / 2 as a sum of terms of 24 bits. */
const HALF_PI_TERMS = table(f64, [
  1.57079625129699707031, 7.54978941586159635335e-8, 5.39030252995776476554e-15, 3.28200341580791294123e-22,
  1.27065575308067607349e-29,
]);
const MIN_SIGNIFICANT_DIGITS = 5;
const MAX_DIGITS = 16;

/**
 * Cody and Waite's method, which subtracts one part of pi / 2 at a time. `angle` is positive, or NaN.
 * @type {(f64, ReducedAngle) => void} @inline
 */
export function reduceAngle(angle, reduced) {
  if (unlikely(getHighWord(angle) > MAX_MEDIUM_HIGH_WORD)) return reduceLargeAngle(angle, reduced);
  const quadrant = i64(angle * TWO_OVER_PI + 0.5);
  const multiple = f64(quadrant);
  let rest = angle - multiple * HALF_PI_PART_1;
  let tail = multiple * HALF_PI_TAIL_1;
  // Further parts are needed only close to a multiple of pi / 2, where the leading bits cancel.
  if (
    unlikely(countCancelledBits(angle, rest - tail) > 16) &&
    (quadrant >= 32 || getHighWord(angle) === getHighWord(multiple * HALF_PI))
  ) {
    tail = multiple * HALF_PI_TAIL_2 - getSubtractionError(rest, multiple * HALF_PI_PART_2);
    rest -= multiple * HALF_PI_PART_2;
    if (countCancelledBits(angle, rest - tail) > 49) {
      tail = multiple * HALF_PI_TAIL_3 - getSubtractionError(rest, multiple * HALF_PI_PART_3);
      rest -= multiple * HALF_PI_PART_3;
    }
  }
  reduced.high = rest - tail;
  reduced.low = getSubtractionError(rest, tail);
  reduced.quadrant = quadrant;
}

/** @type {(f64, f64) => i64} @inline @pure */
function countCancelledBits(angle, remainder) {
  return getBinaryExponent(angle) - getBinaryExponent(remainder);
}

/** The exact `a - b` minus the rounded one. @type {(f64, f64) => f64} @inline @pure */
function getSubtractionError(a, b) {
  return a - (a - b) - b;
}

/**
 * Payne and Hanek's method: multiplies `angle` by only those digits of 2 / pi that affect the product modulo 4.
 * @type {(f64, ReducedAngle) => void} @cold
 */
function reduceLargeAngle(angle, reduced) {
  if (!(angle < Infinity)) {
    reduced.high = reduced.low = NaN;
    reduced.quadrant = 0;
    return;
  }
  // The significand as three digits, of which the first has the weight 2 ** exponent.
  const significand = (floatToBits(angle) & FRACTION_MASK) | (1 << FRACTION_BITS);
  const first = significand >> 29;
  const second = (significand >> 5) & DIGIT_MASK;
  const third = (significand << 19) & DIGIT_MASK;
  const exponent = getBinaryExponent(angle) - (DIGIT_BITS - 1);
  const skippedCount = max((exponent - 3) / DIGIT_BITS, 0);

  // The product, least significant digit first. It is recomputed with more digits if its leading ones cancel.
  const digits = stackSlot(8 * MAX_DIGITS);
  for (let count = MIN_SIGNIFICANT_DIGITS; ; ) {
    let carry = 0;
    for (let i = 0; i < count + 2; i++) {
      if (i < count) {
        const window = TWO_OVER_PI_DIGITS + 4 * (skippedCount + count - i);
        carry += third * load(u32, window, 0) + second * load(u32, window, 1) + first * load(u32, window, 2);
      }
      store(i64, digits, i, carry & DIGIT_MASK);
      carry >>= DIGIT_BITS;
    }
    const fractionBits = DIGIT_BITS * (skippedCount + count) - exponent;
    const roundsUp = getDigitBit(digits, fractionBits - 1);
    const significantCount = extractFraction(digits, fractionBits, roundsUp !== 0, reduced);
    if (significantCount >= MIN_SIGNIFICANT_DIGITS) {
      multiplyByHalfPi(digits, significantCount, fractionBits, reduced);
      reduced.high = flipSign(reduced.high, -roundsUp);
      reduced.low = flipSign(reduced.low, -roundsUp);
      return;
    }
    count += MIN_SIGNIFICANT_DIGITS - significantCount;
  }
}

/** @type {(ptr, i64) => i64} @inline */
function getDigitBit(digits, index) {
  return (load(i64, digits, index / DIGIT_BITS) >> index % DIGIT_BITS) & 1;
}

/**
 * Sets the quadrant to the integer nearest to the fixed-point number in `digits`, and replaces that number by its
 * distance from the integer. Returns the count of significant digits.
 * @type {(ptr, i64, bool, ReducedAngle) => i64} @inline
 */
function extractFraction(digits, fractionBits, roundsUp, reduced) {
  reduced.quadrant = getDigitBit(digits, fractionBits) + 2 * getDigitBit(digits, fractionBits + 1) + i64(roundsUp);
  let significantCount = 0;
  let borrow = 0;
  for (let i = 0; i * DIGIT_BITS < fractionBits; i++) {
    const signed = roundsUp ? borrow - load(i64, digits, i) : load(i64, digits, i);
    borrow = signed >> DIGIT_BITS;
    const digit = signed & ((1 << min(fractionBits - i * DIGIT_BITS, DIGIT_BITS)) - 1);
    store(i64, digits, i, digit);
    if (digit !== 0) significantCount = i + 1;
  }
  return significantCount;
}

/** Converts a fraction of a quadrant to radians. @type {(ptr, i64, i64, ReducedAngle) => void} @inline */
function multiplyByHalfPi(digits, count, fractionBits, reduced) {
  // Each digit is replaced by the sum of the partial products of its magnitude.
  let high = 0.0;
  for (let i = 0; i < count; i++) {
    let column = 0.0;
    for (let j = i; j < min(count, i + MIN_SIGNIFICANT_DIGITS); j++) {
      const digit = f64(load(i64, digits, j)) * makePowerOfTwo(DIGIT_BITS * j - fractionBits);
      column += load(f64, HALF_PI_TERMS, j - i) * digit;
    }
    store(f64, digits, i, column);
    high += column;
  }
  let low = -high;
  for (let i = count - 1; i >= 0; i--) low += load(f64, digits, i);
  reduced.high = high;
  reduced.low = low;
}
