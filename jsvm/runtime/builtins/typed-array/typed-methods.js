// The class that all typed arrays extend. Ranges that are copied as bytes are checked against true lengths.

import {
  ARRAY, BIGINT_ARRAY, NULLISH, TYPED_ARRAY, call, isConstructor, isKind, math, mayResizeBuffers, rangeError, typeError,
} from "jsvm:intrinsics";
import { getBuffer, getByteOffset, getOwner } from "./array-buffer.js";
import { arrayValues, isArrayIteratorIntact, newArrayIterator } from "../array/array-iterator.js";
import { arrayToString } from "../array/array.js";
import { toInteger } from "../../conversions.js";
import { areTypedBytesOverlapping, copyTypedBytes, getTypedArrayLength } from "../../core/object/bytes.js";
import { requireFunction } from "../object/function.js";
import {
  BACKWARD, FORWARD, at, clampCount, copyAll, countBetween, every, fill, filter, find, findIndex, forEach, getLength,
  includes, indexOf, join, joinLocaleStrings, lastIndexOf, mapInto, reduce, requireIndex, resolveEnd, resolveIndex,
  resolveStart, reverse, reverseInto, some, toElementString,
} from "../array/lists.js";
import { toElementValue, toObject } from "../../operators.js";
import { requireComparator } from "../array/sort.js";
import { getSpeciesConstructor } from "../array/species.js";
import { Symbol } from "../object/symbol.js";
import { isLengthTracking, isOutOfBounds, isResizable, requireInBounds } from "./resizing.js";
import {
  everyResizable, filterResizable, forEachResizable, mapResizableInto, reduceResizable, someResizable,
} from "./resizable-lists.js";
import { createSubview, getBuiltinClass, getByteLength, getElementSize } from "./typed-kinds.js";
import { mergeSort, sortNumbers } from "./typed-sort.js";

export class TypedArray {
  constructor() {
    throw typeError("Abstract class TypedArray not directly constructable");
  }

  /** @inline @length 1 */
  static from(source, mapper, thisValue) {
    if (!isConstructor(this)) throw typeError("The receiver is not a constructor");
    if (mapper !== undefined) requireFunction(mapper);
    // A mapper might change the source, which has to be read to its end first.
    const list = mapper === undefined ? toArrayLike(source) : takeSnapshot(source);
    const length = getLength(list);
    const result = constructTypedArray(this, length);
    if (mapper === undefined) copyAll(result, 0, list, 0, length);
    else for (let i = 0; i < length; i++) result[i] = call(mapper, thisValue, list[i], i);
    return result;
  }

  /** @inline */
  static of(...items) {
    const result = constructTypedArray(this, items.length);
    copyAll(result, 0, items, 0, items.length);
    return result;
  }

  static get [Symbol.species]() {
    return this;
  }

  /** @prototype */
  static values = typedValues;

  /** @prototype */
  static [Symbol.iterator] = typedValues;

  /** @prototype */
  static toString = arrayToString;

  /** @inline */
  get buffer() {
    return getBuffer(requireTypedArray(this));
  }

  get byteLength() {
    return getByteLength(requireTypedArray(this));
  }

  get byteOffset() {
    requireTypedArray(this);
    return mayResizeBuffers() && isOutOfBounds(this) ? 0 : getByteOffset(this);
  }

  get length() {
    return getTypedArrayLength(requireTypedArray(this));
  }

  get [Symbol.toStringTag]() {
    return isKind(this, TYPED_ARRAY) ? getBuiltinClass(this).name : undefined;
  }

  /** @length 1 */
  set(source, offset) {
    requireTypedArray(this);
    const to = offset === undefined ? 0 : toInteger(offset);
    if (to < 0) throw rangeError("offset is out of bounds");
    const length = getValidatedLength(this);
    const list = toObject(source);
    const count = isKind(list, TYPED_ARRAY) ? getValidatedLength(list) : getLength(list);
    if (to + count > length) throw rangeError("offset is out of bounds");
    copyNumbers(this, to, hasUnsafeOverlap(this, list) ? cloneTypedArray(list) : list, 0, count);
  }

  /** @length 2 */
  copyWithin(target, start, end) {
    const length = getValidatedLength(this);
    const to = resolveStart(target, length);
    const from = resolveStart(start, length);
    const count = clampCount(resolveEnd(end, length) - from, length - to);
    copyNumbers(this, to, this, from, limitCount(this, math("max", to, from), count));
    return this;
  }

