// The hash tables of WeakMap and WeakSet: ephemerons, by the address of their keys.
//
// A built-in holds its table as a symbol, which is opaque and which the collector follows. Values come and go by way
// of an empty array that the built-in owns, so that inference sees their type as that of the array's elements.

import { ArrayCell, SYMBOL_SHAPE, SymbolCell } from "../cells.js";
import { pushDenseElement, readDenseElement } from "../object/elements.js";
import { mixBits } from "../hashing.js";
import { allocate, allocateEphemeron, ephemeronKey, ephemeronValue, setEphemeronValue } from "./heap.js";

const MIN_WEAK_BUCKETS = 8;
/** Marks a bucket whose entry was deleted. It is no address. */
const TOMBSTONE = 1;

class WeakTable extends SymbolCell {
  buckets = ptr;
  size = i64;
  /** How many buckets are not 0: at most half. */
  usedCount = i64;
}

/** @type {() => symbol} */
export function newWeakTable() {
  const weak = WeakTable(allocate(sizeOf(WeakTable)));
  weak.shape = SYMBOL_SHAPE;
  weak.description = undefined;
  return weak;
}

/** @type {(ptr) => value} @inline */
function getWeakEntryKey(entry) {
  return entry === 0 || entry === TOMBSTONE ? hole : ephemeronKey(entry);
}

/** The address of the key's bucket, or 0. @type {(WeakTable, value) => ptr} */
function findWeakBucket(weak, key) {
  if (weak.size === 0) return 0;
  for (let probe = mixBits(key); ; probe++) {
    const bucket = weak.buckets + (probe & (weak.size - 1)) * 8;
    if (load(i64, bucket) === 0) return 0;
    if (getWeakEntryKey(load(i64, bucket)) === key) return bucket;
  }
}

/** @type {(WeakTable, ptr) => void} */
function insertWeakEntry(weak, entry) {
  let index = mixBits(ephemeronKey(entry)) & (weak.size - 1);
  while (getWeakEntryKey(load(i64, weak.buckets, index)) !== hole) index = (index + 1) & (weak.size - 1);
  if (load(i64, weak.buckets, index) === 0) weak.usedCount++;
  store(i64, weak.buckets, index, entry);
}

/** Sizes the table for the entries that are still alive. @type {(WeakTable) => void} @cold */
function rehashWeakTable(weak) {
  const old = weak.buckets;
  const oldSize = weak.size;
  let live = 0;
  for (let i = 0; i < oldSize; i++) live += i64(getWeakEntryKey(load(i64, old, i)) !== hole);
  let size = MIN_WEAK_BUCKETS;
  while (size < 3 * live) size *= 2;
  weak.buckets = allocate(size * 8);
  weak.size = size;
  weak.usedCount = 0;
  for (let i = 0; i < oldSize; i++) {
    if (getWeakEntryKey(load(i64, old, i)) !== hole) insertWeakEntry(weak, load(i64, old, i));
  }
}

/** @type {(WeakTable, value, value) => void} */
function putWeakEntry(weak, key, held) {
  const bucket = findWeakBucket(weak, key);
  if (bucket !== 0) {
    setEphemeronValue(load(i64, bucket), held);
    return;
  }
  if (2 * weak.usedCount >= weak.size) rehashWeakTable(weak);
  insertWeakEntry(weak, allocateEphemeron(key, held));
  keepAlive(key);
}

/** @type {(WeakTable, value) => bool} @readonly */
export function weakTableHas(weak, key) {
  return findWeakBucket(weak, key) !== 0;
}

/** @type {(WeakTable, value) => void} */
export function weakTableAdd(weak, key) {
  putWeakEntry(weak, key, undefined);
}

/** Takes the value from the array's first element. @type {(WeakTable, value, ArrayCell) => void} */
export function weakTableStore(weak, key, transfer) {
  putWeakEntry(weak, key, readDenseElement(transfer, 0));
}

/** Puts the value, if any, in the array's first element. @type {(WeakTable, value, ArrayCell) => bool} */
export function weakTableLoad(weak, key, transfer) {
  const bucket = findWeakBucket(weak, key);
  if (bucket === 0) return false;
  transfer.used = 0; // A call that ran out of heap may have left an element.
  transfer.length = 0;
  pushDenseElement(transfer, ephemeronValue(load(i64, bucket)));
  return true;
}

/** @type {(WeakTable, value) => bool} */
export function weakTableRemove(weak, key) {
  const bucket = findWeakBucket(weak, key);
  if (bucket !== 0) store(i64, bucket, 0, TOMBSTONE);
  return bucket !== 0;
}
