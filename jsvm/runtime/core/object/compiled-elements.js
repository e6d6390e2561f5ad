// The slow paths that compiled code calls for array elements and argument vectors.

import { DATA_FLAGS, HAS_FLOAT_ELEMENTS } from "jsvm:intrinsics";
import { ArrayCell } from "../cells.js";
import { putElement } from "./elements.js";
import { allocate } from "../gc/heap.js";
import { pollInterrupt } from "../host/interrupts.js";
import { defineOwn, readOwnProperty } from "./properties.js";
import { boxFloat, floatSlotToValue } from "../values.js";

const MAX_INDEX = 0xfffffffe;

/**
 * Reads an element outside the dense storage. Requires that no prototype has elements and that none of the array's is
 * an accessor.
 * @type {(ArrayCell, f64) => value} @cold @readonly @allocates
 */
export function getSparseElement(array, key) {
  pollInterrupt(); // A built-in may be stepping through billions of holes.
  const content = array.shape.count === 0 ? hole : readOwnProperty(array, boxFloat(key));
  return content === hole ? undefined : content;
}

/** `index` is `key` as an integer, or negative if `key` is not one. @type {(ArrayCell, i64, f64, i64) => void} @hot */
export function putElementOutOfBounds(array, index, key, bits) {
  if (unlikely(!ule(index, MAX_INDEX))) putNonIndexElement(array, key, bits);
  else putElement(array, index, bits);
}

/** @type {(ArrayCell, f64, i64) => void} @cold */
function putNonIndexElement(array, key, bits) {
  const content = (array.shape.flags & HAS_FLOAT_ELEMENTS) !== 0 ? floatSlotToValue(bits) : bits;
  defineOwn(array, boxFloat(key), content, DATA_FLAGS);
}

/** A new vector with the values of `first` followed by those of `second`. @type {(i64, ptr, i64, ptr) => ptr} */
export function concatArgumentVectors(firstCount, first, secondCount, second) {
  const joined = allocate((firstCount + secondCount) * 8);
  copy(joined, first, firstCount * 8);
  copy(joined + firstCount * 8, second, secondCount * 8);
  return joined;
}
