// Parses numbers with correct rounding. A short decimal needs one division, and nearly any other one wide
// multiplication. Only a decimal almost halfway between two doubles needs exact arithmetic.

import { NAN_BITS } from "jsvm:intrinsics";
import {
  isRoundingToNearest, restoreRounding, setRoundingToNearest,
} from "../host/float-mode.js";
import { FRACTION_BITS } from "../math/float-bits.js";
import {
  HIDDEN_BIT,
  INFINITY_BITS,
  MAX_SMALL_POWER,
  MIN_BINARY_EXPONENT,
  MIN_DECIMAL_EXPONENT,
  NATURAL_BYTES,
  getLog2OfPowerOfTen,
  multiplyNatural,
  getNaturalWord,
  scaleNatural,
  setNatural,
  getSmallPowerOfTen,
  getWidePowerOfTen,
} from "./number-scale.js";
import { findTrimmedEnd, findTrimmedStart } from "../string/string-search.js";
import { charCodeAt, occursAt } from "../string/strings.js";

const LOWER_CASE_BIT = 0x20;
const NOT_A_DIGIT = 36;

const MAX_FINITE_EXPONENT = 308;
const MAX_BIASED_EXPONENT = 2046;
/** Exponents saturate here, which exceeds any string's digit count. */
const MAX_PARSED_EXPONENT = 10000000000;
const DIGITS_PER_WORD = 19;
/** No number halfway between two doubles has more digits. */
const MAX_SIGNIFICANT_DIGITS = 770;
/**
 * For a radix that is neither 10 nor a power of two, Node accumulates digits in groups whose weight is at most this.
 */
const MAX_GROUP_WEIGHT = 119304647;

/** The code unit at `index`, or -1 from `end` on. @type {(string, i64, i64) => i64} @inline */
function peekCodeUnit(s, index, end) {
  return index < end ? charCodeAt(s, index) : -1;
}

/** A digit's value in any radix up to 36; for any other character, 36. @type {(i64) => i64} @inline */
export function getDigitValue(code) {
  if (ult(code - char("0"), 10)) return code - char("0");
  const letter = (code | LOWER_CASE_BIT) - char("a");
  return ult(letter, 26) ? letter + 10 : NOT_A_DIGIT;
}

/** @type {(i64) => bool} @inline */
export function isAlphanumeric(code) {
  return getDigitValue(code) !== NOT_A_DIGIT;
}

/** The value of `count` hexadecimal digits, or -1 if they aren't there. @type {(string, i64, i64) => i64} */
export function parseHexDigits(s, start, count) {
  let result = 0;
  for (let i = start; i < start + count; i++) {
    const digit = getDigitValue(peekCodeUnit(s, i, s.length));
    if (digit >= 16) return -1;
    result = 16 * result + digit;
  }
  return result;
}

/** The double nearest to significand * 2 ** exponent; the significand has 55 to 63 bits. @type {(i64, i64) => f64} */
export function roundToDouble(significand, exponent) {
  const dropped = max(63 - clz(significand) - FRACTION_BITS, MIN_BINARY_EXPONENT - exponent);
  if (dropped > 63) return 0.0;
  const biased = exponent + dropped - MIN_BINARY_EXPONENT;
  if (biased >= MAX_BIASED_EXPONENT) return bitsToFloat(INFINITY_BITS);
  const belowHalf = (1 << (dropped - 1)) - 1;
  const rounded = (significand + belowHalf + ((significand >> dropped) & 1)) >>> dropped;
  // The hidden bit, and any carry out of it, add themselves to the exponent.
  return bitsToFloat((biased << FRACTION_BITS) + rounded);
}

/**
 * The digits in [start, end), ignoring a point, times 10 ** exponent. `digits` is their value, if a word holds it.
 * @type {(string, i64, i64, i64, i64) => f64} @inline
 */
export function convertDecimal(s, start, end, digits, exponent) {
  if (end - start > DIGITS_PER_WORD) return convertLongDecimal(s, start, end, exponent);
  if (!ule(digits, 2 * HIDDEN_BIT) || !ule(-exponent, MAX_SMALL_POWER)) {
    return scaleDecimal(s, start, end, exponent, digits, 0);
  }
  if (exponent === 0) return f64(digits);
  if (unlikely(!isRoundingToNearest(f64(digits)))) return scaleDecimal(s, start, end, exponent, digits, 0);
  return f64(digits) / f64(getSmallPowerOfTen(-exponent));
}

