// Object and its prototype. Reflection costs only the objects that reach it, so most of it is copied to each site.

import {
  ARRAY, CONFIGURABLE, DATA_FLAGS, IS_ACCESSOR, NULL, OBJECT, STRING, SYMBOL, TYPED_ARRAY, WRITABLE, append, define,
  getOwn, inherits, isKind, mayResizeBuffers, newObject, ownFlags, ownGetter, ownKeys, ownSetter, prototypeOf, restrict,
  sharedKeys, toKey, typeError,
} from "jsvm:intrinsics";
import { isArguments } from "./arguments.js";
import { reserveElements } from "../../core/object/elements.js";
import { tryCollectIndexedValues } from "../../core/object/indexed.js";
import { isDate } from "../date/time-value.js";
import {
  IS_NAMESPACE, applyDescriptor, describeProperty, isExtensible, readDescriptor, sameValue,
} from "./descriptors.js";
import { IS_ERROR } from "./errors.js";
import { requireFunction } from "./function.js";
import { trySetPrototype } from "./internal-methods.js";

import { isEnumerable, isIndirectArray, toObject } from "../../operators.js";
import { Symbol } from "./symbol.js";
import { isRegExpObject } from "../regexp/state.js";
import { isResizableView } from "../typed-array/resizing.js";
import { unwrapPrimitive } from "./wrappers.js";

function requireObject(value) {
  if (!isKind(value, OBJECT)) throw typeError("Properties can be defined only on an object");
  return value;
}

export function requirePrototype(value) {
  if (isKind(value, OBJECT | NULL)) return value;
  throw typeError("Object prototype may only be an Object or null");
}

function requireCoercible(value) {
  if (value === undefined || value === null) throw typeError("Cannot convert undefined or null to object");
}

export function requireEntry(value) {
  if (!isKind(value, OBJECT)) throw typeError("Iterator value is not an entry object");
  return value;
}

/** @inline */
function replacePrototype(object, prototype) {
  if (!trySetPrototype(object, prototype)) throw typeError("Cyclic __proto__ value, or the object is not extensible");
}

/** Nothing is defined until every descriptor has been read. @inline */
function defineAll(object, properties) {
  const source = toObject(properties);
  const keys = ownKeys(source, STRING | SYMBOL, false);
  const pending = [];
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (isEnumerable(ownFlags(source, key))) append(pending, { key, descriptor: readDescriptor(source[key]) });
  }
  for (let i = 0; i < pending.length; i++) applyDescriptor(object, pending[i].key, pending[i].descriptor);
}

/** Whether `object` is a module namespace object with an export, and so can't be frozen. */
function hasExports(object) {
  return IS_NAMESPACE in object && ownKeys(object, STRING, false).length > 0;
}

/** @inline */
function restrictValue(value, flags) {
  if (!isKind(value, OBJECT)) return value;
  if (mayResizeBuffers() && isResizableView(value)) throw typeError("Cannot restrict a view of a resizable buffer");
  if (isKind(value, TYPED_ARRAY) && flags !== 0 && 0 in value) {
    restrict(value, 0);
    throw typeError("Cannot freeze or seal array buffer views with elements");
  }
  if (flags & WRITABLE && hasExports(value)) throw typeError("Cannot redefine property");
  restrict(value, flags);
  return value;
}

/** Whether `value` is non-extensible, and none of its own properties has any of `flags`. @inline */
function isRestricted(value, flags) {
  if (!isKind(value, OBJECT)) return true;
  if (isExtensible(value) || (flags & WRITABLE && hasExports(value))) return false;
  const keys = ownKeys(value, STRING | SYMBOL, false);
  for (let i = 0; i < keys.length; i++) {
    const current = ownFlags(value, keys[i]);
    if (current >= 0 && current & flags) return false;
  }
  return true;
}

/** The object along the chain whose accessor `key` names, or null. @inline */
function findAccessorHolder(object, key) {
  for (let holder = object; holder !== null; holder = prototypeOf(holder)) {
    const flags = ownFlags(holder, key);
    if (flags >= 0) return flags & IS_ACCESSOR ? holder : null;
  }
  return null;
}

function getBuiltinTag(value) {
  if (typeof value === "function") return "[object Function]";
  if (isArguments(value)) return "[object Arguments]";
  const primitive = unwrapPrimitive(value);
  if (typeof primitive === "number") return "[object Number]";
  if (typeof primitive === "string") return "[object String]";
  if (typeof primitive === "boolean") return "[object Boolean]";
  if (isDate(value)) return "[object Date]";
  if (isKind(value, OBJECT) && IS_ERROR in value) return "[object Error]";
  return isRegExpObject(value) ? "[object RegExp]" : "[object Object]";
}

/** @callable */
export class Object extends null {
  constructor(value) {
    if (new.target !== undefined && new.target !== Object) return newObject(new.target.prototype);
    return value === undefined || value === null ? {} : toObject(value);
  }

  /** @inline @setup @length 2 */
  static assign(destination) {
    const target = toObject(destination);
    for (let i = 1; i < arguments.length; i++) {
      const given = arguments[i];
      if (given === undefined || given === null) continue;
      const source = toObject(given);
      const keys = sharedKeys(source, STRING | SYMBOL, false);
      for (let k = 0; k < keys.length; k++) {
        const key = keys[k];
        if (isEnumerable(ownFlags(source, key))) target[key] = getOwn(source, key);
      }
    }
    return target;
  }

  /** @inline */
  static getOwnPropertyDescriptor(value, key) {
    return describeProperty(toObject(value), toKey(key));
  }

