// Linear-time operations on natural numbers stored as arrays of unsigned 64-bit limbs, least significant first.
// Unless a function says otherwise, `result` may be the same array as an operand, but must not partly overlap one.

export const LIMB_BITS = 64;
export const LIMB_BYTES = 8;
/** Operands of 256 bits are the most common above one limb, so they get loops of constant length. */
export const UNROLLED_LIMBS = 4;

/** @type {(ptr, i64) => i64} @inline */
export function getLimb(limbs, index) {
  return load(i64, limbs, index);
}

/** @type {(ptr, i64, i64) => void} @inline */
export function setLimb(limbs, index, limb) {
  store(i64, limbs, index, limb);
}

/** The address of the limb at `index`. @type {(ptr, i64) => ptr} @inline @pure */
export function skipLimbs(limbs, index) {
  return limbs + index * LIMB_BYTES;
}

/** `length` without the leading zero limbs. @type {(ptr, i64) => i64} @inline */
export function countSignificantLimbs(limbs, length) {
  let count = length;
  while (count > 0 && getLimb(limbs, count - 1) === 0) count--;
  return count;
}

/** -1, 0 or 1, for two arrays of `length` limbs. @type {(ptr, ptr, i64) => i64} @inline */
export function compareLimbs(a, b, length) {
  for (let i = length - 1; i >= 0; i--) {
    if (getLimb(a, i) !== getLimb(b, i)) return select(ult(getLimb(a, i), getLimb(b, i)), -1, 1);
  }
  return 0;
}

/**
 * Adds or subtracts at one index, and returns the carry or the borrow.
 * @type {(bool, ptr, i64, i64, i64, i64) => i64} @inline
 */
function combineLimb(isSubtraction, result, index, a, b, carry) {
  const partial = isSubtraction ? a - b : a + b;
  const overflows = isSubtraction ? ult(a, b) : ult(partial, a);
  setLimb(result, index, isSubtraction ? partial - carry : partial + carry);
  return i64(overflows | (isSubtraction ? ult(partial, carry) : ult(partial + carry, partial)));
}

/** @type {(bool, ptr, ptr, i64, ptr, i64) => i64} @inline */
function combineLimbs(isSubtraction, result, a, aLength, b, bLength) {
  let carry = 0;
  let i = 0;
  // Within one iteration, LLVM keeps the carry in the processor's flag.
  for (; i + 4 <= bLength; i += 4) {
    carry = combineLimb(isSubtraction, result, i, getLimb(a, i), getLimb(b, i), carry);
    carry = combineLimb(isSubtraction, result, i + 1, getLimb(a, i + 1), getLimb(b, i + 1), carry);
    carry = combineLimb(isSubtraction, result, i + 2, getLimb(a, i + 2), getLimb(b, i + 2), carry);
    carry = combineLimb(isSubtraction, result, i + 3, getLimb(a, i + 3), getLimb(b, i + 3), carry);
  }
  for (; i < bLength; i++) carry = combineLimb(isSubtraction, result, i, getLimb(a, i), getLimb(b, i), carry);
  for (; i < aLength; i++) carry = combineLimb(isSubtraction, result, i, getLimb(a, i), 0, carry);
  return carry;
}

/**
 * Writes `aLength` limbs of a + b, and returns the carry. `aLength` is at least `bLength`.
 * @type {(ptr, ptr, i64, ptr, i64) => i64}
 */
export function addLimbs(result, a, aLength, b, bLength) {
  return combineLimbs(false, result, a, aLength, b, bLength);
}

/** As `addLimbs`, for a - b and its borrow. @type {(ptr, ptr, i64, ptr, i64) => i64} */
export function subtractLimbs(result, a, aLength, b, bLength) {
  return combineLimbs(true, result, a, aLength, b, bLength);
}

/** Adds `addend` to `length` limbs in place, and returns the carry. @type {(ptr, i64, i64) => i64} @inline */
export function addLimb(limbs, length, addend) {
  let carry = addend;
  for (let i = 0; i < length && carry !== 0; i++) carry = combineLimb(false, limbs, i, getLimb(limbs, i), carry, 0);
  return carry;
}

