// Strings: allocation, concatenation, slicing, comparison and hashing.
//
// A string's characters follow its header in one unscanned cell, or are a slice of another string's, or are in a
// StringBuffer. A buffer has spare capacity at both ends, which a string adjacent to it may claim, so that repeated
// appending or prepending takes linear time. A long concatenation that can't do so is a rope (ropes.js). The characters
// of an existing string never change.

import { FIRST_POINTER } from "jsvm:intrinsics";
import { STRING_SHAPE, StringCell } from "../cells.js";
import { allocate, allocateUninitializedBytes } from "../gc/heap.js";
import { newRope } from "./ropes.js";

export const MAX_STRING_LENGTH = 536870888;
export const MAX_NARROW = 0xff;
/** `copyWords` may write up to this many bytes past the end of its destination. */
export const WORD_PADDING_BYTES = 7;
/** Two possibly overlapping words cover this many bytes, so short strings need no branch on their length. */
export const MAX_SHORT_BYTES = 16;
export const EACH_BYTE = 0x0101010101010101n;
export const HIGH_BITS = 0x8080808080808080n;

const HEADER_BYTES = offsetOf(StringCell, "bufferOffset");
const MAX_INLINE_CONCAT_BYTES = 33;
const MAX_COPIED_SLICE_BYTES = 24;
const MAX_WORDWISE_COPY_BYTES = 48;
export const INITIAL_SPARE_BYTES = 32;
const MIN_ROPE_BYTES = 1024;
const MIN_PAGE_BYTES = 4096;
const HASH_MULTIPLIER = 0x9e3779b97f4a7c15n;

const CHARACTER_CELL_BYTES = HEADER_BYTES + 8;
const CHARACTER_CELLS = zeros(256 * CHARACTER_CELL_BYTES);
const CHARACTERS = zeros(256 * 8);

const memcmp = extern("memcmp", "(ptr, ptr, i64) => i32");

/** The bytes follow this header. Those in [start, end) belong to strings, and those in [end, limit) are free. */
export class StringBuffer {
  start = ptr;
  end = ptr;
  limit = ptr;
}

/**
 * Reads 1 to 8 bytes as a zero-extended word. It also reads adjacent bytes, but never from another page.
 * @type {(ptr, i64) => i64} @inline
 */
export function loadPartialWord(from, bytes) {
  const unused = 64 - 8 * bytes;
  if (unlikely((from & (MIN_PAGE_BYTES - 1)) > MIN_PAGE_BYTES - 8)) return load(i64, from + bytes - 8) >>> unused;
  return (load(i64, from) << unused) >>> unused;
}

/** `bytes` must be at least 1. @type {(ptr, i64) => i64} @inline */
export function loadFirstWord(from, bytes) {
  return loadPartialWord(from, min(bytes, 8));
}

/** The result may overlap or equal that of `loadFirstWord`. @type {(ptr, i64) => i64} @inline */
export function loadLastWord(from, bytes) {
  return loadPartialWord(from + bytes - min(bytes, 8), min(bytes, 8));
}

/** `bytes` must be at least 1. @type {(ptr, ptr, i64) => bool} @inline */
export function areBytesEqual(a, b, bytes) {
  const isNearPageEnd = max(a & (MIN_PAGE_BYTES - 1), b & (MIN_PAGE_BYTES - 1)) > MIN_PAGE_BYTES - 8;
  if (unlikely(isNearPageEnd)) return memcmp(a, b, bytes) === 0;
  const count = min(bytes, 8);
  const differences = (load(i64, a) ^ load(i64, b)) | (load(i64, a + bytes - count) ^ load(i64, b + bytes - count));
  return differences << (64 - 8 * count) === 0 && (bytes <= MAX_SHORT_BYTES || memcmp(a, b, bytes) === 0);
}

/** Copies at least one byte, in whole words. @type {(ptr, ptr, i64) => void} @inline */
function copyWords(to, from, bytes) {
  if (bytes <= 8) store(i64, to, 0, loadPartialWord(from, bytes));
  else copySeveralWords(to, from, bytes);
}

/** @type {(ptr, ptr, i64) => void} */
function copySeveralWords(to, from, bytes) {
  if (bytes > MAX_WORDWISE_COPY_BYTES) {
    copy(to, from, bytes);
    return;
  }
  store(i64, to, 0, load(i64, from));
  for (let at = bytes - 8; at > 0; at -= 8) store(i64, to + at, 0, load(i64, from + at));
}

/**
 * Copies `count` characters of `s`, converting them to two bytes if `wide` requires it.
 * @type {(ptr, i64, string, i64, i64) => void}
 */
