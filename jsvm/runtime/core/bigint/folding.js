// The remainder by a divisor just below a power of two, 2 ** k - offset, as the primes of most elliptic curves are.
// Since 2 ** k is congruent to `offset`, the high limbs fold into the low ones by multiplication (Crandall's method).

import {
  addLimb, addLimbMultiple, compareLimbs, funnelShiftLeft, getLimb, setLimb, skipLimbs, subtractLimbs,
} from "./limbs.js";

/**
 * Whether `offset` still fits a limb once the divisor is normalized. `length` is at least 2.
 * @type {(ptr, i64) => bool} @inline
 */
export function isFoldableDivisor(divisor, length) {
  const top = getLimb(divisor, length - 1);
  if ((top & (top + 1)) !== 0) return false;
  for (let i = 1; i < length - 1; i++) if (getLimb(divisor, i) !== -1) return false;
  return getLimb(divisor, 0) !== 0 && clz(-getLimb(divisor, 0)) >= clz(top);
}

/**
 * Writes the `length` limbs of a % divisor. `a` has between `length` and twice as many limbs.
 * @type {(ptr, ptr, i64, ptr, i64) => void} @inline
 */
export function reduceByFolding(remainder, a, aLength, divisor, length) {
  const top = getLimb(divisor, length - 1);
  const offset = -getLimb(divisor, 0);
  const factor = offset << clz(top); // Congruent to the weight of the limb at `length`.
  const highLength = aLength - length;
  for (let i = 0; i < length; i++) setLimb(remainder, i, getLimb(a, i));
  let overflow = addLimbMultiple(remainder, skipLimbs(a, length), highLength, factor);
  overflow = addLimb(skipLimbs(remainder, highLength), length - highLength, overflow);
  while (overflow !== 0) {
    const low = getLimb(remainder, 0) + overflow * factor;
    const high = umulh(overflow, factor) + i64(ult(low, getLimb(remainder, 0)));
    setLimb(remainder, 0, low);
    overflow = addLimb(skipLimbs(remainder, 1), length - 1, high);
  }
  const lastLimb = getLimb(remainder, length - 1);
  setLimb(remainder, length - 1, lastLimb & top);
  addLimb(remainder, length, funnelShiftLeft(0, lastLimb, clz(top)) * offset);
  while (compareLimbs(remainder, divisor, length) >= 0) subtractLimbs(remainder, remainder, length, divisor, length);
}