  /** @inline */
  static getOwnPropertyDescriptors(value) {
    const object = toObject(value);
    const keys = ownKeys(object, STRING | SYMBOL, false);
    const descriptors = {};
    for (let i = 0; i < keys.length; i++) {
      const descriptor = describeProperty(object, keys[i]);
      if (descriptor !== undefined) define(descriptors, keys[i], descriptor, DATA_FLAGS);
    }
    return descriptors;
  }

  /** @inline */
  static getOwnPropertyNames(value) {
    return ownKeys(toObject(value), STRING, false);
  }

  /** @inline */
  static getOwnPropertySymbols(value) {
    return ownKeys(toObject(value), SYMBOL, false);
  }

  /** @inline */
  static hasOwn(value, key) {
    return ownFlags(toObject(value), toKey(key)) >= 0;
  }

  static is(a, b) {
    return sameValue(a, b);
  }

  /** @inline */
  static preventExtensions(value) {
    return restrictValue(value, 0);
  }

  /** @inline */
  static seal(value) {
    return restrictValue(value, CONFIGURABLE);
  }

  /** @inline @setup */
  static create(prototype, properties) {
    const object = newObject(requirePrototype(prototype));
    if (properties !== undefined) defineAll(object, properties);
    return object;
  }

  /** @inline @setup */
  static defineProperties(object, properties) {
    defineAll(requireObject(object), properties);
    return object;
  }

  /** @inline @setup */
  static defineProperty(object, key, attributes) {
    applyDescriptor(requireObject(object), toKey(key), readDescriptor(attributes));
    return object;
  }

  /** @inline */
  static freeze(value) {
    return restrictValue(value, CONFIGURABLE | WRITABLE);
  }

  /** @inline */
  static getPrototypeOf(value) {
    return prototypeOf(toObject(value));
  }

  /** @inline @setup */
  static setPrototypeOf(value, given) {
    requireCoercible(value);
    const prototype = requirePrototype(given);
    if (isKind(value, OBJECT)) replacePrototype(value, prototype);
    return value;
  }

  static isExtensible(value) {
    return isKind(value, OBJECT) && isExtensible(value);
  }

  /** @inline */
  static isFrozen(value) {
    return isRestricted(value, CONFIGURABLE | WRITABLE);
  }

  /** @inline */
  static isSealed(value) {
    return isRestricted(value, CONFIGURABLE);
  }

  /** @inline */
  static keys(value) {
    return ownKeys(toObject(value), STRING, true);
  }

  /** @inline */
  static entries(value) {
    const object = toObject(value);
    const keys = sharedKeys(object, STRING, false);
    const entries = [];
    reserveElements(entries, keys.length);
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (isEnumerable(ownFlags(object, key))) append(entries, [key, getOwn(object, key)]);
    }
    return entries;
  }

  /** @inline */
  static fromEntries(entries) {
    const object = {};
    for (const item of entries) {
      const entry = requireEntry(item);
      const key = entry[0];
      const value = entry[1];
      define(object, toKey(key), value, DATA_FLAGS);
    }
    return object;
  }

  /** @inline */
  static values(value) {
    const object = toObject(value);
    const values = [];
    if (tryCollectIndexedValues(object, values)) return values;
    const keys = sharedKeys(object, STRING, false);
    reserveElements(values, keys.length);
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (isEnumerable(ownFlags(object, key))) append(values, getOwn(object, key));
    }
    return values;
  }

  /** @inline */
  static groupBy(items, callback) {
    const classify = requireFunction(callback);
    const groups = newObject(null);
    let index = 0;
    for (const item of items) {
      const key = toKey(classify(item, index++));
      const group = groups[key];
      if (group === undefined) groups[key] = [item];
      else append(group, item);
    }
    return groups;
  }

  /** @inline */
  __defineGetter__(key, getter) {
    const object = toObject(this);
    const descriptor = readDescriptor({ get: requireFunction(getter), enumerable: true, configurable: true });
    applyDescriptor(object, toKey(key), descriptor);
  }

  /** @inline */
  __defineSetter__(key, setter) {
    const object = toObject(this);
    const descriptor = readDescriptor({ set: requireFunction(setter), enumerable: true, configurable: true });
    applyDescriptor(object, toKey(key), descriptor);
  }

  /** @inline */
  hasOwnProperty(name) {
    const key = toKey(name);
    return ownFlags(toObject(this), key) >= 0;
  }

  /** @inline */
  __lookupGetter__(name) {
    const object = toObject(this);
    const key = toKey(name);
    const holder = findAccessorHolder(object, key);
    return holder === null ? undefined : ownGetter(holder, key);
  }

  /** @inline */
  __lookupSetter__(name) {
    const object = toObject(this);
    const key = toKey(name);
    const holder = findAccessorHolder(object, key);
    return holder === null ? undefined : ownSetter(holder, key);
  }

  isPrototypeOf(value) {
    return isKind(value, OBJECT) && inherits(value, toObject(this));
  }

  /** @inline */
  propertyIsEnumerable(name) {
    const key = toKey(name);
    return isEnumerable(ownFlags(toObject(this), key));
  }

  toString() {
    const value = this;
    if (value === undefined) return "[object Undefined]";
    if (value === null) return "[object Null]";
    const isList = isKind(value, ARRAY) || isIndirectArray(value);
    const tag = value[Symbol.toStringTag];
    if (typeof tag === "string") return `[object ${tag}]`;
    return isList ? "[object Array]" : getBuiltinTag(value);
  }

  valueOf() {
    return toObject(this);
  }

  get __proto__() {
    return prototypeOf(toObject(this));
  }

  set __proto__(prototype) {
    const object = this;
    requireCoercible(object);
    if (isKind(object, OBJECT) && isKind(prototype, OBJECT | NULL)) replacePrototype(object, prototype);
  }

  toLocaleString() {
    return this.toString();
  }
}