export function copyCharacters(to, wide, s, start, count) {
  const from = s.data + (start << s.wide);
  if (wide === s.wide) copy(to, from, count << wide);
  else for (let i = 0; i < count; i++) store(u16, to, i, load(u8, from, i));
}

/**
 * `copyCharacters` for a `count` of at least 1 and a destination with WORD_PADDING_BYTES of padding.
 * @type {(ptr, i64, string, i64, i64) => void} @inline
 */
export function copyCharactersPadded(to, wide, s, start, count) {
  if (wide === s.wide) copyWords(to, s.data + (start << wide), count << wide);
  else copyCharacters(to, wide, s, start, count);
}

/** @type {(StringCell, ptr, i64, i64) => string} @inline */
function initializeString(cell, data, length, wide) {
  cell.shape = STRING_SHAPE;
  cell.data = data;
  cell.length = length;
  cell.wide = wide;
  cell.hashLow = 0;
  cell.hashHigh = 0;
  return cell;
}

/** @type {(i64, i64, i64) => string} @inline */
function newStringWithCapacity(length, wide, bytes) {
  const cell = allocateUninitializedBytes(HEADER_BYTES + ((bytes + 7) & -8));
  return initializeString(cell, cell + HEADER_BYTES, length, wide);
}

/**
 * An uninitialized string with a `length` of at least 1. Its storage is rounded up to whole words.
 * @type {(i64, i64) => string}
 */
export function newString(length, wide) {
  return newStringWithCapacity(length, wide, length << wide);
}

/** The string whose 1 to 8 narrow characters are the bytes of `word`. @type {(i64, i64) => string} @hot */
export function stringFromWord(word, length) {
  const result = newStringWithCapacity(length, 0, 8);
  store(i64, result + HEADER_BYTES, 0, word);
  return result;
}

/**
 * A copy of 1 to MAX_SHORT_BYTES narrow characters. It is hashed eagerly, because it is likely to be used as a key and
 * its words are already loaded.
 * @type {(ptr, i64) => string} @inline
 */
function newShortString(from, length) {
  const first = loadFirstWord(from, length);
  const last = loadLastWord(from, length);
  const result = newStringWithCapacity(length, 0, length);
  store(i64, result + HEADER_BYTES, 0, first);
  store(i64, result + HEADER_BYTES + length - min(length, 8), 0, last);
  finishStringHash(result, startStringHash(length, first), last);
  return result;
}

/** Copies the characters. `length` must be at least 1. @type {(ptr, i64, i64) => string} */
export function stringFromCharacters(from, length, wide) {
  const result = newString(length, wide);
  copyWords(result.data, from, length << wide);
  return result;
}

/** A view of the characters at `data`, which must never change. @type {(ptr, i64, i64, i64) => string} @hot */
export function newStringView(data, length, wide, bufferOffset) {
  const result = initializeString(allocate(sizeOf(StringCell)), data, length, wide);
  result.bufferOffset = bufferOffset;
  return result;
}

/** The index must be in range. @type {(string, i64) => i64} @pure @hot */
export function charCodeAt(s, index) {
  return s.wide === 0 ? load(u8, s.data, index) : load(u16, s.data, index);
}

/** `charCodeAt` for the result of `flattenString`. @type {(string, i64) => i64} @pure @hot */
export function flatCharCodeAt(s, index) {
  return s.wide === 0 ? load(u8, peek(s.data), index) : load(u16, peek(s.data), index);
}

/**
 * The code unit of a one-character string, or else -3. `v` is a string, a boolean, null, undefined or a hole.
 * @type {(value) => i64} @pure @hot
 */
export function getCharacterCode(v) {
  return ule(FIRST_POINTER, v) && StringCell(v).length === 1 ? charCodeAt(v, 0) : -3;
}

/** The index must be in range. @type {(string, i64) => string} @allocates @hot */
export function characterAt(s, index) {
  return stringFromCodeUnit(charCodeAt(s, index));
}

/** @type {(i64) => string} @allocates @hot */
export function stringFromCodeUnit(code) {
  if (code > MAX_NARROW) return newWideCharacter(code);
  const known = load(i64, CHARACTERS, code);
  if (unlikely(known === 0)) return newNarrowCharacter(code);
  return known;
}

/** @type {(i64) => string} @cold */
function newNarrowCharacter(code) {
  const cell = CHARACTER_CELLS + code * CHARACTER_CELL_BYTES;
  store(u8, cell + HEADER_BYTES, 0, code);
  storeRelease(CHARACTERS + 8 * code, initializeString(cell, cell + HEADER_BYTES, 1, 0));
  return cell;
}

