// Property descriptors: reading them, checking them against a property, and making them.
// Fields are read by constant names and presence is kept as booleans, so inference can drop the unused cases.

import {
  CONFIGURABLE, ENUMERABLE, IS_ACCESSOR, LIST, NOT_EXTENSIBLE, OBJECT, TYPED_ARRAY, WRITABLE, define,
  defineAccessor, isKind, isProxy, keep, ownFlags, ownGetter, ownSetter, ownValue, privateName, rangeError, shapeFlags,
  toNumber, toString, typeError,
} from "jsvm:intrinsics";

import { proxyDefineProperty, proxyGetOwnPropertyDescriptor, proxyIsExtensible } from "../proxy/traps.js";

const MAX_INDEX = 2 ** 32 - 2;
const NOT_EXTENSIBLE_ERROR = typeError("Cannot define property, object is not extensible");

/** Marks a module namespace object. Its exports are stored as read-only properties or getters. */
export const IS_NAMESPACE = privateName("namespace");

/** Whether `key`, an own key of `object`, is an export. Reflection shows those as writable data properties. */
export function isNamespaceExport(object, key) {
  return IS_NAMESPACE in object && typeof key !== "symbol";
}

export function sameValue(a, b) {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  return a === b ? a !== 0 || 1 / a === 1 / b : a !== a && b !== b;
}

export function isExtensible(object) {
  return isProxy(object) ? proxyIsExtensible(object) : (shapeFlags(object) & NOT_EXTENSIBLE) === 0;
}

/** @inline */
export function describeProperty(object, key) {
  if (isProxy(object)) return proxyGetOwnPropertyDescriptor(object, key);
  const flags = ownFlags(object, key);
  if (flags < 0) return undefined;
  const enumerable = (flags & ENUMERABLE) !== 0;
  const configurable = (flags & CONFIGURABLE) !== 0;
  if (isNamespaceExport(object, key)) return { value: object[key], writable: true, enumerable, configurable };
  if (flags & IS_ACCESSOR) {
    return { get: ownGetter(object, key), set: ownSetter(object, key), enumerable, configurable };
  }
  return { value: ownValue(object, key), writable: (flags & WRITABLE) !== 0, enumerable, configurable };
}

function requireAccessorFunction(accessor) {
  if (accessor === undefined || typeof accessor === "function") return accessor;
  throw typeError("A getter or setter must be a function");
}

/** An attribute that is not given is undefined. @inline */
export function readDescriptor(source) {
  if (!isKind(source, OBJECT)) throw typeError("Property description must be an object");
  let isGiven;
  const descriptor = {
    enumerable: "enumerable" in source ? !!source.enumerable : undefined,
    configurable: "configurable" in source ? !!source.configurable : undefined,
    hasValue: (isGiven = "value" in source),
    value: isGiven ? source.value : undefined,
    writable: "writable" in source ? !!source.writable : undefined,
    hasGetter: (isGiven = "get" in source),
    getter: isGiven ? requireAccessorFunction(source.get) : undefined,
    hasSetter: (isGiven = "set" in source),
    setter: isGiven ? requireAccessorFunction(source.set) : undefined,
  };
  if (describesAccessor(descriptor) && describesData(descriptor)) {
    throw typeError("Invalid property descriptor. Cannot both specify accessors and a value or writable attribute");
  }
  return descriptor;
}

/** As `readDescriptor`, for a data property. With `flags` of -1, it gives no attributes. */
export function describeValue(value, flags) {
  if (flags < 0) return readDescriptor({ value });
  const writable = flags & WRITABLE, enumerable = flags & ENUMERABLE, configurable = flags & CONFIGURABLE;
  return readDescriptor({ value, writable, enumerable, configurable });
}

function describesAccessor(descriptor) {
  return descriptor.hasGetter || descriptor.hasSetter;
}

function describesData(descriptor) {
  return descriptor.hasValue || descriptor.writable !== undefined;
}

function mergeFlag(given, current, flag) {
  if (given === undefined) return current < 0 ? 0 : current & flag;
  return given ? flag : 0;
}

/** The attributes that the property will have. `current` is -1 for a new one. */
function mergeFlags(descriptor, current) {
  return (
    mergeFlag(descriptor.writable, current, WRITABLE) |
    mergeFlag(descriptor.enumerable, current, ENUMERABLE) |
    mergeFlag(descriptor.configurable, current, CONFIGURABLE)
  );
}

/** The number whose canonical string is `key`, or undefined. */
export function toCanonicalNumericIndex(key) {
  if (typeof key === "number") return key + 0;
  if (typeof key !== "string") return undefined;
  const number = toNumber(key);
  return key === "-0" || toString(number) === key ? number : undefined;
}

