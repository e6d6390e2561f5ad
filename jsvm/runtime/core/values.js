// Tagged values, and the numeric operations that compiled code calls instead of expanding inline. ir/model.py defines
// the encoding.

import {
  DOUBLE_OFFSET, FALSE_BITS, FIRST_INTEGER, FIRST_POINTER, FLOAT_HOLE_BITS, FLOAT_UNDEFINED_BITS, INTEGER_BIAS,
  NAN_BITS, STRING, TRUE_BITS, HOLE, FALSE, NULL, NUMBER, TRUE, UNDEFINED,
} from "jsvm:intrinsics";
import { Cell, STRING_SHAPE, StringCell } from "./cells.js";
import { stringsEqual } from "./string/strings.js";

const fmod = extern("fmod", "(f64, f64) => f64", "pure");

export const NEGATIVE_ZERO = 0x8000000000000000n + DOUBLE_OFFSET;
const TWO_TO_31 = 2147483648.0;
const TWO_TO_63 = 9223372036854775808.0;

/** @type {(value) => bool} @inline @pure */
export function isInteger(v) {
  return ule(FIRST_INTEGER, v);
}

/** @type {(value) => bool} @inline @pure */
export function isNumber(v) {
  return ule(DOUBLE_OFFSET, v);
}

/** @type {(value) => bool} @inline @pure */
export function isCell(v) {
  return ult(v - FIRST_POINTER, DOUBLE_OFFSET - FIRST_POINTER);
}

/** @type {(value, i64) => bool} @hot @pure */
export function isCellOfKind(v, kinds) {
  return isCell(v) && (Cell(v).shape.kind & kinds) !== 0;
}

/** @type {(value) => i64} @hot @pure */
export function getValueKind(v) {
  if (isNumber(v)) return NUMBER;
  if (isCell(v)) return Cell(v).shape.kind;
  if (v === undefined) return UNDEFINED;
  if (v === null) return NULL;
  if (v === hole) return HOLE;
  return v === TRUE_BITS ? TRUE : FALSE;
}

/** @type {(bool) => value} @inline @pure */
export function boxBoolean(truth) {
  return FALSE_BITS + i64(truth);
}

/** @type {(i64) => value} @hot @pure */
export function boxInteger(integer) {
  const boxed = integer + INTEGER_BIAS;
  return unlikely(!isInteger(boxed)) ? floatToBits(f64(integer)) + DOUBLE_OFFSET : boxed;
}

/** @type {(f64) => value} @hot @pure */
export function boxFloat(x) {
  const bits = floatToBits(x);
  const integer = i64(x);
  // `unlikely` keeps these as branches, so the result has no data dependency on the integer conversion.
  if (unlikely(floatToBits(f64(integer)) === bits) && isInteger(integer + INTEGER_BIAS)) return integer + INTEGER_BIAS;
  if (unlikely(x !== x)) return NAN_BITS + DOUBLE_OFFSET;
  return bits + DOUBLE_OFFSET;
}

/** @type {(value) => i64} @inline @pure */
export function unboxInteger(v) {
  return v - INTEGER_BIAS;
}

/** Undefined and `hole` give the NaNs that represent them in a float slot. @type {(value) => f64} @hot @pure */
export function unboxNumber(v) {
  return isInteger(v) ? f64(unboxInteger(v)) : bitsToFloat(v - DOUBLE_OFFSET);
}

/** ToNumber of a number, a boolean, null or undefined. @type {(value) => f64} @hot @pure */
export function simpleToNumber(v) {
  if (isNumber(v) || v === undefined) return unboxNumber(v);
  return v === TRUE_BITS ? 1.0 : 0.0;
}

/** @type {(i64) => value} @hot @pure */
export function floatSlotToValue(bits) {
  if (bits === FLOAT_UNDEFINED_BITS) return undefined;
  return bits === FLOAT_HOLE_BITS ? hole : boxFloat(bitsToFloat(bits));
}

/** @type {(value) => i64} @hot @pure */
export function valueToFloatSlot(v) {
  return floatToBits(unboxNumber(v));
}

/** @type {(f64) => i64} @hot @pure */
export function toInt32(x) {
  if (unlikely(!(abs(x) < TWO_TO_63))) return hugeToInt32(floatToBits(x));
  return i32(i64(x));
}

/** @type {(f64) => f64} @hot @pure */
export function toInt32AsFloat(x) {
  if (unlikely(!(abs(x) < TWO_TO_31))) return f64(toInt32(x));
  return trunc(x) + 0.0;
}

