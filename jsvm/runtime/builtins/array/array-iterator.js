// The iterator of arrays, typed arrays and `arguments`.

import { TYPED_ARRAY, WRITABLE, define, isKind, newObject, privateName } from "jsvm:intrinsics";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import { Iterator } from "../iterator/iterator.js";
import { getLength } from "./lists.js";
import { toObject } from "../../operators.js";
import { requireInBounds } from "../typed-array/resizing.js";
import { Symbol } from "../object/symbol.js";

const ITERATED = privateName("iterated");
const NEXT_INDEX = privateName("nextIndex");
// Two booleans rather than one mode, so that their types tell inference what an iterator yields.
const YIELDS_KEYS = privateName("yieldsKeys");
const YIELDS_VALUES = privateName("yieldsValues");

const FINISHED = -1;

/** A constant in a program that creates no array iterator, and so can't reach their prototype. */
let isPrototypeReachable = false;

/** Whether the program has neither replaced the `next` of array iterators nor given them a `return`. */
export function isArrayIteratorIntact() {
  return !isPrototypeReachable || hasOriginalMethods(getPrototype());
}

function getPrototype() {
  return arrayIteratorPrototype;
}

function hasOriginalMethods(prototype) {
  return prototype.next === arrayIteratorPrototype.next && !("return" in prototype);
}

export const arrayIteratorPrototype = {
  __proto__: Iterator.prototype,

  /** @inline */
  next() {
    const list = this[ITERATED];
    const index = this[NEXT_INDEX];
    const done =
      index === FINISHED ||
      index >= (isKind(list, TYPED_ARRAY) ? getTypedArrayLength(requireInBounds(list)) : getLength(list));
    this[NEXT_INDEX] = done ? FINISHED : index + 1;
    let value;
    if (!done) value = this[YIELDS_KEYS] ? (this[YIELDS_VALUES] ? [index, list[index]] : index) : list[index];
    return { value, done };
  },

  [Symbol.toStringTag]: "Array Iterator",
};

/** @inline */
export function newArrayIterator(list, yieldsKeys, yieldsValues) {
  isPrototypeReachable = true;
  const iterator = newObject(arrayIteratorPrototype);
  define(iterator, ITERATED, list, WRITABLE);
  define(iterator, NEXT_INDEX, 0, WRITABLE);
  define(iterator, YIELDS_KEYS, yieldsKeys, WRITABLE);
  define(iterator, YIELDS_VALUES, yieldsValues, WRITABLE);
  return iterator;
}

/** `Array.prototype.values`, which is also the `Symbol.iterator` of arrays and `arguments`. @inline @name values */
export function arrayValues() {
  return newArrayIterator(toObject(this), false, true);
}
