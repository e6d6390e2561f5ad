// The arithmetic operators on BigInts. Each has a fast path for operands of one limb.
//
// Only operators that can multiply the bit length check MAX_BIGINT_BITS, so addition never throws.

import { reduceTwoLimbs, divideLimbs } from "./division.js";
import {
  allocateBigInt, areSingleLimbs, bigIntFromInt64, compareMagnitudes, finishBigInt, getBitLength, getLimbs, getLowLimb,
  newSingleLimbBigInt, newTwoLimbBigInt, requireBitLength,
} from "./bigints.js";
import { multiplyByPowerOfTwo, divideByPowerOfTwo } from "./bitwise.js";
import { isFoldableDivisor, reduceByFolding } from "./folding.js";
import { LIMB_BITS, LIMB_BYTES, UNROLLED_LIMBS, addLimbs, getLimb, setLimb, subtractLimbs } from "./limbs.js";
import { multiplyLimbs } from "./multiplication.js";

/** @type {(bigint) => bigint} @allocates */
export function negateBigInt(x) {
  if (x.length <= 1) return newSingleLimbBigInt(getLowLimb(x), ~x.sign);
  const result = allocateBigInt(x.length);
  copy(getLimbs(result), getLimbs(x), x.length * LIMB_BYTES);
  return finishBigInt(result, x.length, ~x.sign);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function addBigInts(a, b) {
  return addWithSign(a, b, b.sign);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function subtractBigInts(a, b) {
  return addWithSign(a, b, ~b.sign);
}

/** The sum of `a` and the magnitude of `b` with the sign `bSign`. @type {(bigint, bigint, i64) => bigint} @inline */
function addWithSign(a, b, bSign) {
  if (areSingleLimbs(a, b)) {
    const first = getLowLimb(a);
    const second = getLowLimb(b);
    if (a.sign !== bSign) {
      const isFlipped = ult(first, second);
      return newSingleLimbBigInt(select(isFlipped, second - first, first - second), select(isFlipped, bSign, a.sign));
    }
    if (!unlikely(ult(first + second, first))) return newSingleLimbBigInt(first + second, bSign);
  }
  return a.sign === bSign ? addMagnitudes(a, b) : subtractMagnitudes(a, b);
}

/** abs(a) + abs(b), with the sign of `a`. @type {(bigint, bigint) => bigint} @allocates */
function addMagnitudes(a, b) {
  const longer = select(a.length < b.length, b, a);
  const shorter = select(a.length < b.length, a, b);
  const length = longer.length;
  const result = allocateBigInt(length + 1);
  const carry = addLimbs(getLimbs(result), getLimbs(longer), length, getLimbs(shorter), shorter.length);
  setLimb(getLimbs(result), length, carry);
  result.length = length + carry;
  result.sign = a.sign;
  return result;
}

/** abs(a) - abs(b), negated if `a` is negative. @type {(bigint, bigint) => bigint} @allocates */
function subtractMagnitudes(a, b) {
  const isFlipped = compareMagnitudes(a, b) < 0;
  const larger = select(isFlipped, b, a);
  const smaller = select(isFlipped, a, b);
  const result = allocateBigInt(larger.length);
  subtractLimbs(getLimbs(result), getLimbs(larger), larger.length, getLimbs(smaller), smaller.length);
  return finishBigInt(result, larger.length, a.sign ^ -i64(isFlipped));
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function multiplyBigInts(a, b) {
  if (!areSingleLimbs(a, b)) return multiplyLongBigInts(a, b);
  return newTwoLimbBigInt(umulh(getLowLimb(a), getLowLimb(b)), getLowLimb(a) * getLowLimb(b), a.sign ^ b.sign);
}

/** @type {(bigint, bigint) => bigint} @allocates */
function multiplyLongBigInts(a, b) {
  if (a.length === 0) return a;
  if (b.length === 0) return b;
  const length = a.length + b.length;
  requireBitLength((length - 1) * LIMB_BITS);
  const result = allocateBigInt(length);
  multiplyLimbs(getLimbs(result), getLimbs(a), a.length, getLimbs(b), b.length);
  return finishBigInt(result, length, a.sign ^ b.sign);
}

/** @type {(bigint) => void} @inline */
function requireDivisor(divisor) {
  if (unlikely(divisor.length === 0)) throw rangeError("Division by zero");
}

/** Truncates toward zero. @type {(bigint, bigint) => bigint} @allocates */
export function divideBigInts(a, b) {
  requireDivisor(b);
  if (areSingleLimbs(a, b)) return newSingleLimbBigInt(udiv(getLowLimb(a), getLowLimb(b)), a.sign ^ b.sign);
  if (a.length < b.length) return newSingleLimbBigInt(0, 0);
  const length = a.length - b.length + 1;
  const result = allocateBigInt(length);
  divideLimbs(getLimbs(result), 0, getLimbs(a), a.length, getLimbs(b), b.length);
  return finishBigInt(result, length, a.sign ^ b.sign);
}

/** The result has the sign of `a`. @type {(bigint, bigint) => bigint} @allocates */
export function computeBigIntRemainder(a, b) {
  requireDivisor(b);
  const divisor = getLowLimb(b);
  if (areSingleLimbs(a, b)) return newSingleLimbBigInt(urem(getLowLimb(a), divisor), a.sign);
  if (a.length === 2 && b.length === 1 && ult(getLimb(getLimbs(a), 1), divisor)) {
    return newSingleLimbBigInt(reduceTwoLimbs(getLimb(getLimbs(a), 1), getLowLimb(a), divisor), a.sign);
  }
  return compareMagnitudes(a, b) < 0 ? a : computeLongRemainder(a, b);
}

/** For abs(a) >= abs(b). @type {(bigint, bigint) => bigint} @allocates */
function computeLongRemainder(a, b) {
  const length = b.length;
  const dividend = getLimbs(a);
  const divisor = getLimbs(b);
  const result = allocateBigInt(length);
  const remainder = getLimbs(result);
  if (a.length === length && ult(getLimb(dividend, length - 1) >>> 1, getLimb(divisor, length - 1))) {
    subtractLimbs(remainder, dividend, length, divisor, length); // The quotient is 1, as after a modular addition.
  } else if (length === 1 || a.length > 2 * length || !isFoldableDivisor(divisor, length)) {
    divideLimbs(0, remainder, dividend, a.length, divisor, length);
  } else if (length === UNROLLED_LIMBS && a.length === 2 * UNROLLED_LIMBS) {
    reduceByFolding(remainder, dividend, 2 * UNROLLED_LIMBS, divisor, UNROLLED_LIMBS);
  } else {
    reduceByFolding(remainder, dividend, a.length, divisor, length);
  }
  return finishBigInt(result, length, a.sign);
}

/** @type {(bigint, bigint) => bigint} @allocates */
export function exponentiateBigInt(base, exponent) {
  if (exponent.sign !== 0) throw rangeError("Exponent must be non-negative");
  const count = getLowLimb(exponent);
  if (exponent.length === 0) return bigIntFromInt64(1);
  if (getBitLength(base) <= 1) return newSingleLimbBigInt(getLowLimb(base), base.sign & -(count & 1));
  requireBitLength(exponent.length > 1 ? -1 : count);
  // A lower bound, from log2(1 + f) >= f for the fraction f after the leading bit.
  const top = getLimb(getLimbs(base), base.length - 1);
  const fractionBits = (((top << clz(top)) << 1) >>> 32) * count;
  requireBitLength((getBitLength(base) - 1) * count + (fractionBits >>> 32) + 1);

  // Factors of two become one shift at the end.
  let zeroCount = 0;
  while (getLimb(getLimbs(base), zeroCount >> 6) === 0) zeroCount += LIMB_BITS;
  zeroCount += ctz(getLimb(getLimbs(base), zeroCount >> 6));
  const factor = zeroCount === 0 ? base : divideByPowerOfTwo(base, zeroCount);
  let power = factor;
  for (let bit = 62 - clz(count); bit >= 0; bit--) {
    power = multiplyBigInts(power, power);
    if (((count >> bit) & 1) !== 0) power = multiplyBigInts(power, factor);
  }
  return zeroCount === 0 ? power : multiplyByPowerOfTwo(power, zeroCount * count);
}