/** `convertDecimal` for any number of digits. @type {(string, i64, i64, i64) => f64} */
function convertLongDecimal(s, start, end, exponent) {
  let leading = 0;
  let count = 0;
  for (let i = start; i < end; i++) {
    const digit = charCodeAt(s, i) - char("0");
    if (digit < 0 || (count === 0 && digit === 0)) continue;
    if (count++ < DIGITS_PER_WORD) leading = leading * 10 + digit;
  }
  return scaleDecimal(s, start, end, exponent, leading, max(count - DIGITS_PER_WORD, 0));
}

/**
 * `convertDecimal`, given the value of the `leading` digits and the count of `ignored` digits after them.
 * @type {(string, i64, i64, i64, i64, i64) => f64}
 */
function scaleDecimal(s, start, end, exponent, leading, ignored) {
  const scale = exponent + ignored;
  if (leading === 0 || scale < MIN_DECIMAL_EXPONENT) return 0.0;
  if (scale > MAX_FINITE_EXPONENT) return bitsToFloat(INFINITY_BITS);

  // The product falls short by less than 2, and by less than 10 more for the digits that were ignored.
  const product = umulh(leading << clz(leading), getWidePowerOfTen(scale).high) >>> 1;
  const binary = getLog2OfPowerOfTen(scale) + 2 - clz(leading);
  const estimate = roundToDouble(product, binary);
  if (floatToBits(estimate) === floatToBits(roundToDouble(product + (ignored > 0 ? 12 : 2), binary))) return estimate;
  return convertDecimalExactly(s, start, end, exponent, binary);
}

/**
 * `convertDecimal` in arbitrary precision, given that the result has about 62 bits above 2 ** binary.
 * @type {(string, i64, i64, i64, i64) => f64} @cold
 */
function convertDecimalExactly(s, start, end, exponent, binary) {
  const n = setNatural(stackSlot(NATURAL_BYTES), 0);
  let count = 0;
  let isInexact = false;
  for (let i = start; i < end; i++) {
    const digit = charCodeAt(s, i) - char("0");
    if (digit < 0 || (count === 0 && digit === 0)) continue;
    if (count++ < MAX_SIGNIFICANT_DIGITS) multiplyNatural(n, 10, digit);
    else if (digit !== 0) isInexact = true;
  }
  if (scaleNatural(n, -binary, exponent + max(count - MAX_SIGNIFICANT_DIGITS, 0))) isInexact = true;
  return roundToDouble(getNaturalWord(n, 0) | i64(isInexact), binary);
}

/**
 * The signed decimal or Infinity at `start`, or NaN. With `mustReachEnd`, it must reach `end`.
 * @type {(string, i64, i64, bool) => number} @pure
 */
export function parseDecimal(s, start, end, mustReachEnd) {
  const sign = peekCodeUnit(s, start, end);
  const first = start + i64(sign === char("-") || sign === char("+"));
  let digits = 0;
  let point = -1;
  let i = first;
  for (; i < end; i++) {
    const code = charCodeAt(s, i);
    if (ult(code - char("0"), 10)) digits = digits * 10 + (code - char("0"));
    else if (code === char(".") && point < 0) point = i;
    else break;
  }
  const digitsEnd = i;
  const count = digitsEnd - first - i64(point >= 0);
  let exponent = point < 0 ? 0 : point + 1 - digitsEnd;
  let magnitude = bitsToFloat(INFINITY_BITS);

  if (unlikely(count === 0)) {
    i = first + 8;
    if (i > end || !occursAt(s, "Infinity", first)) return bitsToFloat(NAN_BITS);
  } else {
    if (unlikely((peekCodeUnit(s, i, end) | LOWER_CASE_BIT) === char("e"))) {
      const exponentSign = peekCodeUnit(s, i + 1, end);
      let written = 0;
      let at = i + 1 + i64(exponentSign === char("-") || exponentSign === char("+"));
      while (ult(peekCodeUnit(s, at, end) - char("0"), 10)) {
        written = min(written * 10 + charCodeAt(s, at++) - char("0"), MAX_PARSED_EXPONENT);
        i = at;
      }
      exponent += exponentSign === char("-") ? -written : written;
    }
    magnitude = convertDecimal(s, first, digitsEnd, digits, exponent);
  }
  if (mustReachEnd && i !== end) return bitsToFloat(NAN_BITS);
  return applySign(magnitude, sign);
}

/** Has no branch, because signs are unpredictable. @type {(f64, i64) => f64} @inline */
function applySign(magnitude, sign) {
  return bitsToFloat(floatToBits(magnitude) | (i64(sign === char("-")) << 63));
}

