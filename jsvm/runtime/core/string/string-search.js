// Searches strings for substrings, white space and surrogates. Every index argument must be in range.

import { EACH_BYTE, HIGH_BITS, MAX_NARROW, charCodeAt, occursAt } from "./strings.js";

const memchr = extern("memchr", "(ptr, i32, i64) => ptr");

/** A search uses `memchr` while each call skips this many code units on average. */
export const MIN_MEMCHR_DISTANCE = 16;
export const MEMCHR_TRIAL_DISTANCE = 4 * MIN_MEMCHR_DISTANCE;

/** The first index of `code` in [start, end), or -1. @type {(string, i64, i64, i64) => i64} @pure @hot */
export function indexOfCodeUnit(s, code, start, end) {
  if (s.wide !== 0) return indexOfWideCodeUnit(s.data, code, start, end);
  if (code > MAX_NARROW || start >= end) return -1;
  const found = memchr(s.data + start, code, end - start);
  return found === 0 ? -1 : found - s.data;
}

/**
 * Runs `memchr` on the larger byte of `code`, because zero bytes are frequent in UTF-16.
 * @type {(ptr, i64, i64, i64) => i64}
 */
function indexOfWideCodeUnit(data, code, start, end) {
  const byte = max(code & 0xff, code >> 8);
  for (let i = start; i < end; i++) {
    const found = memchr(data + 2 * i, byte, 2 * (end - i));
    if (found === 0) break;
    i = (found - data) >> 1;
    if (load(u16, data, i) === code) return i;
  }
  return -1;
}

/** The first index of `part` from `start` on, or -1. @type {(string, string, i64) => i64} @pure @hot */
export function indexOfString(s, part, start) {
  if (part.length === 1) return indexOfCodeUnit(s, charCodeAt(part, 0), start, s.length);
  return indexOfSequence(s, part, start);
}

/**
 * The first index of `part`, whose code unit is `code` unless that is negative. `indices` has the result for each byte.
 * @type {(string, string, i64, ptr) => i64} @pure @hot
 */
export function indexOfWithTable(s, part, code, indices) {
  return unlikely(code < 0) ? indexOfSequence(s, part, 0) : load(i8, indices, min(code, MAX_NARROW));
}

/** @type {(string, string, i64) => i64} */
function indexOfSequence(s, part, start) {
  if (part.length === 0) return start;
  const first = charCodeAt(part, 0);
  const lastOffset = part.length - 1;
  const last = charCodeAt(part, lastOffset);
  const isNarrow = (s.wide | part.wide) === 0;
  for (let i = start, expected = start - MEMCHR_TRIAL_DISTANCE; ; i++, expected += MIN_MEMCHR_DISTANCE) {
    if (i < expected && isNarrow) i = skipByWords(s.data, i, s.length - part.length, part.data, part.length);
    i = indexOfCodeUnit(s, first, i, s.length - lastOffset);
    if (i < 0 || (charCodeAt(s, i + lastOffset) === last && occursAt(s, part, i))) return i;
  }
}

/**
 * Returns the first index from `start` at which the `length` bytes of `part` occur, or an index that is less than a
 * word before `lastStart`. It tests two bytes of `part` at eight indices at once: the first, and the last to mismatch.
 * @type {(ptr, i64, i64, ptr, i64) => i64}
 */
function skipByWords(data, start, lastStart, part, length) {
  let probe = length - 1;
  let i = start;
  while (i + 7 <= lastStart) {
    const firstDifferences = load(i64, data + i) ^ (load(u8, part, 0) * EACH_BYTE);
    const differences = firstDifferences | (load(i64, data + i + probe) ^ (load(u8, part, probe) * EACH_BYTE));
    const zeroBytes = (differences - EACH_BYTE) & ~differences & HIGH_BITS;
    if (zeroBytes === 0) {
      i += 8;
      continue;
    }
    i += ctz(zeroBytes) >> 3;
    for (probe = 1; probe < length && load(u8, data, i + probe) === load(u8, part, probe);) probe++;
    if (probe === length) break;
    i++;
  }
  return i;
}

/** The last index of `part` up to `start`, or -1. @type {(string, string, i64) => i64} @pure */
export function lastIndexOfString(s, part, start) {
  if (part.length === 0) return start;
  const first = charCodeAt(part, 0);
  const data = s.data;
  for (let i = min(start, s.length - part.length); i >= 0; i--) {
    if (s.wide === 0) while (i > 0 && load(u8, data, i) !== first) i--;
    if (charCodeAt(s, i) === first && occursAt(s, part, i)) return i;
  }
  return -1;
}

/** White space or a line terminator. @type {(i64) => bool} @inline */
export function isWhiteSpace(code) {
  return !ult(code - 0x21, 0xa0 - 0x21) && isUnprintableWhiteSpace(code);
}

/** @type {(i64) => bool} */
function isUnprintableWhiteSpace(code) {
  if (code < 0x1680) return code === 0x20 || (code >= 0x09 && code <= 0x0d) || code === 0xa0;
  if (code <= 0x200a) return code === 0x1680 || code >= 0x2000;
  return code === 0x2028 || code === 0x2029 || code === 0x202f || code === 0x205f || code === 0x3000 || code === 0xfeff;
}

/** The index after any leading white space. @type {(string) => i64} @pure @hot */
export function findTrimmedStart(s) {
  let start = 0;
  while (start < s.length && isWhiteSpace(charCodeAt(s, start))) start++;
  return start;
}

/** The index where trailing white space starts. @type {(string) => i64} @pure @hot */
export function findTrimmedEnd(s) {
  let end = s.length;
  while (end > 0 && isWhiteSpace(charCodeAt(s, end - 1))) end--;
  return end;
}

/** @type {(i64) => bool} @pure @inline */
export function isSurrogate(code) {
  return code >> 11 === 0xd800 >> 11;
}

/**
 * The code point that starts at `index`. A lone surrogate is returned unchanged.
 * @type {(string, i64) => i64} @pure @hot
 */
export function codePointAt(s, index) {
  const first = charCodeAt(s, index);
  if (first >> 10 !== 0xd800 >> 10 || index + 1 === s.length) return first;
  const second = charCodeAt(s, index + 1);
  return second >> 10 === 0xdc00 >> 10 ? 0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff) : first;
}

/** How many code units a code point takes. @type {(i64) => i64} @pure @inline */
export function codeUnitCount(code) {
  return code > 0xffff ? 2 : 1;
}

/** The first lone surrogate from `start` on, or -1. @type {(string, i64) => i64} @pure */
export function indexOfLoneSurrogate(s, start) {
  if (s.wide === 0) return -1;
  for (let i = start; i < s.length; ) {
    const code = codePointAt(s, i);
    if (isSurrogate(code)) return i;
    i += codeUnitCount(code);
  }
  return -1;
}

/** The bitwise or of every code unit: below 0x80 for ASCII. @type {(string) => i64} @pure */
export function computeCodeUnitUnion(s) {
  let union = 0;
  for (let i = 0; i < s.length; i++) union |= charCodeAt(s, i);
  return union;
}
