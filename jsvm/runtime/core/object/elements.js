// The elements and length of arrays and `arguments`.
//
// Elements at indices from `used` up are sparse: they are stored as ordinary properties. While an array has sparse
// elements or is not extensible, `capacity` equals `used`, so the fast path of an append needs only the capacity check.
// Memory between `used` and `capacity` is uninitialized.

import {
  CONFIGURABLE, DATA_FLAGS, FLOAT_HOLE_BITS, HAS_FLOAT_ELEMENTS, HAS_FROZEN_ELEMENTS, HAS_SEALED_ELEMENTS,
  NOT_EXTENSIBLE, WRITABLE,
} from "jsvm:intrinsics";
import { abortHostCall } from "../host/boundary.js";
import { ArrayCell } from "../cells.js";
import { allocate, allocateUninitializedBytes } from "../gc/heap.js";
import { MAX_ARRAY_LENGTH, normalizeKey } from "./keys.js";
import { defineOrdinary } from "./ordinary.js";
import {
  HAS_FIXED_LENGTH, HAS_SPARSE_ELEMENTS, HAS_SPECIAL_ELEMENTS, addProperty, findProperty, removeDictionaryProperty,
  prepareDictionary, getPropertyAt, readSlot, trapIfProtected, shrinkDictionary,
} from "./shapes.js";
import { boxInteger, floatSlotToValue, isInteger, unboxInteger, valueToFloatSlot } from "../values.js";

const MIN_ELEMENT_CAPACITY = 4;
const MAX_INITIAL_DENSE_LENGTH = 1 << 27;
/** An array whose `length` was set in advance, up to this value, stays dense when any index below it is stored. */
const MAX_PREALLOCATED_LENGTH = 1 << 25;
const ALWAYS_DENSE_LENGTH = 1024;
/** An array stays or becomes dense if at least 1 / DENSITY of its elements exist. */
const DENSITY = 16;

/** @type {(ArrayCell) => bool} @inline */
export function hasFloatElements(array) {
  return (array.shape.flags & HAS_FLOAT_ELEMENTS) !== 0;
}

/** @type {(ArrayCell) => i64} @inline */
export function getHoleBits(array) {
  return select(hasFloatElements(array), FLOAT_HOLE_BITS, hole);
}

/** @type {(ArrayCell, value) => i64} @inline */
export function encodeElement(array, element) {
  return hasFloatElements(array) ? valueToFloatSlot(element) : element;
}

/** @type {(ArrayCell, i64) => value} @inline */
function decodeElement(array, bits) {
  return hasFloatElements(array) ? floatSlotToValue(bits) : bits;
}

/** `index` must be below `used`. @type {(ArrayCell, i64) => value} @inline */
export function readDenseElement(array, index) {
  return decodeElement(array, load(i64, array.elements, index));
}

/** `index` must be below `used`. @type {(ArrayCell, i64, value) => void} @inline */
export function writeDenseElement(array, index, element) {
  store(i64, array.elements, index, encodeElement(array, element));
}

/** @type {(ArrayCell) => i64} @inline */
export function getDenseElementFlags(array) {
  const flags = array.shape.flags;
  const frozen = select((flags & HAS_FROZEN_ELEMENTS) !== 0, WRITABLE, 0);
  const sealed = select((flags & HAS_SEALED_ELEMENTS) !== 0, CONFIGURABLE, 0);
  return DATA_FLAGS & ~(frozen | sealed);
}

/** @type {(ArrayCell, i64) => void} */
export function reallocateElements(array, capacity) {
  const elements = hasFloatElements(array) ? allocateUninitializedBytes(capacity * 8) : allocate(capacity * 8);
  if (array.used !== 0) copy(elements, array.elements, array.used * 8);
  array.elements = elements;
  array.capacity = capacity;
}

/** Ensures capacity to append `count` elements to a new array. @type {(ArrayCell, i64) => void} @hot */
export function reserveElements(array, count) {
  if (array.used + count > array.capacity) reallocateElements(array, max(array.used + count, 2 * array.used));
}

/** Releases unused capacity if it is more than about three quarters of the total. @type {(ArrayCell) => void} */
export function shrinkElements(array) {
  if (array.capacity > 4 * (array.used + MIN_ELEMENT_CAPACITY)) reallocateElements(array, array.used);
}

/**
 * Grows small arrays fourfold and large ones twofold, since reallocation dominates the cost of a small array.
 * @type {(i64) => i64} @inline
 */
function computeGrownCapacity(used) {
  return used + min(3 * used, used + 24) + MIN_ELEMENT_CAPACITY;
}

/** Increases `array.used` to `used`, filling the new elements with holes. @type {(ArrayCell, i64) => void} */
function extendWithHoles(array, used) {
  if (used > array.capacity) reallocateElements(array, max(used, computeGrownCapacity(array.used)));
  const holeBits = getHoleBits(array);
  const elements = array.elements;
  for (let i = array.used; i < used; i++) store(i64, elements, i, holeBits);
  array.used = used;
}

