// Converts numbers to strings exactly as Node does. The shortest form is found by Giulietti's Schubfach method.

import {
  isNegative, isZero, restoreRounding, setRoundingToNearest,
} from "../host/float-mode.js";
import { StringCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import {
  HIDDEN_BIT,
  INFINITY_BITS,
  MAX_SMALL_POWER,
  MIN_BINARY_EXPONENT,
  NATURAL_BYTES,
  divideNatural,
  getUnitExponent,
  getLog2OfPowerOfTen,
  multiplyNatural,
  scaleNatural,
  setNatural,
  getSignificand,
  getSmallPowerOfTen,
  getWidePowerOfTen,
} from "./number-scale.js";
import { appendString, appendWord } from "../string/string-builder.js";
import { newString, stringFromCharacters, stringFromCodeUnit, stringFromWord } from "../string/strings.js";
import { isInteger, unboxInteger, unboxNumber } from "../values.js";

const EIGHT_ZEROS = 0x3030303030303030n;
export const PADDED_DIGIT_COUNT = 24;
const TEN_TO_THE_8 = 100000000;
const EXACT_INTEGER_LIMIT = 9007199254740992.0;
/** Plain notation is for numbers whose point comes after this many digits. */
const MIN_PLAIN_POINT = -5;
const MAX_PLAIN_POINT = 21;
/** Up to 21 digits and 100 more after the point, in groups of eight. */
const DIGIT_BYTES = 128;
/** In binary, a double has up to 1024 digits before the point or 1074 after it. */
const RADIX_SIDE_BYTES = 1088;
const INTEGER_CACHE_SIZE = 256;

/** digits * 10 ** exponent. */
class Decimal {
  digits = i64;
  exponent = i64;
}

class IntegerCacheEntry {
  integer = i64;
  text = StringCell;
}

/** Indices and coordinates are converted to keys repeatedly, and a cached string already has its hash. */
let integerStringCache = IntegerCacheEntry(0);

/**
 * The decimal digits of n < 10**8, one in each byte with the most significant in the lowest, computed by SWAR division.
 * @type {(i64) => i64} @inline
 */
function splitEightDigits(n) {
  const upper = udiv(n, 10000);
  const fours = upper | ((n - upper * 10000) << 32);
  const hundreds = ((fours * 10486) >>> 20) & 0x0000007f0000007fn;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >>> 10) & 0x000f000f000f000fn;
  return tens | ((twos - tens * 10) << 8);
}

/** The last `count` decimal digits of n < 10**8, as characters packed in a word. @type {(i64, i64) => i64} @inline */
function formatDigits(n, count) {
  return (splitEightDigits(n) | EIGHT_ZEROS) >>> (64 - 8 * count);
}

/** Zero has no digits. @type {(i64) => i64} @inline */
function countDecimalDigits(n) {
  const estimate = ((64 - clz(n)) * 1233) >> 12;
  return estimate + i64(n >= getSmallPowerOfTen(estimate));
}

/** Writes PADDED_DIGIT_COUNT digits that end at `end`. @type {(ptr, i64) => void} */
export function writeDigits(end, n) {
  const upper = udiv(n, TEN_TO_THE_8);
  store(i64, end, -1, splitEightDigits(urem(n, TEN_TO_THE_8)) | EIGHT_ZEROS);
  store(i64, end, -2, splitEightDigits(urem(upper, TEN_TO_THE_8)) | EIGHT_ZEROS);
  store(i64, end, -3, splitEightDigits(udiv(upper, TEN_TO_THE_8)) | EIGHT_ZEROS);
}

/**
 * Inserts the decimal point after `point` digits, padding with zeros on either side.
 * @type {(bool, ptr, i64, i64) => string}
 */
