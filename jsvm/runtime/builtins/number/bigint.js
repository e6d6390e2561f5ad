// BigInt, and the conversions and comparisons between BigInts and other primitives.

import { NULLISH, isKind, math, rangeError, trap, typeError } from "jsvm:intrinsics";
import { MAX_LIST_LENGTH, toInteger } from "../../conversions.js";
import { compareBigIntToNumber, compareBigInts, numberToBigInt } from "../../core/bigint/bigints.js";
import { wrapBigIntSigned, wrapBigIntUnsigned } from "../../core/bigint/bitwise.js";
import { bigIntToString, isBigIntString, stringToBigInt } from "../../core/bigint/text.js";
import { toPrimitive } from "../../operators.js";
import { unwrapPrimitive } from "../object/wrappers.js";
import { groupThousands, isEnglish } from "../string/locale.js";

/** ECMAScript's ToBigInt, which rejects numbers. */
export function toBigInt(value) {
  return typeof value === "bigint" ? value : primitiveToBigInt(toPrimitive(value, "number"));
}

function primitiveToBigInt(primitive) {
  if (typeof primitive === "bigint") return primitive;
  if (typeof primitive === "boolean") return primitive ? 1n : 0n;
  if (typeof primitive === "string") return parseBigInt(primitive);
  if (isKind(primitive, NULLISH)) throw typeError("Cannot convert undefined or null to a BigInt");
  throw typeError("Cannot convert a number or a Symbol to a BigInt");
}

function parseBigInt(text) {
  if (!isBigIntString(text)) throw new SyntaxError(`Cannot convert ${text} to a BigInt`);
  return stringToBigInt(text);
}

/** A number with the sign of `bigint - primitive`, or NaN if they are unordered. */
export function compareBigIntToPrimitive(bigint, primitive) {
  if (typeof primitive === "bigint") return compareBigInts(bigint, primitive);
  if (typeof primitive !== "string") return compareBigIntToNumber(bigint, +primitive);
  return isBigIntString(primitive) ? compareBigInts(bigint, stringToBigInt(primitive)) : NaN;
}

/** @inline */
function toBitCount(value) {
  const count = toInteger(value);
  if (count < 0 || count > MAX_LIST_LENGTH) throw rangeError("Invalid value: not (convertible to) a safe integer");
  return count;
}

function getThisBigInt(receiver) {
  const bigint = unwrapPrimitive(receiver);
  if (typeof bigint !== "bigint") throw typeError("BigInt.prototype method requires that 'this' be a BigInt");
  return bigint;
}

/** @callable */
export class BigInt {
  constructor(value) {
    if (new.target !== undefined) throw typeError("BigInt is not a constructor");
    const primitive = typeof value === "number" ? value : toPrimitive(value, "number");
    if (typeof primitive !== "number") return primitiveToBigInt(primitive);
    if (primitive - math("trunc", primitive) !== 0) {
      throw rangeError("The number cannot be converted to a BigInt because it is not an integer");
    }
    return numberToBigInt(primitive);
  }

  /** @inline */
  static asUintN(bits, value) {
    return wrapBigIntUnsigned(toBitCount(bits), toBigInt(value));
  }

  /** @inline */
  static asIntN(bits, value) {
    return wrapBigIntSigned(toBitCount(bits), toBigInt(value));
  }

  /** @inline @length 0 */
  toLocaleString(locales, options) {
    const bigint = getThisBigInt(this);
    if (!isEnglish(locales) || options !== undefined) trap("Intl");
    return bigint < 0n ? `-${groupThousands(`${-bigint}`)}` : groupThousands(`${bigint}`);
  }

  /** @length 0 */
  toString(radix) {
    const bigint = getThisBigInt(this);
    const base = radix === undefined ? 10 : toInteger(radix);
    if (base < 2 || base > 36) throw rangeError("toString() radix must be between 2 and 36");
    return bigIntToString(bigint, base);
  }

  valueOf() {
    return getThisBigInt(this);
  }

  /** @prototype */
  static [Symbol.toStringTag] = "BigInt";
}
