// Dense storage for the index keys of an object that is not an array, such as a table by id.
//
// Such an object is a dictionary, and its shape owns a vector with `indexedCapacity` slots. Every index below that is
// in the vector, where it is a data property with all attributes or a hole. Greater indices are ordinary properties.

import { DATA_FLAGS, FIRST_RUNTIME_FLAG, HAS_SEALED_ELEMENTS, LIST } from "jsvm:intrinsics";
import { ArrayCell, ObjectCell, Shape } from "../cells.js";
import { allocate, allocateUninitialized } from "../gc/heap.js";
import { boxInteger, unboxInteger } from "../values.js";
import { encodeElement } from "./elements.js";
import {
  addProperty, getPropertyAt, prepareDictionary, readSlot, removeDictionaryProperty, shrinkDictionary,
} from "./shapes.js";

/** Some index has had other attributes, so all are ordinary properties from now on. */
const HAS_ONLY_SPARSE_INDICES = FIRST_RUNTIME_FLAG << 4;

const MIN_INDEXED_CAPACITY = 8;
/** The vector grows to take an index if at least one slot in this many would be in use. */
const MAX_SLOTS_PER_KEY = 8;
const ALWAYS_DENSE_INDEX = 32;

/** `key` may be any value. @type {(Shape, value) => bool} @inline */
export function isDenseIndex(shape, key) {
  return ult(unboxInteger(key), shape.indexedCapacity);
}

/** @type {(Shape, value) => value} @inline */
export function readDenseIndex(shape, key) {
  return load(i64, shape.indexed, unboxInteger(key));
}

/** `content` may be `hole`, which deletes the property. @type {(Shape, value, value) => void} @inline */
export function writeDenseIndex(shape, key, content) {
  const change = i64(content !== hole) - i64(readDenseIndex(shape, key) !== hole);
  store(i64, shape.indexed, unboxInteger(key), content);
  if (change === 0) return;
  shape.indexedCount += change;
  shape.keys = hole;
}

/**
 * Whether the vector now has a slot for the index `key`, which is to get `flags`.
 * @type {(ObjectCell, value, i64) => bool}
 */
export function reserveDenseIndex(object, key, flags) {
  const shape = object.shape;
  if ((shape.kind & LIST) !== 0 || (shape.flags & (HAS_ONLY_SPARSE_INDICES | HAS_SEALED_ELEMENTS)) !== 0) return false;
  if (flags !== DATA_FLAGS) {
    makeIndicesSparse(object);
    return false;
  }
  if (isDenseIndex(shape, key)) return true;
  const keyCount = shape.indexedCount + shape.count - shape.removed;
  if (unboxInteger(key) >= ALWAYS_DENSE_INDEX + MAX_SLOTS_PER_KEY * keyCount) return false;
  growIndexed(object, 1 << (64 - clz(unboxInteger(key) | (MIN_INDEXED_CAPACITY - 1))));
  return true;
}

/** @type {(ObjectCell, i64) => void} */
function growIndexed(object, capacity) {
  const shape = prepareDictionary(object);
  const indexed = allocate(capacity * 8);
  if (shape.indexedCapacity !== 0) copy(indexed, shape.indexed, shape.indexedCapacity * 8);
  shape.indexed = indexed;
  shape.indexedCapacity = capacity;
  for (let i = 0; i < shape.count; i++) {
    const property = getPropertyAt(shape, i);
    if (!isDenseIndex(shape, property.key)) continue;
    writeDenseIndex(shape, property.key, readSlot(object, property));
    removeDictionaryProperty(object, property);
  }
  shrinkDictionary(object);
}

/** Call this before any index gets other attributes. @type {(ObjectCell) => void} @cold */
export function makeIndicesSparse(object) {
  prepareDictionary(object).flags |= HAS_ONLY_SPARSE_INDICES;
  // From the end, so that the object is whole whenever an allocation may fail.
  for (let index = object.shape.indexedCapacity - 1; index >= 0; index--) {
    const content = load(i64, object.shape.indexed, index);
    if (content !== hole) addProperty(object, boxInteger(index), content, DATA_FLAGS);
    object.shape.indexedCapacity = index;
  }
  object.shape.indexed = 0;
  object.shape.indexedCount = 0;
}

/**
 * The fast path of `Object.values`, which fills the empty `list` if all the keys of `object` are in the vector.
 * @type {(ObjectCell, ArrayCell) => bool}
 */
export function tryCollectIndexedValues(object, list) {
  const shape = object.shape;
  if (shape.indexedCount === 0 || shape.count !== shape.removed) return false;
  const count = shape.indexedCount;
  const indexed = shape.indexed;
  const elements = allocateUninitialized(count * 8);
  // No branch, since holes are unpredictable. The next value overwrites each hole.
  for (let from = 0, to = 0; to < count; from++) {
    const content = load(i64, indexed, from);
    store(i64, elements, to, encodeElement(list, content));
    to += i64(content !== hole);
  }
  list.elements = elements;
  list.used = count;
  list.length = count;
  list.capacity = count;
  return true;
}