function formatPlainNotation(negative, digits, count, point) {
  const whole = max(point, 1);
  const scale = max(count - point, 0);
  const length = i64(negative) + whole + i64(scale > 0) + scale;
  const result = newString(length, 0);
  const start = result.data + i64(negative);
  fill(result.data, char("0"), length);
  if (negative) store(u8, result.data, 0, char("-"));
  if (point > 0) copy(start, digits, min(point, count));
  if (scale > 0) {
    const after = min(scale, count);
    store(u8, start, whole, char("."));
    copy(result.data + length - after, digits + count - after, after);
  }
  return result;
}

/** @type {(bool, ptr, i64, i64) => string} */
function formatExponentialNotation(negative, digits, count, point) {
  let exponent = max(point - 1, 1 - point);
  const marker = i64(negative) + count + i64(count > 1);
  const length = marker + 3 + i64(exponent >= 10) + i64(exponent >= 100);
  const result = newString(length, 0);
  const start = result.data + i64(negative);
  store(u8, result.data, 0, char("-"));
  copy(start + 1, digits, count);
  store(u8, start, 0, load(u8, digits));
  store(u8, start, 1, char("."));
  store(u8, result.data, marker, char("e"));
  store(u8, result.data, marker + 1, point > 0 ? char("+") : char("-"));
  for (let i = length - 1; i > marker + 1; i--) {
    store(u8, result.data, i, char("0") + urem(exponent, 10));
    exponent = udiv(exponent, 10);
  }
  return result;
}

/** digits * 10 ** exponent, in either notation. @type {(bool, i64, i64, bool) => string} */
function decimalToString(negative, digits, exponent, exponential) {
  const end = stackSlot(PADDED_DIGIT_COUNT) + PADDED_DIGIT_COUNT;
  const count = max(countDecimalDigits(digits), 1);
  writeDigits(end, digits);
  if (exponential) return formatExponentialNotation(negative, end - count, count, count + exponent);
  return formatPlainNotation(negative, end - count, count, count + exponent);
}

/**
 * The slow path of `fixedPointToString`, for more than eight characters. `count` is the number of digits.
 * @type {(bool, i64, i64, i64) => string}
 */
function longFixedPointToString(negative, digits, scale, count) {
  if (count > PADDED_DIGIT_COUNT) return decimalToString(negative, digits, -scale, false);
  const end = stackSlot(2 * PADDED_DIGIT_COUNT) + PADDED_DIGIT_COUNT;
  writeDigits(end, digits);
  const point = i64(negative) + count - scale;
  const length = point + i64(scale > 0) + scale;
  // Fixed-size copies need no call, so the string is allocated with padding for them.
  const result = newString(point + 1 + PADDED_DIGIT_COUNT, 0);
  result.length = length;
  store(u8, result.data, 0, char("-"));
  copy(result.data + i64(negative), end - count, PADDED_DIGIT_COUNT);
  store(u8, result.data, point, char("."));
  copy(result.data + point + 1, end - scale, PADDED_DIGIT_COUNT);
  return result;
}

/** digits / 10 ** scale. Up to eight characters are assembled in a register. @type {(bool, i64, i64) => string} */
function fixedPointToString(negative, digits, scale) {
  const count = max(countDecimalDigits(digits), scale + 1);
  const length = i64(negative) + count + i64(scale > 0);
  if (length > 8) return longFixedPointToString(negative, digits, scale, count);
  let word = formatDigits(digits, count);
  if (scale > 0) {
    const wholeBits = 8 * (count - scale);
    word = (word & ((1 << wholeBits) - 1)) | ((((word >>> wholeBits) << 8) | char(".")) << wholeBits);
  }
  return stringFromWord(select(negative, (word << 8) | char("-"), word), length);
}

/** For an integer that a double holds exactly. @type {(i64) => string} @allocates */
export function integerToString(n) {
  if (ult(n, 10)) return stringFromCodeUnit(char("0") + n);
  if (unlikely(integerStringCache === 0)) integerStringCache = allocate(INTEGER_CACHE_SIZE * sizeOf(IntegerCacheEntry));
  const recent = IntegerCacheEntry(integerStringCache + (n & (INTEGER_CACHE_SIZE - 1)) * sizeOf(IntegerCacheEntry));
  if (recent.integer !== n) {
    recent.text = fixedPointToString(n < 0, max(n, -n), 0);
    recent.integer = n;
  }
  return recent.text;
}

