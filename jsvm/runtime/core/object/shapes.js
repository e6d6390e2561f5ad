// Hidden classes (shapes): the location of each ordinary property of an object, and the transitions between shapes.
// Keys are normalized (keys.js).
//
// A shared shape is immutable; an object moves to another by a transition. A dictionary is a shape that one object
// owns. It gains and loses properties in place, but is replaced when a slot moves or its flags change. In both cases an
// inline cache can therefore validate a non-empty slot by comparing the shape's address.

import {
  CONFIGURABLE, ENUMERABLE, FLOAT_HOLE_BITS, FIRST_RUNTIME_FLAG, HAS_FROZEN_ELEMENTS, HAS_SEALED_ELEMENTS,
  IS_ACCESSOR, IS_PROTECTED, IS_FLOAT, IS_INLINE, NOT_EXTENSIBLE, WRITABLE,
} from "jsvm:intrinsics";
import { abortAtLastLocation, getLastLocation, noteLocation } from "../host/boundary.js";
import { ObjectCell, Property, Shape } from "../cells.js";
import { mixBits } from "../hashing.js";
import { allocate, allocateBytes } from "../gc/heap.js";
import { hashPropertyKey, isPrivateKey, isStringKey, areKeysEqual } from "./keys.js";
import { getPrototypeEpoch, invalidateIfWatched, watchPrototype } from "./prototype-epoch.js";
import { floatSlotToValue, isCell, isInteger, valueToFloatSlot } from "../values.js";

const IS_DICTIONARY = FIRST_RUNTIME_FLAG;
/** Some of an array's elements are ordinary properties. */
export const HAS_SPARSE_ELEMENTS = FIRST_RUNTIME_FLAG << 1;
/** Some sparse elements may have attributes that a dense element can't have. */
export const HAS_SPECIAL_ELEMENTS = FIRST_RUNTIME_FLAG << 2;
export const HAS_FIXED_LENGTH = FIRST_RUNTIME_FLAG << 3;

/** A property flag: an inline slot emptied by `delete`. If it is filled again, it goes last in the order. */
export const WAS_REMOVED = 1 << 8;

/** Takes the place of a source location. */
const PERMITTED_CHANGE = "a change to a built-in";

const MAX_UNHASHED_PROPERTIES = 8;
const MIN_OVERFLOW_SLOTS = 4;
const MIN_DICTIONARY_CAPACITY = 8;

// An object that exceeds any of these limits becomes a dictionary, which bounds the memory used by shared shapes.
const MAX_SHARED_OVERFLOW_SLOTS = 64;
const MAX_TRANSITIONS = 64;
const MAX_TRANSITION_TREE_BYTES = 1 << 19;

const VARIANT_SETS = 16;
const VARIANT_WAYS = 4;

const ADD_PROPERTY = 0;
const SET_PROPERTY_FLAGS = 1;
const RESTRICT_PROPERTIES = 2;
const ADD_SHAPE_FLAGS = 3;

class Transition {
  next = Transition;
  key = value;
  target = Shape;
  change = u32;
  flags = u32;
  /** While the prototype epoch is below this, no prototype has `key`, so assigning it takes this transition. */
  assignmentEpochEnd = i64;
}

/** @type {(ObjectCell) => bool} @inline */
export function isProtected(object) {
  return (object.shape.flags & IS_PROTECTED) !== 0;
}

/**
 * Compiled code calls this before a change to a built-in that inference has accounted for. Any other instruction that
 * may meet a built-in notes its location first, which withdraws the permission.
 * @type {() => void} @inline
 */
export function permitBuiltinChange() {
  noteLocation(PERMITTED_CHANGE);
}

/** `permitBuiltinChange`, if `receiver` has one of `classIds`, which ends with 0. @type {(value, ptr) => void} */
export function permitListedBuiltinChange(receiver, classIds) {
  if (!isCell(receiver) || !isProtected(receiver)) return;
  for (let i = 0; load(u32, classIds, i) !== 0; i++) {
    if (load(u32, classIds, i) === ObjectCell(receiver).shape.classId) permitBuiltinChange();
  }
}

