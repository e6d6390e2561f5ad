// The algorithms that arrays, typed arrays and array-likes share. Each takes an object and the length it had at the
// start. `i in list` comes before `list[i]` wherever it can, as it tells inference that the read finds an element.

import {
  ARRAY, LIST, NULLISH, OBJECT, TYPED_ARRAY, call, isKind, newArray, rangeError, setOwn, toString, typeError,
} from "jsvm:intrinsics";
import { getIdentity, releaseIdentity } from "../../core/hashing.js";
import { toInteger, toLength } from "../../conversions.js";
import { getCallSerial } from "../../core/host/boundary.js";
import { isCallActive } from "../../core/host/suspension.js";
import { shrinkElements } from "../../core/object/elements.js";
import { copyElements } from "../../core/object/moves.js";
import { appendNumber } from "../../core/number/number-format.js";
import { appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { requireFunction } from "../object/function.js";

export const FORWARD = false;
export const BACKWARD = true;

export function getLength(list) {
  return isKind(list, ARRAY) ? list.length : toLength(list.length);
}

/** A position in [0, length]; a negative one counts from the end. */
export function resolveStart(position, length) {
  if (position === undefined) return 0;
  const index = toInteger(position);
  if (index < 0) return index + length > 0 ? index + length : 0;
  return index < length ? index : length;
}

export function resolveEnd(position, length) {
  return position === undefined ? length : resolveStart(position, length);
}

/** The size of the range [start, end), or 0 if `end` is before `start`. */
export function countBetween(start, end) {
  return end > start ? end - start : 0;
}

export function clampCount(count, limit) {
  const requested = toInteger(count);
  return requested < 0 ? 0 : requested < limit ? requested : limit;
}

/** An index that counts from the end if it is negative. It may be out of range. */
export function resolveIndex(position, length) {
  const index = toInteger(position);
  return index < 0 ? index + length : index;
}

export function requireIndex(index, length) {
  if (index < 0 || index >= length) throw rangeError("Invalid index");
}

export function at(list, length, position) {
  const index = resolveIndex(position, length);
  return index >= 0 && index < length ? list[index] : undefined;
}

export function includes(list, length, searched, position) {
  if (length === 0) return false;
  for (let i = resolveStart(position, length); i < length; i++) {
    const value = list[i];
    if (value === searched || (searched !== searched && value !== value)) return true;
  }
  return false;
}

export function indexOf(list, length, searched, position) {
  if (length === 0) return -1;
  for (let i = resolveStart(position, length); i < length; i++) {
    if (i in list && list[i] === searched) return i;
  }
  return -1;
}

export function lastIndexOf(list, length, searched, position) {
  if (length === 0) return -1;
  const last = resolveIndex(position, length);
  for (let i = last < length ? last : length - 1; i >= 0; i--) {
    if (i in list && list[i] === searched) return i;
  }
  return -1;
}

export function forEach(list, length, callback, thisValue) {
  requireFunction(callback);
  for (let i = 0; i < length; i++) {
    if (i in list) call(callback, thisValue, list[i], i, list);
  }
}

export function every(list, length, predicate, thisValue) {
  requireFunction(predicate);
  for (let i = 0; i < length; i++) {
    if (i in list && !call(predicate, thisValue, list[i], i, list)) return false;
  }
  return true;
}

export function some(list, length, predicate, thisValue) {
  requireFunction(predicate);
  for (let i = 0; i < length; i++) {
    if (i in list && call(predicate, thisValue, list[i], i, list)) return true;
  }
  return false;
}

export function find(list, length, predicate, thisValue, isBackward) {
  requireFunction(predicate);
  for (let step = 0; step < length; step++) {
    const i = isBackward ? length - 1 - step : step;
    const value = list[i];
    if (call(predicate, thisValue, value, i, list)) return value;
  }
  return undefined;
}

export function findIndex(list, length, predicate, thisValue, isBackward) {
  requireFunction(predicate);
  for (let step = 0; step < length; step++) {
    const i = isBackward ? length - 1 - step : step;
    if (call(predicate, thisValue, list[i], i, list)) return i;
  }
  return -1;
}

export function reduce(list, length, callback, hasAccumulator, accumulator, isBackward) {
  requireFunction(callback);
  let step = 0;
  if (!hasAccumulator) {
    for (;;) {
      if (step === length) throw typeError("Reduce of empty array with no initial value");
      const i = isBackward ? length - 1 - step : step;
      step++;
      if (i in list) {
        accumulator = list[i];
        break;
      }
    }
  }
  for (; step < length; step++) {
    const i = isBackward ? length - 1 - step : step;
    if (i in list) accumulator = callback(accumulator, list[i], i, list);
  }
  return accumulator;
}

/** @inline */
export function mapInto(result, list, length, callback, thisValue) {
  for (let i = 0; i < length; i++) {
    if (i in list) setOwn(result, i, call(callback, thisValue, list[i], i, list));
  }
  return result;
}

/** Returns a new plain array of the elements that `predicate` accepts. @inline */
export function filter(list, length, predicate, thisValue) {
  const result = newArray(Array.prototype, isKind(list, LIST | TYPED_ARRAY) ? length : 0);
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (i in list) {
      // Storing every element and counting only some leaves no branch to mispredict.
      const value = list[i];
      setOwn(result, count, value);
      if (call(predicate, thisValue, value, i, list)) count++;
    }
  }
  result.length = count;
  shrinkElements(result);
  return result;
}