/** Appends an integer that a double holds exactly to a string builder. @type {(string, i64) => void} */
function appendInteger(builder, n) {
  if (n < 0) appendWord(builder, char("-"), 1);
  let rest = max(n, -n);
  const isLong = rest >= TEN_TO_THE_8;
  if (isLong) {
    appendInteger(builder, udiv(rest, TEN_TO_THE_8));
    rest = urem(rest, TEN_TO_THE_8);
  }
  const count = isLong ? 8 : max(countDecimalDigits(rest), 1);
  appendWord(builder, formatDigits(rest, count), count);
}

/** @type {(string, value) => void} @inline */
export function appendNumber(builder, number) {
  if (isInteger(number)) appendInteger(builder, unboxInteger(number));
  else appendString(builder, numberToString(unboxNumber(number)));
}

/** The top word of (high, low) * factor, made odd if it is inexact. @type {(i64, i64, i64) => i64} @inline */
function multiplyToOdd(high, low, factor) {
  const carried = umulh(low, factor);
  const middle = high * factor + carried;
  return (umulh(high, factor) + i64(ult(middle, carried))) | i64(ult(1, middle));
}

/**
 * The nearest of the shortest decimals that read back as |x|, which is finite and not 0.
 * @type {(Decimal, f64) => void}
 */
function findShortestDecimal(result, x) {
  const significand = getSignificand(x);
  const binary = getUnitExponent(x);
  const isAsymmetric = significand === HIDDEN_BIT && binary > MIN_BINARY_EXPONENT;
  // The largest power of ten that fits between the two ends of the interval that rounds to x.
  let exponent = (binary * 1262611 - (isAsymmetric ? 524031 : 0)) >> 22;
  const power = getWidePowerOfTen(-exponent);
  const low = power.low + 1;
  const shift = binary + getLog2OfPowerOfTen(-exponent) + 1;

  // The interval and x itself, in quarters of that power. Its ends belong to it if the significand is even.
  const from = multiplyToOdd(power.high, low, (4 * significand - 2 + i64(isAsymmetric)) << shift) + (significand & 1);
  const exact = multiplyToOdd(power.high, low, (4 * significand) << shift);
  const to = multiplyToOdd(power.high, low, (4 * significand + 2) << shift) - (significand & 1);

  let digits = exact >> 2;
  const tens = udiv(digits, 10);
  const fitsTenAbove = 40 * tens + 40 <= to;
  if (tens > 0 && (from <= 40 * tens) !== fitsTenAbove) {
    digits = tens + i64(fitsTenAbove);
    exponent++;
  } else {
    const fitsAbove = 4 * digits + 4 <= to;
    const isNearerAbove = (exact & 3) + (digits & 1) > 2;
    digits += i64((from <= 4 * digits) !== fitsAbove ? fitsAbove : isNearerAbove);
  }
  result.digits = digits;
  result.exponent = exponent;
  if (urem(digits, 10) !== 0) return;
  while (removeTrailingZeros(result, TEN_TO_THE_8, 8));
  removeTrailingZeros(result, 10000, 4);
  removeTrailingZeros(result, 100, 2);
  removeTrailingZeros(result, 10, 1);
}

/** @type {(Decimal, i64, i64) => bool} @inline */
function removeTrailingZeros(decimal, power, count) {
  if (urem(decimal.digits, power) !== 0) return false;
  decimal.digits = udiv(decimal.digits, power);
  decimal.exponent += count;
  return true;
}

/** @type {(f64) => bool} @inline */
function isFiniteNumber(x) {
  return (floatToBits(x) & INFINITY_BITS) !== INFINITY_BITS;
}

