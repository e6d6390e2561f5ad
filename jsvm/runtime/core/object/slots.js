// Lets the console skip enumerating a large array's indices when the array has no other keys.

import { ENUMERABLE } from "jsvm:intrinsics";
import { ObjectCell } from "../cells.js";
import { getPropertyAt } from "./shapes.js";

/** False only if every enumerable own property is a dense element. @type {(ObjectCell) => bool} @readonly */
export function mayHaveEnumerableSlots(object) {
  const shape = object.shape;
  if (shape.indexedCount !== 0) return true;
  for (let i = 0; i < shape.count; i++) {
    if ((getPropertyAt(shape, i).flags & ENUMERABLE) !== 0) return true;
  }
  return false;
}