/** Initializes a zeroed array whose shape is set. @type {(ArrayCell, i64) => void} */
export function initArray(array, length) {
  array.length = length;
  if (length === 0 || length > MAX_INITIAL_DENSE_LENGTH) return;
  reallocateElements(array, length);
  if (hasFloatElements(array)) extendWithHoles(array, length);
  else array.used = length;
}

/**
 * `array` must be extensible and `index` at least `used`. `bits` is in the array's element encoding.
 * @type {(ArrayCell, i64, i64) => void} @hot
 */
export function putElement(array, index, bits) {
  if (unlikely(index !== array.used || index >= array.capacity)) {
    putElementSlow(array, index, bits);
    return;
  }
  array.used = index + 1;
  array.length = max(array.length, index + 1);
  store(i64, array.elements, index, bits);
}

/** `putElement` at index `array.length`. @type {(ArrayCell, i64) => void} @hot */
export function pushElement(array, bits) {
  if (!tryPush(array, bits)) pushElementSlow(array, bits);
}

/** `pushElement` for an array that is never sparse. @type {(ArrayCell, i64) => void} @hot */
export function pushToDenseArray(array, bits) {
  if (!tryPush(array, bits)) pushToDenseArraySlow(array, bits);
}

/** @type {(ArrayCell, i64) => bool} @inline */
function tryPush(array, bits) {
  const index = array.length;
  if (unlikely(index !== array.used || index >= array.capacity)) return false;
  array.used = index + 1;
  array.length = index + 1;
  store(i64, array.elements, index, bits);
  return true;
}

/**
 * Aborts on overflow instead of throwing, so that compiled pushes need no exception check.
 * @type {(ArrayCell) => i64} @inline
 */
function getPushIndex(array) {
  if (unlikely(array.length === MAX_ARRAY_LENGTH)) abortHostCall("RangeError: Invalid array length", 0);
  return array.length;
}

/** @type {(ArrayCell, i64) => void} */
function pushElementSlow(array, bits) {
  putElementSlow(array, getPushIndex(array), bits);
}

/** @type {(ArrayCell, i64) => void} */
function pushToDenseArraySlow(array, bits) {
  trapIfProtected(array);
  putDenseElement(array, getPushIndex(array), bits);
}

/** `array` must be extensible, and its length equal to `used`. @type {(ArrayCell, value) => void} */
export function pushDenseElement(array, element) {
  const bits = encodeElement(array, element);
  if (!tryPush(array, bits)) pushToDenseArraySlow(array, bits);
}

/**
 * Fills an empty array with the arguments in `vector` from index `first` on.
 * @type {(ArrayCell, i64, ptr, i64) => void} @hot
 */
export function copyArgumentsToArray(array, count, vector, first) {
  const length = max(count - first, 0);
  reserveElements(array, length);
  const elements = array.elements;
  const isFloat = hasFloatElements(array);
  for (let i = 0; i < length; i++) {
    const argument = load(i64, vector, first + i);
    store(i64, elements, i, isFloat ? valueToFloatSlot(argument) : argument);
  }
  array.used = length;
  array.length = length;
}

/** @type {(ArrayCell, i64, i64) => void} */
function putElementSlow(array, index, bits) {
  trapIfProtected(array);
  if (mayBeDense(array, index)) putDenseElement(array, index, bits);
  else putSparseElement(array, index, decodeElement(array, bits), DATA_FLAGS);
}

/** `index` is at least `used`. @type {(ArrayCell, i64, i64) => void} @inline */
function putDenseElement(array, index, bits) {
  extendWithHoles(array, index + 1);
  store(i64, array.elements, index, bits);
  array.length = max(array.length, index + 1);
}

/** @type {(ArrayCell, i64) => bool} @inline */
function mayBeDense(array, index) {
  if ((array.shape.flags & (HAS_SPARSE_ELEMENTS | HAS_FIXED_LENGTH)) !== 0 || index >= MAX_ARRAY_LENGTH) return false;
  if (index === array.used || index < max(array.capacity, ALWAYS_DENSE_LENGTH)) return true;
  if (index < array.length && array.length <= MAX_PREALLOCATED_LENGTH) return true;
  return index < DENSITY * countDenseElements(array);
}

/** @type {(ArrayCell) => i64} @cold */
function countDenseElements(array) {
  const holeBits = getHoleBits(array);
  let count = 0;
  for (let i = 0; i < array.used; i++) count += i64(load(i64, array.elements, i) !== holeBits);
  return count;
}

/** @type {(ArrayCell, i64) => void} */
function markSparse(array, elementFlags) {
  const shape = prepareDictionary(array);
  shape.flags |= HAS_SPARSE_ELEMENTS | select(elementFlags === DATA_FLAGS, 0, HAS_SPECIAL_ELEMENTS);
  array.capacity = array.used;
}

/** @type {(ArrayCell, i64, value, i64) => void} @cold */
function putSparseElement(array, index, content, flags) {
  if (index >= MAX_ARRAY_LENGTH) {
    defineOrdinary(array, normalizeKey(boxInteger(index)), content, flags);
    return;
  }
  markSparse(array, flags);
  defineOrdinary(array, boxInteger(index), content, flags);
  array.length = max(array.length, index + 1);
  const shape = array.shape;
  if ((shape.flags & (HAS_SPECIAL_ELEMENTS | HAS_FIXED_LENGTH | NOT_EXTENSIBLE)) !== 0) return;
  if (DENSITY * (shape.count - shape.removed) >= array.length - array.used) convertToDenseElements(array);
}