/**
 * The digits at `start`, or NaN if there are none. With `mustReachEnd`, they must reach `end`.
 * @type {(string, i64, i64, i64, bool) => f64}
 */
function parseDigits(s, start, end, radix, mustReachEnd) {
  let whole = 0;
  let i = start;
  for (; i < end; i++) {
    const digit = getDigitValue(charCodeAt(s, i));
    if (digit >= radix) break;
    whole = min(whole * radix + digit, 2 * HIDDEN_BIT);
  }
  if (i === start || (mustReachEnd && i !== end)) return bitsToFloat(NAN_BITS);
  if (whole < 2 * HIDDEN_BIT) return f64(whole);
  if (radix === 10) return convertLongDecimal(s, start, i, 0);
  if (popcount(radix) === 1) return parseLongBinary(s, start, i, ctz(radix));
  const mode = setRoundingToNearest();
  const result = parseLongRadix(s, start, i, radix);
  restoreRounding(mode);
  return result;
}

/** For a radix that is a power of two. @type {(string, i64, i64, i64) => f64} @cold */
function parseLongBinary(s, start, end, bitsPerDigit) {
  let significand = 0;
  let exponent = 0;
  for (let i = start; i < end; i++) {
    const digit = getDigitValue(charCodeAt(s, i));
    if (clz(significand) > bitsPerDigit + 2) {
      significand = (significand << bitsPerDigit) | digit;
    } else {
      significand |= i64(digit !== 0);
      exponent += bitsPerDigit;
    }
  }
  return roundToDouble(significand << 1, exponent - 1);
}

/**
 * The language allows an approximation, so this rounds at the same steps as Node.
 * @type {(string, i64, i64, i64) => f64} @cold
 */
function parseLongRadix(s, start, end, radix) {
  let result = 0.0;
  let i = start;
  while (charCodeAt(s, i) === char("0")) i++;
  while (i < end) {
    let group = 0;
    let weight = 1;
    for (; i < end && weight * radix <= MAX_GROUP_WEIGHT; weight *= radix) {
      group = group * radix + getDigitValue(charCodeAt(s, i++));
    }
    result = result * f64(weight) + f64(group);
  }
  return result;
}

/** The radix that a prefix such as 0x announces, else 10. @type {(string, i64, i64) => i64} @inline */
export function getPrefixRadix(s, start, end) {
  if (start + 1 >= end || charCodeAt(s, start) !== char("0")) return 10;
  const letter = charCodeAt(s, start + 1) | LOWER_CASE_BIT;
  return letter === char("x") ? 16 : letter === char("o") ? 8 : letter === char("b") ? 2 : 10;
}

/** The value of a string that is one decimal digit, else 10 or more. @type {(string) => i64} @inline */
function getSingleDigit(s) {
  return s.length === 1 ? (charCodeAt(s, 0) - char("0")) & 0xffff : NOT_A_DIGIT;
}

/** @type {(string) => number} @pure @hot */
export function stringToNumber(s) {
  return getSingleDigit(s) < 10 ? f64(getSingleDigit(s)) : parseNumericString(s);
}

/** @type {(string) => f64} @pure */
function parseNumericString(s) {
  const start = findTrimmedStart(s);
  if (start === s.length) return 0.0;
  const end = findTrimmedEnd(s);
  const radix = getPrefixRadix(s, start, end);
  return radix === 10 ? parseDecimal(s, start, end, true) : parseDigits(s, start + 2, end, radix, true);
}

/** @type {(string) => f64} @pure */
export function parseFloatPrefix(s) {
  return parseDecimal(s, findTrimmedStart(s), s.length, false);
}

/** A radix of 0 means 10, or 16 after 0x. @type {(string, i64) => number} @pure @hot */
export function parseIntegerPrefix(s, radix) {
  return (radix === 0 || radix === 10) && getSingleDigit(s) < 10 ? f64(getSingleDigit(s)) : parseSignedDigits(s, radix);
}

/** @type {(string, i64) => f64} @pure */
function parseSignedDigits(s, radix) {
  if (radix < 0 || radix === 1 || radix > 36) return bitsToFloat(NAN_BITS);
  const start = findTrimmedStart(s);
  const sign = peekCodeUnit(s, start, s.length);
  const first = start + i64(sign === char("-") || sign === char("+"));
  if ((radix === 0 || radix === 16) && getPrefixRadix(s, first, s.length) === 16) {
    return applySign(parseDigits(s, first + 2, s.length, 16, false), sign);
  }
  return applySign(parseDigits(s, first, s.length, radix === 0 ? 10 : radix, false), sign);
}
