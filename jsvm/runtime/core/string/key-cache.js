// Short property keys that were recently read from outside the heap's objects: from JSON text, or from the host.
// Reusing one cell for a key lets shape lookups match it by identity.

import { StringCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { mixBits } from "../hashing.js";
import { MAX_SHORT_BYTES, areBytesEqual, loadFirstWord, loadLastWord } from "./strings.js";

const KEY_CACHE_SIZE = 256;

let keyCache = value(0);

/** @type {(i64, i64) => bool} @inline */
export function isCacheableKey(length, wide) {
  return ult((length << wide) - 1, MAX_SHORT_BYTES);
}

/**
 * The entry for the cacheable key at `data`. It holds that key, or else 0, which the caller replaces.
 * @type {(ptr, i64, i64) => ptr} @inline
 */
export function findKeyCacheEntry(data, length, wide) {
  if (unlikely(keyCache === 0)) keyCache = allocate(KEY_CACHE_SIZE * 8);
  const bytes = length << wide;
  const words = loadFirstWord(data, bytes) + 2 * loadLastWord(data, bytes);
  const entry = keyCache + (mixBits(words ^ (words >>> 32)) & (KEY_CACHE_SIZE - 1)) * 8;
  const known = StringCell(load(i64, entry));
  const hasSameLayout = known !== 0 && known.length === length && known.wide === wide;
  if (!hasSameLayout || !areBytesEqual(known.data, data, bytes)) store(i64, entry, 0, 0);
  return entry;
}