/** @type {(f64) => string} @allocates @hot */
export function numberToString(x) {
  const isInteger = abs(x) < EXACT_INTEGER_LIMIT && floatToBits(f64(i64(x))) << 1 === floatToBits(x) << 1;
  return isInteger ? integerToString(i64(x)) : fractionToString(x);
}

/** For any number that is not a safe integer. @type {(f64) => string} @allocates */
function fractionToString(x) {
  if (!isFiniteNumber(x)) return x > 0 ? "Infinity" : x < 0 ? "-Infinity" : "NaN";
  const decimal = Decimal(stackSlot(sizeOf(Decimal)));
  findShortestDecimal(decimal, x);
  const point = countDecimalDigits(decimal.digits) + decimal.exponent;
  const exponential = point < MIN_PLAIN_POINT || point > MAX_PLAIN_POINT;
  if (!exponential && decimal.exponent < 0) return fixedPointToString(isNegative(x), decimal.digits, -decimal.exponent);
  return decimalToString(isNegative(x), decimal.digits, decimal.exponent, exponential);
}

/**
 * |x| * 10 ** scale, rounded half up, or -1 if 128-bit arithmetic is insufficient.
 * @type {(f64, i64) => i64} @inline
 */
function tryScaleFast(x, scale) {
  // One bit is kept below the point.
  const shift = -getUnitExponent(x) - 1;
  if (!ule(scale, MAX_SMALL_POWER) || shift <= 0) return -1;
  const high = umulh(getSignificand(x), getSmallPowerOfTen(scale));
  const low = getSignificand(x) * getSmallPowerOfTen(scale);
  if (shift >= 64) return ((high >>> min(shift - 64, 63)) + 1) >>> 1;
  const halves = (high << (64 - shift)) | (low >>> shift);
  return high >>> shift === 0 && halves >= 0 ? (halves + 1) >>> 1 : -1;
}

/**
 * Writes |x| * 10 ** scale, rounded half up, to end at `end`, and counts its digits.
 * @type {(ptr, f64, i64) => i64}
 */
function writeScaledDigits(end, x, scale) {
  const scaled = tryScaleFast(x, scale);
  if (scaled >= 0) {
    writeDigits(end, scaled);
    return countDecimalDigits(scaled);
  }
  const n = setNatural(stackSlot(NATURAL_BYTES), getSignificand(x));
  scaleNatural(n, getUnitExponent(x) + 1, scale);
  multiplyNatural(n, 1, 1);
  divideNatural(n, 2);
  for (let written = 0; ; written += 8) {
    const group = divideNatural(n, TEN_TO_THE_8);
    store(i64, end - written, -1, splitEightDigits(group) | EIGHT_ZEROS);
    if (n.used === 0) return written + countDecimalDigits(group);
  }
}

/** With 0 to 100 digits after the point. @type {(f64, i64) => string} @allocates */
export function numberToFixed(x, scale) {
  const scaled = tryScaleFast(x, scale);
  if (scaled >= 0) return fixedPointToString(isNegative(x), scaled, scale);
  if (!(abs(x) < 1e21)) return numberToString(x);
  const end = stackSlot(DIGIT_BYTES) + DIGIT_BYTES;
  const count = max(writeScaledDigits(end, x, scale), 1);
  return formatPlainNotation(isNegative(x), end - count, count, count - scale);
}

/**
 * Writes the first `count` digits of |x|, rounded, to end at `end`. Returns the position of the decimal point.
 * @type {(ptr, f64, i64) => i64}
 */
function writeSignificantDigits(end, x, count) {
  if (isZero(x)) {
    fill(end - count, char("0"), count);
    return 1;
  }
  // The estimate is never too high. There are too many digits if it is too low, or if rounding carries.
  const log2 = getUnitExponent(x) + 63 - clz(getSignificand(x));
  let point = ((log2 * 1262611) >> 22) + 1;
  while (writeScaledDigits(end, x, count - point) > count) point++;
  return point;
}

