// The results of methods that a subclass can choose the class of.
//
// For a plain array, each method has a small loop that fills a new plain array. For any other class, it uses the
// functions here, which define one element at a time in the standard's order.

import {
  ARRAY, CONFIGURABLE, DATA_FLAGS, NOT_EXTENSIBLE, NULLISH, OBJECT, TYPED_ARRAY, call, define, isConstructor, isKind,
  ownFlags, rangeError, shapeFlags, typeError,
} from "jsvm:intrinsics";
import { isIndirectArray } from "../../operators.js";
import { Array } from "./array.js";
import { requireListLength } from "./array-moves.js";
import { getLength } from "./lists.js";
import { Symbol } from "../object/symbol.js";

const MAX_ARRAY_LENGTH = 2 ** 32 - 1;

export function requireArrayLength(length) {
  if (length > MAX_ARRAY_LENGTH) throw rangeError("Invalid array length");
}

export function getSpeciesConstructor(object, fallback) {
  const constructor = object.constructor;
  if (constructor === undefined || constructor === fallback) return fallback;
  if (!isKind(constructor, OBJECT)) throw typeError("The .constructor property is not an object");
  const species = constructor[Symbol.species];
  if (isKind(species, NULLISH)) return fallback;
  if (!isConstructor(species)) throw typeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}

/** The standard's ArraySpeciesCreate, except that it returns undefined where the result is a plain array. */
export function createCustomResult(list, length) {
  if (!isKind(list, ARRAY) && !isIndirectArray(list)) return requireArrayLength(length);
  const species = getSpeciesConstructor(list, Array);
  return species === Array ? requireArrayLength(length) : new species(length);
}

export function isCustomConstructor(constructor) {
  return constructor !== Array && isConstructor(constructor);
}

/** Defines `count` elements of `list` in `target`, from the index `to`. Returns the index after them. @noinline */
function copyToCustom(target, to, list, from, count) {
  requireListLength(to + count);
  for (let i = 0; i < count; i++) {
    if (from + i in list) defineElement(target, to + i, list[from + i]);
  }
  return to + count;
}

export function sliceToCustom(target, list, from, count) {
  target.length = copyToCustom(target, 0, list, from, count);
  return target;
}

/** Returns the index after what it added. */
export function concatToCustom(target, to, item) {
  const isSpreadable = isKind(item, OBJECT) ? item[Symbol.isConcatSpreadable] : false;
  const spreads = isSpreadable === undefined ? isKind(item, ARRAY) || isIndirectArray(item) : isSpreadable;
  return spreads ? copyToCustom(target, to, item, 0, getLength(item)) : copyToCustom(target, to, [item], 0, 1);
}

/** @noinline */
export function mapToCustom(target, list, length, callback, thisValue) {
  for (let i = 0; i < length; i++) {
    if (i in list) defineElement(target, i, call(callback, thisValue, list[i], i, list));
  }
  return target;
}

/** @noinline */
export function filterToCustom(target, list, length, predicate, thisValue) {
  for (let i = 0, to = 0; i < length; i++) {
    if (!(i in list)) continue;
    const value = list[i];
    if (call(predicate, thisValue, value, i, list)) defineElement(target, to++, value);
  }
  return target;
}

/** The standard's FlattenIntoArray. `callback` may be undefined. Returns the index after what it added. */
export function flattenToCustom(target, to, list, length, levels, callback, thisValue) {
  for (let i = 0; i < length; i++) {
    if (!(i in list)) continue;
    const value = callback === undefined ? list[i] : call(callback, thisValue, list[i], i, list);
    const isNested = levels > 0 && (isKind(value, ARRAY) || isIndirectArray(value));
    if (isNested) to = flattenToCustom(target, to, value, getLength(value), levels - 1);
    else defineElement(target, to++, value);
  }
  return to;
}

/** The standard's CreateDataPropertyOrThrow. @noinline */
export function defineElement(target, index, value) {
  const flags = ownFlags(target, index);
  const isTyped = isKind(target, TYPED_ARRAY);
  const isAllowed = flags < 0 ? !isTyped && !(shapeFlags(target) & NOT_EXTENSIBLE) : flags & CONFIGURABLE;
  if (!isAllowed) throw typeError("Cannot define an element of the result");
  if (isTyped) target[index] = value;
  else define(target, index, value, DATA_FLAGS);
}
