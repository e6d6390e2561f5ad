// Set.

import { OBJECT, call, isKind, math, rangeError, toNumber, typeError } from "jsvm:intrinsics";
import { requireFunction } from "../object/function.js";
import {
  KEYS, SIZE, VALUES, advanceIterator, appendKey, clearTable, findPosition, forEachEntry, getIteratedTable, hasKey,
  hashKey, newTable, newTableIterator, readNextResult, removeKey, reservePosition,
} from "./hash-table.js";
import { Iterator, moveCursor, openCursor } from "../iterator/iterator.js";
import { closeIterator } from "../../operators.js";
import { Symbol } from "../object/symbol.js";

/** Reading the private field throws for what is not a table at all. */
function requireSet(receiver) {
  if (receiver[VALUES] !== undefined) throw typeError("Set.prototype's methods require that 'this' be a Set");
  return receiver;
}

/** Fills a new Set or WeakSet, through its `add` method. */
export function addMembers(target, members) {
  if (members === undefined || members === null) return;
  const add = requireFunction(target.add);
  for (const member of members) call(add, target, member);
}

export function addSetKey(set, key) {
  const hash = hashKey(key);
  if (findPosition(set, key, hash) < 0) appendKey(set, reservePosition(set), key, hash);
}

/** Whether the test holds for every member. It stops at the first that fails. @inline */
function everyMember(set, test) {
  const iterator = newTableIterator(null, set, undefined, undefined);
  for (let position = advanceIterator(iterator); position >= 0; position = advanceIterator(iterator)) {
    if (!test(set[KEYS][position])) return false;
  }
  return true;
}

/** @inline */
function forEachMember(set, action) {
  forEachEntry(set, set[KEYS], action, undefined);
}

/** @inline */
function copySet(set) {
  const copy = new Set();
  forEachMember(set, (key) => addSetKey(copy, key));
  return copy;
}

/** The standard's GetSetRecord: reads the operand of `union` and the other set operations. @inline */
function readSetLike(object) {
  if (!isKind(object, OBJECT)) throw typeError("The argument must be an object");
  const size = math("trunc", toNumber(object.size));
  if (size !== size) throw typeError("The .size property must be a number");
  if (size < 0) throw rangeError("The .size property must not be negative");
  return { object, size, has: requireFunction(object.has), keys: requireFunction(object.keys) };
}

function callHas(other, key) {
  return !!call(other.has, other.object, key);
}

/** @inline */
function openKeys(other) {
  return openCursor(call(other.keys, other.object));
}

/** Whether the set has, or lacks, each of the other's keys. @inline */
function everyOtherKey(other, set, expected) {
  const cursor = openKeys(other);
  while (moveCursor(cursor)) {
    if (hasKey(set, cursor.result.value) === expected) continue;
    closeIterator(cursor.iterator);
    return false;
  }
  return true;
}

/** @inline */
function values() {
  const set = requireSet(this);
  return newTableIterator(setIteratorPrototype, set, set[KEYS], undefined);
}

/** @length 0 */
export class Set {
  constructor(initial) {
    const set = newTable(new.target.prototype, [], undefined);
    addMembers(set, initial);
    return set;
  }

  static get [Symbol.species]() {
    return this;
  }

  has(key) {
    return hasKey(requireSet(this), key);
  }

  add(key) {
    addSetKey(requireSet(this), key);
    return this;
  }

  delete(key) {
    return removeKey(requireSet(this), key);
  }

  /** @inline */
  difference(operand) {
    const set = requireSet(this);
    const other = readSetLike(operand);
    const result = copySet(set);
    if (set[SIZE] <= other.size) {
      forEachMember(result, (key) => callHas(other, key) && removeKey(result, key));
    } else {
      for (const cursor = openKeys(other); moveCursor(cursor); ) removeKey(result, cursor.result.value);
    }
    return result;
  }

  clear() {
    clearTable(requireSet(this));
  }

  /** @inline */
  entries() {
    const set = requireSet(this);
    return newTableIterator(setIteratorPrototype, set, set[KEYS], set[KEYS]);
  }

  /** @inline @length 1 */
  forEach(callback, thisValue) {
    const set = requireSet(this);
    forEachEntry(set, set[KEYS], requireFunction(callback), thisValue);
  }

  /** @inline */
  intersection(operand) {
    const set = requireSet(this);
    const other = readSetLike(operand);
    const result = new Set();
    if (set[SIZE] <= other.size) {
      forEachMember(set, (key) => callHas(other, key) && addSetKey(result, key));
    } else {
      for (const cursor = openKeys(other); moveCursor(cursor); ) {
        const key = cursor.result.value;
        if (hasKey(set, key)) addSetKey(result, key);
      }
    }
    return result;
  }

  /** @inline */
  isSubsetOf(operand) {
    const set = requireSet(this);
    const other = readSetLike(operand);
    return set[SIZE] <= other.size && everyMember(set, (key) => callHas(other, key));
  }

  /** @inline */
  isSupersetOf(operand) {
    const set = requireSet(this);
    const other = readSetLike(operand);
    return set[SIZE] >= other.size && everyOtherKey(other, set, true);
  }

  /** @inline */
  isDisjointFrom(operand) {
    const set = requireSet(this);
    const other = readSetLike(operand);
    if (set[SIZE] > other.size) return everyOtherKey(other, set, false);
    return everyMember(set, (key) => !callHas(other, key));
  }

  get size() {
    return requireSet(this)[SIZE];
  }

  /** @inline */
  symmetricDifference(operand) {
    const set = requireSet(this);
    const cursor = openKeys(readSetLike(operand));
    const result = copySet(set);
    while (moveCursor(cursor)) {
      const key = cursor.result.value;
      if (hasKey(set, key)) removeKey(result, key);
      else addSetKey(result, key);
    }
    return result;
  }

  /** @inline */
  union(operand) {
    const set = requireSet(this);
    const cursor = openKeys(readSetLike(operand));
    const result = copySet(set);
    while (moveCursor(cursor)) addSetKey(result, cursor.result.value);
    return result;
  }

  /** @prototype */
  static values = values;
  /** @prototype */
  static keys = values;
  /** @prototype */
  static [Symbol.toStringTag] = "Set";
  /** @prototype */
  static [Symbol.iterator] = values;
}

const setIteratorPrototype = {
  __proto__: Iterator.prototype,

  /** @inline */
  next() {
    requireSet(getIteratedTable(this));
    return readNextResult(this);
  },

  [Symbol.toStringTag]: "Set Iterator",
};