/** @type {(ObjectCell) => void} @inline */
export function trapIfProtected(object) {
  if (unlikely(isProtected(object)) && getLastLocation() !== PERMITTED_CHANGE) {
    abortAtLastLocation("changing a built-in object that the program does not name is not supported");
  }
}

/** @type {(ObjectCell) => void} */
function beginLayoutChange(object) {
  trapIfProtected(object);
  invalidateIfWatched(object);
}

/** @type {(Shape) => bool} @inline */
export function isDictionary(shape) {
  return (shape.flags & IS_DICTIONARY) !== 0;
}

/** A removed property's key is `hole`. @type {(Shape, i64) => Property} @inline */
export function getPropertyAt(shape, position) {
  return Property(shape.properties + position * sizeOf(Property));
}

/** @type {(ObjectCell, Property) => ptr} @inline */
export function getSlotAddress(object, property) {
  if ((property.flags & IS_INLINE) !== 0) return object + property.offset;
  return object.overflow + property.offset;
}

/** @type {(ObjectCell, Property) => value} @inline */
export function readSlot(object, property) {
  const bits = load(i64, getSlotAddress(object, property));
  if ((property.flags & IS_FLOAT) !== 0) return floatSlotToValue(bits);
  return bits;
}

/** @type {(Property) => i64} @inline */
function getEmptySlotBits(property) {
  return select((property.flags & IS_FLOAT) !== 0, FLOAT_HOLE_BITS, hole);
}

/** @type {(ObjectCell, Property) => bool} @inline */
export function isSlotEmpty(object, property) {
  return load(i64, getSlotAddress(object, property)) === getEmptySlotBits(property);
}

/** @type {(ObjectCell, Property, value) => void} @inline */
export function writeSlot(object, property, content) {
  const bits = (property.flags & IS_FLOAT) !== 0 ? valueToFloatSlot(content) : content;
  store(i64, getSlotAddress(object, property), 0, bits);
}

/**
 * Whether every property of the shape is enumerable data with a string key. Valid only for an object whose keys the
 * program enumerates, because the compiler reserves no empty slots in such an object.
 * @type {(ObjectCell) => bool} @inline
 */
export function hasOnlyPlainProperties(object) {
  const shape = object.shape;
  if (unlikely(shape.plainCount !== shape.count)) countPlainProperties(object);
  return shape.plainCount === shape.count && shape.indexedCapacity === 0;
}

/** @type {(ObjectCell) => void} */
function countPlainProperties(object) {
  const shape = object.shape;
  for (; shape.plainCount < shape.count; shape.plainCount++) {
    const property = getPropertyAt(shape, shape.plainCount);
    const isEnumerableData = (property.flags & (ENUMERABLE | IS_ACCESSOR)) === ENUMERABLE;
    if (!isEnumerableData || !isStringKey(property.key) || isSlotEmpty(object, property)) return;
  }
}

/** The property with `key`, or 0. Its slot may hold `hole`. @type {(Shape, value) => Property} */
export function findProperty(shape, key) {
  // Fast path, with no stack frame: most keys are found by pointer identity.
  if (shape.count <= MAX_UNHASHED_PROPERTIES) {
    const end = getPropertyAt(shape, shape.count);
    for (let property = shape.properties; property !== end; property += sizeOf(Property)) {
      if (property.key === key) return property;
    }
    if (shape.count === 0 || !isStringKey(key)) return 0;
  }
  return findPropertyByHash(shape, key);
}

/** @type {(Shape, value) => Property} */
function findPropertyByHash(shape, key) {
  if (isInteger(key) && !isDictionary(shape)) return 0; // Only dictionaries have index keys.
  return probeShapeBuckets(shape, key, hashPropertyKey(key));
}