/** @type {(i64) => string} */
function newWideCharacter(code) {
  const result = newString(1, 1);
  store(u16, result.data, 0, code);
  return result;
}

/** @type {(string) => i64} @inline */
function getOffsetInBuffer(s) {
  return peek(s.data) === s + HEADER_BYTES ? 0 : s.bufferOffset;
}

/** The buffer whose used part ends where `s` does, or 0. @type {(string) => StringBuffer} @inline */
function findBufferEndingWith(s) {
  const offset = getOffsetInBuffer(s);
  const buffer = StringBuffer(peek(s.data) - offset);
  return offset !== 0 && buffer.end === peek(s.data) + (s.length << s.wide) ? buffer : StringBuffer(0);
}

/** The buffer whose used part starts where `s` does, or 0. @type {(string) => StringBuffer} @inline */
function findBufferStartingWith(s) {
  const offset = getOffsetInBuffer(s);
  const buffer = StringBuffer(peek(s.data) - offset);
  return offset !== 0 && buffer.start === peek(s.data) ? buffer : StringBuffer(0);
}

/** The length of a concatenation. @type {(i64, i64) => i64} @inline */
export function addStringLengths(first, second) {
  if (first + second > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  return first + second;
}

/** @type {(string, string) => string} @allocates */
export function concat(a, b) {
  const split = a.length;
  const rest = b.length;
  if (split === 0) return b;
  if (rest === 0) return a;
  const length = split + rest;
  const wide = a.wide | b.wide;
  if (wide === 0 && length <= 8) {
    return stringFromWord(loadPartialWord(a.data, split) | (loadPartialWord(b.data, rest) << (8 * split)), length);
  }
  if (length << wide > MAX_INLINE_CONCAT_BYTES) return concatInBuffer(a, b);
  const result = newStringWithCapacity(length, wide, (length << wide) + WORD_PADDING_BYTES);
  copyCharactersPadded(result + HEADER_BYTES, wide, a, 0, split);
  copyCharactersPadded(result + HEADER_BYTES + (split << wide), wide, b, 0, rest);
  return result;
}

/**
 * `concat` for an `a` that the result will replace, as in `text += part`. It moves to a buffer at a shorter length, and
 * extends the buffer without a further call.
 * @type {(string, string) => string} @allocates
 */
export function concatToAccumulator(a, b) {
  const from = peek(b.data);
  const count = b.length;
  if (unlikely((a.wide | b.wide) !== 0 || from === 0 || !ult(count - 1, MAX_SHORT_BYTES))) return concat(a, b);
  const split = a.length;
  const data = peek(a.data);
  if (split + count <= 8) {
    if (split === 0) return b;
    return stringFromWord(loadPartialWord(data, split) | (loadPartialWord(from, count) << (8 * split)), split + count);
  }
  const offset = getOffsetInBuffer(a);
  const buffer = StringBuffer(data - offset);
  const to = data + split;
  if (unlikely(offset === 0 || buffer.end !== to || to + count > buffer.limit || split + count > MAX_STRING_LENGTH)) {
    return split === 0 ? b : concatInBuffer(a, b);
  }
  buffer.end = to + count;
  store(i64, to, 0, loadFirstWord(from, count));
  if (count > 8) store(i64, to + count - 8, 0, load(i64, from + count - 8));
  return newStringView(data, split + count, 0, offset);
}

/**
 * Concatenates short strings with one allocation. Longer ones use `concat`, which can append in place.
 * @type {(string, string, string, string) => string} @allocates
 */
export function concatFour(a, b, c, d) {
  const length = a.length + b.length + c.length + d.length;
  if ((a.wide | b.wide | c.wide | d.wide) !== 0 || length > MAX_INLINE_CONCAT_BYTES || length < 2) {
    if (a.length < MIN_ROPE_BYTES || length - a.length > MAX_INLINE_CONCAT_BYTES) {
      return concat(concat(concat(a, b), c), d);
    }
    return concat(a, concatFour(b, c, d, "")); // One piece, in case the result is a rope.
  }
  const result = newStringWithCapacity(length, 0, length + WORD_PADDING_BYTES);
  writeNarrowString(writeNarrowString(writeNarrowString(writeNarrowString(result + HEADER_BYTES, a), b), c), d);
  return result;
}

/** Returns the address after the written characters. @type {(ptr, string) => ptr} @inline */
function writeNarrowString(to, part) {
  if (part.length !== 0) copyWords(to, part.data, part.length);
  return to + part.length;
}

/** @type {(string, string) => string} */
function concatInBuffer(a, b) {
  const length = addStringLengths(a.length, b.length);
  const wide = a.wide | b.wide;

  const left = findBufferEndingWith(a);
  if (left !== 0 && a.wide === wide && left.end + (b.length << wide) <= left.limit) {
    const to = left.end;
    left.end = to + (b.length << wide);
    copyCharactersPadded(to, wide, b, 0, b.length);
    return newStringView(a.data, length, wide, a.data - left);
  }
  if (left === 0 && isFollowedInBuffer(a, b)) return newStringView(a.data, length, wide, a.bufferOffset);
  const right = findBufferStartingWith(b);
  if (right !== 0 && b.wide === wide && a.length << wide <= getFrontCapacity(right)) {
    const to = right.start - (a.length << wide);
    right.start = to;
    copyCharacters(to, wide, a, 0, a.length);
    return newStringView(to, length, wide, to - right);
  }

  // Doubles the capacity at the end that is full. The other end keeps its capacity, in case the string grows both ways.
  const bytes = length << wide;
  if (a.length >= b.length) {
    if (left !== 0) return concatInNewBuffer(a, b, min(getFrontCapacity(left), bytes), bytes);
  } else if (right !== 0) {
    return concatInNewBuffer(a, b, bytes, min(right.limit - right.end, bytes));
  }
  return bytes >= MIN_ROPE_BYTES ? newRope(a, b) : concatInNewBuffer(a, b, 0, INITIAL_SPARE_BYTES);
}

/**
 * Whether the same concatenation has been made in place before, as when a program tries one and then keeps it.
 * @type {(string, string) => bool} @inline
 */
function isFollowedInBuffer(a, b) {
  const offset = getOffsetInBuffer(a);
  if (offset === 0 || a.wide !== b.wide || peek(b.data) === 0) return false;
  const end = a.data + (a.length << a.wide);
  const bytes = b.length << b.wide;
  return end + bytes <= StringBuffer(a.data - offset).end && areBytesEqual(end, b.data, bytes);
}

/** @type {(StringBuffer) => i64} @inline */
function getFrontCapacity(buffer) {
  return buffer.start - (buffer + sizeOf(StringBuffer));
}

/** @type {(string, string, i64, i64) => string} */
function concatInNewBuffer(a, b, before, after) {
  const length = a.length + b.length;
  const wide = a.wide | b.wide;
  const buffer = StringBuffer(newStringBuffer(before, length << wide, after));
  copyCharacters(buffer.start, wide, a, 0, a.length);
  copyCharacters(buffer.start + (a.length << wide), wide, b, 0, b.length);
  return newStringView(buffer.start, length, wide, buffer.start - buffer);
}

/** A buffer for `bytes` uninitialized bytes, with spare capacity at each end. @type {(i64, i64, i64) => ptr} */
export function newStringBuffer(before, bytes, after) {
  const offset = sizeOf(StringBuffer) + (before & -2);
  const buffer = StringBuffer(allocateUninitializedBytes(offset + bytes + after + WORD_PADDING_BYTES));
  buffer.start = buffer + offset;
  buffer.end = buffer.start + bytes;
  buffer.limit = buffer.end + after;
  return buffer;
}

/** Characters [start, end), both in range; empty unless start < end. @type {(string, i64, i64) => string} @allocates */
export function sliceString(s, start, end) {
  const length = end - start;
  if (length <= 0) return "";
  if (length === 1) return characterAt(s, start);
  if (length === s.length) return s;
  const wide = s.wide;
  const skipped = start << wide;
  if (wide === 0 && length <= MAX_SHORT_BYTES) return newShortString(s.data + skipped, length);
  if (length << wide <= MAX_COPIED_SLICE_BYTES) return stringFromCharacters(s.data + skipped, length, wide);
  const data = s.data;
  const offset = getOffsetInBuffer(s);
  return newStringView(data + skipped, length, wide, offset === 0 ? 0 : offset + skipped);
}

/** `s` repeated and cut to `length`, which is 0 if `s` is empty. @type {(string, f64) => string} @allocates */
export function repeatToLength(s, length) {
  if (length > f64(MAX_STRING_LENGTH)) throw rangeError("Invalid string length");
  const count = i64(length);
  if (count <= s.length) return sliceString(s, 0, count);
  const result = newString(count, s.wide);
  const bytes = count << s.wide;
  copyCharacters(result.data, s.wide, s, 0, s.length);
  for (let done = s.length << s.wide; done < bytes; done *= 2) {
    copy(result.data + done, result.data, min(done, bytes - done));
  }
  return result;
}

/** @type {(string, string) => bool} @pure @hot */
export function stringsEqual(a, b) {
  if (a === b) return true;
  const length = a.length;
  if (length !== b.length) return false;
  if (length === 1) return charCodeAt(a, 0) === charCodeAt(b, 0);
  return occursAt(a, b, 0);
}

/** `a` and `b` have the same length. @type {(string, string) => bool} @inline */
export function haveSameCharacters(a, b) {
  const isUnusual = (a.wide | b.wide) !== 0 || peek(a.data) === 0 || peek(b.data) === 0 || a.length === 0;
  return unlikely(isUnusual) ? occursAt(a, b, 0) : areBytesEqual(peek(a.data), peek(b.data), a.length);
}

/**
 * Whether `s` contains `part` at index `start`. The range must be within `s`.
 * @type {(string, string, i64) => bool} @pure
 */
export function occursAt(s, part, start) {
  const wide = s.wide;
  if (part.length === 0) return true;
  if (unlikely(wide !== part.wide)) return countCommonPrefix(s, start, part, part.length) === part.length;
  return areBytesEqual(s.data + (start << wide), part.data, part.length << wide);
}

/**
 * The length, up to `limit`, of the common prefix of `a` from `start` and `b`.
 * @type {(string, i64, string, i64) => i64}
 */
function countCommonPrefix(a, start, b, limit) {
  let i = 0;
  while (i < limit && charCodeAt(a, start + i) === charCodeAt(b, i)) i++;
  return i;
}

/** Negative, zero or positive, in the order of code units. @type {(string, string) => i64} @pure @hot */
export function compareStrings(a, b) {
  return a.length === 1 && b.length === 1 ? charCodeAt(a, 0) - charCodeAt(b, 0) : compareLongerStrings(a, b);
}

/** @type {(string, string) => i64} @pure */
function compareLongerStrings(a, b) {
  const limit = min(a.length, b.length);
  if ((a.wide | b.wide) !== 0) {
    const common = countCommonPrefix(a, 0, b, limit);
    return common < limit ? charCodeAt(a, common) - charCodeAt(b, common) : a.length - b.length;
  }
  for (let i = 0; i < limit; i += 8) {
    const bytes = min(limit - i, 8);
    const different = loadPartialWord(a.data + i, bytes) ^ loadPartialWord(b.data + i, bytes);
    if (different !== 0) {
      const at = i + (ctz(different) >> 3);
      return load(u8, a.data, at) - load(u8, b.data, at);
    }
  }
  return a.length - b.length;
}

/** A 24-bit hash that is never 0 and doesn't depend on the character width. @type {(string) => i64} @pure @hot */
export function hashString(s) {
  const known = (s.hashHigh << 8) | s.hashLow;
  return known !== 0 ? known : computeStringHash(s);
}

/** @type {(i64) => i64} @inline */
function mixStringHash(word) {
  return (word * HASH_MULTIPLIER) ^ umulh(word, HASH_MULTIPLIER);
}

/** @type {(string, i64, i64) => i64} @inline */
function loadHashWord(s, start, count) {
  if (unlikely(s.wide !== 0)) return foldWideCharacters(s.data + 2 * start, count);
  return loadPartialWord(s.data + start, count);
}

/** @type {(i64, i64) => i64} @inline */
function startStringHash(length, firstWord) {
  return mixStringHash(((length + 1) * HASH_MULTIPLIER) ^ firstWord);
}

/** @type {(string, i64, i64) => i64} @inline */
function finishStringHash(s, state, lastWord) {
  const hash = max(mixStringHash(state + lastWord) >>> 40, 1);
  s.hashLow = hash & 0xff;
  s.hashHigh = hash >>> 8;
  return hash;
}

/** @type {(string) => i64} */
function computeStringHash(s) {
  const length = s.length;
  if (length === 0) return 1;
  const count = min(length, 8);
  let state = startStringHash(length, loadHashWord(s, 0, count));
  for (let i = 8; i < length - 8; i += 8) state = mixStringHash(state ^ loadHashWord(s, i, 8));
  return finishStringHash(s, state, loadHashWord(s, length - count, count));
}

/**
 * Packs up to 8 wide characters into a word, which equals their narrow encoding if they have one.
 * @type {(ptr, i64) => i64}
 */
function foldWideCharacters(from, count) {
  let low = 0;
  let high = 0;
  for (let i = count - 1; i >= 0; i--) {
    low = (low << 8) | load(u8, from, 2 * i);
    high = (high << 8) | load(u8, from, 2 * i + 1);
  }
  return low ^ mixStringHash(high);
}