/** @type {(ArrayCell) => void} @cold */
function convertToDenseElements(array) {
  const shape = prepareDictionary(array);
  extendWithHoles(array, array.length);
  for (let i = 0; i < shape.count; i++) {
    const property = getPropertyAt(shape, i);
    if (!isInteger(property.key)) continue;
    writeDenseElement(array, unboxInteger(property.key), readSlot(array, property));
    removeDictionaryProperty(array, property);
  }
  shape.flags &= ~HAS_SPARSE_ELEMENTS;
  shrinkDictionary(array);
}

/** Converts the elements from index `first` up to ordinary properties. @type {(ArrayCell, i64) => void} @cold */
function convertToSparseElements(array, first) {
  const flags = getDenseElementFlags(array);
  markSparse(array, flags);
  while (array.used > first) {
    const index = array.used - 1;
    const element = readDenseElement(array, index);
    if (element !== hole) addProperty(array, boxInteger(index), element, flags);
    writeDenseElement(array, index, hole);
    array.used = index;
    array.capacity = index;
  }
}

/** Creates or replaces an element, without validation. @type {(ArrayCell, i64, value, i64) => void} */
export function defineElement(array, index, content, flags) {
  if (flags === getDenseElementFlags(array) && index < array.used) {
    writeDenseElement(array, index, content);
  } else if (flags === DATA_FLAGS && index >= array.used) {
    putElement(array, index, encodeElement(array, content));
  } else {
    convertToSparseElements(array, index);
    putSparseElement(array, index, content, flags);
  }
}

/** `array` must be extensible, with a writable length. @type {(ArrayCell, i64) => void} @hot */
export function setArrayLength(array, length) {
  if (length >= 0 && length + 1 === array.used && array.used === array.length && array.used < array.capacity) {
    store(i64, array.elements, length, hole); // Lets the collector free the removed element.
    array.used = length;
    array.length = length;
    return;
  }
  if (!ule(length, MAX_ARRAY_LENGTH)) throw rangeError("Invalid array length");
  resizeArray(array, length);
}

/**
 * Returns false if a non-configurable element prevented truncation to `requestedLength`.
 * @type {(ArrayCell, i64) => bool}
 */
export function resizeArray(array, requestedLength) {
  trapIfProtected(array);
  let length = requestedLength;
  const isDenseAndExtensible = (array.shape.flags & (HAS_SPARSE_ELEMENTS | NOT_EXTENSIBLE)) === 0;
  if (!isDenseAndExtensible && length < array.length) length = truncateSparseOrSealedElements(array, length);
  if (length < array.used) {
    fill(array.elements + length * 8, 0, (array.used - length) * 8);
    array.used = length;
    if (!isDenseAndExtensible) array.capacity = length;
  }
  array.length = length;
  return length === requestedLength;
}

/**
 * Removes sparse elements, and returns the smallest length that non-configurable elements allow.
 * @type {(ArrayCell, i64) => i64} @cold
 */
function truncateSparseOrSealedElements(array, requestedLength) {
  let length = requestedLength;
  if ((array.shape.flags & HAS_SPARSE_ELEMENTS) !== 0) length = truncateSparseElements(array, requestedLength);
  if ((array.shape.flags & HAS_SEALED_ELEMENTS) === 0) return length;
  let end = array.used;
  while (end > length && readDenseElement(array, end - 1) === hole) end--;
  return max(end, length);
}

/** Iterates over indices or over properties, whichever are fewer. @type {(ArrayCell, i64) => i64} */
function truncateSparseElements(array, requestedLength) {
  const shape = prepareDictionary(array);
  let length = requestedLength;
  if (array.length - requestedLength <= shape.count) {
    for (length = array.length; length > requestedLength; length--) {
      const property = findProperty(shape, boxInteger(length - 1));
      if (property === 0) continue;
      if ((property.flags & CONFIGURABLE) === 0) break;
      removeDictionaryProperty(array, property);
    }
  } else {
    for (let i = 0; i < shape.count; i++) {
      const property = getPropertyAt(shape, i);
      if (!isInteger(property.key) || (property.flags & CONFIGURABLE) !== 0) continue;
      length = max(length, unboxInteger(property.key) + 1);
    }
    for (let i = 0; i < shape.count; i++) {
      const property = getPropertyAt(shape, i);
      if (isInteger(property.key) && unboxInteger(property.key) >= length) removeDictionaryProperty(array, property);
    }
  }
  if (length === 0) shape.flags &= ~(HAS_SPARSE_ELEMENTS | HAS_SPECIAL_ELEMENTS);
  shrinkDictionary(array);
  return length;
}

/** Appends to a dense array that has spare capacity. @type {(ArrayCell, value) => void} @inline */
export function pushReservedElement(array, element) {
  const index = array.used;
  array.used = index + 1;
  array.length = index + 1;
  writeDenseElement(array, index, element);
}
