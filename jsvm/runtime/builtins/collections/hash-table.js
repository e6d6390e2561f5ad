// The insertion-ordered table that a Map or a Set is.
//
// Keys and values are plain arrays, so inference types them for each collection. A deleted entry keeps its position
// until the table is compacted. SLOTS is one Int32Array: first the buckets, probed linearly, then each position's hash.
// A bucket is empty, a tombstone, or a position + 1 in the bits of MASK with the hash's other bits above them, so a
// probe seldom compares a key that doesn't match.

import {
  INT32, WRITABLE, append, call, define, newObject, newTypedArray, privateName, rangeError,
} from "jsvm:intrinsics";
import { getHashTag, getHomeBucket, hashIdentityKey, hashNumberKey, hashStringKey } from "../../core/hashing.js";
import { hashBigIntKey } from "../../core/bigint/bigints.js";
import {
  DELETED_HASH, EMPTY_BUCKET, compactEntries, findIdenticalEntry, findNumberEntry, findStringEntry, rehashEntries,
} from "../../core/hash-tables.js";

export const KEYS = privateName("keys");
/** Undefined in a Set. */
export const VALUES = privateName("values");
export const SIZE = privateName("size");
const SLOTS = privateName("slots");
/** The number of buckets, less one. */
const MASK = privateName("mask");
/** No entry before this position is live. */
const FIRST = privateName("first");
/** Where the next compaction is to be recorded for iterators. Undefined until there has been an iterator. */
const EPOCH = privateName("epoch");

const TABLE = privateName("table");
const POSITION = privateName("position");
/** An iterator gives the elements of the first, or pairs from both. */
export const FIRST_COLUMN = privateName("firstColumn");
export const SECOND_COLUMN = privateName("secondColumn");

const TOMBSTONE = -1;
const MIN_BUCKETS = 16;
/** The maximum load factor is 1/4 up to this many buckets, where collisions cost more than memory, and 1/2 above. */
const MAX_SPARSE_BUCKETS = 1 << 15;
const MAX_BUCKETS = 1 << 30;
const MIN_DELETED_TO_SHRINK = 32;
/** The position of an iterator that has reported its end. */
const EXHAUSTED = -1;

/** The number of entries that a table of `buckets` buckets can hold. */
function getCapacity(buckets) {
  return buckets >> (buckets > MAX_SPARSE_BUCKETS ? 1 : 2);
}

/** @inline */
function newSlots(buckets) {
  return newTypedArray(INT32, null, buckets + getCapacity(buckets));
}

/** @inline */
export function newTable(prototype, keys, values) {
  const table = newObject(prototype);
  define(table, KEYS, keys, 0);
  define(table, VALUES, values, 0);
  define(table, SLOTS, newSlots(MIN_BUCKETS), WRITABLE);
  define(table, MASK, MIN_BUCKETS - 1, WRITABLE);
  define(table, SIZE, 0, WRITABLE);
  define(table, FIRST, 0, WRITABLE);
  define(table, EPOCH, undefined, WRITABLE);
  return table;
}

export function hashKey(key) {
  if (typeof key === "number") return hashNumberKey(key) | 0;
  if (typeof key === "bigint") return hashBigIntKey(key) | 0;
  return (typeof key === "string" ? hashStringKey(key) : hashIdentityKey(key)) | 0;
}

/** Turns -0 into 0. */
export function canonicalizeKey(key) {
  return typeof key === "number" ? key + 0 : key;
}

/** The key's position, or -1. */
export function findPosition(table, key, hash) {
  if (typeof key === "bigint") return findBigIntPosition(table, key, hash);
  const slots = table[SLOTS];
  const mask = table[MASK];
  if (typeof key === "string") return findStringEntry(slots, mask, table[KEYS], key, hash);
  if (typeof key === "number" || key === undefined) return findNumberEntry(slots, mask, table[KEYS], key, hash);
  return findIdenticalEntry(slots, mask, table[KEYS], key, hash);
}

