// Math.pow and `**`. Node calls the C library's pow, except for the exponents 2 and 0.5, so the same call gives the same
// bits. Windows is the exception: MinGW's pow, which an object may be linked with, is wrong even for `10 ** n`.

import { LN2_HIGH, LN2_LOW, LOG2_E } from "./exponential.js";
import { flipSign, makePowerOfTwo, scaleByPowerOfTwo } from "./float-bits.js";
import { findLogExponent, getNormalizedBits, removeExponent } from "./logarithm.js";

const pow = extern("pow", "(f64, f64) => f64", "pure");

/** ln 2 - LN2_HIGH - LN2_LOW. */
const LN2_TAIL = 1.1612227229362532e-26;
/** 1 / 3 minus the double nearest to it. */
const THIRD_TAIL = 2.0 ** -54 / 3.0;
/** Up to this, a power of a number between sqrt(1/2) and sqrt(2) can't overflow or underflow. */
const MAX_SQUARING_EXPONENT = 1024;

/** @type {(f64, f64) => f64} @hot @pure */
export function mathPow(base, exponent) {
  if (exponent === 2) return base * base;
  // Adding 0 turns -0 into 0.
  if (exponent === 0.5) return base === -Infinity ? Infinity : sqrt(base + 0.0);
  if (base === 2 && abs(exponent) <= 1022 && f64(i64(exponent)) === exponent) return makePowerOfTwo(i64(exponent));
  // C gives 1 for these, and NaN for a signalling NaN, which the host may pass, to the power 0.
  if (abs(base) === 1 && exponent - exponent !== 0) return NaN;
  if (exponent === 0) return 1.0;
  return OS === "windows" ? computePower(base, exponent) : pow(base, exponent);
}

/**
 * exp(exponent * log(base)) in double-double arithmetic. The relative error before the last rounding is below 2 ** -57,
 * so a result that a double can hold is exact. `exponent` is not 0, and is finite if abs(base) is 1.
 * Below, `xError` names the part of a value that the double `x` omits.
 * @type {(f64, f64) => f64} @pure
 */
function computePower(base, exponent) {
  if (base !== base || exponent !== exponent) return NaN;
  const magnitude = abs(base);
  const isFinite = magnitude > 0 && magnitude < Infinity;
  const isWhole = trunc(exponent) === exponent;
  if (base < 0 && isFinite && !isWhole) return NaN;
  const signSource = isWhole && trunc(0.5 * exponent) !== 0.5 * exponent ? floatToBits(base) : 0;
  if (magnitude === 1) return flipSign(1.0, signSource);
  if (isFinite && isWhole && abs(exponent) <= MAX_SQUARING_EXPONENT) {
    return flipSign(computeIntegerPower(magnitude, i64(exponent)), signSource);
  }
  if (isFinite && abs(exponent) < 2.0 ** 64) return flipSign(computePositivePower(magnitude, exponent), signSource);
  return flipSign(magnitude > 1 === exponent > 0 ? Infinity : 0.0, signSource);
}

/**
 * By repeated squaring, which is accurate to about 90 bits, so that `10 ** n` equals its literal.
 * @type {(f64, i64) => f64} @inline @pure
 */
function computeIntegerPower(base, exponent) {
  const bits = getNormalizedBits(base);
  const k = findLogExponent(bits);
  const factor = removeExponent(bits, k);
  const count = max(exponent, -exponent);
  let power = factor;
  let powerError = 0.0;
  for (let bit = 62 - clz(count); bit >= 0; bit--) {
    powerError = getProductError(power, power) + 2.0 * power * powerError;
    power *= power;
    if (((count >> bit) & 1) === 0) continue;
    powerError = getProductError(power, factor) + factor * powerError;
    power *= factor;
  }
  if (exponent < 0) {
    const reciprocal = 1.0 / power;
    powerError = (1.0 - reciprocal * power - getProductError(reciprocal, power) - reciprocal * powerError) * reciprocal;
    power = reciprocal;
  }
  const shift = findLogExponent(floatToBits(power));
  const scale = makePowerOfTwo(-shift);
  return scaleSum(power * scale, powerError * scale, min(max(k * exponent + shift, -1100), 1100));
}