  /** @length 1 */
  fill(value, start, end) {
    return requireInBounds(fill(this, getValidatedLength(this), toElement(this, value), start, end));
  }

  reverse() {
    return reverse(this, getValidatedLength(this));
  }

  sort(compare) {
    requireComparator(compare);
    const length = getValidatedLength(this);
    if (compare === undefined) return sortInPlace(this, undefined);
    // The comparator may look at the array, shorten it, or throw.
    const sorted = sortInPlace(cloneTypedArray(this), compare);
    copyNumbers(this, 0, sorted, 0, math("min", length, getTypedArrayLength(this)));
    return this;
  }

  /** @inline */
  subarray(start, end) {
    const length = getTypedArrayLength(requireTypedArray(this));
    const first = resolveStart(start, length);
    const count = countBetween(first, resolveEnd(end, length));
    const species = getSpeciesConstructor(this, getBuiltinClass(this));
    const needsChecks = mayResizeBuffers() && (isResizable(getOwner(this)) || isOutOfBounds(this));
    if (species === getBuiltinClass(this) && !needsChecks) return createSubview(this, first, count);
    const buffer = getBuffer(this);
    const offset = getByteOffset(this) + first * getElementSize(this);
    const isOpenEnded = end === undefined && isLengthTracking(this);
    return requireValidArray(isOpenEnded ? new species(buffer, offset) : new species(buffer, offset, count));
  }

  /** @inline */
  slice(start, end) {
    const length = getValidatedLength(this);
    const first = resolveStart(start, length);
    const count = countBetween(first, resolveEnd(end, length));
    const result = constructSpecies(this, count);
    copyNumbers(result, 0, this, first, limitCount(this, first, count));
    return result;
  }

  /** @inline @length 1 */
  map(callback, thisValue) {
    const length = getValidatedLength(this);
    requireFunction(callback);
    const result = constructSpecies(this, length);
    return (mayResizeBuffers() ? mapResizableInto : mapInto)(result, this, length, callback, thisValue);
  }

  /** @inline @length 1 */
  filter(predicate, thisValue) {
    const length = getValidatedLength(this);
    requireFunction(predicate);
    const kept = (mayResizeBuffers() ? filterResizable : filter)(this, length, predicate, thisValue);
    const result = constructSpecies(this, kept.length);
    copyAll(result, 0, kept, 0, kept.length);
    return result;
  }

  /** @inline */
  toReversed() {
    const length = getValidatedLength(this);
    return reverseInto(new (getBuiltinClass(this))(length), this, length);
  }

  /** @inline */
  toSorted(compare) {
    requireComparator(compare);
    return sortInPlace(cloneTypedArray(requireValidArray(this)), compare);
  }

  /** @inline */
  with(position, value) {
    const length = getValidatedLength(this);
    const index = resolveIndex(position, length);
    const element = toElement(this, value);
    requireIndex(index, getTypedArrayLength(this));
    const result = new (getBuiltinClass(this))(length);
    if (getTypedArrayLength(this) < length) copyAll(result, 0, this, 0, length);
    else copyNumbers(result, 0, this, 0, length);
    result[index] = element;
    return result;
  }

  at(position) {
    return at(this, getValidatedLength(this), position);
  }

  /** @length 1 */
  includes(searched, position) {
    return includes(this, getValidatedLength(this), searched, position);
  }

  /** @length 1 */
  indexOf(searched, position) {
    return indexOf(this, getValidatedLength(this), searched, position);
  }

  /** @length 1 */
  lastIndexOf(searched, position) {
    return lastIndexOf(this, getValidatedLength(this), searched, arguments.length > 1 ? position : -1);
  }

  /** @length 1 */
  forEach(callback, thisValue) {
    (mayResizeBuffers() ? forEachResizable : forEach)(this, getValidatedLength(this), callback, thisValue);
  }

  /** @length 1 */
  every(predicate, thisValue) {
    return (mayResizeBuffers() ? everyResizable : every)(this, getValidatedLength(this), predicate, thisValue);
  }

  /** @length 1 */
  some(predicate, thisValue) {
    return (mayResizeBuffers() ? someResizable : some)(this, getValidatedLength(this), predicate, thisValue);
  }

  /** @length 1 */
  find(predicate, thisValue) {
    return find(this, getValidatedLength(this), predicate, thisValue, FORWARD);
  }

  /** @length 1 */
  findLast(predicate, thisValue) {
    return find(this, getValidatedLength(this), predicate, thisValue, BACKWARD);
  }

