// The standard's internal methods that report a rejection as false, for ordinary objects and proxies alike.

import {
  DATA_FLAGS, IS_ACCESSOR, LIST, OBJECT, TYPED_ARRAY, WRITABLE, call, define, isKind, isProxy, mayResizeBuffers, ownFlags,
  ownSetter, prototypeOf, rangeError, restrict, setPrototype,
} from "jsvm:intrinsics";
import { proxyPreventExtensions, proxySet, proxySetPrototypeOf } from "../proxy/traps.js";
import { isResizableView } from "../typed-array/resizing.js";
import { applyDescriptor, canAdd, describeValue, isExtensible, toCanonicalNumericIndex } from "./descriptors.js";

/** @inline */
export function tryPreventExtensions(object) {
  if (isProxy(object)) return proxyPreventExtensions(object);
  if (mayResizeBuffers() && isResizableView(object)) return false;
  restrict(object, 0);
  return true;
}

/** @inline */
export function trySetPrototype(object, prototype) {
  if (isProxy(object)) return proxySetPrototypeOf(object, prototype);
  if (prototypeOf(object) === prototype) return true;
  if (!isExtensible(object) || object === Object.prototype) return false;
  for (let link = prototype; link !== null && !isProxy(link); link = prototypeOf(link)) {
    if (link === object) return false;
  }
  setPrototype(object, prototype);
  return true;
}

/** [[Set]]: assigns `key` as `object` and its prototypes direct, with `receiver` as `this`. @inline */
export function trySet(object, key, value, receiver) {
  for (let holder = object; holder !== null; holder = prototypeOf(holder)) {
    if (isProxy(holder)) return proxySet(holder, key, value, receiver);
    const flags = ownFlags(holder, key);
    if (isKind(holder, TYPED_ARRAY) && toCanonicalNumericIndex(key) !== undefined) {
      if (holder === receiver) holder[key] = value;
      if (holder === receiver || flags < 0) return true;
    }
    if (flags < 0) continue;
    if (flags & WRITABLE) break;
    const setter = flags & IS_ACCESSOR ? ownSetter(holder, key) : undefined;
    if (setter === undefined) return false;
    call(setter, receiver, value);
    return true;
  }
  return isKind(receiver, OBJECT) && trySetOwn(receiver, key, value);
}

/** @inline */
function trySetOwn(receiver, key, value) {
  const flags = ownFlags(receiver, key);
  if (flags >= 0 && !(flags & WRITABLE)) return false;
  if (isProxy(receiver)) return applyDescriptor(receiver, key, describeValue(value, flags < 0 ? DATA_FLAGS : -1), true);
  if (flags < 0) {
    if (!canAdd(receiver, key)) return false;
    define(receiver, key, value, DATA_FLAGS);
  } else if (isKind(receiver, LIST) && key === "length") {
    return trySetLength(receiver, value);
  } else {
    receiver[key] = value;
  }
  return true;
}

/** An element that is not configurable stops a truncation. */
function trySetLength(list, value) {
  const length = +value >>> 0;
  if (length !== +value) throw rangeError("Invalid array length");
  try {
    list.length = length;
  } catch {
    return false;
  }
  return true;
}