/** Copies `count` elements into `target`, which is a new plain array. Holes stay holes. @inline */
export function copyPresent(target, to, source, from, count) {
  if (isKind(source, ARRAY) && copyElements(target, to, source, from, count)) return;
  for (let i = 0; i < count; i++) {
    const index = from + i;
    if (index in source) setOwn(target, to + i, source[index]);
  }
}

/** Copies `count` elements, reading each hole as undefined. @inline */
export function copyAll(target, to, source, from, count) {
  for (let i = 0; i < count; i++) setOwn(target, to + i, source[from + i]);
}

/** @inline */
export function reverseInto(result, list, length) {
  for (let i = 0; i < length; i++) setOwn(result, i, list[length - 1 - i]);
  return result;
}

export function fill(list, length, value, start, end) {
  const first = resolveStart(start, length);
  const limit = resolveEnd(end, length);
  for (let i = first; i < limit; i++) list[i] = value;
  return list;
}

export function reverse(list, length) {
  for (let low = 0, high = length - 1; low < high; low++, high--) {
    if (low in list && high in list) {
      const value = list[low];
      list[low] = list[high];
      list[high] = value;
    } else if (!isKind(list, TYPED_ARRAY)) {
      swapWithHole(list, low, high);
    }
  }
  return list;
}

/** @cold */
function swapWithHole(list, low, high) {
  if (low in list) {
    const value = list[low];
    delete list[low];
    list[high] = value;
  } else if (high in list) {
    list[low] = list[high];
    delete list[high];
  }
}

/**
 * A linked stack of the lists whose `join` is in progress. A list that contains itself is joined as "" there. To hold
 * the lists themselves would merge their types.
 */
let activeJoins = null;

/** `convert` gives the text of an element that is neither null nor undefined. @noinline */
export function join(list, length, separator, convert) {
  const between = separator === undefined ? "," : toString(separator);
  if (activeJoins !== null && isBeingJoined(list)) return "";
  const text = newBuilder();
  for (let i = 0; i < length; i++) {
    if (i > 0) appendString(text, between);
    const value = list[i];
    if (isKind(value, OBJECT)) appendString(text, convertNested(list, value, convert));
    else if (typeof value === "number" && convert === toElementString) appendNumber(text, value);
    else if (!isKind(value, NULLISH)) appendString(text, convert(value));
  }
  return finishBuilder(text);
}

/** @noinline */
function isBeingJoined(list) {
  // A trap runs no `finally`, so it leaves the links of its call from the host behind.
  while (activeJoins !== null && !isCallActive(activeJoins.hostCall)) activeJoins = activeJoins.outer;
  for (let link = activeJoins; link !== null; link = link.outer) {
    if (link.identity === getIdentity(list)) return true;
  }
  return false;
}

function convertNested(list, object, convert) {
  const outer = activeJoins;
  activeJoins = { identity: getIdentity(list), outer, hostCall: getCallSerial() };
  try {
    return convert(object);
  } finally {
    activeJoins = outer;
    releaseIdentity(list);
  }
}

export function toElementString(value) {
  return toString(value);
}

/** Joins the locale strings of the elements, as `toLocaleString(locales, options)` does. @inline */
export function joinLocaleStrings(list, length, locales, options) {
  return join(list, length, undefined, (value) => toString(value.toLocaleString(locales, options)));
}