/** `findProperty`, given the hash of `key`. @type {(Shape, value, i64) => Property} @inline */
export function probeShapeBuckets(shape, key, hash) {
  if (unlikely(shape.buckets === 0)) hashSharedShape(shape);
  const mask = shape.bucketMask;
  for (let bucket = hash; ; bucket++) {
    const entry = load(u32, shape.buckets, bucket & mask);
    if (entry === 0) return 0;
    if ((entry ^ hash) > mask) continue;
    const property = getPropertyAt(shape, (entry & mask) - 1);
    if (areKeysEqual(property.key, key)) return property;
  }
}

/**
 * An initial shape is often a prototype's, where most searches fail, so its table is sparser.
 * @type {(Shape) => void} @cold
 */
function hashSharedShape(shape) {
  hashProperties(shape, max(shape.count, MIN_DICTIONARY_CAPACITY) << select(shape.origin === 0, 2, 0));
}

/** @type {(i64) => i64} @inline */
function roundUpToPowerOfTwo(count) {
  return 1 << (64 - clz(count - 1));
}

/**
 * Builds a hash table whose load factor is at most 1/2 with `capacity` properties.
 * @type {(Shape, i64) => void} @cold
 */
function hashProperties(shape, capacity) {
  const size = 2 * roundUpToPowerOfTwo(capacity);
  shape.buckets = allocateBytes(size * 4);
  shape.bucketMask = size - 1;
  for (let i = 0; i < shape.count; i++) insertIntoBuckets(shape, i);
}

/**
 * Reuses the bucket of a removed property, so that repeatedly adding and deleting one key doesn't lengthen the probe
 * sequence.
 * @type {(Shape, i64) => void}
 */
function insertIntoBuckets(shape, position) {
  const hash = hashPropertyKey(getPropertyAt(shape, position).key);
  const mask = shape.bucketMask;
  let bucket = hash & mask;
  while (true) {
    const holder = load(u32, shape.buckets, bucket) & mask;
    if (holder === 0 || getPropertyAt(shape, holder - 1).key === hole) break;
    bucket = (bucket + 1) & mask;
  }
  store(u32, shape.buckets, bucket, (hash & ~mask) | (position + 1));
}

/** A copy that shares the property list of `original`, and is in no transition tree. @type {(Shape) => Shape} */
function duplicateShape(original) {
  const shape = Shape(allocate(sizeOf(Shape)));
  copy(shape, original, offsetOf(Shape, "derivedBytes"));
  return shape;
}

/** @type {(i64) => ptr} @inline */
function allocateOverflow(slots) {
  return allocate(roundUpToPowerOfTwo(max(slots, MIN_OVERFLOW_SLOTS)) * 8);
}

/**
 * Ensures capacity for one more overflow slot, given that `slots` are in use.
 * @type {(ObjectCell, i64) => void} @inline
 */
export function reserveOverflowSlot(object, slots) {
  if (slots === 0) object.overflow = allocate(MIN_OVERFLOW_SLOTS * 8);
  else if ((slots & ((slots - 1) | (MIN_OVERFLOW_SLOTS - 1))) === 0) growOverflow(object, slots);
}

/** @type {(ObjectCell, i64) => void} */
function growOverflow(object, slots) {
  const overflow = allocateOverflow(slots + 1);
  copy(overflow, object.overflow, slots * 8);
  object.overflow = overflow;
}

/**
 * Gives `object` a new dictionary, without removed properties and with spare capacity.
 * @type {(ObjectCell) => void} @cold
 */
function rebuildDictionary(object) {
  const old = object.shape;
  const live = old.count - old.removed;
  const capacity = roundUpToPowerOfTwo(max(live + (live >> 1) + 1, MIN_DICTIONARY_CAPACITY));
  const shape = duplicateShape(old);
  shape.flags |= IS_DICTIONARY;
  shape.properties = allocate(capacity * sizeOf(Property));
  shape.count = 0;
  shape.removed = 0;
  for (let i = 0; i < old.count; i++) {
    if (getPropertyAt(old, i).key !== hole) {
      copy(getPropertyAt(shape, shape.count++), getPropertyAt(old, i), sizeOf(Property));
    }
  }
  hashProperties(shape, capacity);
  if (old.removed !== 0 && old.overflowSlots !== 0) packOverflow(object, shape);
  object.shape = shape;
}

