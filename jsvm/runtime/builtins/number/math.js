// Math. `hypot` scales by the longest side and compensates its sum, to round at the same steps as Node.

import { append, math, toNumber } from "jsvm:intrinsics";
import { mathCbrt } from "../../core/math/cube-root.js";
import { mathExp, mathExpm1 } from "../../core/math/exponential.js";
import { mathAcosh, mathAsinh, mathAtanh, mathCosh, mathSinh, mathTanh } from "../../core/math/hyperbolic.js";
import { mathAcos, mathAsin, mathAtan, mathAtan2 } from "../../core/math/inverse-trigonometric.js";
import { mathLog, mathLog10, mathLog1p, mathLog2 } from "../../core/math/logarithm.js";
import { mathRandom } from "../../core/math/random.js";
import { mathCos, mathSin, mathTan } from "../../core/math/trigonometric.js";
import { roundToHalf } from "../../core/number/half.js";

export const Math = {
  abs(x) {
    return math("abs", toNumber(x));
  },

  acos(x) {
    return mathAcos(toNumber(x));
  },

  acosh(x) {
    return mathAcosh(toNumber(x));
  },

  asin(x) {
    return mathAsin(toNumber(x));
  },

  asinh(x) {
    return mathAsinh(toNumber(x));
  },

  atan(x) {
    return mathAtan(toNumber(x));
  },

  atanh(x) {
    return mathAtanh(toNumber(x));
  },

  atan2(y, x) {
    return mathAtan2(toNumber(y), toNumber(x));
  },

  ceil(x) {
    return math("ceil", toNumber(x));
  },

  cbrt(x) {
    return mathCbrt(toNumber(x));
  },

  expm1(x) {
    return mathExpm1(toNumber(x));
  },

  clz32(x) {
    return math("clz32", toNumber(x));
  },

  cos(x) {
    return mathCos(toNumber(x));
  },

  cosh(x) {
    return mathCosh(toNumber(x));
  },

  exp(x) {
    return mathExp(toNumber(x));
  },

  floor(x) {
    return math("floor", toNumber(x));
  },

  f16round(x) {
    return roundToHalf(toNumber(x));
  },

  fround(x) {
    return math("fround", toNumber(x));
  },

  hypot(x, y) {
    if (arguments.length === 2) return computeHypotOfTwo(toMagnitude(x), toMagnitude(y));
    if (arguments.length === 3) return computeHypotOfThree(toMagnitude(x), toMagnitude(y), toMagnitude(arguments[2]));
    const sides = [];
    for (let i = 0; i < arguments.length; i++) append(sides, toMagnitude(arguments[i]));
    return computeHypotOfList(sides);
  },

  imul(x, y) {
    return math("imul", toNumber(x), toNumber(y));
  },

  log(x) {
    return mathLog(toNumber(x));
  },

  log1p(x) {
    return mathLog1p(toNumber(x));
  },

  log2(x) {
    return mathLog2(toNumber(x));
  },

  log10(x) {
    return mathLog10(toNumber(x));
  },

  max(x, y) {
    if (arguments.length === 0) return -Infinity;
    if (arguments.length === 1) return toNumber(x);
    let result = math("max", toNumber(x), toNumber(y));
    if (arguments.length > 2) result = math("max", result, toNumber(arguments[2]));
    if (arguments.length > 3) {
      // A new maximum is rare, and a predicted branch avoids a data dependency on the previous result.
      for (let i = 3; i < arguments.length; i++) {
        const number = toNumber(arguments[i]);
        if (!(number < result)) result = math("max", result, number);
      }
    }
    return result;
  },

  min(x, y) {
    if (arguments.length === 0) return Infinity;
    if (arguments.length === 1) return toNumber(x);
    let result = math("min", toNumber(x), toNumber(y));
    if (arguments.length > 2) result = math("min", result, toNumber(arguments[2]));
    if (arguments.length > 3) {
      for (let i = 3; i < arguments.length; i++) {
        const number = toNumber(arguments[i]);
        if (!(number > result)) result = math("min", result, number);
      }
    }
    return result;
  },

  pow(x, y) {
    return math("pow", toNumber(x), toNumber(y));
  },

  random() {
    return mathRandom();
  },

  round(x) {
    return math("round", toNumber(x));
  },

  sign(x) {
    const number = toNumber(x);
    return number > 0 ? 1 : number < 0 ? -1 : number;
  },

  sin(x) {
    return mathSin(toNumber(x));
  },

  sinh(x) {
    return mathSinh(toNumber(x));
  },

  sqrt(x) {
    return math("sqrt", toNumber(x));
  },

  tan(x) {
    return mathTan(toNumber(x));
  },

  tanh(x) {
    return mathTanh(toNumber(x));
  },

  trunc(x) {
    return math("trunc", toNumber(x));
  },

  E: 2.718281828459045,
  LN10: 2.302585092994046,
  LN2: 0.6931471805599453,
  LOG10E: 0.4342944819032518,
  LOG2E: 1.4426950408889634,
  PI: 3.141592653589793,
  SQRT1_2: 0.7071067811865476,
  SQRT2: 1.4142135623730951,

  [Symbol.toStringTag]: "Math",
};

function toMagnitude(value) {
  return math("abs", toNumber(value));
}

function computeHypotOfTwo(a, b) {
  if (a === Infinity || b === Infinity) return Infinity;
  const longest = a > b ? a : b;
  if (longest === 0) return a + b;
  const ratio = (a > b ? b : a) / longest;
  return math("sqrt", 1 + ratio * ratio) * longest;
}

function computeHypotOfThree(a, b, c) {
  if (a === Infinity || b === Infinity || c === Infinity) return Infinity;
  const longest = math("max", math("max", a, b), c);
  if (longest === 0) return longest;
  const first = computeSquaredRatio(a, longest);
  const second = computeSquaredRatio(b, longest);
  const excess = first + second - first - second;
  return math("sqrt", first + second + (computeSquaredRatio(c, longest) - excess)) * longest;
}

function computeHypotOfList(sides) {
  let longest = 0;
  for (let i = 0; i < sides.length; i++) {
    if (sides[i] === Infinity) return Infinity;
    longest = math("max", longest, sides[i]);
  }
  if (longest === 0) return longest;
  let sum = 0;
  let excess = 0;
  for (let i = 0; i < sides.length; i++) {
    const term = computeSquaredRatio(sides[i], longest) - excess;
    excess = sum + term - sum - term;
    sum += term;
  }
  return math("sqrt", sum) * longest;
}

function computeSquaredRatio(side, longest) {
  const ratio = side / longest;
  return ratio * ratio;
}