export function canAdd(object, key) {
  if (!isExtensible(object)) return false;
  if (isKind(object, TYPED_ARRAY)) return toCanonicalNumericIndex(key) === undefined;
  if (!isKind(object, LIST) || ownFlags(object, "length") & WRITABLE) return true;
  const index = toCanonicalNumericIndex(key);
  return !(index >= object.length && index <= MAX_INDEX && sameValue(index >>> 0, index));
}

/** @inline */
export function canChange(object, key, descriptor, value, current) {
  const flags = mergeFlags(descriptor, current);
  if (isKind(object, TYPED_ARRAY) && toCanonicalNumericIndex(key) !== undefined) {
    return flags === current && !describesAccessor(descriptor);
  }
  if (current & CONFIGURABLE) return true;
  if ((flags ^ current) & (CONFIGURABLE | ENUMERABLE)) return false;
  if (current & IS_ACCESSOR) {
    if (descriptor.hasGetter && descriptor.getter !== ownGetter(object, key)) return false;
    return !describesData(descriptor) && (!descriptor.hasSetter || descriptor.setter === ownSetter(object, key));
  }
  if (describesAccessor(descriptor)) return false;
  if (current & WRITABLE) return true;
  return flags === current && (!descriptor.hasValue || sameValue(value, ownValue(object, key)));
}

/** An export accepts only a descriptor that changes nothing. */
function matchesExport(namespace, key, descriptor) {
  const flags = WRITABLE | ENUMERABLE;
  if (describesAccessor(descriptor) || mergeFlags(descriptor, flags) !== flags) return false;
  return !descriptor.hasValue || sameValue(descriptor.value, namespace[key]);
}

function rejectDefinition(isSilent, error) {
  if (isSilent) return false;
  throw error;
}

/** @inline */
function validateAndApply(object, key, descriptor, value, isSilent) {
  const current = ownFlags(object, key);
  if (current >= 0 && isNamespaceExport(object, key)) {
    return matchesExport(object, key, descriptor) || rejectDefinition(isSilent, typeError("Cannot redefine property"));
  }
  if (current < 0) {
    if (!canAdd(object, key)) return rejectDefinition(isSilent, NOT_EXTENSIBLE_ERROR);
  } else if (!canChange(object, key, descriptor, value, current)) {
    return rejectDefinition(isSilent, typeError("Cannot redefine property"));
  }
  const flags = mergeFlags(descriptor, current);
  if (descriptor.hasValue) {
    define(object, key, value, flags);
  } else if (describesAccessor(descriptor)) {
    const getter = descriptor.hasGetter ? descriptor.getter : keep;
    defineAccessor(object, key, getter, descriptor.hasSetter ? descriptor.setter : keep, flags & ~WRITABLE);
  } else if (current >= 0 && !(current & IS_ACCESSOR)) {
    define(object, key, ownValue(object, key), flags);
  } else if (current >= 0 && !describesData(descriptor)) {
    defineAccessor(object, key, keep, keep, flags);
  } else {
    define(object, key, undefined, flags);
  }
  return true;
}

function defineLength(list, descriptor, isSilent) {
  const length = toNumber(descriptor.value) >>> 0;
  if (length !== toNumber(descriptor.value)) throw rangeError("Invalid array length");
  if (!validateAndApply(list, "length", descriptor, length, isSilent)) return false;
  return list.length === length || rejectDefinition(isSilent, typeError("Cannot delete a non-configurable element"));
}

/** The value is converted only once the descriptor is accepted. @inline */
function defineTypedElement(array, key, descriptor, isSilent) {
  const current = ownFlags(array, key);
  if (current < 0 || !canChange(array, key, descriptor, undefined, current)) {
    return rejectDefinition(isSilent, typeError("Invalid typed array index or attributes"));
  }
  array[key] = descriptor.value;
  return true;
}

/** [[DefineOwnProperty]]. A rejection returns false if `isSilent`, and else throws. `key` is a primitive. @inline */
export function applyDescriptor(object, key, descriptor, isSilent) {
  if (isProxy(object)) {
    const error = typeError("'defineProperty' on proxy: trap returned false");
    return proxyDefineProperty(object, key, descriptor) || rejectDefinition(isSilent, error);
  }
  if (descriptor.hasValue && isKind(object, LIST) && key === "length") {
    return defineLength(object, descriptor, isSilent);
  }
  if (descriptor.hasValue && isKind(object, TYPED_ARRAY) && toCanonicalNumericIndex(key) !== undefined) {
    return defineTypedElement(object, key, descriptor, isSilent);
  }
  return validateAndApply(object, key, descriptor, descriptor.value, isSilent);
}