function findBigIntPosition(table, key, hash) {
  const slots = table[SLOTS];
  const mask = table[MASK] | 0;
  const tag = getHashTag(hash, mask) | 0;
  for (let bucket = getHomeBucket(hash, mask) & mask; ; bucket = (bucket + 1) & mask) {
    const entry = slots[bucket] | 0;
    if (entry === EMPTY_BUCKET) return -1;
    if (((entry ^ tag) & ~mask) !== 0) continue;
    const position = (entry & mask) - 1;
    if (table[KEYS][position] === key) return position;
  }
}

export function hasKey(table, key) {
  return findPosition(table, key, hashKey(key)) >= 0;
}

function linkEntry(slots, mask, position, hash) {
  let bucket = getHomeBucket(hash, mask) & mask;
  while (slots[bucket] > EMPTY_BUCKET) bucket = (bucket + 1) & mask;
  slots[bucket] = getHashTag(hash, mask) | (position + 1);
  slots[mask + 1 + position] = hash;
}

function isDeleted(slots, mask, position) {
  return slots[mask + 1 + position] === DELETED_HASH;
}

/** The position of the next entry. It may compact the table. */
export function reservePosition(table) {
  if (table[KEYS].length === getCapacity(table[MASK] + 1)) rebuildTable(table);
  return table[KEYS].length;
}

/**
 * Adds a key that the table lacks, at the reserved position. A Map stores its value first: a full heap can abort the
 * call at any allocation, and a value without a key is never read.
 */
export function appendKey(table, position, key, hash) {
  append(table[KEYS], canonicalizeKey(key));
  linkEntry(table[SLOTS], table[MASK] | 0, position, hash);
  table[SIZE]++;
}

export function removeKey(table, key) {
  const hash = hashKey(key);
  const position = findPosition(table, key, hash);
  if (position < 0) return false;
  const slots = table[SLOTS];
  const mask = table[MASK] | 0;
  let bucket = getHomeBucket(hash, mask) & mask;
  while (slots[bucket] !== (getHashTag(hash, mask) | (position + 1))) bucket = (bucket + 1) & mask;
  slots[bucket] = TOMBSTONE;
  slots[mask + 1 + position] = DELETED_HASH;
  // Storing undefined would widen the columns' types; a copy of the newest entry frees the old one as well.
  const length = table[KEYS].length;
  const values = table[VALUES];
  table[KEYS][position] = table[KEYS][length - 1];
  if (values !== undefined) values[position] = values[length - 1];
  const size = --table[SIZE];
  if (length - size > MIN_DELETED_TO_SHRINK + 3 * size) rebuildTable(table);
  return true;
}

/** The number of buckets whose capacity is at least 1.5 times `size`. @uncloned @noinline */
function chooseBucketCount(size) {
  // The first growth is fourfold, since rehashing a small table costs more than the memory.
  let buckets = size === getCapacity(MIN_BUCKETS) ? 4 * MIN_BUCKETS : MIN_BUCKETS;
  while (2 * getCapacity(buckets) < 3 * size) buckets *= 2;
  if (buckets > MAX_BUCKETS) throw rangeError("Collection maximum size exceeded");
  return buckets;
}

/** Drops the deleted entries, and resizes the table for the live ones. @noinline */
function rebuildTable(table) {
  const size = table[SIZE];
  const buckets = chooseBucketCount(size);
  const slots = newSlots(buckets);
  const oldSlots = table[SLOTS];
  const oldMask = table[MASK];
  const entryCount = table[KEYS].length;
  rehashEntries(slots, buckets - 1, oldSlots, oldMask, entryCount);
  if (size < entryCount) {
    endEpoch(table, oldSlots);
    compactEntries(table[KEYS], oldSlots, oldMask, entryCount);
    if (table[VALUES] !== undefined) compactEntries(table[VALUES], oldSlots, oldMask, entryCount);
  }
  installSlots(table, slots, buckets, size);
}

/** The table's own array of keys, without deleted entries. It is valid until the table changes. */
export function getLiveKeys(table) {
  if (table[SIZE] < table[KEYS].length) rebuildTable(table);
  return table[KEYS];
}

export function clearTable(table) {
  const slots = newSlots(MIN_BUCKETS);
  endEpoch(table, undefined);
  installSlots(table, slots, MIN_BUCKETS, 0);
}

