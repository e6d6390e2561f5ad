// Math.log, log2, log10 and log1p. Each writes its argument as 2 ** k * (1 + f), with 1 + f between sqrt(1/2) and
// sqrt(2). With s = f / (2 + f), log(1 + f) is 2 * s + s * R(s * s), where R is a minimax polynomial.

import { LN2_HIGH, LN2_LOW } from "./exponential.js";
import { FRACTION_BITS, MIN_NORMAL, clearLowWord, getBinaryExponent, getHighWord, selectFloat } from "./float-bits.js";

const R1 = 6.666666666666735130e-1;
const R2 = 3.999999999940941908e-1;
const R3 = 2.857142874366239149e-1;
const R4 = 2.222219843214978396e-1;
const R5 = 1.818357216161805012e-1;
const R6 = 1.531383769920937332e-1;
const R7 = 1.479819860511658591e-1;

const LOG2_E_HIGH = 1.44269504072144627571;
const LOG2_E_LOW = 1.67517131648865118353e-10;
const LOG10_E = 0.4342944819032518;
const LOG10_2_HIGH = 3.01029995663611771306e-1;
const LOG10_2_LOW = 3.69423907715893078616e-13;

/** Lower bounds of 1 + f. log1p's is slightly closer to sqrt(1/2). */
const MIN_REDUCED_BITS = 0x3fe6a09c << 32;
const MIN_REDUCED_BITS_OF_LOG1P = 0x3fe6a09e << 32;
const HIGH_FRACTION_MASK = 0xfffff;

/** @type {(f64) => bool} @inline @pure */
function isPositiveNormal(x) {
  return ult(floatToBits(x) - floatToBits(MIN_NORMAL), floatToBits(Infinity) - floatToBits(MIN_NORMAL));
}

/**
 * The bits of a positive finite `x`. A subnormal is normalized, which makes its exponent field negative.
 * @type {(f64) => i64} @inline @pure
 */
export function getNormalizedBits(x) {
  return unlikely(x < MIN_NORMAL) ? floatToBits(x * 2.0 ** 54) - (54 << FRACTION_BITS) : floatToBits(x);
}

/** Whether `x` is not both positive and finite. @type {(f64) => bool} @inline @pure */
function hasSpecialLogarithm(x) {
  return unlikely(!isPositiveNormal(x)) && !(x > 0 && x < Infinity);
}

/** @type {(f64) => f64} @inline @pure */
function getSpecialLogarithm(x) {
  return x === 0 ? -Infinity : x < 0 ? NaN : x;
}

/** k, for the number with the given bits. @type {(i64) => i64} @inline @pure */
export function findLogExponent(bits) {
  return (bits - MIN_REDUCED_BITS) >> FRACTION_BITS;
}

/** The number with the given bits, divided by 2 ** k. @type {(i64, i64) => f64} @inline @pure */
export function removeExponent(bits, k) {
  return bitsToFloat(bits - (k << FRACTION_BITS));
}

/** R(s * s), as two independent chains. @type {(f64) => f64} @inline @pure */
function evaluateLogSeries(s) {
  const z = s * s;
  const w = z * z;
  return z * (R1 + w * (R3 + w * (R5 + w * R7))) + w * (R2 + w * (R4 + w * R6));
}

/** @type {(f64) => f64} @pure */
export function mathLog(x) {
  if (hasSpecialLogarithm(x)) return getSpecialLogarithm(x);
  const bits = getNormalizedBits(x);
  const k = findLogExponent(bits);
  const f = removeExponent(bits, k) - 1.0;
  const high = f64(k) * LN2_HIGH;
  const low = f64(k) * LN2_LOW;
  const highFraction = (bits >> 32) & HIGH_FRACTION_MASK;
  if (unlikely(((highFraction + 2) & HIGH_FRACTION_MASK) < 3)) {
    // abs(f) is about 2 ** -20 or less, so three terms of the Taylor series are enough.
    return high - (f * f * (0.5 - (1.0 / 3.0) * f) - low - f);
  }
  const s = f / (2.0 + f);
  const series = evaluateLogSeries(s);
  // A significand between 1.38 and 1.42 gives the largest abs(f), which needs the more accurate form.
  if (unlikely(ule(highFraction - 0x6147a, 0x6b851 - 0x6147a))) {
    const halfSquare = 0.5 * f * f;
    return high - (halfSquare - (s * (halfSquare + series) + low) - f);
  }
  return high - (s * (f - series) - low - f);
}

