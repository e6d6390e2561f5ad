// A growable array of i32.

import { allocate, allocateUninitializedBytes } from "./gc/heap.js";

const MIN_VECTOR_CAPACITY = 4;

export class Vector {
  items = ptr;
  count = i64;
  capacity = i64;
}

/** @type {() => Vector} */
export function newVector() {
  return allocate(sizeOf(Vector));
}

/** Sets the count. Items that this adds are uninitialised. @type {(Vector, i64) => void} */
export function resizeVector(vector, count) {
  if (count > vector.capacity) {
    const capacity = max(2 * count, MIN_VECTOR_CAPACITY);
    const items = allocateUninitializedBytes(4 * capacity);
    if (vector.count > 0) copy(items, vector.items, 4 * vector.count);
    vector.items = items;
    vector.capacity = capacity;
  }
  vector.count = count;
}

/** @type {(Vector, i64) => void} */
export function pushItem(vector, item) {
  resizeVector(vector, vector.count + 1);
  store(i32, vector.items, vector.count - 1, item);
}

/** Appends `count` items from `items`. @type {(Vector, ptr, i64) => void} */
export function pushItems(vector, items, count) {
  const start = vector.count;
  resizeVector(vector, start + count);
  if (count > 0) copy(vector.items + 4 * start, items, 4 * count);
}

/** @type {(Vector, i64) => i64} @inline */
export function getItem(vector, index) {
  return load(i32, vector.items, index);
}

/** How many of `count` sorted items are at most `limit`. @type {(ptr, i64, i64) => i64} @readonly */
export function countItemsUpTo(items, count, limit) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (load(i32, items, middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