function installSlots(table, slots, buckets, size) {
  const values = table[VALUES];
  table[KEYS].length = size;
  if (values !== undefined) values.length = size;
  table[SLOTS] = slots;
  table[MASK] = buckets - 1;
  table[SIZE] = size;
  table[FIRST] = 0;
}

/**
 * The interval between two compactions. When it ends it gets a `next`, and its last `slots` unless it was cleared.
 * @inline
 */
function newEpoch() {
  return { next: undefined, slots: undefined, mask: 0 };
}

function endEpoch(table, slots) {
  const epoch = table[EPOCH];
  if (epoch === undefined) return;
  epoch.next = table[EPOCH] = newEpoch();
  epoch.slots = slots;
  epoch.mask = table[MASK];
}

/** `prototype` may be null for an iterator that the program never sees. @inline */
export function newTableIterator(prototype, table, firstColumn, secondColumn) {
  const epoch = table[EPOCH] ?? (table[EPOCH] = newEpoch());
  const first = skipDeleted(table, table[FIRST]);
  table[FIRST] = first;
  const iterator = newObject(prototype);
  define(iterator, TABLE, table, 0);
  define(iterator, EPOCH, epoch, WRITABLE);
  define(iterator, POSITION, first, WRITABLE);
  define(iterator, FIRST_COLUMN, firstColumn, 0);
  define(iterator, SECOND_COLUMN, secondColumn, 0);
  return iterator;
}

/** A hash that is yet to be written reads as 0, and one past the end as undefined: neither is DELETED_HASH. */
function skipDeleted(table, start) {
  let position = start;
  while (isDeleted(table[SLOTS], table[MASK], position)) position++;
  return position;
}

/** Translates `start`, a position in the epoch `oldest`, to the current epoch. */
function translatePosition(oldest, start) {
  let position = start;
  for (let epoch = oldest; epoch.next !== undefined; epoch = epoch.next) {
    const slots = epoch.slots;
    let live = 0;
    if (slots !== undefined) for (let i = 0; i < position; i++) if (!isDeleted(slots, epoch.mask, i)) live++;
    position = live;
  }
  return position;
}

/** The position of the iterator's next entry, or -1. */
export function advanceIterator(iterator) {
  const table = iterator[TABLE];
  let position = iterator[POSITION];
  if (position === EXHAUSTED) return -1;
  if (iterator[EPOCH] !== table[EPOCH]) {
    position = translatePosition(iterator[EPOCH], position);
    iterator[EPOCH] = table[EPOCH];
  }
  const length = table[KEYS].length;
  if (table[SIZE] < length) position = skipDeleted(table, position);
  iterator[POSITION] = position < length ? position + 1 : EXHAUSTED;
  return position < length ? position : -1;
}

export function isTableIterator(object) {
  return TABLE in object;
}

export function getIteratedTable(iterator) {
  return iterator[TABLE];
}

export function yieldsPairs(iterator) {
  return iterator[SECOND_COLUMN] !== undefined;
}

/** The positions that `iterator` has yet to visit. The iterator is not advanced. */
export function getRemainingPositions(iterator) {
  const epoch = iterator[EPOCH];
  const start = iterator[POSITION];
  const positions = [];
  for (let next = advanceIterator(iterator); next >= 0; next = advanceIterator(iterator)) append(positions, next);
  iterator[EPOCH] = epoch;
  iterator[POSITION] = start;
  return positions;
}

/** @inline */
export function readNextResult(iterator) {
  const position = advanceIterator(iterator);
  let value;
  if (position >= 0) {
    const first = iterator[FIRST_COLUMN][position];
    const second = iterator[SECOND_COLUMN];
    value = second === undefined ? first : [first, second[position]];
  }
  return { value, done: position < 0 };
}

/** Calls back with each value, its key and the table. @inline */
export function forEachEntry(table, values, callback, thisValue) {
  const iterator = newTableIterator(null, table, undefined, undefined);
  for (let position = advanceIterator(iterator); position >= 0; position = advanceIterator(iterator)) {
    call(callback, thisValue, values[position], table[KEYS][position], table);
  }
}
