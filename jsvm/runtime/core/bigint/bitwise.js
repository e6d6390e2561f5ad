// The bitwise operators on BigInts, and asIntN and asUintN. They act as if on two's complement with infinitely many
// bits, although a cell holds a sign and a magnitude.

import {
  MAX_BIGINT_BITS, allocateBigInt, areSingleLimbs, bigIntFromInt64, bigIntFromUint64, finishBigInt, getBitLength,
  getLimbs, getLowLimb, newSingleLimbBigInt, newTwoLimbBigInt, requireBitLength, truncateBigInt,
} from "./bigints.js";
import {
  LIMB_BITS, LIMB_BYTES, addLimb, countSignificantLimbs, funnelShiftLeft, getLimb, negateLimbs, setLimb,
  shiftLimbsLeft, shiftLimbsRight, skipLimbs,
} from "./limbs.js";

const AND = 0;
const OR = 1;
const XOR = 2;

/** @type {(i64, i64, i64) => i64} @inline @pure */
function combineBits(operator, a, b) {
  return operator === AND ? a & b : operator === OR ? a | b : a ^ b;
}

/** Limb `index` of the magnitude, which is 0 past the end. @type {(bigint, i64) => i64} @inline @pure */
function getExtendedLimb(x, index) {
  return index < x.length ? getLimb(getLimbs(x), index) : 0;
}

