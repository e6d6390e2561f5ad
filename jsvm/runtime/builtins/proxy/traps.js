// The internal methods of a proxy: each calls the handler's trap and checks the result against the target's invariants,
// or forwards to the target if there is no trap. A key is any primitive. All are `@shared`, so that a program has one
// copy of each, however many of its operations a proxy may reach.

import {
  CONFIGURABLE, DATA_FLAGS, IS_ACCESSOR, NULL, OBJECT, STRING, SYMBOL, WRITABLE, append, call, define, deleteOwn,
  getWithReceiver, isKind, newObject, ownFlags, ownGetter, ownKeys, ownSetter, ownValue, prototypeOf, toString,
  typeError,
} from "jsvm:intrinsics";
import { toLength } from "../../conversions.js";
import {
  applyDescriptor, canChange, describeProperty, isExtensible, readDescriptor, sameValue,
} from "../object/descriptors.js";
import { tryPreventExtensions, trySet, trySetPrototype } from "../object/internal-methods.js";
import { PROXY_TARGET, getHandler, toTrap } from "./proxy.js";

function toPropertyKey(key) {
  return typeof key === "symbol" ? key : toString(key);
}

/** `flags` is a result of `ownFlags`. */
function isPermanent(flags) {
  return flags >= 0 && !(flags & CONFIGURABLE);
}

/** Whether a trap may report the target's property `key` as missing. */
function mayHide(target, key) {
  const flags = ownFlags(target, key);
  return flags < 0 || (!isPermanent(flags) && isExtensible(target));
}

/** Whether the target's property `key`, whose flags are `flags`, could be given this descriptor. */
function isCompatible(target, key, descriptor, flags) {
  return flags < 0 ? isExtensible(target) : canChange(target, key, descriptor, descriptor.value, flags);
}

/** @shared */
export function proxyGet(proxy, key, receiver) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.get);
  if (trap === undefined) return getWithReceiver(target, key, receiver);
  const value = call(trap, handler, target, toPropertyKey(key), receiver);
  const flags = ownFlags(target, key);
  if (!isPermanent(flags) || flags & WRITABLE) return value;
  const isValid = flags & IS_ACCESSOR
    ? value === undefined || ownGetter(target, key) !== undefined
    : sameValue(value, ownValue(target, key));
  if (!isValid) throw typeError("'get' on proxy: trap result differs from the target's non-configurable property");
  return value;
}

/** @shared */
export function proxySet(proxy, key, value, receiver) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.set);
  if (trap === undefined) return trySet(target, key, value, receiver);
  if (!call(trap, handler, target, toPropertyKey(key), value, receiver)) return false;
  const flags = ownFlags(target, key);
  if (!isPermanent(flags) || flags & WRITABLE) return true;
  if (flags & IS_ACCESSOR ? ownSetter(target, key) !== undefined : sameValue(value, ownValue(target, key))) return true;
  throw typeError("'set' on proxy: trap returned true for a property that the target can't change");
}

/** @shared */
export function proxyHas(proxy, key) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.has);
  if (trap === undefined) return key in target;
  if (call(trap, handler, target, toPropertyKey(key))) return true;
  if (mayHide(target, key)) return false;
  throw typeError("'has' on proxy: trap returned false for a property that the target can't lose");
}

/** @shared */
export function proxyDelete(proxy, key) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.deleteProperty);
  if (trap === undefined) return deleteOwn(target, key);
  if (!call(trap, handler, target, toPropertyKey(key))) return false;
  if (mayHide(target, key)) return true;
  throw typeError("'deleteProperty' on proxy: trap returned true for a property that the target can't lose");
}

/** Returns a new, complete descriptor object, or undefined. @shared */
export function proxyGetOwnPropertyDescriptor(proxy, key) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.getOwnPropertyDescriptor);
  if (trap === undefined) return describeProperty(target, key);
  const result = call(trap, handler, target, toPropertyKey(key));
  if (result === undefined) {
    if (mayHide(target, key)) return undefined;
    throw typeError("'getOwnPropertyDescriptor' on proxy: trap returned undefined for a property that must exist");
  }
  const flags = ownFlags(target, key);
  const complete = completeDescriptor(readDescriptor(result));
  const hidesChange =
    !complete.configurable && (!isPermanent(flags) || (complete.writable === false && flags & WRITABLE));
  if (hidesChange || !isCompatible(target, key, readDescriptor(complete), flags)) {
    throw typeError("'getOwnPropertyDescriptor' on proxy: trap result is incompatible with the target's property");
  }
  return complete;
}

/** Takes a result of `readDescriptor`, and returns a descriptor object with defaults for the missing fields. */
function completeDescriptor(descriptor) {
  const enumerable = !!descriptor.enumerable, configurable = !!descriptor.configurable;
  if (descriptor.hasGetter || descriptor.hasSetter) {
    return { get: descriptor.getter, set: descriptor.setter, enumerable, configurable };
  }
  return { value: descriptor.value, writable: !!descriptor.writable, enumerable, configurable };
}

