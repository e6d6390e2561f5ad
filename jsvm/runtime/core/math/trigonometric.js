// Math.sin, cos and tan: minimax polynomials on [-pi / 4, pi / 4], after argument reduction. A reduced angle is the sum
// x + tail, where `tail` is below the last bit of `x`.

import { ReducedAngle, reduceAngle } from "./angle-reduction.js";
import { clearLowWord, flipSign, getHighWord, selectFloat } from "./float-bits.js";

export const QUARTER_PI = 0.7853981633974483;
export const QUARTER_PI_TAIL = 3.06161699786838301793e-17;
const SINE_CUBIC_COEFFICIENT = -1.66666666666666324348e-1;

/** @type {(f64) => bool} @inline @pure */
function isReducedAngle(x) {
  return getHighWord(x) <= getHighWord(QUARTER_PI);
}

/** (sin(x) - x - SINE_CUBIC_COEFFICIENT * x ** 3) / x ** 5, for z = x * x. @type {(f64) => f64} @inline @pure */
function evaluateSineSeries(z) {
  return 8.33333333332248946124e-3 + z * (-1.98412698298579493134e-4 + z * (2.75573137070700676789e-6 +
    z * (-2.50507602534068634195e-8 + z * 1.58969099521155010221e-10)));
}

/** @type {(f64, f64) => f64} @inline @pure */
function computeReducedSine(x, tail) {
  if (unlikely(abs(x) < 2.0 ** -27)) return x;
  const z = x * x;
  const cube = z * x;
  return x - (z * (0.5 * tail - cube * evaluateSineSeries(z)) - tail - cube * SINE_CUBIC_COEFFICIENT);
}

/** @type {(f64, f64) => f64} @inline @pure */
function computeReducedCosine(x, tail) {
  const z = x * x;
  const series = z * (4.16666666666666019037e-2 + z * (-1.38888888888741095749e-3 + z * (2.48015872894767294178e-5 +
    z * (-2.75573143513906633035e-7 + z * (2.08757232129817482790e-9 + z * -1.13596475577881948265e-11)))));
  // From abs(x) = 0.3 on, about x / 4 is subtracted exactly from both 1 and z / 2, which makes the rounding error less.
  const highWord = getHighWord(x);
  const offsetWord = select(highWord > getHighWord(0.78125), getHighWord(0.28125), highWord - (2 << 20));
  const offset = bitsToFloat((offsetWord << 32) & -i64(highWord >= getHighWord(0.3)));
  return 1.0 - offset - (0.5 * z - offset - (z * series - x * tail));
}

/** sin(angle + quadrantOffset * pi / 2), for a positive `angle`. @type {(f64, i64) => f64} @pure */
function computeShiftedSine(angle, quadrantOffset) {
  const reduced = ReducedAngle(stackSlot(sizeOf(ReducedAngle)));
  reduceAngle(angle, reduced);
  const quadrant = reduced.quadrant + quadrantOffset;
  const x = reduced.high;
  const tail = reduced.low;
  return flipSign((quadrant & 1) === 0 ? computeReducedSine(x, tail) : computeReducedCosine(x, tail), quadrant << 62);
}

/** @type {(f64) => f64} @pure */
export function mathSin(x) {
  if (!isReducedAngle(x)) return computeShiftedSine(abs(x), (floatToBits(x) >> 63) & 2);
  if (unlikely(abs(x) < 2.0 ** -27)) return x;
  const z = x * x;
  return x + z * x * (SINE_CUBIC_COEFFICIENT + z * evaluateSineSeries(z));
}

/** @type {(f64) => f64} @pure */
export function mathCos(x) {
  return isReducedAngle(x) ? computeReducedCosine(x, 0.0) : computeShiftedSine(abs(x), 1);
}

/** @type {(f64) => f64} @pure */
export function mathTan(x) {
  if (isReducedAngle(x)) return computeReducedTangent(x, 0.0, false);
  const reduced = ReducedAngle(stackSlot(sizeOf(ReducedAngle)));
  reduceAngle(abs(x), reduced);
  return flipSign(computeReducedTangent(reduced.high, reduced.low, (reduced.quadrant & 1) !== 0), floatToBits(x));
}

/** tan(x + tail), or in an odd quadrant its negated reciprocal. @type {(f64, f64, bool) => f64} @pure */
function computeReducedTangent(x, tail, isOddQuadrant) {
  if (unlikely(abs(x) < 2.0 ** -28)) return isOddQuadrant ? computeNegatedReciprocal(x, tail) : x;
  if (getHighWord(x) < 0x3fe59428) { // 0.6744
    const excess = computeTangentExcess(x, tail);
    return isOddQuadrant ? computeNegatedReciprocal(x, excess) : x + excess;
  }
  // The series converges too slowly near pi / 4, so this uses tan(pi / 4 - y) = (1 - tan y) / (1 + tan y).
  const y = QUARTER_PI - abs(x) + (QUARTER_PI_TAIL - flipSign(tail, floatToBits(x)));
  const excess = computeTangentExcess(y, 0.0);
  const tangent = y + excess;
  const unit = selectFloat(isOddQuadrant, -1.0, 1.0);
  return flipSign(unit - 2.0 * (y - ((tangent * tangent) / (tangent + unit) - excess)), floatToBits(x));
}

/** tan(x + tail) - x. @type {(f64, f64) => f64} @inline @pure */
function computeTangentExcess(x, tail) {
  const z = x * x;
  const w = z * z;
  const evenTerms = 1.33333333333201242699e-1 + w * (2.18694882948595424599e-2 + w * (3.59207910759131235356e-3 +
    w * (5.88041240820264096874e-4 + w * (7.81794442939557092300e-5 + w * -1.85586374855275456654e-5))));
  const oddTerms = z * (5.39682539762260521377e-2 + w * (8.86323982359930005737e-3 + w * (1.45620945432529025516e-3 +
    w * (2.46463134818469906812e-4 + w * (7.14072491382608190305e-5 + w * 2.59073051863633712884e-5)))));
  const cube = z * x;
  return tail + z * (cube * (evenTerms + oddTerms) + tail) + 3.33333333333334091986e-1 * cube;
}

/** -1 / (a + b), with one Newton step to make up for rounding the sum. @type {(f64, f64) => f64} @inline @pure */
function computeNegatedReciprocal(a, b) {
  const sumHigh = clearLowWord(a + b);
  const sumLow = b - (sumHigh - a);
  const estimate = -1.0 / (a + b);
  const estimateHigh = clearLowWord(estimate);
  return estimateHigh + estimate * (1.0 + estimateHigh * sumHigh + estimateHigh * sumLow);
}
