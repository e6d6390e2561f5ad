// BigInt cells: allocation, comparison, hashing, and conversion to and from integers and doubles.

import { BIGINT } from "jsvm:intrinsics";
import { BIG_INT_SHAPE, BigIntCell } from "../cells.js";
import { allocateUninitializedBytes } from "../gc/heap.js";
import { mixBits } from "../hashing.js";
import { roundToDouble } from "../number/number-parse.js";
import { getSignificand, getUnitExponent } from "../number/number-scale.js";
import { isCellOfKind, isStrictlyEqual, isTruthy } from "../values.js";
import {
  LIMB_BITS, LIMB_BYTES, compareLimbs, countSignificantLimbs, funnelShiftLeft, getLimb, setLimb,
} from "./limbs.js";

/** The same limit as Node's. */
export const MAX_BIGINT_BITS = 1 << 30;
const MAX_SAFE_MAGNITUDE = 1 << 53;

/** @type {(bigint) => ptr} @inline @pure */
export function getLimbs(x) {
  return x + sizeOf(BigIntCell);
}

/** The low 64 bits of the magnitude. @type {(bigint) => i64} @inline @pure */
export function getLowLimb(x) {
  return getLimb(getLimbs(x), 0);
}

/** Whether both magnitudes are below 2 ** 64. @type {(bigint, bigint) => bool} @inline @pure */
export function areSingleLimbs(a, b) {
  return (a.length | b.length) <= 1;
}

/** The number of bits in the magnitude. @type {(bigint) => i64} @inline @pure */
export function getBitLength(x) {
  const length = max(x.length, 1);
  return length * LIMB_BITS - clz(getLimb(getLimbs(x), length - 1));
}

/** `bitCount` is unsigned. @type {(i64) => void} @inline */
export function requireBitLength(bitCount) {
  if (unlikely(ult(MAX_BIGINT_BITS, bitCount))) throw rangeError("Maximum BigInt size exceeded");
}

/** A cell with `length` uninitialized limbs, at least 1, for `finishBigInt`. @type {(i64) => bigint} @inline */
export function allocateBigInt(length) {
  const result = BigIntCell(allocateUninitializedBytes(sizeOf(BigIntCell) + length * LIMB_BYTES));
  result.shape = BIG_INT_SHAPE;
  return result;
}

/** Sets the header of `x`, whose first `length` limbs are written. @type {(bigint, i64, i64) => bigint} @inline */
export function finishBigInt(x, length, sign) {
  const significantLength = countSignificantLimbs(getLimbs(x), length);
  x.length = significantLength;
  x.sign = select(significantLength === 0, 0, sign);
  return x;
}

/** `magnitude` is unsigned, and `sign` is 0 or -1. @type {(i64, i64) => bigint} @inline */
export function newSingleLimbBigInt(magnitude, sign) {
  const result = allocateBigInt(1);
  result.length = i64(magnitude !== 0);
  result.sign = sign & -i64(magnitude !== 0);
  setLimb(getLimbs(result), 0, magnitude);
  return result;
}

/** @type {(i64, i64, i64) => bigint} @inline */
export function newTwoLimbBigInt(high, low, sign) {
  const result = allocateBigInt(2);
  result.length = select(high !== 0, 2, i64(low !== 0));
  result.sign = sign & -i64((high | low) !== 0);
  setLimb(getLimbs(result), 0, low);
  setLimb(getLimbs(result), 1, high);
  return result;
}

/** Negates `bits` if `sign` is -1. @type {(i64, i64) => i64} @inline @pure */
function applyIntegerSign(bits, sign) {
  return (bits ^ sign) - sign;
}

/** @type {(i64) => bigint} @hot @allocates */
export function bigIntFromInt64(bits) {
  return newSingleLimbBigInt(applyIntegerSign(bits, bits >> 63), bits >> 63);
}

/** @type {(i64) => bigint} @hot @allocates */
export function bigIntFromUint64(bits) {
  return newSingleLimbBigInt(bits, 0);
}

/** `x` modulo 2 ** 64. @type {(bigint) => i64} @hot @pure */
export function truncateBigInt(x) {
  return applyIntegerSign(getLowLimb(x), x.sign);
}