/** Takes a result of `readDescriptor`, and returns a descriptor object with only the fields that were given. */
function toDescriptorObject(descriptor) {
  const object = {};
  if (descriptor.hasValue) define(object, "value", descriptor.value, DATA_FLAGS);
  if (descriptor.writable !== undefined) define(object, "writable", descriptor.writable, DATA_FLAGS);
  if (descriptor.hasGetter) define(object, "get", descriptor.getter, DATA_FLAGS);
  if (descriptor.hasSetter) define(object, "set", descriptor.setter, DATA_FLAGS);
  if (descriptor.enumerable !== undefined) define(object, "enumerable", descriptor.enumerable, DATA_FLAGS);
  if (descriptor.configurable !== undefined) define(object, "configurable", descriptor.configurable, DATA_FLAGS);
  return object;
}

/** `descriptor` is a result of `readDescriptor`. @shared */
export function proxyDefineProperty(proxy, key, descriptor) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.defineProperty);
  if (trap === undefined) return applyDescriptor(target, key, descriptor, true);
  if (!call(trap, handler, target, toPropertyKey(key), toDescriptorObject(descriptor))) return false;
  const flags = ownFlags(target, key);
  const hidesChange = isPermanent(flags)
    ? descriptor.writable === false && flags & WRITABLE
    : descriptor.configurable === false;
  if (!hidesChange && isCompatible(target, key, descriptor, flags)) return true;
  throw typeError("'defineProperty' on proxy: trap returned true for a descriptor that the target doesn't match");
}

/** Returns a new array of strings and symbols. @shared */
export function proxyOwnKeys(proxy) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.ownKeys);
  if (trap === undefined) return ownKeys(target, STRING | SYMBOL, false);
  const result = call(trap, handler, target);
  if (!isKind(result, OBJECT)) throw typeError("CreateListFromArrayLike called on non-object");
  const keys = [];
  for (let i = 0, length = toLength(result.length); i < length; i++) {
    const key = result[i];
    if (!isKind(key, STRING | SYMBOL)) throw typeError("'ownKeys' on proxy: trap result must hold property keys");
    append(keys, key);
  }
  checkOwnKeys(target, keys);
  return keys;
}

function checkOwnKeys(target, keys) {
  const listed = newObject(null);
  for (let i = 0; i in keys; i++) {
    if (keys[i] in listed) throw typeError("'ownKeys' on proxy: trap returned duplicate entries");
    define(listed, keys[i], true, DATA_FLAGS);
  }
  const isOpen = isExtensible(target);
  const actual = ownKeys(target, STRING | SYMBOL, false);
  let isValid = isOpen || actual.length === keys.length;
  for (let i = 0; i in actual; i++) {
    const key = actual[i];
    if ((isPermanent(ownFlags(target, key)) || !isOpen) && !(key in listed)) isValid = false;
  }
  if (!isValid) throw typeError("'ownKeys' on proxy: trap result doesn't match the keys that the target must have");
}

/** @shared */
export function proxyGetPrototypeOf(proxy) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.getPrototypeOf);
  if (trap === undefined) return prototypeOf(target);
  const prototype = call(trap, handler, target);
  if (!isKind(prototype, OBJECT | NULL)) throw typeError("'getPrototypeOf' on proxy: trap returned a non-object");
  if (isExtensible(target) || prototype === prototypeOf(target)) return prototype;
  throw typeError("'getPrototypeOf' on proxy: trap result is not the prototype of the non-extensible target");
}

/** @shared */
export function proxySetPrototypeOf(proxy, prototype) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.setPrototypeOf);
  if (trap === undefined) return trySetPrototype(target, prototype);
  if (!call(trap, handler, target, prototype)) return false;
  if (isExtensible(target) || prototype === prototypeOf(target)) return true;
  throw typeError("'setPrototypeOf' on proxy: trap returned true for a non-extensible target");
}

/** @shared */
export function proxyIsExtensible(proxy) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.isExtensible);
  if (trap === undefined) return isExtensible(target);
  const result = !!call(trap, handler, target);
  if (result === isExtensible(target)) return result;
  throw typeError("'isExtensible' on proxy: trap result does not reflect extensibility of proxy target");
}

/** @shared */
export function proxyPreventExtensions(proxy) {
  const handler = getHandler(proxy), target = proxy[PROXY_TARGET], trap = toTrap(handler.preventExtensions);
  if (trap === undefined) return tryPreventExtensions(target);
  if (!call(trap, handler, target)) return false;
  if (!isExtensible(target)) return true;
  throw typeError("'preventExtensions' on proxy: trap returned true but the proxy target is extensible");
}
