// Division of limb arrays: Knuth's algorithm D, and Burnikel and Ziegler's recursion for long operands. A divisor is
// normalized if the top bit of its top limb is set. Each quotient limb is estimated by multiplying with that limb's
// reciprocal (Möller and Granlund), since the processors have no fast 128-bit division.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { pollInterrupt } from "../host/interrupts.js";
import {
  LIMB_BYTES, UNROLLED_LIMBS, addLimbs, compareLimbs, decrementLimbs, funnelShiftLeft, getLimb, setLimb, shiftLimbsLeft,
  shiftLimbsRight, skipLimbs, subtractLimbMultiple, subtractLimbs,
} from "./limbs.js";
import { multiplyLimbs } from "./multiplication.js";

const MIN_RECURSIVE_LIMBS = 40;
/** Working copies of up to this many limbs in total are on the stack. */
const MAX_STACK_LIMBS = 96;

/** Modular arithmetic divides by the same number repeatedly, so the last reciprocal is cached. */
let cachedDivisorLimb = i64(0);
let cachedReciprocal = i64(0);

/** floor((2 ** 128 - 1) / limb) - 2 ** 64, for a normalized `limb`. @type {(i64) => i64} @inline */
function getReciprocal(limb) {
  if (limb !== cachedDivisorLimb) {
    cachedReciprocal = computeReciprocal(limb);
    cachedDivisorLimb = limb;
  }
  return cachedReciprocal;
}

/** Long division of (~limb, ~0) by `limb`, in two steps of 32 bits. @type {(i64) => i64} @pure */
function computeReciprocal(limb) {
  let remainder = ~limb;
  let reciprocal = 0;
  for (let step = 0; step < 2; step++) {
    let digit = udiv(remainder, limb >>> 32);
    let rest = urem(remainder, limb >>> 32);
    while (rest >>> 32 === 0 && (digit >>> 32 !== 0 || ult((rest << 32) | 0xffffffff, digit * u32(limb)))) {
      digit--;
      rest += limb >>> 32;
    }
    remainder = ((remainder << 32) | 0xffffffff) - digit * limb;
    reciprocal = (reciprocal << 32) | digit;
  }
  return reciprocal;
}

/**
 * floor((high, low) / divisor), for `high` below the normalized `divisor`.
 * @type {(i64, i64, i64, i64) => i64} @inline @pure
 */
function divideTwoLimbs(high, low, divisor, reciprocal) {
  const fraction = high * reciprocal + low;
  const estimate = umulh(high, reciprocal) + high + i64(ult(fraction, low)) + 1;
  const quotient = estimate - i64(ult(fraction, low - estimate * divisor));
  return unlikely(ule(divisor, low - quotient * divisor)) ? quotient + 1 : quotient;
}

/** (high, low) modulo `divisor`, for `high` below `divisor`. @type {(i64, i64, i64) => i64} @inline */
export function reduceTwoLimbs(high, low, divisor) {
  const shift = clz(divisor);
  const normalized = divisor << shift;
  const top = funnelShiftLeft(high, low, shift);
  return low - divisor * divideTwoLimbs(top, low << shift, normalized, getReciprocal(normalized));
}

/**
 * Writes the `length` limbs of a / divisor unless `quotient` is 0, and returns the remainder. `length` is at least 1,
 * and `quotient` may be `a`.
 * @type {(ptr, ptr, i64, i64) => i64}
 */
export function divideByLimb(quotient, a, length, divisor) {
  const shift = clz(divisor);
  const normalized = divisor << shift;
  const reciprocal = getReciprocal(normalized);
  let remainder = funnelShiftLeft(0, getLimb(a, length - 1), shift);
  for (let i = length - 1; i >= 0; i--) {
    const limb = funnelShiftLeft(getLimb(a, i), i > 0 ? getLimb(a, i - 1) : 0, shift);
    const digit = divideTwoLimbs(remainder, limb, normalized, reciprocal);
    remainder = limb - digit * normalized;
    if (quotient !== 0) setLimb(quotient, i, digit);
  }
  return remainder >>> shift;
}

/**
 * Writes `aLength - bLength + 1` limbs of `quotient` and `bLength` of `remainder`; either may be 0 to omit it.
 * `aLength` is at least `bLength`, and the top limb of `b` is not zero.
 * @type {(ptr, ptr, ptr, i64, ptr, i64) => void}
 */
