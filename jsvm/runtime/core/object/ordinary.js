// Own properties that are stored in slots, for any kind of object. Keys are normalized.

import { CONFIGURABLE, DATA_FLAGS, IS_ACCESSOR, IS_FLOAT, IS_INLINE } from "jsvm:intrinsics";
import { ObjectCell } from "../cells.js";
import { isInteger } from "../values.js";
import { isDenseIndex, readDenseIndex, reserveDenseIndex, writeDenseIndex } from "./indexed.js";
import {
  WAS_REMOVED, addProperty, findProperty, isSlotEmpty, removeDictionaryProperty, prepareDictionary, readSlot,
  reinsertProperty, setPropertyFlags, shrinkDictionary, writeSlot,
} from "./shapes.js";

const ATTRIBUTE_FLAGS = DATA_FLAGS | IS_ACCESSOR;

/** @type {(ObjectCell, value) => value} @inline */
export function readOrdinaryProperty(object, key) {
  if (isDenseIndex(object.shape, key)) return readDenseIndex(object.shape, key);
  const property = findProperty(object.shape, key);
  if (property === 0) return hole;
  return readSlot(object, property);
}

/** The attributes and IS_ACCESSOR, or -1 if the property doesn't exist. @type {(ObjectCell, value) => i64} @inline */
export function getOrdinaryFlags(object, key) {
  if (isDenseIndex(object.shape, key)) return readDenseIndex(object.shape, key) === hole ? -1 : DATA_FLAGS;
  const property = findProperty(object.shape, key);
  if (property === 0 || isSlotEmpty(object, property)) return -1;
  return property.flags & ATTRIBUTE_FLAGS;
}

/** With IS_ACCESSOR in `flags`, `content` is an AccessorCell. @type {(ObjectCell, value, value, i64) => void} */
export function defineOrdinary(object, key, content, flags) {
  if (isInteger(key) && reserveDenseIndex(object, key, flags)) {
    writeDenseIndex(object.shape, key, content);
    return;
  }
  let property = findProperty(object.shape, key);
  if (property === 0) {
    addProperty(object, key, content, flags);
    return;
  }
  if ((property.flags & WAS_REMOVED) !== 0) property = reinsertProperty(object, key);
  if ((property.flags & ATTRIBUTE_FLAGS) !== flags) {
    const placement = property.flags & select((flags & IS_ACCESSOR) !== 0, IS_INLINE, IS_INLINE | IS_FLOAT);
    property = setPropertyFlags(object, key, placement | flags);
  }
  writeSlot(object, property, content);
}

/** False if the property is not configurable. @type {(ObjectCell, value) => bool} */
export function removeOrdinary(object, key) {
  const flags = getOrdinaryFlags(object, key);
  if (flags < 0) return true;
  if ((flags & CONFIGURABLE) === 0) return false;
  if (isDenseIndex(object.shape, key)) {
    writeDenseIndex(object.shape, key, hole);
    return true;
  }
  removeDictionaryProperty(object, findProperty(prepareDictionary(object), key));
  shrinkDictionary(object);
  return true;
}