/** @type {(ObjectCell, Shape) => void} */
function packOverflow(object, shape) {
  const overflow = allocateOverflow(shape.count);
  let slots = 0;
  for (let i = 0; i < shape.count; i++) {
    const property = getPropertyAt(shape, i);
    if ((property.flags & IS_INLINE) !== 0) continue;
    store(i64, overflow, slots, readSlot(object, property));
    property.offset = 8 * slots++;
  }
  shape.overflowSlots = slots;
  object.overflow = overflow;
}

/**
 * Converts the shape of `object` to a dictionary with capacity for one more property, and returns it.
 * @type {(ObjectCell) => Shape}
 */
export function prepareDictionary(object) {
  beginLayoutChange(object);
  const shape = object.shape;
  if (!isDictionary(shape) || 2 * shape.count > shape.bucketMask) rebuildDictionary(object);
  return object.shape;
}

/** @type {(Shape, value, i64, i64) => void} */
function appendProperty(shape, key, offset, flags) {
  const property = getPropertyAt(shape, shape.count);
  property.key = key;
  property.offset = offset;
  property.flags = flags;
  if (shape.buckets !== 0) insertIntoBuckets(shape, shape.count);
  shape.count++;
  shape.keys = hole;
}

/** @type {(Shape, value) => bool} @inline */
function hasInlineSlotFor(shape, key) {
  return shape.nextInlineOffset < shape.inlineLimit && !isInteger(key);
}

/** @type {(Shape, value, i64) => void} @inline */
function appendToFreeSlot(shape, key, flags) {
  if (hasInlineSlotFor(shape, key)) {
    appendProperty(shape, key, shape.nextInlineOffset, flags | IS_INLINE);
    shape.nextInlineOffset += 8;
  } else {
    appendProperty(shape, key, 8 * shape.overflowSlots++, flags);
  }
}

/** Writes the slot that a property added under `key` takes. @type {(ObjectCell, value, value) => void} @inline */
function fillFreeSlot(object, key, content) {
  const shape = object.shape;
  if (hasInlineSlotFor(shape, key)) {
    store(i64, object + shape.nextInlineOffset, 0, content);
  } else {
    reserveOverflowSlot(object, shape.overflowSlots);
    store(i64, object.overflow, shape.overflowSlots, content);
  }
}

/** Mutates `shape`, which must be a dictionary or not yet in use. @type {(Shape, i64, value, i64) => void} */
function applyShapeChange(shape, change, key, flags) {
  if (change === ADD_PROPERTY) appendToFreeSlot(shape, key, flags);
  else if (change === SET_PROPERTY_FLAGS) findProperty(shape, key).flags = flags;
  else if (change === RESTRICT_PROPERTIES) restrictShape(shape, flags);
  else shape.flags |= flags;
}

/** @type {(Shape, i64) => void} @cold */
function restrictShape(shape, cleared) {
  shape.flags |= NOT_EXTENSIBLE;
  if ((cleared & CONFIGURABLE) !== 0) shape.flags |= HAS_SEALED_ELEMENTS;
  if ((cleared & WRITABLE) !== 0) shape.flags |= HAS_FROZEN_ELEMENTS | HAS_FIXED_LENGTH;
  for (let i = 0; i < shape.count; i++) {
    const property = getPropertyAt(shape, i);
    if (!isPrivateKey(property.key)) property.flags &= ~cleared;
  }
}

/**
 * The shared shape that results from `change`, or 0 if the object must become a dictionary.
 * @type {(Shape, i64, value, i64) => Shape}
 */