/** Subtracts 1 in place from a number that is not zero. @type {(ptr) => void} @inline */
export function decrementLimbs(limbs) {
  let i = 0;
  while (getLimb(limbs, i) === 0) setLimb(limbs, i++, -1);
  setLimb(limbs, i, getLimb(limbs, i) - 1);
}

/** Replaces a number by its two's complement. @type {(ptr, i64) => void} */
export function negateLimbs(limbs, length) {
  let borrow = 0;
  for (let i = 0; i < length; i++) {
    const limb = getLimb(limbs, i);
    setLimb(limbs, i, -limb - borrow);
    borrow |= i64(limb !== 0);
  }
}

/**
 * Writes `length` limbs of a * factor + addend, and returns the next.
 * @type {(ptr, ptr, i64, i64, i64) => i64} @inline
 */
export function multiplyByLimb(result, a, length, factor, addend) {
  let carry = addend;
  for (let i = 0; i < length; i++) {
    const limb = getLimb(a, i);
    const low = limb * factor + carry;
    carry = umulh(limb, factor) + i64(ult(low, carry));
    setLimb(result, i, low);
  }
  return carry;
}

/** Adds a * factor to `length` limbs of `result`, and returns the carry. @type {(ptr, ptr, i64, i64) => i64} @inline */
export function addLimbMultiple(result, a, length, factor) {
  let carry = 0;
  for (let i = 0; i < length; i++) {
    const limb = getLimb(a, i);
    const low = limb * factor + getLimb(result, i);
    const high = umulh(limb, factor) + i64(ult(low, getLimb(result, i)));
    const sum = low + carry;
    carry = high + i64(ult(sum, low));
    setLimb(result, i, sum);
  }
  return carry;
}

/**
 * Subtracts a * factor from `length` limbs of `result`, and returns the borrow.
 * @type {(ptr, ptr, i64, i64) => i64} @inline
 */
export function subtractLimbMultiple(result, a, length, factor) {
  let borrow = 0;
  for (let i = 0; i < length; i++) {
    const limb = getLimb(a, i);
    const minuend = getLimb(result, i);
    const low = minuend - limb * factor;
    const high = umulh(limb, factor) + i64(ult(minuend, limb * factor));
    setLimb(result, i, low - borrow);
    borrow = high + i64(ult(low, borrow));
  }
  return borrow;
}

/** The upper limb of (high, low) << shift, for a `shift` below 64. @type {(i64, i64, i64) => i64} @inline @pure */
export function funnelShiftLeft(high, low, shift) {
  return (high << shift) | ((low >>> 1) >>> (63 - shift));
}

/** The lower limb of (high, low) >> shift, for a `shift` below 64. @type {(i64, i64, i64) => i64} @inline @pure */
export function funnelShiftRight(high, low, shift) {
  return (low >>> shift) | ((high << 1) << (63 - shift));
}

/**
 * Writes `length` limbs of a << shift, and returns the next. `shift` is below 64.
 * @type {(ptr, ptr, i64, i64) => i64} @inline
 */
export function shiftLimbsLeft(result, a, length, shift) {
  let previous = 0;
  for (let i = 0; i < length; i++) {
    const limb = getLimb(a, i);
    setLimb(result, i, funnelShiftLeft(limb, previous, shift));
    previous = limb;
  }
  return funnelShiftLeft(0, previous, shift);
}

/**
 * Writes `length` limbs, at least one, of a >> shift. `shift` is below 64.
 * @type {(ptr, ptr, i64, i64) => void} @inline
 */
export function shiftLimbsRight(result, a, length, shift) {
  for (let i = 1; i < length; i++) setLimb(result, i - 1, funnelShiftRight(getLimb(a, i), getLimb(a, i - 1), shift));
  setLimb(result, length - 1, getLimb(a, length - 1) >>> shift);
}
