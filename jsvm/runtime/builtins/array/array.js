// Array. A method that allocates its result is tagged inline, so that each call site's arrays get their own type.

import {
  ARRAY, FUNCTION, NULLISH, NUMBER, OBJECT, append, assignAtEnd, call, forward, isKind, newArray, rangeError, setOwn,
} from "jsvm:intrinsics";
import { collectAsync } from "./from-async.js";
import { arrayValues, newArrayIterator } from "./array-iterator.js";
import { isMovable, moveRange, replaceRange, requireListLength, resizeRange } from "./array-moves.js";
import { toInteger } from "../../conversions.js";
import { copyElements, dropFirstElement } from "../../core/object/moves.js";
import { requireFunction } from "../object/function.js";
import {
  BACKWARD, FORWARD, at, clampCount, copyAll, copyPresent, countBetween, every, fill, filter, find, findIndex, forEach,
  getLength, includes, indexOf, join, joinLocaleStrings, lastIndexOf, mapInto, reduce, requireIndex, resolveEnd,
  resolveIndex, resolveStart, reverse, reverseInto, some, toElementString,
} from "./lists.js";
import { Object } from "../object/object.js";
import { isIndirectArray, toObject } from "../../operators.js";
import { requireComparator, sortList } from "./sort.js";
import {
  concatToCustom, createCustomResult, defineElement, filterToCustom, flattenToCustom, isCustomConstructor, mapToCustom,
  requireArrayLength, sliceToCustom,
} from "./species.js";
import { Symbol } from "../object/symbol.js";

const unscopables = {
  __proto__: null,
  at: true,
  copyWithin: true,
  entries: true,
  fill: true,
  find: true,
  findIndex: true,
  findLast: true,
  findLastIndex: true,
  flat: true,
  flatMap: true,
  includes: true,
  keys: true,
  toReversed: true,
  toSorted: true,
  toSpliced: true,
  values: true,
};

/** @callable */
export class Array {
  constructor(length) {
    const prototype = new.target === undefined ? Array.prototype : new.target.prototype;
    if (arguments.length === 1 && isKind(length, NUMBER)) {
      if (length !== length >>> 0) throw rangeError("Invalid array length");
      return newArray(prototype, length);
    }
    const array = newArray(prototype, 0);
    for (let i = 0; i < arguments.length; i++) append(array, arguments[i]);
    return array;
  }

  static isArray(value) {
    return isKind(value, ARRAY) || isIndirectArray(value);
  }

  /** @inline @length 1 */
  static from(source, mapper, thisValue) {
    if (mapper !== undefined) requireFunction(mapper);
    const isCustom = isCustomConstructor(this);
    if (isKind(source[Symbol.iterator], NULLISH)) {
      const list = toObject(source);
      const length = getLength(list);
      const result = isCustom ? new this(length) : newHoleyArray(length);
      for (let i = 0; i < length; i++) {
        const value = mapper === undefined ? list[i] : call(mapper, thisValue, list[i], i);
        if (isCustom) defineElement(result, i, value);
        else setOwn(result, i, value);
      }
      if (isCustom) result.length = length;
      return result;
    }
    const result = isCustom ? new this() : [];
    let count = 0;
    for (const item of source) {
      const value = mapper === undefined ? item : call(mapper, thisValue, item, count);
      if (isCustom) defineElement(result, count, value);
      else append(result, value);
      count++;
    }
    if (isCustom) result.length = count;
    return result;
  }

  /** @inline @length 1 */
  static fromAsync(source, mapper, thisValue) {
    return collectAsync(this, source, mapper, thisValue);
  }

  /** @inline */
  static of(...items) {
    return isCustomConstructor(this) ? sliceToCustom(new this(items.length), items, 0, items.length) : items;
  }

  static get [Symbol.species]() {
    return this;
  }

  /** @prototype permanent */
  static length = 0;

  /** @prototype */
  static values = arrayValues;

  /** @prototype */
  static [Symbol.iterator] = arrayValues;

  /** @prototype */
  static toString = arrayToString;

  /** @prototype */
  static [Symbol.unscopables] = unscopables;

  push(element) {
    if (!isKind(this, ARRAY)) return forward(pushToArrayLike, this);
    if (arguments.length === 1) assignAtEnd(this, element);
    else if (arguments.length > 1) for (let i = 0; i < arguments.length; i++) assignAtEnd(this, arguments[i]);
    else this.length += 0; // This throws if the length is read-only.
    return this.length;
  }

  pop() {
    const list = toObject(this);
    const last = getLength(list) - 1;
    if (last < 0) {
      list.length = 0;
      return undefined;
    }
    const value = list[last];
    if (!isKind(list, ARRAY)) delete list[last];
    list.length = last;
    return value;
  }

  shift() {
    const list = toObject(this);
    const length = getLength(list);
    if (length === 0) {
      list.length = 0;
      return undefined;
    }
    const value = list[0];
    if (isMovable(list, length)) {
      dropFirstElement(list);
    } else {
      resizeRange(list, length, 0, 1, 0);
      list.length = length - 1;
    }
    return value;
  }