/** A finite number, to 1 to 100 digits. @type {(f64, i64) => string} @allocates */
export function numberToPrecision(x, count) {
  const end = stackSlot(DIGIT_BYTES) + DIGIT_BYTES;
  const point = writeSignificantDigits(end, x, count);
  if (point < MIN_PLAIN_POINT || point > count) {
    return formatExponentialNotation(isNegative(x), end - count, count, point);
  }
  return formatPlainNotation(isNegative(x), end - count, count, point);
}

/** A finite number, to 1 to 101 digits, or for 0 to as many as it needs. @type {(f64, i64) => string} @allocates */
export function numberToExponential(x, count) {
  if (count > 0) {
    const end = stackSlot(DIGIT_BYTES) + DIGIT_BYTES;
    return formatExponentialNotation(isNegative(x), end - count, count, writeSignificantDigits(end, x, count));
  }
  if (isZero(x)) return "0e+0";
  const decimal = Decimal(stackSlot(sizeOf(Decimal)));
  findShortestDecimal(decimal, x);
  return decimalToString(isNegative(x), decimal.digits, decimal.exponent, true);
}

/** @type {(i64) => i64} @inline */
export function digitToCharacter(digit) {
  return digit + (digit < 10 ? char("0") : char("a") - 10);
}

/**
 * For a radix from 2 to 36. ECMAScript leaves the last digits unspecified, so this rounds at the same steps as Node.
 * @type {(f64, i64) => string} @allocates
 */
export function numberToRadix(x, radix) {
  if (radix === 10 || !isFiniteNumber(x)) return numberToString(x);
  const mode = setRoundingToNearest();
  const result = formatInRadix(x, radix);
  restoreRounding(mode);
  return result;
}

/** @type {(f64, i64) => string} */
function formatInRadix(x, radix) {
  const point = stackSlot(2 * RADIX_SIDE_BYTES) + RADIX_SIDE_BYTES;
  const base = f64(radix);
  let whole = floor(abs(x));
  let end = point;
  if (whole !== abs(x)) {
    end = writeRadixFraction(point, abs(x), radix);
    if (load(u8, point) !== 0) whole += 1.0;
    for (let at = point + 1; at < end; at++) store(u8, at, 0, digitToCharacter(load(u8, at)));
    store(u8, point, 0, char("."));
    if (end === point + 1) end = point;
  }

  let start = point;
  for (; whole / base >= EXACT_INTEGER_LIMIT; whole /= base) store(u8, --start, 0, char("0"));
  do {
    const digit = urem(i64(whole), radix);
    store(u8, --start, 0, digitToCharacter(digit));
    // Dividing a huge number may have left a fraction.
    whole = (floor(whole) - f64(digit)) / base;
  } while (whole > 0);
  if (isNegative(x)) store(u8, --start, 0, char("-"));
  return stringFromCharacters(start, end - start, 0);
}

/**
 * Writes after `point` the values of enough digits to distinguish `x` from adjacent doubles, and at `point` any carry
 * into the integer part. Returns the address after the last digit.
 * @type {(ptr, f64, i64) => ptr}
 */
function writeRadixFraction(point, x, radix) {
  const halfGap = 0.5 * (bitsToFloat(floatToBits(x) + 1) - x);
  let tolerance = halfGap > 0 ? halfGap : bitsToFloat(1);
  let rest = x - floor(x);
  let last = point;
  store(u8, point, 0, 0);
  while (rest >= tolerance) {
    rest *= f64(radix);
    tolerance *= f64(radix);
    const digit = i64(rest);
    rest -= f64(digit);
    store(u8, ++last, 0, digit);
    if ((rest > 0.5 || (rest === 0.5 && (digit & 1) === 1)) && rest + tolerance > 1.0) {
      while (load(u8, last) === radix - 1) last--;
      store(u8, last, 0, load(u8, last) + 1);
      break;
    }
  }
  return last + 1;
}
