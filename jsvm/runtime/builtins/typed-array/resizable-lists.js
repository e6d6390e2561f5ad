// Variants of the algorithms in array/lists.js, for a typed array that a callback may shorten. Those skip a missing
// element, as an array's methods must; a typed array's methods visit it, as undefined.

import { append, call, typeError } from "jsvm:intrinsics";
import { requireFunction } from "../object/function.js";

export function forEachResizable(array, length, callback, thisValue) {
  requireFunction(callback);
  for (let i = 0; i < length; i++) call(callback, thisValue, array[i], i, array);
}

export function someResizable(array, length, predicate, thisValue) {
  requireFunction(predicate);
  for (let i = 0; i < length; i++) if (call(predicate, thisValue, array[i], i, array)) return true;
  return false;
}

export function everyResizable(array, length, predicate, thisValue) {
  requireFunction(predicate);
  return !someResizable(array, length, (value, i) => !call(predicate, thisValue, value, i, array), undefined);
}

export function mapResizableInto(result, array, length, callback, thisValue) {
  for (let i = 0; i < length; i++) result[i] = call(callback, thisValue, array[i], i, array);
  return result;
}

/** @inline */
export function filterResizable(array, length, predicate, thisValue) {
  const kept = [];
  for (let i = 0; i < length; i++) {
    const value = array[i];
    if (call(predicate, thisValue, value, i, array)) append(kept, value);
  }
  return kept;
}

export function reduceResizable(array, length, callback, hasAccumulator, initial, isBackward) {
  requireFunction(callback);
  if (!hasAccumulator && length === 0) throw typeError("Reduce of empty array with no initial value");
  let accumulator = hasAccumulator ? initial : array[isBackward ? length - 1 : 0];
  for (let step = hasAccumulator ? 0 : 1; step < length; step++) {
    const i = isBackward ? length - 1 - step : step;
    accumulator = callback(accumulator, array[i], i, array);
  }
  return accumulator;
}
