// Lists an object's own keys in ECMAScript's order: indices, other strings, then symbols.

import { ENUMERABLE, LIST, NUMBER, PLAIN, STRING, SYMBOL, TYPED_ARRAY } from "jsvm:intrinsics";
import { ArrayCell, Cell, ObjectCell, Property, Shape, TypedArrayCell } from "../cells.js";
import { pushDenseElement, readDenseElement, reserveElements } from "./elements.js";
import { isObjectOfKind } from "./exotic.js";
import { isPrivateKey } from "./keys.js";
import { integerToString } from "../number/number-format.js";
import { hasOnlyPlainProperties, isDictionary, isSlotEmpty, getPropertyAt } from "./shapes.js";
import { boxInteger, isInteger, unboxInteger } from "../values.js";

/** `list` is an empty array of tagged elements. @type {(ObjectCell, ArrayCell, i64, bool) => void} @hot */
export function collectOwnKeys(object, list, kinds, enumerableOnly) {
  const isPlain = (kinds & STRING) !== 0 && isObjectOfKind(object, PLAIN) && hasOnlyPlainProperties(object);
  if (isPlain) collectAllKeys(object.shape, list);
  else collectFilteredKeys(object, list, kinds, enumerableOnly);
}

/**
 * Caches an immutable key list in the shape, unless the object has elements. `filter` identifies which keys it
 * includes.
 * @type {(ObjectCell, ArrayCell, i64) => void}
 */
export function cacheKeyList(object, list, filter) {
  if (isObjectOfKind(object, LIST | TYPED_ARRAY)) return;
  object.shape.keys = list;
  object.shape.keysFilter = filter;
}

/**
 * The cached key list if its shape is `listShape` and its filter matches, else `hole`.
 * @type {(ObjectCell, Shape, i64) => value} @inline
 */
export function getCachedKeyList(object, listShape, filter) {
  const list = object.shape.keys;
  return list !== hole && list.shape === listShape && object.shape.keysFilter === filter ? list : hole;
}

/** @type {(Shape, ArrayCell) => void} */
function collectAllKeys(shape, list) {
  const count = shape.count;
  reserveElements(list, count);
  const elements = list.elements;
  let property = shape.properties;
  for (let i = 0; i < count; i++, property += sizeOf(Property)) store(i64, elements, i, property.key);
  list.used = count;
  list.length = count;
}

/** @type {(ObjectCell, ArrayCell, i64, bool) => void} */
function collectFilteredKeys(object, list, kinds, enumerableOnly) {
  const required = select(enumerableOnly, ENUMERABLE, 0);
  if ((kinds & STRING) !== 0) {
    // Only a dictionary keeps indices in slots.
    const mayHaveIndices = isObjectOfKind(object, LIST | TYPED_ARRAY) || isDictionary(object.shape);
    if (mayHaveIndices) collectIndexKeys(object, list, required);
    if (isObjectOfKind(object, LIST) && !enumerableOnly) pushDenseElement(list, "length");
    if (collectSlotKeys(object, list, STRING, required) === object.shape.count) return;
  }
  if ((kinds & SYMBOL) !== 0) collectSlotKeys(object, list, SYMBOL, required);
}

/** @type {(ObjectCell, ArrayCell, i64) => void} */
function collectIndexKeys(object, list, required) {
  collectElementKeys(object, list);
  const dense = list.used;
  collectSlotKeys(object, list, NUMBER, required);
  if (list.used - dense > 1) sortIndexKeys(list.elements + dense * 8, list.used - dense);
  for (let i = 0; i < list.used; i++) {
    store(i64, list.elements, i, integerToString(unboxInteger(load(i64, list.elements, i))));
  }
}

/** @type {(ObjectCell, ArrayCell) => void} */
function collectElementKeys(object, list) {
  if (isObjectOfKind(object, LIST)) {
    for (let i = 0; i < ArrayCell(object).used; i++) {
      if (readDenseElement(object, i) !== hole) pushDenseElement(list, boxInteger(i));
    }
  } else if (isObjectOfKind(object, TYPED_ARRAY)) {
    for (let i = 0; i < TypedArrayCell(object).length; i++) pushDenseElement(list, boxInteger(i));
  } else {
    for (let i = 0; i < object.shape.indexedCapacity; i++) {
      if (load(i64, object.shape.indexed, i) !== hole) pushDenseElement(list, boxInteger(i));
    }
  }
}

/** Returns the number of keys added to `list`. @type {(ObjectCell, ArrayCell, i64, i64) => i64} */
function collectSlotKeys(object, list, kind, required) {
  const shape = object.shape;
  reserveElements(list, shape.count);
  const elements = list.elements;
  let used = list.used;
  for (let i = 0, count = shape.count; i < count; i++) {
    const property = getPropertyAt(shape, i);
    const key = property.key;
    if (key === hole || (isInteger(key) ? NUMBER : Cell(key).shape.kind) !== kind) continue;
    if ((property.flags & required) !== required || (kind === SYMBOL && isPrivateKey(key))) continue;
    if (!isSlotEmpty(object, property)) store(i64, elements, used++, key);
  }
  const added = used - list.used;
  list.used = used;
  list.length = used;
  return added;
}

/** A heapsort. Tagged indices compare as their values do. @type {(ptr, i64) => void} */
function sortIndexKeys(keys, count) {
  let sorted = 1;
  while (sorted < count && load(i64, keys, sorted - 1) < load(i64, keys, sorted)) sorted++;
  if (sorted === count) return;
  for (let i = count >> 1; i >= 0; i--) siftIndexKey(keys, count, i, load(i64, keys, i));
  for (let end = count - 1; end > 0; end--) {
    const displaced = load(i64, keys, end);
    store(i64, keys, end, load(i64, keys, 0));
    siftIndexKey(keys, end, 0, displaced);
  }
}

/** @type {(ptr, i64, i64, value) => void} */
function siftIndexKey(keys, count, start, key) {
  let parent = start;
  for (let child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
    if (child + 1 < count && load(i64, keys, child) < load(i64, keys, child + 1)) child++;
    if (load(i64, keys, child) <= key) break;
    store(i64, keys, parent, load(i64, keys, child));
    parent = child;
  }
  store(i64, keys, parent, key);
}