export function divideLimbs(quotient, remainder, a, aLength, b, bLength) {
  if (bLength === 1) {
    const rest = divideByLimb(quotient, a, aLength, getLimb(b, 0));
    if (remainder !== 0) setLimb(remainder, 0, rest);
    return;
  }
  const scratchLength = 2 * aLength + 2;
  let dividend = stackSlot(MAX_STACK_LIMBS * LIMB_BYTES);
  if (scratchLength > MAX_STACK_LIMBS) dividend = allocateUninitializedBytes(scratchLength * LIMB_BYTES);
  const divisor = skipLimbs(dividend, aLength + 1);
  const digits = select(quotient === 0, skipLimbs(divisor, bLength), quotient);
  const shift = clz(getLimb(b, bLength - 1));
  shiftLimbsLeft(divisor, b, bLength, shift);
  setLimb(dividend, aLength, shiftLimbsLeft(dividend, a, aLength, shift));

  let digitCount = aLength - bLength + 1;
  if (getLimb(dividend, aLength) === 0 && ult(getLimb(dividend, aLength - 1), getLimb(divisor, bLength - 1))) {
    setLimb(digits, --digitCount, 0);
  }
  if (min(digitCount, bLength) < MIN_RECURSIVE_LIMBS) divideSchoolbook(digits, digitCount, dividend, divisor, bLength);
  else divideRecursively(digits, digitCount, dividend, divisor, bLength);
  if (remainder !== 0) shiftLimbsRight(remainder, dividend, bLength, shift);
}

/**
 * `dividend` has `digitCount + length` limbs, of which the top `length` are less than the normalized `divisor`. Writes
 * the quotient to `digits`, and leaves the remainder in the low `length` limbs of `dividend`. `length` is at least 2.
 * @type {(ptr, i64, ptr, ptr, i64) => void}
 */
function divideSchoolbook(digits, digitCount, dividend, divisor, length) {
  const top = getLimb(divisor, length - 1);
  const second = getLimb(divisor, length - 2);
  const reciprocal = getReciprocal(top);
  for (let i = digitCount - 1; i >= 0; i--) {
    pollInterrupt();
    const window = skipLimbs(dividend, i);
    const high = getLimb(window, length);
    const middle = getLimb(window, length - 1);
    let digit = -1;
    if (!unlikely(high === top)) {
      digit = divideTwoLimbs(high, middle, top, reciprocal);
      // The divisor's second limb reveals nearly every estimate that is too large by one.
      digit -= i64(ult(middle - digit * top, umulh(digit, second)));
    }
    let excess = high;
    if (length === UNROLLED_LIMBS) excess -= subtractLimbMultiple(window, divisor, UNROLLED_LIMBS, digit);
    else excess -= subtractLimbMultiple(window, divisor, length, digit);
    while (unlikely(excess !== 0)) {
      excess += addLimbs(window, window, length, divisor, length);
      digit--;
    }
    setLimb(digits, i, digit);
  }
}

/** Has the contract of `divideSchoolbook`. @type {(ptr, i64, ptr, ptr, i64) => void} */
function divideRecursively(digits, digitCount, dividend, divisor, length) {
  if (digitCount < MIN_RECURSIVE_LIMBS) return divideSchoolbook(digits, digitCount, dividend, divisor, length);
  if (digitCount >= length) {
    const lowCount = digitCount >> 1;
    const highCount = digitCount - lowCount;
    divideRecursively(skipLimbs(digits, lowCount), highCount, skipLimbs(dividend, lowCount), divisor, length);
    divideRecursively(digits, lowCount, dividend, divisor, length);
    return;
  }

  // Dividing by only the top `digitCount` limbs overestimates the quotient by at most 2.
  const skippedCount = length - digitCount;
  const dividendTop = skipLimbs(dividend, skippedCount);
  const divisorTop = skipLimbs(divisor, skippedCount);
  let excess = 0;
  if (compareLimbs(skipLimbs(dividend, length), divisorTop, digitCount) < 0) {
    divideRecursively(digits, digitCount, dividendTop, divisorTop, digitCount);
  } else {
    fill(digits, 0xff, digitCount * LIMB_BYTES);
    excess = addLimbs(dividendTop, dividendTop, digitCount, divisorTop, digitCount);
  }
  const product = allocateUninitializedBytes(length * LIMB_BYTES);
  multiplyLimbs(product, digits, digitCount, divisor, skippedCount);
  excess -= subtractLimbs(dividend, dividend, length, product, length);
  while (excess !== 0) {
    excess += addLimbs(dividend, dividend, length, divisor, length);
    decrementLimbs(digits);
  }
}