function followTransition(shape, change, key, flags) {
  if (isDictionary(shape) || isInteger(key)) return 0;
  let known = 0;
  for (let transition = Transition(shape.transitions); transition !== 0; transition = transition.next) {
    if (transition.change === change && transition.flags === flags && areKeysEqual(transition.key, key)) {
      return transition.target;
    }
    known++;
  }
  if (known >= MAX_TRANSITIONS || shape.overflowSlots >= MAX_SHARED_OVERFLOW_SLOTS) return 0;
  return deriveShape(shape, change, key, flags);
}

/** @type {(Shape, i64, value, i64) => Shape} @cold */
function deriveShape(parent, change, key, flags) {
  const origin = Shape(parent.origin === 0 ? parent : parent.origin);
  if (origin.derivedBytes >= MAX_TRANSITION_TREE_BYTES) return 0;
  const bytes = parent.count * sizeOf(Property);
  origin.derivedBytes += sizeOf(Shape) + bytes;

  const shape = duplicateShape(parent);
  shape.origin = origin;
  shape.buckets = 0;
  shape.properties = allocate(bytes + sizeOf(Property));
  copy(shape.properties, parent.properties, bytes);
  applyShapeChange(shape, change, key, flags);

  const transition = Transition(allocate(sizeOf(Transition)));
  transition.next = parent.transitions;
  transition.key = key;
  transition.target = shape;
  transition.change = change;
  transition.flags = flags;
  parent.transitions = transition;
  return shape;
}

/** Applies any `change` other than ADD_PROPERTY. @type {(ObjectCell, i64, value, i64) => void} */
function reshapeObject(object, change, key, flags) {
  beginLayoutChange(object);
  let shape = followTransition(object.shape, change, key, flags);
  if (shape === 0) {
    shape = duplicateShape(prepareDictionary(object));
    applyShapeChange(shape, change, key, flags);
  }
  object.shape = shape;
}

/** The shape of `object` must not have `key`. @type {(ObjectCell, value, value, i64) => void} */
export function addProperty(object, key, content, flags) {
  beginLayoutChange(object);
  let shape = followTransition(object.shape, ADD_PROPERTY, key, flags);
  if (shape === 0) shape = prepareDictionary(object);
  fillFreeSlot(object, key, content);
  if (isDictionary(shape)) applyShapeChange(shape, ADD_PROPERTY, key, flags);
  object.shape = shape;
}

/**
 * Fast path: adds a property if the shape has an ADD_PROPERTY transition for the identical `key`, which need not be
 * normalized.
 * @type {(ObjectCell, value, value, i64) => bool} @inline
 */
export function tryCachedAddition(object, key, content, flags) {
  let transition = Transition(object.shape.transitions);
  while (transition !== 0 && transition.key !== key) transition = transition.next;
  if (transition === 0 || transition.change !== ADD_PROPERTY || transition.flags !== flags) return false;
  return applyAddTransition(object, transition, content);
}

/**
 * Fast path of an assignment that adds `key`: succeeds if it repeats the shape's most recent transition.
 * @type {(ObjectCell, value, value) => bool} @inline
 */
export function tryCachedAssignment(object, key, content) {
  const transition = Transition(object.shape.transitions);
  if (transition === 0 || transition.key !== key || transition.assignmentEpochEnd <= getPrototypeEpoch()) return false;
  return applyAddTransition(object, transition, content);
}

/**
 * Enables `tryCachedAssignment` after an assignment of `key` changed an object from `shape` to `after`.
 * @type {(Shape, Shape, value) => void}
 */
export function cacheAddition(shape, after, key) {
  const transition = Transition(shape.transitions);
  if (transition === 0 || transition.target !== after || transition.key !== key) return;
  for (let holder = ObjectCell(shape.prototype); holder !== null; holder = holder.shape.prototype) {
    if (findProperty(holder.shape, key) !== 0) return;
    watchPrototype(holder);
  }
  transition.assignmentEpochEnd = getPrototypeEpoch() + 1;
}

/** @type {(ObjectCell, Transition, value) => bool} @inline */
function applyAddTransition(object, transition, content) {
  if (object.shape.watched !== hole) return false;
  fillFreeSlot(object, transition.key, content);
  object.shape = transition.target;
  return true;
}

