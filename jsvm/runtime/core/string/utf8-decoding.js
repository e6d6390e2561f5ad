// Strings from UTF-8. As in Node, each maximal ill-formed sequence becomes one U+FFFD.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { MAX_NARROW, MAX_STRING_LENGTH, newStringView, stringFromCharacters } from "./strings.js";
import { REPLACEMENT_CHARACTER } from "./utf8.js";

/** How many bytes follow this first one, or -1 if none can start with it. @type {(i64) => i64} @inline */
export function countUtf8Trail(lead) {
  if (lead < 0x80) return 0;
  if (lead < 0xc2 || lead > 0xf4) return -1;
  return 1 + i64(lead >= 0xe0) + i64(lead >= 0xf0);
}

/** The bits of a code point that its first byte holds. @type {(i64, i64) => i64} @inline */
export function getUtf8LeadBits(lead, trailCount) {
  return trailCount > 0 ? lead & (0x3f >> trailCount) : lead;
}

/**
 * Whether `byte` can come `index` bytes after `lead`. The limits on the second byte rule out overlong forms,
 * surrogates and what lies beyond Unicode.
 * @type {(i64, i64, i64) => bool} @inline
 */
export function isUtf8Trail(lead, index, byte) {
  if (byte >> 6 !== 2) return false;
  if (index > 1) return true;
  if (lead === 0xe0) return byte >= 0xa0;
  if (lead === 0xed) return byte < 0xa0;
  if (lead === 0xf0) return byte >= 0x90;
  return lead !== 0xf4 || byte < 0x90;
}

/** Throws if the result is too long. @type {(ptr, i64) => string} */
export function decodeUtf8(data, length) {
  if (length === 0) return "";
  let union = 0;
  for (let i = 0; i < length; i++) union |= load(u8, data, i);
  if (union < 0x80 && length <= MAX_STRING_LENGTH) return stringFromCharacters(data, length, 0);

  // No character has more code units than bytes.
  const units = allocateUninitializedBytes(2 * length);
  let count = 0;
  let unitUnion = 0;
  for (let i = 0; i < length; ) {
    let code = load(u8, data, i);
    let read = 1;
    if (code >= 0x80) {
      const trailCount = countUtf8Trail(code);
      read = max(measureUtf8Prefix(data, i, length), 1);
      code = getUtf8LeadBits(code, trailCount);
      for (let k = 1; k < read; k++) code = (code << 6) | (load(u8, data, i + k) & 0x3f);
      if (read !== trailCount + 1) code = REPLACEMENT_CHARACTER;
      unitUnion |= code;
      if (code > 0xffff) {
        store(u16, units, count++, 0xd800 + ((code - 0x10000) >> 10));
        code = 0xdc00 + (code & 0x3ff);
      }
    }
    store(u16, units, count++, code);
    i += read;
  }
  if (count > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  if (unitUnion > MAX_NARROW) return newStringView(units, count, 1, 0);
  for (let i = 0; i < count; i++) store(u8, units, i, load(u16, units, i));
  return newStringView(units, count, 0, 0);
}

/** How many bytes from `start` begin a well-formed sequence, up to `end`. @type {(ptr, i64, i64) => i64} @inline */
export function measureUtf8Prefix(data, start, end) {
  const lead = load(u8, data, start);
  const limit = min(countUtf8Trail(lead) + 1, end - start);
  let length = i64(limit > 0);
  while (length < limit && isUtf8Trail(lead, length, load(u8, data, start + length))) length++;
  return length;
}
