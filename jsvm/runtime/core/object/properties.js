// Generic property access, for sites that inference can't resolve statically. A key is any primitive. Nothing here
// calls JavaScript: an accessor is returned as an AccessorCell, for the caller to invoke.

import {
  CONFIGURABLE, DATA_FLAGS, FALSE_BITS, IS_ACCESSOR, IS_FLOAT, IS_INLINE, LIST, NOT_EXTENSIBLE, PLAIN, TRUE_BITS,
  TYPED_ARRAY, WRITABLE,
} from "jsvm:intrinsics";
import { ACCESSOR_SHAPE, AccessorCell, ArrayCell, ObjectCell, Property, StringCell } from "../cells.js";
import { defineElement } from "./elements.js";
import {
  assignExotic, defineExotic, getExoticFlags, readExoticProperty, isExoticKey, isObjectOfKind, removeExotic,
} from "./exotic.js";
import { allocate } from "../gc/heap.js";
import { pollInterrupt } from "../host/interrupts.js";
import { isDenseIndex, makeIndicesSparse, readDenseIndex, writeDenseIndex } from "./indexed.js";
import { UNKNOWN_FLAGS, lookupByAddress, probeOwnFlags } from "./inline-caches.js";
import { hashPropertyKey, isLengthKey, isPrivateKey, isStringKey, normalizeKey } from "./keys.js";
import { defineOrdinary, getOrdinaryFlags, readOrdinaryProperty, removeOrdinary } from "./ordinary.js";
import {
  HAS_FIXED_LENGTH, findProperty, isProtected, isSlotEmpty, readSlot, cacheAddition, tryCachedAddition,
  probeShapeBuckets, tryCachedAssignment, restrictProperties, trapIfProtected, writeSlot,
} from "./shapes.js";
import { characterAt } from "../string/strings.js";
import { boxInteger, isCell, isInteger, unboxInteger } from "../values.js";

/**
 * Searches `object` and its prototypes. Returns a value, an AccessorCell, or `hole`.
 * @type {(ObjectCell, value) => value} @readonly @allocates
 */
export function lookup(object, anyKey) {
  return isCell(anyKey) ? lookupByAddress(object, anyKey) : lookupByContent(object, anyKey);
}

/** @type {(ObjectCell, value) => value} */
export function lookupByContent(object, anyKey) {
  const key = normalizeKey(anyKey);
  if (!isStringKey(key)) {
    pollInterrupt(); // A built-in may be stepping through billions of missing indices.
    return lookupNormalKey(object, key);
  }
  const hash = hashPropertyKey(key);
  for (let holder = object; holder !== null; holder = holder.shape.prototype) {
    if (unlikely(!isObjectOfKind(holder, PLAIN))) return lookupNormalKey(holder, key);
    const property = probeShapeBuckets(holder.shape, key, hash);
    if (property !== 0 && !isSlotEmpty(holder, property)) return readSlot(holder, property);
  }
  return hole;
}

/** `lookup`, for a key that is likely to be an index. @type {(ObjectCell, value) => value} @hot @readonly @allocates */
export function lookupIndex(object, anyKey) {
  const content = isDenseIndex(object.shape, anyKey) ? readDenseIndex(object.shape, anyKey) : hole;
  return unlikely(content === hole) ? lookup(object, anyKey) : content;
}

/** `assign`, for a key that is likely to be an index. @type {(ObjectCell, value, value) => value} @hot */
export function assignIndex(object, anyKey, content) {
  const shape = object.shape;
  if (unlikely(!isDenseIndex(shape, anyKey) || readDenseIndex(shape, anyKey) === hole)) {
    return assign(object, anyKey, content);
  }
  store(i64, shape.indexed, unboxInteger(anyKey), content);
  return TRUE_BITS;
}