  /** @length 1 */
  findIndex(predicate, thisValue) {
    return findIndex(this, getValidatedLength(this), predicate, thisValue, FORWARD);
  }

  /** @length 1 */
  findLastIndex(predicate, thisValue) {
    return findIndex(this, getValidatedLength(this), predicate, thisValue, BACKWARD);
  }

  /** @length 1 */
  reduce(callback, initial) {
    const fold = mayResizeBuffers() ? reduceResizable : reduce;
    return fold(this, getValidatedLength(this), callback, arguments.length > 1, initial, FORWARD);
  }

  /** @length 1 */
  reduceRight(callback, initial) {
    const fold = mayResizeBuffers() ? reduceResizable : reduce;
    return fold(this, getValidatedLength(this), callback, arguments.length > 1, initial, BACKWARD);
  }

  join(separator) {
    return join(this, getValidatedLength(this), separator, toElementString);
  }

  /** @length 0 */
  toLocaleString(locales, options) {
    return joinLocaleStrings(this, getValidatedLength(this), locales, options);
  }

  /** @inline */
  keys() {
    return newArrayIterator(requireValidArray(this), true, false);
  }

  /** @inline */
  entries() {
    return newArrayIterator(requireValidArray(this), true, true);
  }
}

/** @inline @name values */
function typedValues() {
  return newArrayIterator(requireValidArray(this), false, true);
}

function toElement(array, value) {
  return isKind(array, BIGINT_ARRAY) ? toElementValue(value, true) : +value;
}

function requireTypedArray(value) {
  if (!isKind(value, TYPED_ARRAY)) throw typeError("this is not a typed array.");
  return value;
}

/** The standard's ValidateTypedArray. */
function requireValidArray(value) {
  return mayResizeBuffers() ? requireInBounds(requireTypedArray(value)) : requireTypedArray(value);
}

function getValidatedLength(value) {
  return getTypedArrayLength(requireValidArray(value));
}

/** How many of `count` elements from `first` are left, since converting an argument may have shortened `array`. */
function limitCount(array, first, count) {
  return mayResizeBuffers() && count > 0 ? clampCount(getValidatedLength(array) - first, count) : count;
}

/** @inline */
function constructTypedArray(constructor, length) {
  const array = new constructor(length);
  if (getValidatedLength(array) < length) throw typeError("The derived constructor made an array that is too short");
  return array;
}

/** @inline */
function constructSpecies(array, length) {
  return constructTypedArray(getSpeciesConstructor(array, getBuiltinClass(array)), length);
}

/** @inline */
function cloneTypedArray(array) {
  const result = new (getBuiltinClass(array))(getTypedArrayLength(array));
  copyTypedBytes(result, 0, array, 0, getByteLength(array));
  return result;
}

function sortInPlace(array, compare) {
  const length = getTypedArrayLength(array);
  if (compare === undefined) sortNumbers(array, length);
  else if (length > 1) mergeSort(array, cloneTypedArray(array), 0, length, compare);
  return array;
}

/** An array-like of the values of an iterable or array-like; the source itself where that is the same. */
export function toArrayLike(source) {
  if (isKind(source, ARRAY) && source[Symbol.iterator] === arrayValues && isArrayIteratorIntact()) return source;
  if (isKind(source, TYPED_ARRAY) && source[Symbol.iterator] === typedValues) return requireInBounds(source);
  return takeSnapshot(source);
}

function takeSnapshot(source) {
  return isKind(source[Symbol.iterator], NULLISH) ? toObject(source) : [...source];
}

/** Copies `count` elements. Both ranges are in bounds, and may overlap only if the arrays have the same kind. */
export function copyNumbers(target, to, source, from, count) {
  if (isKind(source, TYPED_ARRAY) && getBuiltinClass(source) === getBuiltinClass(target)) {
    const size = getElementSize(source);
    copyTypedBytes(target, to * size, source, from * size, count * size);
  } else if (isKind(source, TYPED_ARRAY) && isKind(source, BIGINT_ARRAY) !== isKind(target, BIGINT_ARRAY)) {
    throw typeError("Cannot mix BigInt and other types, use explicit conversions");
  } else {
    copyAll(target, to, source, from, count);
  }
}

/** Whether converting elements one by one might overwrite elements of `source` before they are read. */
function hasUnsafeOverlap(target, source) {
  if (!isKind(source, TYPED_ARRAY) || getBuiltinClass(source) === getBuiltinClass(target)) return false;
  return areTypedBytesOverlapping(target, getByteLength(target), source, getByteLength(source));
}