/** `flags` must include the slot's IS_INLINE and IS_FLOAT. @type {(ObjectCell, value, i64) => Property} @cold */
export function setPropertyFlags(object, key, flags) {
  reshapeObject(object, SET_PROPERTY_FLAGS, key, flags);
  return findProperty(object.shape, key);
}

/** @type {(ObjectCell, i64) => void} @cold */
export function restrictProperties(object, cleared) {
  reshapeObject(object, RESTRICT_PROPERTIES, hole, cleared);
}

/** @type {(ObjectCell, i64) => void} @cold */
export function addShapeFlags(object, flags) {
  reshapeObject(object, ADD_SHAPE_FLAGS, hole, flags);
}

/** Moves a removed inline property to the end of the order. @type {(ObjectCell, value) => Property} @cold */
export function reinsertProperty(object, key) {
  const shape = prepareDictionary(object);
  const old = findProperty(shape, key);
  old.key = hole;
  shape.removed++;
  appendProperty(shape, key, old.offset, old.flags & ~WAS_REMOVED);
  return getPropertyAt(shape, shape.count - 1);
}

/**
 * Removes `property` without moving other slots. Call `prepareDictionary` first.
 * @type {(ObjectCell, Property) => void}
 */
export function removeDictionaryProperty(object, property) {
  store(i64, getSlotAddress(object, property), 0, getEmptySlotBits(property));
  object.shape.plainCount = 0;
  object.shape.keys = hole;
  if ((property.flags & IS_INLINE) !== 0) {
    property.flags |= WAS_REMOVED;
  } else {
    property.key = hole;
    object.shape.removed++;
  }
}

/** Rebuilds a dictionary if more than three quarters of its properties are removed. @type {(ObjectCell) => void} */
export function shrinkDictionary(object) {
  const shape = object.shape;
  if (shape.removed > 4 * MIN_DICTIONARY_CAPACITY && 4 * shape.removed > 3 * shape.count) rebuildDictionary(object);
}

/** `shape` and the result are both initial shapes. @type {(Shape, value) => Shape} @hot */
export function getShapeWithPrototype(shape, prototype) {
  return shape.prototype === prototype ? shape : findShapeVariant(shape, prototype);
}

/**
 * Uses a fixed-size set-associative cache, since a program may create any number of prototypes.
 * @type {(Shape, value) => Shape}
 */
function findShapeVariant(shape, prototype) {
  if (shape.variants === 0) shape.variants = allocate(VARIANT_SETS * VARIANT_WAYS * 8);
  const ways = shape.variants + (mixBits(prototype) & (VARIANT_SETS - 1)) * VARIANT_WAYS * 8;
  for (let i = 0; i < VARIANT_WAYS; i++) {
    const known = Shape(load(i64, ways, i));
    if (known !== 0 && known.prototype === prototype) return known;
  }
  const variant = duplicateShape(shape);
  variant.prototype = prototype;
  variant.variants = shape.variants;
  copy(ways + 8, ways, (VARIANT_WAYS - 1) * 8);
  store(i64, ways, 0, variant);
  return variant;
}

/** @type {(ObjectCell, value) => void} */
export function changePrototype(object, prototype) {
  if (object.shape.prototype === prototype) return;
  beginLayoutChange(object);
  if (!isDictionary(object.shape) && object.shape.origin === 0) {
    object.shape = findShapeVariant(object.shape, prototype);
    return;
  }
  const shape = duplicateShape(prepareDictionary(object));
  shape.prototype = prototype;
  object.shape = shape;
}

/** Whether `object` inherits from `prototype`. @type {(ObjectCell, value) => bool} @readonly */
export function hasInPrototypeChain(object, prototype) {
  for (let link = object.shape.prototype; link !== null; link = ObjectCell(link).shape.prototype) {
    if (link === prototype) return true;
  }
  return false;
}
