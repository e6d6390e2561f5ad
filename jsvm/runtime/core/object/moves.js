// Bulk copies of array elements. Inference doesn't model them, so a built-in that calls one must also contain an
// equivalent path of ordinary reads and writes.

import { NOT_EXTENSIBLE, PLAIN } from "jsvm:intrinsics";
import { ArrayCell, Cell } from "../cells.js";
import { hasFloatElements, getHoleBits, reallocateElements, reserveElements } from "./elements.js";
import { HAS_FIXED_LENGTH, isDictionary } from "./shapes.js";

/**
 * Whether `array` has exactly `length` elements, all in dense storage, and is extensible with a writable length.
 * @type {(ArrayCell, i64) => bool} @inline @readonly
 */
export function canMoveElements(array, length) {
  const isRestricted = (array.shape.flags & (NOT_EXTENSIBLE | HAS_FIXED_LENGTH)) !== 0;
  return array.used === length && array.length === length && !isRestricted;
}

/**
 * Whether a prototype of `array` before `last` may have an index key. True if `last` is not on its chain.
 * @type {(ArrayCell, value) => bool} @readonly
 */
export function mayInheritElements(array, last) {
  for (let holder = Cell(array.shape.prototype); holder !== last; holder = holder.shape.prototype) {
    if (holder === null || holder.shape.kind !== PLAIN || isDictionary(holder.shape)) return true;
  }
  return false;
}

/** Both ranges lie within `used`. @type {(ArrayCell, i64, i64, i64) => void} */
export function moveElements(array, to, from, count) {
  copy(array.elements + to * 8, array.elements + from * 8, count * 8);
}

/**
 * Copies a range, including holes, into the new array `target`, which grows if necessary. Returns false, without
 * copying, if the arrays are incompatible.
 * @type {(ArrayCell, i64, ArrayCell, i64, i64) => bool}
 */
export function copyElements(target, to, source, from, count) {
  if (source.shape.prototype !== target.shape.prototype || hasFloatElements(source) !== hasFloatElements(target)) {
    return false;
  }
  if (from + count > source.used || to > target.used || target.used !== target.length) return false;
  const used = max(target.used, to + count);
  if (used > target.capacity) reallocateElements(target, max(used, 2 * target.used));
  copy(target.elements + to * 8, source.elements + from * 8, count * 8);
  target.used = used;
  target.length = used;
  return true;
}

/**
 * Appends the elements of `source` before its first hole to the new array `target`. Returns their count, which is 0 if
 * the encodings differ.
 * @type {(ArrayCell, ArrayCell) => i64} @hot
 */
export function appendLeadingElements(target, source) {
  const start = target.used;
  const maxCount = source.used;
  reserveElements(target, maxCount);
  if (start !== target.length || hasFloatElements(source) !== hasFloatElements(target)) return 0;
  const holeBits = getHoleBits(source);
  const from = source.elements;
  const to = target.elements + start * 8;
  let count = 0;
  for (; count < maxCount && load(i64, from, count) !== holeBits; count++) {
    store(i64, to, count, load(i64, from, count));
  }
  target.used = start + count;
  target.length = start + count;
  return count;
}

/** Takes constant time, by advancing the `elements` pointer. @type {(ArrayCell) => void} @hot */
export function dropFirstElement(array) {
  store(i64, array.elements, 0, hole); // Lets the collector free the removed element.
  array.used--;
  array.length--;
  // The last slot is kept, so that `elements` never points past its block.
  if (array.used > 0) {
    array.elements += 8;
    array.capacity--;
  }
}