/** `x` is finite and an integer. @type {(f64) => bigint} @hot @allocates */
export function numberToBigInt(x) {
  return unlikely(abs(x) >= 2.0 ** 63) ? largeNumberToBigInt(x) : bigIntFromInt64(i64(x));
}

/** @type {(f64) => bigint} @allocates */
function largeNumberToBigInt(x) {
  const exponent = getUnitExponent(x);
  const zeroCount = exponent >> 6;
  const result = allocateBigInt(zeroCount + 2);
  fill(getLimbs(result), 0, zeroCount * LIMB_BYTES);
  setLimb(getLimbs(result), zeroCount, getSignificand(x) << exponent);
  setLimb(getLimbs(result), zeroCount + 1, funnelShiftLeft(0, getSignificand(x), exponent & 63));
  return finishBigInt(result, zeroCount + 2, floatToBits(x) >> 63);
}

/**
 * Whether the magnitude is small enough for a double to hold every integer up to it.
 * @type {(bigint) => bool} @inline @pure
 */
export function isSafeBigInt(x) {
  return x.length <= 1 && ult(getLowLimb(x), MAX_SAFE_MAGNITUDE);
}

/** The nearest double. @type {(bigint) => number} @hot @pure */
export function bigIntToNumber(x) {
  return isSafeBigInt(x) ? f64(truncateBigInt(x)) : roundBigInt(x);
}

/** @type {(bigint) => f64} @pure */
function roundBigInt(x) {
  const limbs = getLimbs(x);
  const top = getLimb(limbs, x.length - 1);
  const second = x.length > 1 ? getLimb(limbs, x.length - 2) : 0;
  const leading = funnelShiftLeft(top, second, clz(top));
  const isInexact = (leading & 3) !== 0 || second << clz(top) !== 0 || countSignificantLimbs(limbs, x.length - 2) > 0;
  return copySign(roundToDouble((leading >>> 2) | i64(isInexact), getBitLength(x) - 62), f64(x.sign));
}

/** Negative, zero or positive. @type {(bigint, bigint) => i64} @inline @pure */
export function compareMagnitudes(a, b) {
  return a.length === b.length ? compareLimbs(getLimbs(a), getLimbs(b), a.length) : a.length - b.length;
}

/** Negative, zero or positive. @type {(bigint, bigint) => i64} @hot @pure */
export function compareBigInts(a, b) {
  return a.sign === b.sign ? applyIntegerSign(compareMagnitudes(a, b), a.sign) : a.sign - b.sign;
}

/** A number with the sign of x - y, or NaN if `y` is NaN. @type {(bigint, f64) => f64} @allocates */
export function compareBigIntToNumber(x, y) {
  if (!(abs(y) < Infinity)) return -y;
  const rounded = bigIntToNumber(x);
  if (rounded !== y) return select(rounded < y, -1.0, 1.0);
  return isSafeBigInt(x) ? 0.0 : f64(compareBigInts(x, numberToBigInt(y)));
}

/** @type {(bigint, bigint) => bool} @hot @pure */
export function areBigIntsEqual(a, b) {
  if (getLowLimb(a) !== getLowLimb(b) || a.length !== b.length || a.sign !== b.sign) return false;
  return a.length <= 1 || compareBigInts(a, b) === 0;
}

/** `isStrictlyEqual` for operands that may both be BigInts. @type {(value, value) => bool} @hot @pure */
export function isStrictlyEqualWithBigInts(a, b) {
  return isCellOfKind(a, BIGINT) && isCellOfKind(b, BIGINT) ? areBigIntsEqual(a, b) : isStrictlyEqual(a, b);
}

/** `isTruthy` for a value that may be a BigInt. @type {(value) => bool} @hot @pure */
export function isTruthyWithBigInts(v) {
  return isCellOfKind(v, BIGINT) ? BigIntCell(v).length !== 0 : isTruthy(v);
}

/** A hash below 2 ** 31, for Map and Set. @type {(bigint) => i64} @pure */
export function hashBigIntKey(x) {
  let hash = x.sign;
  for (let i = 0; i < x.length; i++) {
    const limb = getLimb(getLimbs(x), i);
    hash = mixBits((hash << 31) + (limb ^ (limb >>> 32)));
  }
  return mixBits(hash);
}
