// Between strings and the bytes of a Uint8Array.

import { codePointAt } from "./string-search.js";
import { MAX_STRING_LENGTH, stringFromCharacters } from "./strings.js";
import { countUtf8Trail, decodeUtf8, measureUtf8Prefix } from "./utf8-decoding.js";
import { encodeUtf8 } from "./utf8.js";

/** The first `count` bytes as Latin-1 characters. @type {(TypedArrayCell, i64) => string} @readonly @allocates */
export function stringFromLatin1Bytes(bytes, count) {
  if (count > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  return count === 0 ? "" : stringFromCharacters(bytes.data, count, 0);
}

/** @type {(TypedArrayCell, i64) => string} @readonly @allocates */
export function stringFromUtf8Bytes(bytes, count) {
  return decodeUtf8(bytes.data, count);
}

/** @type {(TypedArrayCell, i64) => bool} @readonly */
export function isWellFormedUtf8(bytes, count) {
  for (let i = 0; i < count; i++) {
    if (load(u8, bytes.data, i) < 0x80) continue;
    const length = measureUtf8Prefix(bytes.data, i, count);
    if (length === 0 || length <= countUtf8Trail(load(u8, bytes.data, i))) return false;
    i += length - 1;
  }
  return true;
}

/** The length of a final sequence that more bytes could complete. @type {(TypedArrayCell) => i64} @readonly */
export function countIncompleteUtf8(bytes) {
  const end = bytes.length;
  for (let length = 1; length <= min(end, 3); length++) {
    const needsMore = countUtf8Trail(load(u8, bytes.data, end - length)) >= length;
    if (needsMore && measureUtf8Prefix(bytes.data, end - length, end) === length) return length;
  }
  return 0;
}

/** The length in UTF-8 of the first `end` code units. @type {(string, i64) => i64} @pure */
export function measureUtf8(source, end) {
  let size = end;
  if (source.wide === 0) {
    for (let i = 0; i < end; i++) size += load(u8, source.data, i) >> 7;
    return size;
  }
  // Both loops vectorise. A surrogate takes three bytes alone, and two in a pair.
  for (let i = 0; i < end; i++) {
    const unit = load(u16, source.data, i);
    size += i64(unit >= 0x80) + i64(unit >= 0x800);
  }
  for (let i = 0; i < end - 1; i++) size -= 2 * i64((load(u32, source.data + 2 * i) & 0xfc00fc00) === 0xdc00d800);
  return size;
}

/** How many code units of `source` fit in `capacity` bytes of UTF-8. @type {(string, i64) => i64} @pure */
export function countFittingUnits(source, capacity) {
  let size = 0;
  let end = 0;
  while (end < source.length) {
    const point = codePointAt(source, end);
    size += 1 + i64(point >= 0x80) + i64(point >= 0x800) + i64(point > 0xffff);
    if (size > capacity) break;
    end += 1 + i64(point > 0xffff);
  }
  return end;
}

/** Encodes the first `end` code units, which take `size` bytes. @type {(TypedArrayCell, string, i64, i64) => void} */
export function writeUtf8Bytes(bytes, source, end, size) {
  if (size === end && source.wide === 0) copy(bytes.data, source.data, size);
  else encodeUtf8(source, 0, end, bytes.data);
}