/** @type {(ObjectCell, value) => value} */
export function lookupNormalKey(object, key) {
  for (let holder = object; holder !== null; holder = holder.shape.prototype) {
    if (isExoticKey(holder, key)) {
      const element = readExoticProperty(holder, key);
      if (element !== hole || isObjectOfKind(holder, TYPED_ARRAY)) return element;
    } else {
      const content = readOrdinaryProperty(holder, key);
      if (content !== hole || isPrivateKey(key)) return content;
    }
  }
  return hole;
}

/** @type {(StringCell, value, ObjectCell) => value} @readonly @allocates */
export function lookupString(receiver, anyKey, prototype) {
  const key = normalizeKey(anyKey);
  if (isInteger(key) && unboxInteger(key) < receiver.length) return characterAt(receiver, unboxInteger(key));
  if (isLengthKey(key)) return boxInteger(receiver.length);
  return isPrivateKey(key) ? hole : lookupNormalKey(prototype, key);
}

/** @type {(ObjectCell, value) => value} @readonly @allocates */
export function readOwnProperty(object, anyKey) {
  const key = normalizeKey(anyKey);
  return isExoticKey(object, key) ? readExoticProperty(object, key) : readOrdinaryProperty(object, key);
}

/** The attributes and IS_ACCESSOR, or -1. @type {(ObjectCell, value) => i64} @readonly @allocates */
export function getOwnPropertyFlags(object, key) {
  const flags = isCell(key) ? probeOwnFlags(object, key) : UNKNOWN_FLAGS;
  return flags === UNKNOWN_FLAGS ? searchOwnFlags(object, key) : flags;
}

/** @type {(ObjectCell, value) => i64} */
function searchOwnFlags(object, key) {
  return getNormalKeyFlags(object, normalizeKey(key));
}

/** @type {(ObjectCell, value) => i64} @inline */
function getNormalKeyFlags(object, key) {
  return isExoticKey(object, key) ? getExoticFlags(object, key) : getOrdinaryFlags(object, key);
}

/**
 * Returns true on success, false if the assignment is rejected, or the AccessorCell that was found. `content` must be a
 * primitive if `holdsOnlyNumbers` is true for the key.
 * @type {(ObjectCell, value, value) => value}
 */
export function assign(object, anyKey, content) {
  if (tryCachedAssignment(object, anyKey, content)) return TRUE_BITS;
  const key = normalizeKey(anyKey);
  if (isExoticKey(object, key)) {
    const outcome = assignExotic(object, key, content);
    return outcome === hole ? assignMissing(object, key, content, 0) : outcome;
  }
  if (isDenseIndex(object.shape, key)) {
    if (readDenseIndex(object.shape, key) === hole) return assignMissing(object, key, content, 0);
    writeDenseIndex(object.shape, key, content);
    return TRUE_BITS;
  }
  const property = findProperty(object.shape, key);
  if (property === 0 || isSlotEmpty(object, property)) return assignMissing(object, key, content, property);
  if ((property.flags & IS_ACCESSOR) !== 0) return readSlot(object, property);
  if ((property.flags & WRITABLE) === 0) return FALSE_BITS;
  // `Math.sign = Math.sign || polyfill` changes nothing.
  if (unlikely(isProtected(object)) && readSlot(object, property) !== content) trapIfProtected(object);
  writeSlot(object, property, content);
  return TRUE_BITS;
}

/**
 * Assigns a key that `object` doesn't own. `emptyProperty` is a slot reserved for the key, or 0.
 * @type {(ObjectCell, value, value, Property) => value}
 */
