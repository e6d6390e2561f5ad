// Math.exp and Math.expm1. Both write x as k * ln 2 + r, approximate the function of r, and scale by 2 ** k.

import { getHighWord, makePowerOfTwo, scaleByPowerOfTwo } from "./float-bits.js";

/** ln 2 in two parts. The first has 32 significant bits, so its product with any exponent is exact. */
export const LN2_HIGH = 6.93147180369123816490e-1;
export const LN2_LOW = 1.90821492927058770002e-10;
export const LOG2_E = 1.4426950408889634;

const MAX_FINITE_ARGUMENT = 7.09782712893383973096e2;
const MIN_NONZERO_ARGUMENT = -7.45133219101941108420e2;
const HALF_LN2_HIGH_WORD = 0x3fd62e42;

/** The multiple of ln 2 nearest to `x`. @type {(f64) => i64} @inline @pure */
function findLn2Multiple(x) {
  return i64(LOG2_E * x + copySign(0.5, x)) & -i64(getHighWord(x) > HALF_LN2_HIGH_WORD);
}

/** exp(x) / 2 ** k. @type {(f64, i64) => f64} @inline @pure */
function computeReducedExp(x, k) {
  const high = x - f64(k) * LN2_HIGH;
  const low = f64(k) * LN2_LOW;
  const r = high - low;
  const z = r * r;
  // A minimax polynomial for r * coth(r / 2) gives c, for which exp(r) = 1 + r + r * c / (2 - c).
  const c = r - z * (1.66666666666666019037e-1 + z * (-2.77777777770155933842e-3 + z * (6.61375632143793436117e-5 +
    z * (-1.65339022054652515390e-6 + z * 4.13813679705723846039e-8))));
  return 1.0 - (low - (r * c) / (2.0 - c) - high);
}

/** @type {(f64) => f64} @pure */
export function mathExp(x) {
  if (unlikely(!(abs(x) >= 2.0 ** -28 && abs(x) < 700) || x === 1)) return computeExtremeExp(x);
  const k = findLn2Multiple(x);
  return computeReducedExp(x, k) * makePowerOfTwo(k);
}

/** For `x` that is tiny, 1, NaN, or large enough that 2 ** k may not be normal. @type {(f64) => f64} @pure @cold */
function computeExtremeExp(x) {
  if (x === 1) return 2.718281828459045;
  if (!(abs(x) > 1)) return 1.0 + x;
  if (x > MAX_FINITE_ARGUMENT) return Infinity;
  if (x < MIN_NONZERO_ARGUMENT) return 0.0;
  const k = findLn2Multiple(x);
  return scaleByPowerOfTwo(computeReducedExp(x, k), k);
}

/** @type {(f64) => f64} @pure */
export function mathExpm1(x) {
  if (unlikely(!(abs(x) >= 2.0 ** -54))) return x;
  if (unlikely(x > MAX_FINITE_ARGUMENT)) return Infinity;
  // From 56 ln 2 on, exp(x) is too small to change -1.
  if (unlikely(getHighWord(x) >= 0x4043687a && x < 0)) return -1.0;

  const k = findLn2Multiple(x);
  const high = x - f64(k) * LN2_HIGH;
  const low = f64(k) * LN2_LOW;
  const r = high - low;
  const halfR = 0.5 * r;
  const z = r * halfR;
  const series = 1.0 + z * (-3.33333333333331316428e-2 + z * (1.58730158725481460165e-3 +
    z * (-7.93650757867487942473e-5 + z * (4.00821782732936239552e-6 + z * -2.01099218183624371326e-7))));
  const t = 3.0 - series * halfR;
  const ratio = z * ((series - t) / (6.0 - r * t));
  if (k === 0) return r - (r * ratio - z);

  // expm1(r) is r - excess. Each range of k subtracts the 1 at the step where that loses least.
  const reductionError = high - r - low;
  const excess = r * (ratio - reductionError) - reductionError - z;
  if (k === -1) return 0.5 * (r - excess) - 0.5;
  if (k === 1) return r < -0.25 ? -2.0 * (excess - (r + 0.5)) : 1.0 + 2.0 * (r - excess);
  if (k < 0 || k > 56) return scaleByPowerOfTwo(1.0 - (excess - r), k) - 1.0;
  if (k < 20) return (1.0 - makePowerOfTwo(-k) - (excess - r)) * makePowerOfTwo(k);
  return (r - (excess + makePowerOfTwo(-k)) + 1.0) * makePowerOfTwo(k);
}
