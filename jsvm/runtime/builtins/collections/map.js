// Map.

import { append, call, typeError } from "jsvm:intrinsics";
import { requireFunction } from "../object/function.js";
import {
  KEYS, SIZE, VALUES, appendKey, canonicalizeKey, clearTable, findPosition, forEachEntry, getIteratedTable, hasKey,
  hashKey, newTable, newTableIterator,
  readNextResult, removeKey, reservePosition,
} from "./hash-table.js";
import { Iterator } from "../iterator/iterator.js";
import { requireEntry } from "../object/object.js";
import { Symbol } from "../object/symbol.js";

/** Reading the private field throws for what is not a table at all. */
function requireMap(receiver) {
  if (receiver[VALUES] === undefined) throw typeError("Map.prototype's methods require that 'this' be a Map");
  return receiver;
}

/** Fills a new Map or WeakMap, through its `set` method. */
export function addEntries(target, entries) {
  if (entries === undefined || entries === null) return;
  const set = requireFunction(target.set);
  for (const item of entries) {
    const entry = requireEntry(item);
    call(set, target, entry[0], entry[1]);
  }
}

export function getMapValue(map, key) {
  const position = findPosition(map, key, hashKey(key));
  return position < 0 ? undefined : map[VALUES][position];
}

export function setMapValue(map, key, value) {
  const hash = hashKey(key);
  const found = findPosition(map, key, hash);
  const position = found >= 0 ? found : reservePosition(map);
  map[VALUES][position] = value;
  if (found < 0) appendKey(map, position, key, hash);
}

/** @inline */
function entries() {
  const map = requireMap(this);
  return newTableIterator(mapIteratorPrototype, map, map[KEYS], map[VALUES]);
}

/** @length 0 */
export class Map {
  constructor(initial) {
    const map = newTable(new.target.prototype, [], []);
    addEntries(map, initial);
    return map;
  }

  /** @inline */
  static groupBy(items, callback) {
    const classify = requireFunction(callback);
    const groups = new Map();
    let index = 0;
    for (const item of items) {
      const key = classify(item, index++);
      const group = getMapValue(groups, key);
      if (group === undefined) setMapValue(groups, key, [item]);
      else append(group, item);
    }
    return groups;
  }

  static get [Symbol.species]() {
    return this;
  }

  get(key) {
    return getMapValue(requireMap(this), key);
  }

  set(key, value) {
    setMapValue(requireMap(this), key, value);
    return this;
  }

  has(key) {
    return hasKey(requireMap(this), key);
  }

  delete(key) {
    return removeKey(requireMap(this), key);
  }

  clear() {
    clearTable(requireMap(this));
  }

  /** @prototype */
  static entries = entries;

  /** @inline @length 1 */
  forEach(callback, thisValue) {
    const map = requireMap(this);
    forEachEntry(map, map[VALUES], requireFunction(callback), thisValue);
  }

  /** @inline */
  keys() {
    const map = requireMap(this);
    return newTableIterator(mapIteratorPrototype, map, map[KEYS], undefined);
  }

  get size() {
    return requireMap(this)[SIZE];
  }

  /** @inline */
  values() {
    const map = requireMap(this);
    return newTableIterator(mapIteratorPrototype, map, map[VALUES], undefined);
  }

  getOrInsert(key, value) {
    const map = requireMap(this);
    const position = findPosition(map, key, hashKey(key));
    if (position >= 0) return map[VALUES][position];
    setMapValue(map, key, value);
    return value;
  }

  getOrInsertComputed(key, callback) {
    const map = requireMap(this);
    const compute = requireFunction(callback);
    const position = findPosition(map, key, hashKey(key));
    if (position >= 0) return map[VALUES][position];
    const value = compute(canonicalizeKey(key));
    setMapValue(map, key, value);
    return value;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "Map";
  /** @prototype */
  static [Symbol.iterator] = entries;
}

const mapIteratorPrototype = {
  __proto__: Iterator.prototype,

  /** @inline */
  next() {
    requireMap(getIteratedTable(this));
    return readNextResult(this);
  },

  [Symbol.toStringTag]: "Map Iterator",
};
