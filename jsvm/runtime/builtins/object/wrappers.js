// The objects that wrap primitives.

import { ENUMERABLE, OBJECT, define, isKind, newObject, privateName } from "jsvm:intrinsics";
import { Boolean } from "./boolean.js";
import { BigInt } from "../number/bigint.js";
import { Number } from "../number/number.js";
import { String } from "../string/string.js";
import { Symbol } from "./symbol.js";

export const PRIMITIVE_VALUE = privateName("primitive");

/** Takes `prototype` as a parameter, since a subclass of a wrapper's constructor has its own. @inline */
export function newWrapper(prototype, primitive) {
  const wrapper = newObject(prototype);
  define(wrapper, PRIMITIVE_VALUE, primitive, 0);
  if (typeof primitive === "string") {
    define(wrapper, "length", primitive.length, 0);
    for (let i = 0; i < primitive.length; i++) define(wrapper, i, primitive[i], ENUMERABLE);
  }
  return wrapper;
}

/** `primitive` is neither undefined nor null. */
export function wrapPrimitive(primitive) {
  if (typeof primitive === "number") return newWrapper(Number.prototype, primitive);
  if (typeof primitive === "string") return newWrapper(String.prototype, primitive);
  if (typeof primitive === "symbol") return newWrapper(Symbol.prototype, primitive);
  return typeof primitive === "bigint" ? wrapBigInt(primitive) : newWrapper(Boolean.prototype, primitive);
}

function wrapBigInt(bigint) {
  return newWrapper(BigInt.prototype, bigint);
}

/** The primitive that `value` wraps, or `value` itself if it is not a wrapper. */
export function unwrapPrimitive(value) {
  return isKind(value, OBJECT) && PRIMITIVE_VALUE in value ? value[PRIMITIVE_VALUE] : value;
}
