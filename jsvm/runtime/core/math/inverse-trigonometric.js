// Math.asin, acos, atan and atan2.

import { HALF_PI } from "./angle-reduction.js";
import { clearLowWord, flipSign, getHighWord } from "./float-bits.js";
import { QUARTER_PI, QUARTER_PI_TAIL } from "./trigonometric.js";

const PI = 2.0 * HALF_PI;
const HALF_PI_TAIL = 2.0 * QUARTER_PI_TAIL;
const PI_TAIL = 2.0 * HALF_PI_TAIL;

/** A rational approximation of asin(x) / x - 1, for z = x * x up to 1 / 4. @type {(f64) => f64} @inline @pure */
function evaluateArcsineRatio(z) {
  const numerator = z * (1.66666666666666657415e-1 + z * (-3.25565818622400915405e-1 + z * (2.01212532134862925881e-1 +
    z * (-4.00555345006794114027e-2 + z * (7.91534994289814532176e-4 + z * 3.47933107596021167570e-5)))));
  const denominator = 1.0 + z * (-2.40339491173441421878 + z * (2.02094576023350569471 +
    z * (-6.88283971605453293030e-1 + z * 7.70381505559019352791e-2)));
  return numerator / denominator;
}

/** sqrt(z) - clearLowWord(root), where `root` is the rounded sqrt(z). @type {(f64, f64) => f64} @inline @pure */
function computeRootTail(z, root) {
  const high = clearLowWord(root);
  return (z - high * high) / (root + high);
}

/** @type {(f64) => f64} @pure */
export function mathAsin(x) {
  if (abs(x) < 0.5) return unlikely(abs(x) < 2.0 ** -26) ? x : x + x * evaluateArcsineRatio(x * x);
  // asin(x) = pi / 2 - 2 * asin(sqrt((1 - x) / 2)). The root is NaN if abs(x) > 1.
  const z = (1.0 - abs(x)) * 0.5;
  const root = sqrt(z);
  const ratio = evaluateArcsineRatio(z);
  if (getHighWord(x) >= getHighWord(0.975)) return copySign(HALF_PI - (2.0 * (root + root * ratio) - HALF_PI_TAIL), x);
  const low = 2.0 * root * ratio - (HALF_PI_TAIL - 2.0 * computeRootTail(z, root));
  return copySign(QUARTER_PI - (low - (QUARTER_PI - 2.0 * clearLowWord(root))), x);
}

/** @type {(f64) => f64} @pure */
export function mathAcos(x) {
  if (abs(x) < 0.5) return HALF_PI - (x - (HALF_PI_TAIL - x * evaluateArcsineRatio(x * x)));
  if (unlikely(x === 1)) return 0.0;
  // acos(abs(x)) = 2 * asin(sqrt((1 - abs(x)) / 2)). The root is NaN if abs(x) > 1.
  const z = (1.0 - abs(x)) * 0.5;
  const root = sqrt(z);
  const excess = evaluateArcsineRatio(z) * root;
  if (x < 0) return PI - 2.0 * (root + (excess - HALF_PI_TAIL));
  return 2.0 * (clearLowWord(root) + (excess + computeRootTail(z, root)));
}

/**
 * Uses atan(x) = atan(c) + atan((x - c) / (1 + c * x)) around a centre c. The second argument is computed as
 * (scale * x - offset) / (scale + offset * x), and atan(c) is high + low.
 */
class ArctangentInterval {
  scale = f64;
  offset = f64;
  high = f64;
  low = f64;
}

/** For the centres 1 / 2, 1, 3 / 2 and infinity. A table avoids three unpredictable branches. */
const ARCTANGENT_INTERVALS = table(f64, [
  2.0, 1.0, 4.63647609000806093515e-1, 2.26987774529616870924e-17,
  1.0, 1.0, QUARTER_PI, QUARTER_PI_TAIL,
  1.0, 1.5, 9.82793723247329054082e-1, 1.39033110312309984516e-17,
  0.0, 1.0, HALF_PI, HALF_PI_TAIL,
]);

/** For `x` that is not negative. @type {(f64) => f64} @inline @pure */
function computePositiveArctangent(x) {
  if (x < 0.4375) return unlikely(x < 2.0 ** -27) ? x : x - computeArctangentDeficit(x);
  if (unlikely(!(x < 2.0 ** 66))) return x > 1 ? HALF_PI : x;
  const bits = floatToBits(x);
  const index = i64(bits >= floatToBits(0.6875)) + i64(bits >= floatToBits(1.1875)) + i64(bits >= floatToBits(2.4375));
  const interval = ArctangentInterval(ARCTANGENT_INTERVALS + index * sizeOf(ArctangentInterval));
  const t = (interval.scale * x - interval.offset) / (interval.scale + interval.offset * x);
  return interval.high - (computeArctangentDeficit(t) - interval.low - t);
}

/** t - atan(t), for abs(t) up to 7 / 16. @type {(f64) => f64} @inline @pure */
function computeArctangentDeficit(t) {
  const z = t * t;
  const w = z * z;
  const oddTerms = z * (3.33333333333329318027e-1 + w * (1.42857142725034663711e-1 + w * (9.09088713343650656196e-2 +
    w * (6.66107313738753120669e-2 + w * (4.97687799461593236017e-2 + w * 1.62858201153657823623e-2)))));
  const evenTerms = w * (-1.99999999998764832476e-1 + w * (-1.11111104054623557880e-1 +
    w * (-7.69187620504482999495e-2 + w * (-5.83357013379057348645e-2 + w * -3.65315727442169155270e-2))));
  return t * (oddTerms + evenTerms);
}

/** @type {(f64) => f64} @pure */
export function mathAtan(x) {
  return copySign(computePositiveArctangent(abs(x)), x);
}

/** @type {(f64, f64) => f64} @pure */
export function mathAtan2(y, x) {
  const ratio = abs(y / x);
  if (unlikely(!(ratio > 2.0 ** -58 && ratio < 2.0 ** 58))) return copySign(computeAxisAngle(abs(y), x), y);
  const angle = computePositiveArctangent(ratio);
  // For a negative x this is PI - (angle - PI_TAIL), and otherwise `angle`, without a branch.
  const mask = floatToBits(x) >> 63;
  const reflected = flipSign(angle - bitsToFloat(floatToBits(PI_TAIL) & mask), mask);
  return copySign(bitsToFloat(floatToBits(PI) & mask) + reflected, y);
}

/**
 * atan2 for a point on or near an axis, at infinity, or NaN. `y` is not negative.
 * @type {(f64, f64) => f64} @pure @cold
 */
function computeAxisAngle(y, x) {
  if (x !== x || y !== y) return NaN;
  const isLeft = floatToBits(x) < 0;
  if (y === Infinity && abs(x) === Infinity) return isLeft ? 3.0 * QUARTER_PI : QUARTER_PI;
  if (y === 0 || abs(x) === Infinity) return isLeft ? PI : 0.0;
  const exponentDifference = (getHighWord(y) - getHighWord(x)) >> 20;
  if (x === 0 || y === Infinity || exponentDifference > 60) return HALF_PI;
  const angle = mathAtan(y / abs(x));
  return isLeft ? PI - (angle - PI_TAIL) : angle;
}