/** For 2**63 and beyond, the infinities and NaN. @type {(i64) => i64} @inline @pure */
function hugeToInt32(bits) {
  const shift = ((bits >>> 52) & 0x7ff) - 1075;
  const low = select(shift < 32, bits << (shift & 63), 0);
  return i32(select(bits < 0, -low, low));
}

/** @type {(f64) => i64} @inline @pure */
export function toClamped(x) {
  const atLeastZero = select(x > 0, x, 0.0);
  // Adding 2**52 rounds half to even, and leaves the integer in the low bits.
  return floatToBits(select(atLeastZero < 255, atLeastZero, 255.0) + 4503599627370496.0) & 255;
}

/** @type {(value) => bool} @hot @pure */
export function isTruthy(v) {
  if (isNumber(v)) return isTruthyNumber(v);
  if (!isCell(v)) return v === TRUE_BITS;
  return Cell(v).shape.kind !== STRING || StringCell(v).length !== 0;
}

/** `isTruthy` for a number or undefined. @type {(value) => bool} @inline @pure */
export function isTruthyNumber(v) {
  if (isInteger(v)) return v !== INTEGER_BIAS; // A later test for an integer can then reuse this one.
  return isNumber(v) && v !== NEGATIVE_ZERO && v !== NAN_BITS + DOUBLE_OFFSET;
}

/** `isTruthy` for a string, a boolean, null or undefined. @type {(value) => bool} @hot @pure */
export function isTruthyStringOrOddball(v) {
  return ule(FIRST_POINTER, v) ? StringCell(v).length !== 0 : v === TRUE_BITS;
}

/** @type {(value, value) => bool} @hot @pure */
export function isStrictlyEqual(a, b) {
  if (a === b) return a !== NAN_BITS + DOUBLE_OFFSET;
  if (isNumber(a)) return areOppositeZeros(a, b);
  return isCellOfKind(a, STRING) && isCellOfKind(b, STRING) && stringsEqual(a, b);
}

/**
 * Strict equality where each operand is a string, a boolean, null or undefined.
 * @type {(value, value) => bool} @hot @pure
 */
export function isSameStringOrOddball(a, b) {
  return a === b || (ule(FIRST_POINTER, a) && ule(FIRST_POINTER, b) && stringsEqual(a, b));
}

/** @type {(value, string) => bool} @hot @pure */
export function isEqualToString(a, text) {
  return isCell(a) && Cell(a).shape === STRING_SHAPE && stringsEqual(a, text);
}

/** Strict equality where each operand is a number or undefined. @type {(value, value) => bool} @hot @pure */
export function isSameNumber(a, b) {
  if (a === b) return a !== NAN_BITS + DOUBLE_OFFSET;
  return areOppositeZeros(a, b);
}

/** Numbers are canonical, so no others are equal with different bits. @type {(value, value) => bool} @inline @pure */
function areOppositeZeros(a, b) {
  return unlikely((a ^ b) === (INTEGER_BIAS ^ NEGATIVE_ZERO)) && (a === INTEGER_BIAS || b === INTEGER_BIAS);
}

/**
 * Operands are usually integers, and integer division is much faster than fmod.
 * @type {(f64, f64) => f64} @hot @pure
 */
export function floatRemainder(dividend, divisor) {
  const a = i64(dividend);
  const b = i64(divisor);
  if (f64(a) === dividend && f64(b) === divisor && b > 0 && abs(dividend) < TWO_TO_63 && divisor < TWO_TO_63) {
    return copySign(f64(a % b), dividend);
  }
  return abs(dividend) < abs(divisor) ? dividend : fmod(dividend, divisor);
}

/** @type {(f64) => f64} @inline @pure */
export function mathRound(x) {
  const above = ceil(x);
  return select(above - 0.5 > x, above - 1.0, above);
}

/** ToIntegerOrInfinity. Adding 0 turns -0 into 0. @type {(f64) => f64} @inline @pure */
export function mathInteger(x) {
  return select(x === x, trunc(x) + 0.0, 0.0);
}

/**
 * The two selects differ only for NaN and for zeros of opposite sign, where the bitwise or of their results is NaN or
 * -0.
 * @type {(f64, f64) => f64} @hot @pure
 */
export function mathMin(a, b) {
  return bitsToFloat(floatToBits(select(a < b, a, b)) | floatToBits(select(b < a, b, a)));
}

/** The bitwise and of opposite zeros is 0, but it may lose a NaN. @type {(f64, f64) => f64} @hot @pure */
export function mathMax(a, b) {
  const larger = bitsToFloat(floatToBits(select(a > b, a, b)) & floatToBits(select(b > a, b, a)));
  return select(a === a && b === b, larger, a + b);
}
