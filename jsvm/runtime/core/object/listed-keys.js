// Property access by a key that was read from a list of own keys, as in `for`-`in`. `position` is the key's index in
// that list, which is usually its index in the shape too. It is only a hint, so any object and any position are safe.

import { DATA_FLAGS } from "jsvm:intrinsics";
import { ObjectCell } from "../cells.js";
import { lookup, getOwnPropertyFlags } from "./properties.js";
import { getPropertyAt, readSlot } from "./shapes.js";

/** @type {(ObjectCell, value, i64) => bool} @inline */
export function isListedAt(object, key, position) {
  return ult(position, object.shape.plainCount) && getPropertyAt(object.shape, position).key === key;
}

/** `lookup` with a position hint. @type {(ObjectCell, value, i64) => value} @hot @readonly @allocates */
export function lookupListed(object, key, position) {
  if (unlikely(!isListedAt(object, key, position))) return lookup(object, key);
  return readSlot(object, getPropertyAt(object.shape, position));
}

/** The `in` operator. @type {(ObjectCell, value, i64) => bool} @hot @readonly @allocates */
export function hasListed(object, key, position) {
  return !unlikely(!isListedAt(object, key, position)) || lookup(object, key) !== hole;
}

/** `getOwnPropertyFlags` with a position hint. @type {(ObjectCell, value, i64) => i64} @hot @readonly @allocates */
export function getOwnListedFlags(object, key, position) {
  if (unlikely(!isListedAt(object, key, position))) return getOwnPropertyFlags(object, key);
  return getPropertyAt(object.shape, position).flags & DATA_FLAGS;
}
