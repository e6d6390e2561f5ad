// The hyperbolic functions and their inverses, in terms of exp and log. Near zero they use expm1 and log1p instead,
// to avoid cancellation.

import { mathExp, mathExpm1 } from "./exponential.js";
import { getHighWord } from "./float-bits.js";
import { mathLog, mathLog1p } from "./logarithm.js";

const LN2 = 0.6931471805599453;
/** Below this, an odd function here rounds to its argument. */
const MIN_NONLINEAR = 2.0 ** -28;
/** From this on, exp(-x) is negligible beside exp(x). */
const MIN_ONE_SIDED = 22.0;
/** Up to about this, exp(x) is finite. */
const MAX_EXP_ARGUMENT = 709.7822265625;

/** exp(x) / 2, for `x` where exp(x) alone may overflow. @type {(f64) => f64} @pure @cold */
function computeHalfExp(x) {
  const root = mathExp(0.5 * x);
  return 0.5 * root * root;
}

/** @type {(f64) => f64} @pure */
export function mathSinh(x) {
  const magnitude = abs(x);
  if (unlikely(!(magnitude >= MIN_NONLINEAR))) return x;
  if (magnitude >= MAX_EXP_ARGUMENT) return copySign(computeHalfExp(magnitude), x);
  const half = copySign(0.5, x);
  if (magnitude >= MIN_ONE_SIDED) return half * mathExp(magnitude);
  const t = mathExpm1(magnitude);
  return half * (magnitude < 1 ? 2.0 * t - (t * t) / (t + 1.0) : t + t / (t + 1.0));
}

/** @type {(f64) => f64} @pure */
export function mathCosh(x) {
  const magnitude = abs(x);
  if (getHighWord(x) <= 0x3fd62e42) { // ln 2 / 2
    const t = mathExpm1(magnitude);
    return 1.0 + (t * t) / (2.0 * (1.0 + t));
  }
  if (magnitude >= MAX_EXP_ARGUMENT) return computeHalfExp(magnitude);
  const t = mathExp(magnitude);
  return magnitude < MIN_ONE_SIDED ? 0.5 * t + 0.5 / t : 0.5 * t;
}

/** @type {(f64) => f64} @pure */
export function mathTanh(x) {
  const magnitude = abs(x);
  if (unlikely(!(magnitude >= MIN_NONLINEAR))) return x;
  if (magnitude >= MIN_ONE_SIDED) return copySign(1.0, x);
  if (magnitude >= 1) return copySign(1.0 - 2.0 / (mathExpm1(2.0 * magnitude) + 2.0), x);
  const t = mathExpm1(-2.0 * magnitude);
  return copySign(t / (t + 2.0), x);
}

/** @type {(f64) => f64} @pure */
export function mathAsinh(x) {
  const magnitude = abs(x);
  if (unlikely(!(magnitude >= MIN_NONLINEAR))) return x;
  if (unlikely(getHighWord(x) > getHighWord(2.0 ** 28))) return copySign(mathLog(magnitude) + LN2, x);
  const square = x * x;
  const root = sqrt(square + 1.0);
  if (getHighWord(x) > getHighWord(2.0)) return copySign(mathLog(2.0 * magnitude + 1.0 / (root + magnitude)), x);
  return copySign(mathLog1p(magnitude + square / (1.0 + root)), x);
}

/** @type {(f64) => f64} @pure */
export function mathAcosh(x) {
  if (unlikely(!(x >= 1))) return NaN;
  if (unlikely(x >= 2.0 ** 28)) return mathLog(x) + LN2;
  if (getHighWord(x) > getHighWord(2.0)) return mathLog(2.0 * x - 1.0 / (x + sqrt(x * x - 1.0)));
  const t = x - 1.0;
  return mathLog1p(t + sqrt(2.0 * t + t * t));
}

/** @type {(f64) => f64} @pure */
export function mathAtanh(x) {
  const magnitude = abs(x);
  if (unlikely(!(magnitude <= 1))) return NaN;
  if (unlikely(magnitude < MIN_NONLINEAR)) return x;
  const twice = magnitude + magnitude;
  const ratio = magnitude < 0.5 ? twice + (twice * magnitude) / (1.0 - magnitude) : twice / (1.0 - magnitude);
  return copySign(0.5 * mathLog1p(ratio), x);
}