/** @type {(f64) => f64} @pure */
export function mathLog2(x) {
  if (hasSpecialLogarithm(x)) return getSpecialLogarithm(x);
  const bits = getNormalizedBits(x);
  const k = findLogExponent(bits);
  const f = removeExponent(bits, k) - 1.0;
  const s = f / (2.0 + f);
  const halfSquare = 0.5 * f * f;
  // log(1 + f) is high + low, and the product of `high` and LOG2_E_HIGH is exact.
  const high = clearLowWord(f - halfSquare);
  const low = f - high - halfSquare + s * (halfSquare + evaluateLogSeries(s));
  const scaledHigh = high * LOG2_E_HIGH;
  const scaledLow = (low + high) * LOG2_E_LOW + low * LOG2_E_HIGH;
  const sum = f64(k) + scaledHigh;
  return scaledLow + (f64(k) - sum + scaledHigh) + sum;
}

/** @type {(f64) => f64} @pure */
export function mathLog10(x) {
  if (hasSpecialLogarithm(x)) return getSpecialLogarithm(x);
  const bits = getNormalizedBits(x);
  const exponent = (bits - floatToBits(1.0)) >> FRACTION_BITS;
  // Rounding k toward zero gives both terms the same sign, so that they can't cancel.
  const k = exponent + i64(exponent < 0);
  return f64(k) * LOG10_2_LOW + LOG10_E * mathLog(removeExponent(bits, k)) + f64(k) * LOG10_2_HIGH;
}

/** @type {(f64) => f64} @pure */
export function mathLog1p(x) {
  if (unlikely(!(x > -1 && x < Infinity))) return getSpecialLogarithm(x + 1.0);
  if (unlikely(abs(x) < 2.0 ** -29)) return abs(x) < 2.0 ** -54 ? x : x - x * x * 0.5;
  // Between sqrt(1/2) - 1 and sqrt(2) - 1, x itself is f.
  if (getHighWord(x) < select(x > 0, 0x3fda827a, 0x3fd2bec5)) return combineLog1p(x, 0.0, 0.0);

  const sum = x < 2.0 ** 53 ? 1.0 + x : x;
  const bits = floatToBits(sum);
  const k = (bits - MIN_REDUCED_BITS_OF_LOG1P) >> FRACTION_BITS;
  const f = removeExponent(bits, k) - 1.0;
  const high = f64(k) * LN2_HIGH;
  let low = f64(k) * LN2_LOW;
  // Adds the first-order effect of the rounding error in `sum`.
  if (k !== 0 && x < 2.0 ** 53) low += selectFloat(getBinaryExponent(sum) > 0, 1.0 - (sum - x), x - (sum - 1.0)) / sum;
  if (unlikely((((bits >> 32) + 3) & HIGH_FRACTION_MASK) < 4)) {
    // abs(f) is about 2 ** -20 or less, so three terms of the Taylor series are enough.
    return high - (0.5 * f * f * (1.0 - (2.0 / 3.0) * f) - low - f);
  }
  return combineLog1p(f, high, low);
}

/** log(1 + f) + high + low. @type {(f64, f64, f64) => f64} @inline @pure */
function combineLog1p(f, high, low) {
  const halfSquare = 0.5 * f * f;
  const s = f / (2.0 + f);
  const z = s * s;
  const series = z * (R1 + z * (R2 + z * (R3 + z * (R4 + z * (R5 + z * (R6 + z * R7))))));
  return high - (halfSquare - (s * (halfSquare + series) + low) - f);
}
