// Math.cbrt.

import { MIN_NORMAL } from "./float-bits.js";

/** Added to a third of a double's upper word, this restores its exponent's bias. */
const CUBE_ROOT_BIAS = 715094163;

/**
 * C libraries differ here, even on perfect cubes, so this rounds at the same steps as Node.
 * @type {(f64) => f64} @pure
 */
export function mathCbrt(x) {
  if (unlikely(x - x !== 0)) return x;
  if (unlikely(abs(x) < MIN_NORMAL)) return x === 0 ? x : computeNormalCubeRoot(x * 2.0 ** 54) / 2.0 ** 18;
  return computeNormalCubeRoot(x);
}

/** @type {(f64) => f64} @pure */
function computeNormalCubeRoot(x) {
  const upper = floatToBits(abs(x)) >> 32;
  const estimate = copySign(bitsToFloat((upper / 3 + CUBE_ROOT_BIAS) << 32), x);

  // A polynomial gives 23 bits, which are rounded so that their square is exact. Halley's method gives the rest.
  const r = estimate * estimate * (estimate / x);
  const lowTerms = 1.87595182427177 + r * (-1.8849797954337717 + r * 1.6214297201053545);
  const highTerms = r * r * r * (-0.758397934778766 + r * 0.14599619288661245);
  const root = bitsToFloat((floatToBits(estimate * (lowTerms + highTerms)) + 0x80000000) & -0x40000000);
  const quotient = x / (root * root);
  return root + root * ((quotient - root) / (root + root + quotient));
}
