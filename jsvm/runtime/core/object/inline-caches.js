// Inline caches for property accesses with a constant, normalized key.
//
// Each site has a monomorphic inline cache, which compiled code tests in line. Behind it is the megamorphic cache, one
// table for the program that is indexed by shape and key. An entry that depends on prototypes is valid for one
// prototype epoch. A site doesn't test the epoch: it is registered as a dependent, and cleared when the epoch ends.
//
// A slot can be filled or emptied with no change of shape, so a load checks for `hole`, and a lookup that passes an
// empty slot isn't cached.

import {
  DATA_FLAGS, IS_ACCESSOR, IS_FLOAT, IS_INLINE, NOT_EXTENSIBLE, TRUE_BITS, UNDEFINED_BITS, WRITABLE,
} from "jsvm:intrinsics";
import { Cell, InlineCache, ObjectCell, Property, Shape, StringCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { floatSlotToValue, isCell } from "../values.js";
import { isExoticKey } from "./exotic.js";
import { MIN_LONG_KEY_LENGTH, isPrivateKey, isStringKey, normalizeKey } from "./keys.js";
import { assign, lookupByContent, lookupNormalKey } from "./properties.js";
import { addDependentCache, getPrototypeEpoch, watchPrototype } from "./prototype-epoch.js";
import { isProxyShape } from "./proxies.js";
import { findProperty, getSlotAddress, isProtected, isDictionary, readSlot, reserveOverflowSlot } from "./shapes.js";

// The modes of a megamorphic entry. A site can hold those up to INHERITED_SLOT.
const INLINE_SLOT = 0;
const INHERITED_SLOT = 1;
const OVERFLOW_SLOT = 2;
const INLINE_FLOAT_SLOT = 3;
/** The slot holds an AccessorCell, which a site's fast path must never return. */
const OWN_ACCESSOR = 4;
const INHERITED_ACCESSOR = 5;
const ADDED_OVERFLOW_SLOT = 6;
/** For a store that must not create its property, such as a private field: it applies only if the slot is filled. */
const FILLED_INLINE_SLOT = 7;

/** The slot of a property that no prototype has. */
export const UNDEFINED_SLOT = table(i64, [UNDEFINED_BITS]);
/** The slot of a private name that the object lacks. */
const EMPTY_SLOT = table(i64, [0]);

/** A site that sees several shapes would waste its time if it filled its cache at every miss. */
const MISSES_PER_REFILL = 31;
/** A computed key may be a string that is never used again, so few are entered. One that recurs soon is. */
const KEYED_MISSES_PER_FILL = 17;
/** The keys of a larger dictionary would displace all the other entries. */
const MAX_CACHED_KEYS_PER_OBJECT = 256;

export const UNKNOWN_FLAGS = -2;

const MEGAMORPHIC_INDEX_BITS = 10;
/** Added to the key in the entries for stores, so that loads and stores can share the table. */
const STORE_KEY_TAG = 1;

class MegamorphicEntry {
  shape = Shape;
  key = value;
  /** The slot's offset, or its address if it is inherited. */
  offset = i64;
  /** For a store: the shape afterwards. */
  target = Shape;
  mode = u8;
  /** For a load: what `probeOwnFlags` returns. */
  ownFlags = i32;
  epoch = i64;
}

let megamorphicCache = MegamorphicEntry(0);
let keyedMissCount = i64(0);

/** @type {(Shape, value) => MegamorphicEntry} @inline */
function getMegamorphicEntry(shape, key) {
  if (unlikely(megamorphicCache === 0)) megamorphicCache = allocate(sizeOf(MegamorphicEntry) << MEGAMORPHIC_INDEX_BITS);
  return MegamorphicEntry(megamorphicCache + getMegamorphicOffset(shape, key));
}

/** @type {(Shape, value) => i64} @inline */
function getMegamorphicOffset(shape, key) {
  const index = ((shape ^ (key << 16)) * 0x9e3779b97f4a7c15n) >>> (64 - MEGAMORPHIC_INDEX_BITS);
  return index * sizeOf(MegamorphicEntry);
}

/** @type {(MegamorphicEntry, Shape, value) => bool} @inline */
function isEntryValid(entry, shape, key) {
  return entry.shape === shape && entry.key === key && entry.epoch === getPrototypeEpoch();
}

/** @type {(MegamorphicEntry, Shape, value, i64, i64) => void} */
function fillEntry(entry, shape, key, mode, offset) {
  entry.shape = shape;
  entry.key = key;
  entry.mode = mode;
  entry.ownFlags = -1;
  entry.offset = offset;
  entry.epoch = getPrototypeEpoch();
}

// Loads

/** The value of a data property if the site's cache hits, else `hole`. @type {(value, InlineCache) => value} @inline */
export function probeLoadCache(receiver, cache) {
  if (unlikely(!isCell(receiver) || Cell(receiver).shape !== cache.shape)) return hole;
  return load(i64, (receiver & cache.baseMask) + cache.offset);
}

/** The entry for a site that has missed, or 0. @type {(value, InlineCache, i64) => MegamorphicEntry} @inline */
function findEntryAfterMiss(receiver, cache, keyTag) {
  // The countdown starts at 0, so the table exists by the time that it is not.
  if (unlikely(!isCell(receiver) || cache.missCountdown === 0)) return 0;
  cache.missCountdown--;
  const shape = Cell(receiver).shape;
  const entry = MegamorphicEntry(megamorphicCache + getMegamorphicOffset(shape, cache.key + keyTag));
  return unlikely(!isEntryValid(entry, shape, cache.key + keyTag)) ? MegamorphicEntry(0) : entry;
}

/** As `probeLoadCache`, with the megamorphic cache. @type {(ObjectCell, InlineCache) => value} @inline */
export function probeMegamorphicLoad(receiver, cache) {
  const entry = findEntryAfterMiss(receiver, cache, 0);
  if (unlikely(entry === 0 || entry.mode > OVERFLOW_SLOT)) return hole;
  return load(i64, getDataSlot(receiver, entry));
}

/** For a mode up to OVERFLOW_SLOT. @type {(ObjectCell, MegamorphicEntry) => ptr} @inline */
function getDataSlot(object, entry) {
  return (entry.mode === OVERFLOW_SLOT ? object.overflow : object & (entry.mode - 1)) + entry.offset;
}

/** The `in` operator. @type {(ObjectCell, InlineCache) => bool} @readonly @allocates */
export function hasCached(object, cache) {
  let slot = (object & cache.baseMask) + cache.offset;
  if (object.shape !== cache.shape) {
    const entry = findEntryAfterMiss(object, cache, 0);
    if (entry === 0 || entry.mode > INHERITED_SLOT) return hasAfterMiss(object, cache);
    slot = (object & (entry.mode - 1)) + entry.offset;
  }
  return slot !== UNDEFINED_SLOT && slot !== EMPTY_SLOT && (load(i64, slot) !== hole || hasAfterMiss(object, cache));
}

/** @type {(ObjectCell, InlineCache) => bool} */
function hasAfterMiss(object, cache) {
  const found = lookupAndRefill(object, object.shape.prototype, cache);
  return (found === undefined ? lookupNormalKey(object, cache.key) : found) !== hole;
}

/**
 * As `lookup`, but a missing property may come out as undefined.
 * @type {(ObjectCell, InlineCache) => value} @hot @readonly @allocates
 */
export function lookupCached(object, cache) {
  const content = probeLoadCache(object, cache);
  return unlikely(content === hole) ? lookupAfterMiss(object, cache) : content;
}

/** @type {(ObjectCell, InlineCache) => value} @readonly @allocates */
function lookupAfterMiss(object, cache) {
  const content = probeMegamorphicLoad(object, cache);
  return unlikely(content === hole) ? lookupAndRefill(object, object.shape.prototype, cache) : content;
}

/**
 * `prototype` is that of `receiver`, which may be a string or a symbol.
 * @type {(Cell, value, InlineCache) => value} @readonly @allocates
 */
export function lookupAndRefill(receiver, prototype, cache) {
  const shape = receiver.shape;
  const entry = getMegamorphicEntry(shape, cache.key);
  if (unlikely(!isEntryValid(entry, shape, cache.key)) && !cacheLookup(receiver, prototype, cache.key, entry)) {
    return lookupNormalKey(shape.prototype === hole ? prototype : receiver, cache.key);
  }
  const mode = entry.mode;
  cache.missCountdown = MISSES_PER_REFILL;
  if (mode <= INHERITED_SLOT) {
    cache.shape = shape;
    cache.baseMask = mode - 1;
    cache.offset = entry.offset;
    if (mode === INHERITED_SLOT) addDependentCache(cache);
  }
  const content = readCachedSlot(receiver, entry);
  return unlikely(content === hole) ? lookupPastEmptySlot(receiver, entry, cache) : content;
}

/** @type {(ObjectCell, MegamorphicEntry) => value} @inline */
function readCachedSlot(object, entry) {
  const mode = entry.mode;
  if (mode === INLINE_SLOT) return load(i64, object + entry.offset);
  if (mode === OVERFLOW_SLOT) return load(i64, object.overflow + entry.offset);
  if (mode === INHERITED_SLOT || mode === INHERITED_ACCESSOR) return load(i64, entry.offset);
  if (mode === OWN_ACCESSOR) return readSlot(object, entry.offset);
  return floatSlotToValue(load(i64, object + entry.offset));
}

/** @type {(ObjectCell, MegamorphicEntry, InlineCache) => value} */
function lookupPastEmptySlot(object, entry, cache) {
  if (isDictionary(object.shape)) {
    // A dictionary may have deleted the key, and added it again in another slot.
    entry.shape = 0;
    cache.shape = 0;
    return lookupNormalKey(object, cache.key);
  }
  const prototype = ObjectCell(object.shape.prototype);
  return prototype === null || isPrivateKey(cache.key) ? hole : lookupByAddress(prototype, cache.key);
}

/**
 * `lookup` through the megamorphic cache, which knows a key by its address. `key` is a string or a symbol.
 * @type {(ObjectCell, value) => value}
 */
export function lookupByAddress(object, key) {
  const entry = findDataEntry(object, key);
  if (entry === 0) return lookupAndSample(object, key);
  const slot = getDataSlot(object, entry);
  if (slot === UNDEFINED_SLOT) return hole;
  const content = load(i64, slot);
  return unlikely(content === hole) ? lookupByContent(object, key) : content;
}

/** The entry for a key that is a data property or is missing, or 0. @type {(Cell, value) => MegamorphicEntry} @inline */
function findDataEntry(receiver, key) {
  const entry = MegamorphicEntry(megamorphicCache + getMegamorphicOffset(receiver.shape, key));
  const isUsable = megamorphicCache !== 0 && isEntryValid(entry, receiver.shape, key) && entry.mode <= OVERFLOW_SLOT;
  return unlikely(!isUsable) ? MegamorphicEntry(0) : entry;
}

/** As `probeMegamorphicLoad`, for a computed key that is a cell. @type {(Cell, value) => value} @inline */
export function probeKeyedLoad(receiver, key) {
  const entry = findDataEntry(receiver, key);
  return entry === 0 ? hole : load(i64, getDataSlot(receiver, entry));
}

/**
 * The attributes of an own data property, -1 if there is none, or UNKNOWN_FLAGS. `key` is a cell.
 * @type {(ObjectCell, value) => i64} @inline
 */
export function probeOwnFlags(object, key) {
  const entry = findDataEntry(object, key);
  if (entry === 0) {
    if (unlikely(++keyedMissCount % KEYED_MISSES_PER_FILL === 0)) cacheKeyedLookup(object, key);
    return UNKNOWN_FLAGS;
  }
  return load(i64, getDataSlot(object, entry)) === hole ? UNKNOWN_FLAGS : entry.ownFlags;
}

/** @type {(ObjectCell, value) => value} */
function lookupAndSample(object, key) {
  if (unlikely(++keyedMissCount % KEYED_MISSES_PER_FILL === 0)) cacheKeyedLookup(object, key);
  return lookupByContent(object, key);
}

/** @type {(ObjectCell, value) => void} @cold */
function cacheKeyedLookup(object, key) {
  const shape = object.shape;
  const isLong = isStringKey(key) && StringCell(key).length >= MIN_LONG_KEY_LENGTH;
  if ((shape.count > MAX_CACHED_KEYS_PER_OBJECT && !isLong) || normalizeKey(key) !== key) return;
  cacheLookup(object, shape.prototype, key, getMegamorphicEntry(shape, key));
}

/** Fills `entry` and returns true, or returns false. @type {(Cell, value, value, MegamorphicEntry) => bool} */
function cacheLookup(receiver, prototype, key, entry) {
  const shape = receiver.shape;
  if (isExoticKey(receiver, key)) return false;
  const own = findProperty(shape, key);
  if (own !== 0) {
    if ((own.flags & IS_ACCESSOR) === 0) fillEntry(entry, shape, key, getOwnSlotMode(own), own.offset);
    else if (isDictionary(shape)) return false; // Its property list may move.
    else fillEntry(entry, shape, key, OWN_ACCESSOR, own);
    // A dictionary's attributes change without a new shape.
    entry.ownFlags = select(isDictionary(shape), UNKNOWN_FLAGS, own.flags & DATA_FLAGS);
    return true;
  }
  if (isDictionary(shape) || isProxyShape(shape)) return false;
  if (isPrivateKey(key)) {
    fillEntry(entry, shape, key, INHERITED_SLOT, EMPTY_SLOT);
    return true;
  }
  for (let holder = ObjectCell(prototype); holder !== null; holder = holder.shape.prototype) {
    if (isExoticKey(holder, key) || isProxyShape(holder.shape)) return false;
    watchPrototype(holder);
    const property = findProperty(holder.shape, key);
    if (property === 0) continue;
    if ((property.flags & IS_FLOAT) !== 0 || readSlot(holder, property) === hole) return false;
    const mode = select((property.flags & IS_ACCESSOR) !== 0, INHERITED_ACCESSOR, INHERITED_SLOT);
    fillEntry(entry, shape, key, mode, getSlotAddress(holder, property));
    return true;
  }
  fillEntry(entry, shape, key, INHERITED_SLOT, UNDEFINED_SLOT);
  return true;
}

/** @type {(Property) => i64} @inline */
function getOwnSlotMode(property) {
  if ((property.flags & IS_INLINE) === 0) return OVERFLOW_SLOT;
  return select((property.flags & IS_FLOAT) !== 0, INLINE_FLOAT_SLOT, INLINE_SLOT);
}

// Stores

/**
 * Stores to an inline slot, which may be a new property, if the site's cache hits.
 * @type {(value, value, InlineCache) => bool} @inline
 */
export function probeStoreCache(receiver, content, cache) {
  if (unlikely(!isCell(receiver) || Cell(receiver).shape !== cache.shape)) return false;
  store(i64, receiver + cache.offset, 0, content);
  Cell(receiver).shape = cache.target;
  return true;
}

/** As `probeStoreCache`, with the megamorphic cache. @type {(Cell, value, InlineCache) => bool} @inline */
export function probeMegamorphicStore(receiver, content, cache) {
  const entry = findEntryAfterMiss(receiver, cache, STORE_KEY_TAG);
  if (unlikely(entry === 0 || entry.mode !== INLINE_SLOT)) return false;
  store(i64, receiver + entry.offset, 0, content);
  receiver.shape = entry.target;
  return true;
}

/** As `assign`. @type {(ObjectCell, value, InlineCache) => value} @hot */
export function assignCached(object, content, cache) {
  if (probeStoreCache(object, content, cache)) return TRUE_BITS;
  return assignAfterMiss(object, content, cache);
}

/** @type {(ObjectCell, value, InlineCache) => value} */
function assignAfterMiss(object, content, cache) {
  return probeMegamorphicStore(object, content, cache) ? TRUE_BITS : assignAndRefill(object, content, cache);
}

/** @type {(ObjectCell, value, InlineCache) => value} */
export function assignAndRefill(object, content, cache) {
  const shape = object.shape;
  const entry = getMegamorphicEntry(shape, cache.key + STORE_KEY_TAG);
  if (unlikely(!isEntryValid(entry, shape, cache.key + STORE_KEY_TAG))) {
    const outcome = assign(object, cache.key, content);
    if (outcome === TRUE_BITS && !isProtected(object)) cacheAssignment(shape, object, cache.key, entry);
    return outcome;
  }
  cache.missCountdown = MISSES_PER_REFILL;
  if (entry.mode === INLINE_SLOT) {
    cache.shape = shape;
    cache.offset = entry.offset;
    cache.target = entry.target;
    addDependentCache(cache);
    store(i64, object + entry.offset, 0, content);
  } else if (entry.mode === FILLED_INLINE_SLOT) {
    if (load(i64, object + entry.offset) === hole) return assign(object, cache.key, content);
    store(i64, object + entry.offset, 0, content);
  } else {
    if (entry.mode === ADDED_OVERFLOW_SLOT) reserveOverflowSlot(object, shape.overflowSlots);
    store(i64, object.overflow + entry.offset, 0, content);
  }
  object.shape = entry.target;
  return TRUE_BITS;
}

/**
 * After an assignment to `object`, whose shape was `before`.
 * @type {(Shape, ObjectCell, value, MegamorphicEntry) => void}
 */
function cacheAssignment(before, object, key, entry) {
  const after = object.shape;
  const property = findProperty(after, key);
  if (property === 0 || isDictionary(after) || (property.flags & (WRITABLE | IS_FLOAT)) !== WRITABLE) return;
  const isAddition = before !== after;
  if (isAddition && after.count !== before.count + 1) return;
  // A cached store may create the property, in a new slot or in an empty one.
  const mayCreate = isAddition || (property.flags & IS_INLINE) !== 0;
  let mode = getOwnSlotMode(property);
  if (mayCreate && !canAlwaysCreate(before, property)) {
    if (isAddition) return;
    mode = FILLED_INLINE_SLOT;
  }
  if (isAddition && before.watched !== hole) return;
  if (isAddition && mode === OVERFLOW_SLOT) mode = ADDED_OVERFLOW_SLOT;
  fillEntry(entry, before, key + STORE_KEY_TAG, mode, property.offset);
  entry.target = after;
}

/**
 * Whether assigning the key creates `property` in any object of `shape` that lacks it, until the epoch ends.
 * @type {(Shape, Property) => bool}
 */
function canAlwaysCreate(shape, property) {
  if ((property.flags & DATA_FLAGS) !== DATA_FLAGS || (shape.flags & NOT_EXTENSIBLE) !== 0) return false;
  if (isPrivateKey(property.key)) return false;
  for (let holder = ObjectCell(shape.prototype); holder !== null; holder = holder.shape.prototype) {
    watchPrototype(holder);
    const inherited = findProperty(holder.shape, property.key);
    if (inherited !== 0 && (inherited.flags & WRITABLE) === 0) return false;
  }
  return true;
}