/** @type {(i64, bigint, bigint) => bigint} @allocates */
function combineBigInts(operator, a, b) {
  const sign = combineBits(operator, a.sign, b.sign);
  let length = max(a.length, b.length) - sign;
  if (operator === AND && a.sign === 0) length = min(length, a.length);
  if (operator === AND && b.sign === 0) length = min(length, b.length);
  length = max(length, 1);
  const result = allocateBigInt(length);
  // The two's complement of a negative operand is ~(magnitude - 1), and these are the borrows of that subtraction.
  let aBorrow = -a.sign;
  let bBorrow = -b.sign;
  for (let i = 0; i < length; i++) {
    const aLimb = getExtendedLimb(a, i);
    const bLimb = getExtendedLimb(b, i);
    setLimb(getLimbs(result), i, combineBits(operator, (aLimb - aBorrow) ^ a.sign, (bLimb - bBorrow) ^ b.sign));
    aBorrow &= i64(aLimb === 0);
    bBorrow &= i64(bLimb === 0);
  }
  if (sign !== 0) negateLimbs(getLimbs(result), length);
  return finishBigInt(result, length, sign);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function andBigInts(a, b) {
  const isUint64 = (b.length <= 1 && b.sign === 0) || (a.length <= 1 && a.sign === 0);
  return isUint64 ? newSingleLimbBigInt(truncateBigInt(a) & truncateBigInt(b), 0) : combineBigInts(AND, a, b);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function orBigInts(a, b) {
  const isUint64 = areSingleLimbs(a, b) && (a.sign | b.sign) === 0;
  return isUint64 ? newSingleLimbBigInt(getLowLimb(a) | getLowLimb(b), 0) : combineBigInts(OR, a, b);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function xorBigInts(a, b) {
  const isUint64 = areSingleLimbs(a, b) && (a.sign | b.sign) === 0;
  return isUint64 ? newSingleLimbBigInt(getLowLimb(a) ^ getLowLimb(b), 0) : combineBigInts(XOR, a, b);
}

/** The magnitude of `count`, saturated well above any bit length. @type {(bigint) => i64} @inline @pure */
function getShiftCount(count) {
  return count.length <= 1 && ult(getLowLimb(count), 2 * MAX_BIGINT_BITS) ? getLowLimb(count) : 2 * MAX_BIGINT_BITS;
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function shiftBigIntLeft(x, count) {
  return count.sign === 0 ? multiplyByPowerOfTwo(x, getShiftCount(count)) : divideByPowerOfTwo(x, getShiftCount(count));
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function shiftBigIntRight(x, count) {
  return count.sign === 0 ? divideByPowerOfTwo(x, getShiftCount(count)) : multiplyByPowerOfTwo(x, getShiftCount(count));
}

/** x * 2 ** count, for a `count` that is not negative. @type {(bigint, i64) => bigint} @allocates */
export function multiplyByPowerOfTwo(x, count) {
  if (x.length <= 1 && count < LIMB_BITS) {
    return newTwoLimbBigInt(funnelShiftLeft(0, getLowLimb(x), count), getLowLimb(x) << count, x.sign);
  }
  if (x.length === 0) return x;
  requireBitLength(getBitLength(x) + count);
  const zeroCount = count >> 6;
  const length = zeroCount + x.length + 1;
  const result = allocateBigInt(length);
  const limbs = getLimbs(result);
  if (zeroCount > 0) fill(limbs, 0, zeroCount * LIMB_BYTES);
  setLimb(limbs, length - 1, shiftLimbsLeft(skipLimbs(limbs, zeroCount), getLimbs(x), x.length, count & 63));
  return finishBigInt(result, length, x.sign);
}

/** floor(x / 2 ** count), for a `count` that is not negative. @type {(bigint, i64) => bigint} @allocates */
export function divideByPowerOfTwo(x, count) {
  const droppedCount = count >> 6;
  const length = x.length - droppedCount;
  if (length <= 0) return newSingleLimbBigInt(-x.sign, x.sign);
  const source = skipLimbs(getLimbs(x), droppedCount);
  if (length === 1 && x.sign === 0) return newSingleLimbBigInt(getLimb(source, 0) >>> count, 0);
  const result = allocateBigInt(length + 1);
  shiftLimbsRight(getLimbs(result), source, length, count & 63);
  setLimb(getLimbs(result), length, 0);
  const lostBits = getLimb(source, 0) & ((1 << count) - 1);
  if (x.sign !== 0 && (lostBits !== 0 || countSignificantLimbs(getLimbs(x), droppedCount) > 0)) {
    addLimb(getLimbs(result), length + 1, 1);
  }
  return finishBigInt(result, length + 1, x.sign);
}

/** BigInt.asUintN. @type {(i64, bigint) => bigint} @hot @allocates */
export function wrapBigIntUnsigned(bitCount, x) {
  if (!ult(bitCount - 1, LIMB_BITS)) return wrapLongBigInt(bitCount, x, false);
  return bigIntFromUint64(truncateBigInt(x) & (-1 >>> (LIMB_BITS - bitCount)));
}

/** BigInt.asIntN. @type {(i64, bigint) => bigint} @hot @allocates */
export function wrapBigIntSigned(bitCount, x) {
  if (!ult(bitCount - 1, LIMB_BITS)) return wrapLongBigInt(bitCount, x, true);
  return bigIntFromInt64((truncateBigInt(x) << (LIMB_BITS - bitCount)) >> (LIMB_BITS - bitCount));
}

/** @type {(i64, bigint, bool) => bigint} @allocates */
function wrapLongBigInt(bitCount, x, isSigned) {
  if (bitCount === 0) return newSingleLimbBigInt(0, 0);
  if (getBitLength(x) < bitCount && (isSigned || x.sign === 0)) return x;
  requireBitLength(bitCount);
  const length = (bitCount + LIMB_BITS - 1) >> 6;
  const result = allocateBigInt(length);
  const limbs = getLimbs(result);
  for (let i = 0; i < length; i++) setLimb(limbs, i, getExtendedLimb(x, i));
  if (x.sign !== 0) negateLimbs(limbs, length);
  const unusedBits = length * LIMB_BITS - bitCount;
  const sign = isSigned ? (getLimb(limbs, length - 1) << unusedBits) >> 63 : 0;
  if (sign !== 0) negateLimbs(limbs, length);
  setLimb(limbs, length - 1, getLimb(limbs, length - 1) & (-1 >>> unusedBits));
  return finishBigInt(result, length, sign);
}
