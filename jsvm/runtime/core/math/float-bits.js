// Access to the fields of a double, for the functions of Math in this directory.
//
// Node computes those functions by the methods of Sun's fdlibm, whose results are within one unit in the last place
// but not correctly rounded. To give the same bits, the code here rounds at the same steps: the order of operations,
// the coefficients and the interval bounds are all significant, and no multiply-add may be fused.

const EXPONENT_BIAS = 1023;
export const FRACTION_BITS = 52;
export const FRACTION_MASK = (1 << FRACTION_BITS) - 1;
export const MIN_NORMAL = 2.0 ** -1022;

/** The upper 32 bits of `abs(x)`, which is how most interval bounds are defined. @type {(f64) => i64} @inline @pure */
export function getHighWord(x) {
  return (floatToBits(x) >>> 32) & 0x7fffffff;
}

/** The unbiased exponent field of `x`. @type {(f64) => i64} @inline @pure */
export function getBinaryExponent(x) {
  return (getHighWord(x) >>> 20) - EXPONENT_BIAS;
}

/** `x` truncated to 21 significant bits, so that products with it can be exact. @type {(f64) => f64} @inline @pure */
export function clearLowWord(x) {
  return bitsToFloat(floatToBits(x) & (-1 << 32));
}

/** For `exponent` in [-1022, 1023]. @type {(i64) => f64} @inline @pure */
export function makePowerOfTwo(exponent) {
  return bitsToFloat((exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/**
 * `x * 2 ** exponent`, rounded once, for `x` near 1 and `exponent` in [-2000, 2000].
 * @type {(f64, i64) => f64} @inline @pure
 */
export function scaleByPowerOfTwo(x, exponent) {
  const half = exponent >> 1;
  return x * makePowerOfTwo(half) * makePowerOfTwo(exponent - half);
}

/** Negates `x`, without a branch, if `signSource` is negative. @type {(f64, i64) => f64} @inline @pure */
export function flipSign(x, signSource) {
  return bitsToFloat(floatToBits(x) ^ (signSource & (1 << 63)));
}

/** `select` on the bits, which keeps LLVM from making a branch of it. @type {(bool, f64, f64) => f64} @inline @pure */
export function selectFloat(condition, ifTrue, ifFalse) {
  const falseBits = floatToBits(ifFalse);
  return bitsToFloat(falseBits ^ ((falseBits ^ floatToBits(ifTrue)) & -i64(condition)));
}
