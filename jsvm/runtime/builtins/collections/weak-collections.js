// WeakMap and WeakSet, over the tables of core/weak-tables.js.

import { OBJECT, define, isKind, privateName, typeError } from "jsvm:intrinsics";
import {
  newWeakTable, weakTableAdd, weakTableHas, weakTableLoad, weakTableRemove, weakTableStore,
} from "../../core/gc/weak-tables.js";
import { requireFunction } from "../object/function.js";
import { addEntries } from "./map.js";
import { addMembers } from "./set.js";
import { Symbol, isRegisteredSymbol } from "../object/symbol.js";

export const MAP_TABLE = privateName("weakMap");
export const SET_TABLE = privateName("weakSet");
/** An array, empty between calls, that every value passes through on its way to or from the core. */
const TRANSFER = privateName("transfer");

export function requireWeakKey(key) {
  if (isKind(key, OBJECT) || (typeof key === "symbol" && !isRegisteredSymbol(key))) return key;
  throw typeError("Invalid value used as a weak key");
}

export function getWeakValue(map, key) {
  const transfer = map[TRANSFER];
  if (!weakTableLoad(map[MAP_TABLE], key, transfer)) return undefined;
  const value = transfer[0];
  transfer.length = 0;
  return value;
}

export function setWeakValue(map, key, value) {
  const transfer = map[TRANSFER];
  transfer[0] = value;
  weakTableStore(map[MAP_TABLE], key, transfer);
  transfer.length = 0;
}

/** @length 0 */
export class WeakMap {
  constructor(initial) {
    define(this, MAP_TABLE, newWeakTable(), 0);
    define(this, TRANSFER, [], 0);
    addEntries(this, initial);
  }

  delete(key) {
    return weakTableRemove(this[MAP_TABLE], key);
  }

  get(key) {
    return getWeakValue(this, key);
  }

  set(key, value) {
    setWeakValue(this, requireWeakKey(key), value);
    return this;
  }

  has(key) {
    return weakTableHas(this[MAP_TABLE], key);
  }

  getOrInsert(key, value) {
    if (!weakTableHas(this[MAP_TABLE], requireWeakKey(key))) setWeakValue(this, key, value);
    return getWeakValue(this, key);
  }

  getOrInsertComputed(key, callback) {
    const compute = requireFunction(callback);
    if (!weakTableHas(this[MAP_TABLE], requireWeakKey(key))) setWeakValue(this, key, compute(key));
    return getWeakValue(this, key);
  }

  /** @prototype */
  static [Symbol.toStringTag] = "WeakMap";
}

/** @length 0 */
export class WeakSet {
  constructor(initial) {
    define(this, SET_TABLE, newWeakTable(), 0);
    addMembers(this, initial);
  }

  delete(key) {
    return weakTableRemove(this[SET_TABLE], key);
  }

  has(key) {
    return weakTableHas(this[SET_TABLE], key);
  }

  add(key) {
    weakTableAdd(this[SET_TABLE], requireWeakKey(key));
    return this;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "WeakSet";
}
