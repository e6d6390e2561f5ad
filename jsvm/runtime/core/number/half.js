// The bits of 16-bit floats. LLVM's own conversions would call functions that are not in the C library.

const MAX_HALF = 65504.0;
const MIN_HALF_EXPONENT = -14;
const HALF_FRACTION_BITS = 10;
const SIGN_BIT = 0x8000;
const INFINITY_BITS = 0x7c00;
const QUIET_NAN_BITS = 0x7e00;
const MIN_NORMAL_BITS = 0x400;
/** A double has this many more bits of fraction, and its exponent's bias is greater by `EXTRA_BIAS`. */
const EXTRA_FRACTION_BITS = 42;
const EXTRA_BIAS = 1023 - 15;
/** The reciprocal of the least positive half, 2 ** -24. */
const SUBNORMAL_SCALE = 16777216.0;

/** @type {(i64) => f64} @pure @hot */
export function decodeHalf(bits) {
  const magnitude = bits & (SIGN_BIT - 1);
  if (magnitude > INFINITY_BITS) return NaN;
  let number = bitsToFloat((magnitude << EXTRA_FRACTION_BITS) + (EXTRA_BIAS << 52));
  if (magnitude < MIN_NORMAL_BITS) number = f64(magnitude) / SUBNORMAL_SCALE;
  else if (magnitude === INFINITY_BITS) number = Infinity;
  return bitsToFloat(floatToBits(number) | ((bits & SIGN_BIT) << 48));
}

/** The bits of the half that is nearest to `number`. @type {(f64) => i64} @pure @hot */
export function encodeHalf(number) {
  if (number !== number) return QUIET_NAN_BITS;
  const sign = (floatToBits(number) >>> 48) & SIGN_BIT;
  const magnitude = roundToHalf(abs(number));
  const normal = (floatToBits(magnitude) - (EXTRA_BIAS << 52)) >> EXTRA_FRACTION_BITS;
  return sign | (normal < MIN_NORMAL_BITS ? i64(magnitude * SUBNORMAL_SCALE) : min(normal, INFINITY_BITS));
}

/** `index` is in range. @type {(TypedArrayCell, i64) => f64} @inline @readonly */
export function readHalfElement(array, index) {
  return decodeHalf(load(u16, array.data, index));
}

/** The nearest 16-bit float. @type {(f64) => f64} @pure */
export function roundToHalf(x) {
  const exponent = max((floatToBits(abs(x)) >> 52) - 1023, MIN_HALF_EXPONENT);
  const step = bitsToFloat((exponent - HALF_FRACTION_BITS + 1023) << 52);
  const rounded = rint(x / step) * step;
  return abs(rounded) > MAX_HALF ? rounded / 0.0 : rounded;
}
