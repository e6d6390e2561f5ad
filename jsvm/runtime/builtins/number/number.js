// Number, and the global functions on numbers.

import {
  NUMBER, UNDEFINED, isKind, math, rangeError, toNumber, toNumeric, toString, trap, typeError,
} from "jsvm:intrinsics";
import { toInteger } from "../../conversions.js";
import { bigIntToNumber } from "../../core/bigint/bigints.js";
import {
  numberToExponential, numberToFixed, numberToPrecision, numberToRadix,
} from "../../core/number/number-format.js";
import { parseFloatPrefix, parseIntegerPrefix } from "../../core/number/number-parse.js";
import { formatNumberInEnglish, isEnglish } from "../string/locale.js";
import { PRIMITIVE_VALUE, newWrapper, unwrapPrimitive } from "../object/wrappers.js";

const MAX_SAFE_INTEGER = 9007199254740991;
const MAX_DIGITS = 100;
/** Any element of an array of numbers. Undefined is as good as NaN to a test for finite ones, and needs no other. */
const NUMBER_OR_HOLE = NUMBER | UNDEFINED;

export function parseFloat(text) {
  return parseFloatPrefix(toString(text));
}

export function parseInt(text, radix) {
  if (typeof text === "number" && (radix === undefined || radix === 10) && text >= 1 && text <= MAX_SAFE_INTEGER) {
    return math("floor", text);
  }
  return parseIntegerPrefix(toString(text), radix === undefined ? 0 : radix | 0);
}

export function isNaN(value) {
  const number = toNumber(value);
  return number !== number;
}

export function isFinite(value) {
  return math("abs", value) < Infinity;
}

function getThisNumber(value) {
  if (typeof value === "number") return value;
  const number = unwrapPrimitive(value);
  if (typeof number === "number") return number;
  throw typeError("Number.prototype method requires that 'this' be a Number");
}

/** @callable */
export class Number {
  /** @prototype constant */
  static [PRIMITIVE_VALUE] = 0;

  constructor(value) {
    // A string gets its own conversion, since a conversion of several kinds speculates on numbers.
    const numeric = arguments.length === 0 ? 0 : typeof value === "string" ? toNumber(value) : toNumeric(value);
    const number = typeof numeric === "bigint" ? bigIntToNumber(numeric) : numeric;
    return new.target === undefined ? number : newWrapper(new.target.prototype, number);
  }

  static isFinite(value) {
    return isKind(value, NUMBER_OR_HOLE) && isFinite(value);
  }

  static isInteger(value) {
    return isKind(value, NUMBER_OR_HOLE) && value - math("trunc", value) === 0;
  }

  static isNaN(value) {
    return typeof value === "number" && value !== value;
  }

  static isSafeInteger(value) {
    return isKind(value, NUMBER_OR_HOLE) && math("abs", value) <= MAX_SAFE_INTEGER && math("trunc", value) === +value;
  }

  static parseFloat = parseFloat;
  static parseInt = parseInt;

  static MAX_VALUE = 1.7976931348623157e308;
  static MIN_VALUE = 5e-324;
  static NaN = NaN;
  static NEGATIVE_INFINITY = -Infinity;
  static POSITIVE_INFINITY = Infinity;
  static MAX_SAFE_INTEGER = MAX_SAFE_INTEGER;
  static MIN_SAFE_INTEGER = -MAX_SAFE_INTEGER;
  static EPSILON = 2.220446049250313e-16;

  toExponential(fractionDigits) {
    const number = getThisNumber(this);
    const scale = toInteger(fractionDigits);
    if (!isFinite(number)) return toString(number);
    if (scale < 0 || scale > MAX_DIGITS) throw rangeError("toExponential() argument must be between 0 and 100");
    return numberToExponential(number, fractionDigits === undefined ? 0 : scale + 1);
  }

  toFixed(fractionDigits) {
    const number = getThisNumber(this);
    const scale = toInteger(fractionDigits);
    if (scale < 0 || scale > MAX_DIGITS) throw rangeError("toFixed() digits argument must be between 0 and 100");
    return numberToFixed(number, scale);
  }

  toPrecision(precision) {
    const number = getThisNumber(this);
    const count = toInteger(precision);
    if (precision === undefined || !isFinite(number)) return toString(number);
    if (count < 1 || count > MAX_DIGITS) throw rangeError("toPrecision() argument must be between 1 and 100");
    return numberToPrecision(number, count);
  }

  toString(radix) {
    const number = getThisNumber(this);
    if (radix === undefined) return toString(number);
    const base = toInteger(radix);
    if (base < 2 || base > 36) throw rangeError("toString() radix must be between 2 and 36");
    return numberToRadix(number, base);
  }

  valueOf() {
    return getThisNumber(this);
  }

  /** @inline @length 0 */
  toLocaleString(locales, options) {
    const number = getThisNumber(this);
    if (!isEnglish(locales) || options !== undefined) trap("Intl");
    return formatNumberInEnglish(number);
  }
}
