// The parts of searching and rebuilding a Map or a Set that don't depend on the types of its entries.
// builtins/collections/hash-table.js describes the layout of `slots`.

import { STRING } from "jsvm:intrinsics";
import { StringCell } from "./cells.js";
import { getHashTag, getHomeBucket, getNumberKeyBits } from "./hashing.js";
import { encodeElement, hasFloatElements } from "./object/elements.js";
import { haveSameCharacters } from "./string/strings.js";
import { isCellOfKind } from "./values.js";

export const EMPTY_BUCKET = 0;
/** Replaces the hash of a deleted entry. */
export const DELETED_HASH = -1;

/** The address of the entries' hashes, which follow the buckets. @type {(TypedArrayCell, i64) => ptr} @inline */
function getEntryHashes(slots, mask) {
  return slots.data + 4 * (mask + 1);
}

/**
 * Links the live entries among the first `entryCount` of `oldSlots` into the empty `slots`, at consecutive positions.
 * @type {(TypedArrayCell, i64, TypedArrayCell, i64, i64) => void}
 */
export function rehashEntries(slots, mask, oldSlots, oldMask, entryCount) {
  const buckets = slots.data;
  const hashes = getEntryHashes(slots, mask);
  const oldHashes = getEntryHashes(oldSlots, oldMask);
  let liveCount = 0;
  for (let position = 0; position < entryCount; position++) {
    const hash = load(i32, oldHashes, position);
    if (hash === DELETED_HASH) continue;
    let bucket = getHomeBucket(hash, mask);
    while (load(i32, buckets, bucket) !== EMPTY_BUCKET) bucket = (bucket + 1) & mask;
    store(i32, hashes, liveCount++, hash);
    store(i32, buckets, bucket, getHashTag(hash, mask) | liveCount);
  }
}

/**
 * Moves the live entries of `column`, an array of keys or of values, to its front. The caller truncates it.
 * @type {(ArrayCell, TypedArrayCell, i64, i64) => void}
 */
export function compactEntries(column, slots, mask, entryCount) {
  const hashes = getEntryHashes(slots, mask);
  const elements = column.elements;
  let liveCount = 0;
  for (let position = 0, end = min(entryCount, column.used); position < end; position++) {
    store(i64, elements, liveCount, load(i64, elements, position));
    liveCount += i64(load(i32, hashes, position) !== DELETED_HASH);
  }
}

/**
 * The position of `key`, or -1. With `isString`, it is compared by its characters, and otherwise by its bits.
 * @type {(TypedArrayCell, value, ArrayCell, value, i64, bool) => i64} @inline
 */
function probeBuckets(slots, taggedMask, keys, key, hash, isString) {
  const mask = u32(taggedMask);
  const tag = getHashTag(hash, mask);
  for (let bucket = getHomeBucket(hash, mask); ; bucket = (bucket + 1) & mask) {
    const entry = load(i32, slots.data, bucket);
    if (entry === EMPTY_BUCKET) return -1;
    if (!ule(entry ^ tag, mask)) continue;
    const position = (entry & mask) - 1;
    const candidate = load(i64, keys.elements, position);
    if (candidate === key) return position;
    if (!isString || hasFloatElements(keys) || !isCellOfKind(candidate, STRING)) continue;
    if (StringCell(candidate).length === StringCell(key).length && haveSameCharacters(candidate, key)) return position;
  }
}

/** @type {(TypedArrayCell, value, ArrayCell, string, i64) => i64} @readonly */
export function findStringEntry(slots, mask, keys, key, hash) {
  return probeBuckets(slots, mask, keys, key, hash, true);
}

/** For a number or undefined. @type {(TypedArrayCell, value, ArrayCell, value, i64) => i64} @hot @readonly */
export function findNumberEntry(slots, mask, keys, key, hash) {
  return probeBuckets(slots, mask, keys, encodeElement(keys, getNumberKeyBits(key)), hash, false);
}

/** For any other key but a BigInt. @type {(TypedArrayCell, value, ArrayCell, value, i64) => i64} @hot @readonly */
export function findIdenticalEntry(slots, mask, keys, key, hash) {
  return probeBuckets(slots, mask, keys, key, hash, false);
}
