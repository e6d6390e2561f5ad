// The host may change its thread's rounding mode, or make the processor treat subnormal numbers as zero. Arithmetic
// follows that mode, as C's does. Number parsing and printing use these functions so as not to depend on it.

const FE_TONEAREST = 0;
const fegetround = extern("fegetround", "() => i32");
const fesetround = extern("fesetround", "(i32) => i32");
/** Far below half a unit in the last place of any number from 1 up. */
const NEGLIGIBLE = 1e-30;

/** `probe` is at least 1. If it were a constant, LLVM would fold the test. @type {(f64) => bool} @inline */
export function isRoundingToNearest(probe) {
  return probe + NEGLIGIBLE === probe - NEGLIGIBLE;
}

/** Returns the previous mode, for `restoreRounding`. @type {() => i64} @inline */
export function setRoundingToNearest() {
  if (isRoundingToNearest(f64(stackPointer()))) return FE_TONEAREST;
  const mode = fegetround();
  fesetround(FE_TONEAREST);
  return mode;
}

/** @type {(i64) => void} @inline */
export function restoreRounding(mode) {
  if (unlikely(mode !== FE_TONEAREST)) fesetround(mode);
}

/** `x === 0`, but never true of a subnormal number. @type {(f64) => bool} @inline */
export function isZero(x) {
  // LLVM turns the simpler tests of the bits back into a floating-point comparison.
  return (u32(floatToBits(x)) | u32(floatToBits(x) >>> 31)) === 0;
}

/** `x < 0` for a number other than NaN, subnormal numbers included. @type {(f64) => bool} @inline */
export function isNegative(x) {
  return ult(1 << 63, floatToBits(x));
}
