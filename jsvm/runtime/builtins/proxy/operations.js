// What compiled code calls in place of a generic op that meets a proxy. infer/rules/proxies.py lists the arguments.

import {
  CONFIGURABLE, ENUMERABLE, IS_ACCESSOR, STRING, SYMBOL, WRITABLE, append, ownKeys, prototypeOf, typeError,
} from "jsvm:intrinsics";
import { applyDescriptor, describeValue, readDescriptor } from "../object/descriptors.js";
import { proxyGetOwnPropertyDescriptor, proxyOwnKeys, proxyPreventExtensions, proxySet } from "./traps.js";

export { proxyDelete, proxyGet, proxyGetPrototypeOf, proxyHas } from "./traps.js";

/** @shared */
export function proxyAssign(proxy, key, value, receiver, isStrict) {
  if (!proxySet(proxy, key, value, receiver) && isStrict) throw typeError("'set' on proxy: trap returned false");
}

/** @shared */
export function proxyDefine(proxy, key, value, flags) {
  applyDescriptor(proxy, key, describeValue(value, flags), false);
}

/** @shared */
export function proxyOwnFlags(proxy, key) {
  const descriptor = proxyGetOwnPropertyDescriptor(proxy, key);
  if (descriptor === undefined) return -1;
  const access = descriptor.writable === undefined ? IS_ACCESSOR : descriptor.writable ? WRITABLE : 0;
  return access | (descriptor.enumerable ? ENUMERABLE : 0) | (descriptor.configurable ? CONFIGURABLE : 0);
}

/** `field` is "value", "get" or "set". @shared */
export function proxyOwnField(proxy, key, field) {
  return proxyGetOwnPropertyDescriptor(proxy, key)?.[field];
}

/** `kinds` is STRING, SYMBOL or both. @shared */
export function proxyListKeys(proxy, kinds, enumerableOnly) {
  const all = proxyOwnKeys(proxy), keys = [];
  for (let i = 0; i in all; i++) {
    const key = all[i];
    if (!(kinds & (typeof key === "symbol" ? SYMBOL : STRING))) continue;
    if (!enumerableOnly || proxyGetOwnPropertyDescriptor(proxy, key)?.enumerable) append(keys, key);
  }
  return keys;
}

/** @shared */
export function proxyInherits(proxy, prototype) {
  for (let link = prototypeOf(proxy); link !== null; link = prototypeOf(link)) {
    if (link === prototype) return true;
  }
  return false;
}

/** Prevents extensions, and clears `flags` in every property. @shared */
export function proxyRestrict(proxy, flags) {
  if (!proxyPreventExtensions(proxy)) throw typeError("'preventExtensions' on proxy: trap returned false");
  if (flags === 0) return;
  const keys = ownKeys(proxy, STRING | SYMBOL, false);
  for (let i = 0; i in keys; i++) {
    const key = keys[i];
    const current = flags & WRITABLE ? proxyOwnFlags(proxy, key) : IS_ACCESSOR;
    const attributes = current & IS_ACCESSOR ? { configurable: false } : { configurable: false, writable: false };
    if (current >= 0) applyDescriptor(proxy, key, readDescriptor(attributes), false);
  }
}