function assignMissing(object, key, content, emptyProperty) {
  if (isPrivateKey(key)) return FALSE_BITS;
  for (let holder = ObjectCell(object.shape.prototype); holder !== null; holder = holder.shape.prototype) {
    const flags = getNormalKeyFlags(holder, key);
    // A typed array ignores an assignment to a numeric key that is out of range, even as a prototype.
    if (flags < 0 && isObjectOfKind(holder, TYPED_ARRAY) && isExoticKey(holder, key)) return TRUE_BITS;
    if (flags < 0) continue;
    if ((flags & IS_ACCESSOR) !== 0) return readOrdinaryProperty(holder, key);
    if ((flags & WRITABLE) === 0) return FALSE_BITS;
    break;
  }
  const shape = object.shape;
  if ((shape.flags & NOT_EXTENSIBLE) !== 0) return FALSE_BITS;
  if ((shape.flags & HAS_FIXED_LENGTH) !== 0 && isInteger(key) && unboxInteger(key) >= ArrayCell(object).length) {
    return FALSE_BITS;
  }
  if (emptyProperty !== 0 && (emptyProperty.flags & ~(IS_INLINE | IS_FLOAT)) === DATA_FLAGS) {
    trapIfProtected(object);
    writeSlot(object, emptyProperty, content);
  } else {
    defineOwn(object, key, content, DATA_FLAGS);
    cacheAddition(shape, object.shape, key);
  }
  return TRUE_BITS;
}

/** Throws unless a class may define a field with this key. @type {(ObjectCell, value) => void} */
export function requireDefinable(object, key) {
  const flags = getOwnPropertyFlags(object, key);
  if (flags >= 0 && (flags & CONFIGURABLE) === 0) throw typeError("Cannot redefine property");
  if (flags < 0 && (object.shape.flags & NOT_EXTENSIBLE) !== 0) {
    throw typeError("Cannot define property, object is not extensible");
  }
}

/**
 * Whether a value assigned to this key is converted to a number or a BigInt.
 * @type {(ObjectCell, value) => bool} @readonly @allocates
 */
export function holdsOnlyNumbers(object, anyKey) {
  const key = normalizeKey(anyKey);
  return isObjectOfKind(object, LIST) ? isLengthKey(key) : isExoticKey(object, key);
}

/** Creates or replaces a data property, without validation. @type {(ObjectCell, value, value, i64) => void} */
export function defineOwn(object, key, content, flags) {
  if (tryCachedAddition(object, key, content, flags & DATA_FLAGS)) return;
  defineNormalKey(object, normalizeKey(key), content, flags & DATA_FLAGS);
}

/** @type {(ObjectCell, value, value, i64) => void} */
function defineNormalKey(object, key, content, flags) {
  trapIfProtected(object);
  if (isInteger(key) && isObjectOfKind(object, LIST)) defineElement(object, unboxInteger(key), content, flags);
  else if (isExoticKey(object, key)) defineExotic(object, key, content, flags);
  else defineOrdinary(object, key, content, flags);
}

/**
 * A `getter` or `setter` that is `hole` keeps the existing function, or defaults to undefined.
 * @type {(ObjectCell, value, value, value, i64) => void}
 */
export function defineOwnAccessor(object, anyKey, getter, setter, flags) {
  const key = normalizeKey(anyKey);
  const accessor = AccessorCell(allocate(sizeOf(AccessorCell)));
  accessor.shape = ACCESSOR_SHAPE;
  accessor.getter = undefined;
  accessor.setter = undefined;
  const oldFlags = getOrdinaryFlags(object, key);
  if (oldFlags >= 0 && (oldFlags & IS_ACCESSOR) !== 0) {
    copy(accessor, readOrdinaryProperty(object, key), sizeOf(AccessorCell));
  }
  if (getter !== hole) accessor.getter = getter;
  if (setter !== hole) accessor.setter = setter;
  defineNormalKey(object, key, accessor, (flags & DATA_FLAGS & ~WRITABLE) | IS_ACCESSOR);
}

/** False if the property is not configurable. @type {(ObjectCell, value) => bool} */
export function removeOwn(object, anyKey) {
  const key = normalizeKey(anyKey);
  return isExoticKey(object, key) ? removeExotic(object, key) : removeOrdinary(object, key);
}

/**
 * Prevents extensions, and clears the flags `cleared` on every property that is not private.
 * @type {(ObjectCell, i64) => void}
 */
export function restrictObject(object, cleared) {
  if (cleared !== 0 && object.shape.indexedCapacity !== 0) makeIndicesSparse(object);
  restrictProperties(object, cleared);
  if (isObjectOfKind(object, LIST)) ArrayCell(object).capacity = ArrayCell(object).used;
}
