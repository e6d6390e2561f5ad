// Multiplication of limb arrays: schoolbook, Karatsuba or a number-theoretic transform, by size. `product` has
// `aLength + bLength` limbs and overlaps neither operand, and both lengths are at least 1.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { pollInterrupt } from "../host/interrupts.js";
import {
  LIMB_BYTES, UNROLLED_LIMBS, addLimbMultiple, addLimbs, compareLimbs, countSignificantLimbs, getLimb, multiplyByLimb,
  setLimb, skipLimbs, subtractLimbs,
} from "./limbs.js";
import { multiplyByTransform } from "./transform.js";

/** The length of the shorter operand from which each method is the fastest. */
const MIN_KARATSUBA_LIMBS = 24;
const MIN_TRANSFORM_LIMBS = 2800;

/** @type {(ptr, ptr, i64, ptr, i64) => void} @inline */
export function multiplyLimbs(product, a, aLength, b, bLength) {
  if (unlikely(min(aLength, bLength) >= MIN_KARATSUBA_LIMBS)) multiplyLongLimbs(product, a, aLength, b, bLength);
  else multiplySchoolbook(product, a, aLength, b, bLength);
}

/** @type {(ptr, ptr, i64, ptr, i64) => void} */
function multiplySchoolbook(product, a, aLength, b, bLength) {
  const longer = select(aLength < bLength, b, a);
  const shorter = select(aLength < bLength, a, b);
  const length = max(aLength, bLength);
  if (length === UNROLLED_LIMBS) multiplyRows(product, longer, UNROLLED_LIMBS, shorter, min(aLength, bLength));
  else multiplyRows(product, longer, length, shorter, min(aLength, bLength));
}

/** Adds a multiple of `a` for each limb of `b`. @type {(ptr, ptr, i64, ptr, i64) => void} @inline */
function multiplyRows(product, a, aLength, b, bLength) {
  setLimb(product, aLength, multiplyByLimb(product, a, aLength, getLimb(b, 0), 0));
  for (let i = 1; i < bLength; i++) {
    setLimb(product, aLength + i, addLimbMultiple(skipLimbs(product, i), a, aLength, getLimb(b, i)));
  }
}

/** @type {(ptr, ptr, i64, ptr, i64) => void} */
function multiplyLongLimbs(product, a, aLength, b, bLength) {
  if (min(aLength, bLength) >= MIN_TRANSFORM_LIMBS) return multiplyByTransform(product, a, aLength, b, bLength);
  // Each level of the recursion takes about its own length, which halves, and the last takes twice that.
  const scratch = allocateUninitializedBytes((3 * max(aLength, bLength) + 64) * LIMB_BYTES);
  multiplyKaratsuba(product, a, aLength, b, bLength, scratch);
}

/** @type {(ptr, ptr, i64, ptr, i64, ptr) => void} */
function multiplyKaratsuba(product, a, aLength, b, bLength, scratch) {
  if (aLength < bLength) return multiplyKaratsuba(product, b, bLength, a, aLength, scratch);
  if (bLength < MIN_KARATSUBA_LIMBS) return multiplySchoolbook(product, a, aLength, b, bLength);
  pollInterrupt();
  const half = (aLength + 1) >> 1;
  const upperLength = aLength + bLength - half;
  const upperProduct = skipLimbs(product, half);
  if (bLength <= half) {
    multiplyKaratsuba(product, a, half, b, bLength, scratch);
    multiplyKaratsuba(scratch, skipLimbs(a, half), aLength - half, b, bLength, skipLimbs(scratch, upperLength));
    addLimbs(upperProduct, scratch, upperLength, upperProduct, bLength);
    return;
  }

  // a0 * b1 + a1 * b0 = a0 * b0 + a1 * b1 - (a0 - a1) * (b0 - b1). `product` holds the differences until it is needed.
  const isNegative = subtractHalves(product, a, aLength, half) !== subtractHalves(upperProduct, b, bLength, half);
  const middle = skipLimbs(scratch, 2 * half);
  const highProduct = skipLimbs(product, 2 * half);
  multiplyKaratsuba(scratch, product, half, upperProduct, half, middle);
  multiplyKaratsuba(product, a, half, b, half, middle);
  multiplyKaratsuba(highProduct, skipLimbs(a, half), aLength - half, skipLimbs(b, half), bLength - half, middle);
  setLimb(middle, 2 * half, addLimbs(middle, product, 2 * half, highProduct, upperLength - half));
  if (isNegative) addLimbs(middle, middle, 2 * half + 1, scratch, 2 * half);
  else subtractLimbs(middle, middle, 2 * half + 1, scratch, 2 * half);
  addLimbs(upperProduct, upperProduct, upperLength, middle, min(2 * half + 1, upperLength));
}

/**
 * Writes `half` limbs of the absolute difference between the low `half` limbs of `a` and its other limbs. Returns
 * whether the low part is the smaller.
 * @type {(ptr, ptr, i64, i64) => bool}
 */
function subtractHalves(result, a, length, half) {
  const high = skipLimbs(a, half);
  const highLength = length - half;
  if (countSignificantLimbs(a, half) > highLength || compareLimbs(a, high, highLength) >= 0) {
    subtractLimbs(result, a, half, high, highLength);
    return false;
  }
  subtractLimbs(result, high, highLength, a, highLength);
  for (let i = highLength; i < half; i++) setLimb(result, i, 0);
  return true;
}