  /** @length 1 */
  unshift(...items) {
    const list = toObject(this);
    const length = getLength(list);
    requireListLength(length + items.length);
    replaceRange(list, length, 0, 0, items);
    return length + items.length;
  }

  /** @inline */
  splice(start, count, ...items) {
    const list = toObject(this);
    const length = getLength(list);
    const first = resolveStart(start, length);
    const removed = arguments.length === 1 ? length - first : clampCount(count, length - first);
    requireListLength(length - removed + items.length);
    const custom = createCustomResult(list, removed);
    const result =
      custom === undefined ? sliceToArray(list, first, removed) : sliceToCustom(custom, list, first, removed);
    replaceRange(list, length, first, removed, items);
    return result;
  }

  /** @length 2 */
  copyWithin(target, start, end) {
    const list = toObject(this);
    const length = getLength(list);
    const to = resolveStart(target, length);
    const from = resolveStart(start, length);
    moveRange(list, length, to, from, clampCount(resolveEnd(end, length) - from, length - to));
    return list;
  }

  /** @length 1 */
  fill(value, start, end) {
    const list = toObject(this);
    return fill(list, getLength(list), value, start, end);
  }

  reverse() {
    const list = toObject(this);
    return reverse(list, getLength(list));
  }

  sort(compare) {
    requireComparator(compare);
    const list = toObject(this);
    const length = getLength(list);
    return length < 2 ? list : sortList(list, length, compare);
  }

  /** @inline */
  slice(start, end) {
    const list = toObject(this);
    const length = getLength(list);
    const first = resolveStart(start, length);
    const count = countBetween(first, resolveEnd(end, length));
    const custom = createCustomResult(list, count);
    return custom === undefined ? sliceToArray(list, first, count) : sliceToCustom(custom, list, first, count);
  }

  /** @inline */
  concat(item) {
    const list = toObject(this);
    const custom = createCustomResult(list, 0);
    if (custom !== undefined) {
      let count = concatToCustom(custom, 0, list);
      for (let i = 0; i < arguments.length; i++) count = concatToCustom(custom, count, arguments[i]);
      custom.length = count;
      return custom;
    }
    const result = [];
    concatInto(result, list);
    if (arguments.length === 1) concatInto(result, item);
    else for (let i = 0; i < arguments.length; i++) concatInto(result, arguments[i]);
    return result;
  }

  /** @inline @length 1 */
  map(callback, thisValue) {
    const list = toObject(this);
    const length = getLength(list);
    requireFunction(callback);
    const custom = createCustomResult(list, length);
    if (custom !== undefined) return mapToCustom(custom, list, length, callback, thisValue);
    return mapInto(newArray(Array.prototype, length), list, length, callback, thisValue);
  }

  /** @inline @length 1 */
  filter(predicate, thisValue) {
    const list = toObject(this);
    const length = getLength(list);
    requireFunction(predicate);
    const custom = createCustomResult(list, 0);
    if (custom !== undefined) return filterToCustom(custom, list, length, predicate, thisValue);
    return filter(list, length, predicate, thisValue);
  }

  /** @inline @length 0 */
  flat(depth) {
    const list = toObject(this);
    const length = getLength(list);
    const levels = depth === undefined ? 1 : toInteger(depth);
    const custom = createCustomResult(list, 0);
    if (custom !== undefined) {
      flattenToCustom(custom, 0, list, length, levels);
      return custom;
    }
    const result = [];
    if (depth === undefined) {
      for (let i = 0; i < length; i++) if (i in list) appendFlat(result, list[i]);
    } else {
      flattenInto(result, list, length, levels);
    }
    return result;
  }

  /** @inline @length 1 */
  flatMap(callback, thisValue) {
    const list = toObject(this);
    const length = getLength(list);
    requireFunction(callback);
    const custom = createCustomResult(list, 0);
    if (custom !== undefined) {
      flattenToCustom(custom, 0, list, length, 1, callback, thisValue);
      return custom;
    }
    const result = [];
    for (let i = 0; i < length; i++) {
      if (i in list) appendFlat(result, call(callback, thisValue, list[i], i, list));
    }
    return result;
  }

  /** @inline */
  toReversed() {
    const list = toObject(this);
    const length = getLength(list);
    return reverseInto(newHoleyArray(length), list, length);
  }

  /** @inline */
  toSorted(compare) {
    requireComparator(compare);
    const list = toObject(this);
    const length = getLength(list);
    const result = newHoleyArray(length);
    copyAll(result, 0, list, 0, length);
    return sortList(result, length, compare);
  }

  /** @inline */
  toSpliced(start, count, ...items) {
    const list = toObject(this);
    const length = getLength(list);
    const first = resolveStart(start, length);
    const removed = arguments.length === 1 ? length - first : clampCount(count, length - first);
    requireListLength(length - removed + items.length);
    const result = newHoleyArray(length - removed + items.length);
    copyAll(result, 0, list, 0, first);
    copyPresent(result, first, items, 0, items.length);
    copyAll(result, first + items.length, list, first + removed, length - first - removed);
    return result;
  }