/** @type {(f64, f64) => f64} @inline @pure */
function computePositivePower(base, exponent) {
  // log(base) = k * ln 2 + 2 * (s + s ** 3 / 3 + s ** 5 / 5 + ...).
  const bits = getNormalizedBits(base);
  const k = findLogExponent(bits);
  const f = removeExponent(bits, k) - 1.0;
  const divisor = 2.0 + f;
  const s = f / divisor;
  const sError = (f - s * divisor - getProductError(s, divisor) - s * getSumError(2.0, f)) / divisor;
  const z = s * s;
  const zError = getProductError(s, s) + 2.0 * s * sError;
  const cube = z * s;
  const cubeError = getProductError(z, s) + zError * s + z * sError;
  let higherTerms = 0.0;
  for (let n = 27; n >= 7; n -= 2) higherTerms = z * (1.0 / f64(n) + higherTerms);
  const fifth = z / 5.0;
  const fifthError = (z - 4.0 * fifth - fifth + zError) / 5.0;
  const seriesTail = fifth + z * higherTerms;
  const series = 1.0 / 3.0 + seriesTail;
  const seriesError = getSumError(1.0 / 3.0, seriesTail) + getSumError(fifth, z * higherTerms) + fifthError + THIRD_TAIL;
  const excess = cube * series;
  const excessError = getProductError(cube, series) + cubeError * series + cube * seriesError;
  const reducedLog = 2.0 * (s + excess);
  const reducedLogError = 2.0 * (getSumError(s, excess) + sError + excessError);
  const roughLog = f64(k) * LN2_HIGH + reducedLog;
  const logTail = getSumError(f64(k) * LN2_HIGH, reducedLog) + reducedLogError + f64(k) * LN2_LOW + f64(k) * LN2_TAIL;
  const log = roughLog + logTail;
  return computeWideExp(exponent * log, getProductError(exponent, log) + exponent * getSumError(roughLog, logTail));
}

/** exp(x + xError). @type {(f64, f64) => f64} @inline @pure */
function computeWideExp(x, xError) {
  if (abs(x) > 750) return x > 0 ? Infinity : 0.0;
  const k = i64(x * LOG2_E + copySign(0.5, x));
  const roughR = x - f64(k) * LN2_HIGH;
  const rTail = xError - f64(k) * LN2_LOW;
  const r = roughR + rTail;

  // exp(r) = 1 + r + (r * r / 2) * (1 + r / 3 * (1 + r / 4 * ...)).
  let higherTerms = 0.0;
  for (let n = 16; n >= 4; n--) higherTerms = r * (1.0 / f64(n)) * (1.0 + higherTerms);
  const third = r / 3.0;
  const halfSquare = 0.5 * r * r;
  const halfSquareError = 0.5 * getProductError(r, r);
  const cubic = halfSquare * third;
  const cubicError = getProductError(halfSquare, third) + halfSquareError * third + (halfSquare * (r - 2.0 * third - third)) / 3.0;
  const linearSum = 1.0 + r;
  const quadraticSum = linearSum + halfSquare;
  const sum = quadraticSum + cubic;
  const errors = getSumError(1.0, r) + getSumError(linearSum, halfSquare) + getSumError(quadraticSum, cubic) +
    halfSquareError + cubicError + getSumError(roughR, rTail) * sum;
  return scaleSum(sum, errors + cubic * higherTerms, k);
}

/** (sum + rest) * 2 ** k, rounded once. `sum` is near 1 and `rest` is small. @type {(f64, f64, i64) => f64} @pure */
function scaleSum(sum, rest, k) {
  if (k > -1022 || (k === -1022 && sum + rest >= 1)) return scaleByPowerOfTwo(sum + rest, k);

  // Adding the smallest normal number first makes the only rounding happen at a subnormal's last bit.
  const bias = makePowerOfTwo(-1022 - k);
  return scaleByPowerOfTwo(bias + sum + (getSumError(bias, sum) + rest) - bias, k);
}

/** The exact `a + b` minus the rounded one (Knuth). @type {(f64, f64) => f64} @inline @pure */
function getSumError(a, b) {
  const roundedB = a + b - a;
  return a - (a + b - roundedB) + (b - roundedB);
}

/** The exact `a * b` minus the rounded one (Dekker). @type {(f64, f64) => f64} @inline @pure */
function getProductError(a, b) {
  const aHigh = roundTo26Bits(a);
  const bHigh = roundTo26Bits(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** @type {(f64) => f64} @inline @pure */
function roundTo26Bits(x) {
  return bitsToFloat((floatToBits(x) + (1 << 26)) & (-1 << 27));
}
