// Skips the start indices at which a pattern's prefix does not occur, or that don't start a line.
//
// Bit k of a prefix table's entry is set if the entry's code unit can be at offset k of a match.

import { MEMCHR_TRIAL_DISTANCE, MIN_MEMCHR_DISTANCE, indexOfCodeUnit } from "../string/string-search.js";
import { NARROW_UNIT_COUNT } from "./bytecode.js";
import { loadUnit } from "./matching.js";

export const MAX_PREFIX_LENGTH = 8;
const LINE_SEPARATOR = 0x2028;
/** An entry for each narrow code unit, then one for each low byte of a wide code unit. */
export const PREFIX_TABLE_BYTES = 2 * NARROW_UNIT_COUNT;

/** @type {(i64) => i64} @inline */
export function getPrefixIndex(unit) {
  return select(unit < NARROW_UNIT_COUNT, unit, NARROW_UNIT_COUNT | (unit & 0xff));
}

/** @type {(ptr, ptr, i64, bool) => i64} @inline */
function loadPrefixEntry(table, data, index, isWide) {
  return load(u8, table, getPrefixIndex(loadUnit(data, index, isWide)));
}

/** @type {(Pattern, string, i64, i64, bool) => i64} @inline */
function findCandidate(pattern, subject, start, lastStart, isWide) {
  const table = pattern.prefixTable;
  const length = pattern.prefixLength;
  const data = subject.data;
  let index = start;
  if (pattern.requiredUnit >= 0 && lastStart - start >= MIN_MEMCHR_DISTANCE) {
    const offset = pattern.requiredOffset;
    for (let expected = start - MEMCHR_TRIAL_DISTANCE; index >= expected; expected += MIN_MEMCHR_DISTANCE) {
      index = indexOfCodeUnit(subject, pattern.requiredUnit, index + offset, lastStart + offset + 1) - offset;
      if (index < 0) return -1;
      let matched = 0;
      while (matched < length && ((loadPrefixEntry(table, data, index + matched, isWide) >> matched) & 1) !== 0)
        matched++;
      if (matched === length) return index;
      index++;
    }
  }
  if (length === 1) {
    for (; index <= lastStart; index++) if ((loadPrefixEntry(table, data, index, isWide) & 1) !== 0) return index;
    return -1;
  }
  // Backward nondeterministic DAWG matching. It reads a window of `length` units from its end, and bit k of `state` is
  // set while the units read so far can be at offset k of a match. The next window starts after the first mismatch.
  const offsets = (1 << length) - 1;
  while (index <= lastStart) {
    let cursor = index + length - 2;
    let state = (loadPrefixEntry(table, data, cursor + 1, isWide) & offsets) >> 1;
    state &= loadPrefixEntry(table, data, cursor, isWide);
    if (state === 0) {
      index += length - 1;
      continue;
    }
    while (state !== 0 && cursor > index) state = (state >> 1) & loadPrefixEntry(table, data, --cursor, isWide);
    if (state !== 0) return index;
    index = cursor + 1;
  }
  return -1;
}

/**
 * The first index in [start, lastStart] where the prefix occurs, or -1.
 * @type {(Pattern, string, i64, i64) => i64} @readonly
 */
export function findNarrowCandidate(pattern, subject, start, lastStart) {
  return findCandidate(pattern, subject, start, lastStart, false);
}

/** As `findNarrowCandidate`. @type {(Pattern, string, i64, i64) => i64} @readonly */
export function findWideCandidate(pattern, subject, start, lastStart) {
  return findCandidate(pattern, subject, start, lastStart, true);
}

/** @type {(ptr, i64, i64, bool) => i64} @inline */
function findLineStartIn(data, start, lastStart, isWide) {
  for (let index = start; index <= lastStart; index++) {
    const unit = loadUnit(data, index - 1, isWide);
    if (unlikely(unit <= char("\r")) && (unit === char("\n") || unit === char("\r"))) return index;
    if (isWide && unit >> 1 === LINE_SEPARATOR >> 1) return index; // The next code unit separates paragraphs.
  }
  return -1;
}

/** The first index in [start, lastStart] that starts a line, or -1. @type {(string, i64, i64) => i64} @readonly */
export function findLineStart(subject, start, lastStart) {
  if (start === 0) return 0;
  if (subject.wide === 0) return findLineStartIn(subject.data, start, lastStart, false);
  return findLineStartIn(subject.data, start, lastStart, true);
}
