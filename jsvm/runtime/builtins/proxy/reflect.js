// Reflect: the internal methods of objects, as functions.

import {
  OBJECT, STRING, SYMBOL, call, construct, deleteOwn, getWithReceiver, isConstructor, isKind, ownKeys, prototypeOf,
  toKey, typeError,
} from "jsvm:intrinsics";

import { applyDescriptor, describeProperty, isExtensible, readDescriptor } from "../object/descriptors.js";
import { createArgumentList, requireFunction } from "../object/function.js";
import { tryPreventExtensions, trySet, trySetPrototype } from "../object/internal-methods.js";
import { requirePrototype } from "../object/object.js";
import { Symbol } from "../object/symbol.js";

function requireTarget(value) {
  if (!isKind(value, OBJECT)) throw typeError("Reflect's functions require an object as their target");
  return value;
}

function requireConstructor(value) {
  if (typeof value !== "function" || !isConstructor(value)) throw typeError("The value given is not a constructor");
  return value;
}

export const Reflect = {
  /** @inline */
  defineProperty(target, key, attributes) {
    return applyDescriptor(requireTarget(target), toKey(key), readDescriptor(attributes), true);
  },

  /** @inline */
  deleteProperty(target, key) {
    return deleteOwn(requireTarget(target), toKey(key));
  },

  /** @inline */
  apply(target, thisValue, argumentList) {
    return call(requireFunction(target), thisValue, ...createArgumentList(argumentList));
  },

  /** @inline @length 2 */
  construct(target, argumentList, newTarget) {
    const constructor = requireConstructor(target);
    if (arguments.length < 3) return construct(constructor, constructor, ...createArgumentList(argumentList));
    return construct(constructor, requireConstructor(newTarget), ...createArgumentList(argumentList));
  },

  /** @inline @length 2 */
  get(target, key, receiver) {
    return getWithReceiver(requireTarget(target), toKey(key), arguments.length < 3 ? target : receiver);
  },

  /** @inline */
  getOwnPropertyDescriptor(target, key) {
    return describeProperty(requireTarget(target), toKey(key));
  },

  /** @inline */
  getPrototypeOf(target) {
    return prototypeOf(requireTarget(target));
  },

  /** @inline */
  has(target, key) {
    const object = requireTarget(target);
    return key in object;
  },

  isExtensible(target) {
    return isExtensible(requireTarget(target));
  },

  /** @inline */
  ownKeys(target) {
    return ownKeys(requireTarget(target), STRING | SYMBOL, false);
  },

  /** @inline */
  preventExtensions(target) {
    return tryPreventExtensions(requireTarget(target));
  },

  /** @inline @length 3 */
  set(target, key, value, receiver) {
    return trySet(requireTarget(target), toKey(key), value, arguments.length < 4 ? target : receiver);
  },

  /** @inline */
  setPrototypeOf(target, prototype) {
    return trySetPrototype(requireTarget(target), requirePrototype(prototype));
  },

  [Symbol.toStringTag]: "Reflect",
};
