// Moving ranges of an array or array-like: at once where the array is plain and dense, else element by element.

import { ARRAY, append, isKind, prototypeOf, typeError } from "jsvm:intrinsics";
import { Array } from "./array.js";
import { MAX_LIST_LENGTH } from "../../conversions.js";
import { reserveElements } from "../../core/object/elements.js";
import { canMoveElements, mayInheritElements, moveElements } from "../../core/object/moves.js";

export function requireListLength(length) {
  if (length > MAX_LIST_LENGTH) throw typeError("Invalid array length");
}

/** Whether `list` can be moved in bulk. It can't if reading a hole might find an element of a prototype. */
export function isMovable(list, length) {
  if (!isKind(list, ARRAY) || !canMoveElements(list, length)) return false;
  return prototypeOf(list) === Array.prototype || !mayInheritElements(list, Array.prototype);
}

export function moveRange(list, length, to, from, count) {
  if (isMovable(list, length)) moveElements(list, to, from, count);
  else moveEach(list, to, from, count, from < to && to < from + count);
}

/** Inference folds this, unless the program gives the built-in prototypes an index. */
function isAnyIndexInherited(start, end) {
  for (let i = start; i < end; i++) if (i in Array.prototype) return true;
  return false;
}

/** Replaces `removed` elements at `start` with `items`, which has no holes. */
export function replaceRange(list, length, start, removed, items) {
  const added = items.length;
  if (added !== removed) {
    if (isMovable(list, length) && !isAnyIndexInherited(length, length - removed + added)) {
      reserveElements(list, added - removed); // So that a full heap can't leave the change half done.
      // The array is grown with `items` as placeholders, which adds no other element type to it.
      for (let i = removed; i in items; i++) append(list, items[i]);
      moveElements(list, start + added, start + removed, length - start - removed);
    } else {
      resizeRange(list, length, start, removed, added);
    }
  }
  for (let i = 0; i in items; i++) list[start + i] = items[i];
  list.length = length - removed + added;
}

/**
 * Moves the elements after a range whose size changes from `oldSize` to `newSize`. The caller sets the length.
 * @cold
 */
export function resizeRange(list, length, start, oldSize, newSize) {
  moveEach(list, start + newSize, start + oldSize, length - start - oldSize, newSize > oldSize);
  for (let i = length - 1; i >= length - oldSize + newSize; i--) delete list[i];
}

/** @cold */
function moveEach(list, to, from, count, isBackward) {
  for (let step = 0; step < count; step++) {
    const offset = isBackward ? count - 1 - step : step;
    const index = from + offset;
    if (index in list) list[to + offset] = list[index];
    else delete list[to + offset];
  }
}