  /** @inline */
  with(position, value) {
    const list = toObject(this);
    const length = getLength(list);
    const index = resolveIndex(position, length);
    requireIndex(index, length);
    const result = newHoleyArray(length);
    for (let i = 0; i < length; i++) setOwn(result, i, i === index ? value : list[i]);
    return result;
  }

  at(position) {
    const list = toObject(this);
    return at(list, getLength(list), position);
  }

  /** @length 1 */
  includes(searched, position) {
    const list = toObject(this);
    return includes(list, getLength(list), searched, position);
  }

  /** @length 1 */
  indexOf(searched, position) {
    const list = toObject(this);
    return indexOf(list, getLength(list), searched, position);
  }

  /** @length 1 */
  lastIndexOf(searched, position) {
    const list = toObject(this);
    return lastIndexOf(list, getLength(list), searched, arguments.length > 1 ? position : -1);
  }

  /** @length 1 */
  forEach(callback, thisValue) {
    const list = toObject(this);
    forEach(list, getLength(list), callback, thisValue);
  }

  /** @length 1 */
  every(predicate, thisValue) {
    const list = toObject(this);
    return every(list, getLength(list), predicate, thisValue);
  }

  /** @length 1 */
  some(predicate, thisValue) {
    const list = toObject(this);
    return some(list, getLength(list), predicate, thisValue);
  }

  /** @length 1 */
  find(predicate, thisValue) {
    const list = toObject(this);
    return find(list, getLength(list), predicate, thisValue, FORWARD);
  }

  /** @length 1 */
  findLast(predicate, thisValue) {
    const list = toObject(this);
    return find(list, getLength(list), predicate, thisValue, BACKWARD);
  }

  /** @length 1 */
  findIndex(predicate, thisValue) {
    const list = toObject(this);
    return findIndex(list, getLength(list), predicate, thisValue, FORWARD);
  }

  /** @length 1 */
  findLastIndex(predicate, thisValue) {
    const list = toObject(this);
    return findIndex(list, getLength(list), predicate, thisValue, BACKWARD);
  }

  /** @length 1 */
  reduce(callback, initial) {
    const list = toObject(this);
    return reduce(list, getLength(list), callback, arguments.length > 1, initial, FORWARD);
  }

  /** @length 1 */
  reduceRight(callback, initial) {
    const list = toObject(this);
    return reduce(list, getLength(list), callback, arguments.length > 1, initial, BACKWARD);
  }

  join(separator) {
    const list = toObject(this);
    return join(list, getLength(list), separator, toElementString);
  }

  /** @length 0 */
  toLocaleString(locales, options) {
    const list = toObject(this);
    return joinLocaleStrings(list, getLength(list), locales, options);
  }

  /** @inline */
  keys() {
    return newArrayIterator(toObject(this), true, false);
  }

  /** @inline */
  entries() {
    return newArrayIterator(toObject(this), true, true);
  }
}

/** @shared */
function pushToArrayLike() {
  const list = toObject(this);
  const length = getLength(list);
  requireListLength(length + arguments.length);
  for (let i = 0; i < arguments.length; i++) list[length + i] = arguments[i];
  return (list.length = length + arguments.length);
}

/** Typed arrays have this same function. @name toString */
export function arrayToString() {
  const list = toObject(this);
  const method = list.join;
  return isKind(method, FUNCTION) ? call(method, list) : call(Object.prototype.toString, list);
}

/** @inline */
function newHoleyArray(length) {
  requireArrayLength(length);
  return newArray(Array.prototype, length);
}

/** @inline */
function sliceToArray(list, first, count) {
  const result = newArray(Array.prototype, count);
  copyPresent(result, 0, list, first, count);
  return result;
}

/** @inline */
function concatInto(result, item) {
  if (!isKind(item, OBJECT)) return append(result, item);
  const spreads = item[Symbol.isConcatSpreadable];
  // Two tests, so that types alone show that an ordinary array is never appended whole.
  if (spreads === undefined) {
    if (!isKind(item, ARRAY) && !isIndirectArray(item)) return append(result, item);
  } else if (!spreads) {
    return append(result, item);
  }
  const length = getLength(item);
  requireListLength(result.length + length);
  if (isKind(item, ARRAY) && copyElements(result, result.length, item, 0, length)) return;
  for (let i = 0; i < length; i++) {
    if (i in item) append(result, item[i]);
    else result.length++;
  }
}

/**
 * Flattens one level. Unlike `flattenInto`, it lets inference see that the inner arrays stay out of the result.
 * @inline
 */
function appendFlat(result, value) {
  if (!isKind(value, ARRAY) && !isIndirectArray(value)) return append(result, value);
  for (let i = 0, length = getLength(value); i < length; i++) {
    if (i in value) append(result, value[i]);
  }
}

function flattenInto(result, list, length, levels) {
  for (let i = 0; i < length; i++) {
    if (!(i in list)) continue;
    const value = list[i];
    if (levels > 0 && (isKind(value, ARRAY) || isIndirectArray(value))) {
      flattenInto(result, value, getLength(value), levels - 1);
    } else {
      append(result, value);
    }
  }
}
