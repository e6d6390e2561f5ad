// The Unicode normalization forms, with the tables of jsvm/unicode/normalization.py.

import { appendCodePoint, finishBuilder, newBuilder } from "../string/string-builder.js";
import { codePointAt, codeUnitCount } from "../string/string-search.js";
import { combineSurrogates, isLeadSurrogate } from "../string/surrogates.js";
import { getItem, newVector, pushItem } from "../vectors.js";
import { findRow, findTableRow } from "./tables.js";

/** While text is normalized, each item holds a code point with its combining class above it. */
const COMBINING_CLASS_SHIFT = 21;
export const CODE_POINT_MASK = (1 << COMBINING_CLASS_SHIFT) - 1;
const COMBINING_CLASS_COUNT = 256;
const FIRST_DECOMPOSABLE = 0xa0;
const FIRST_COMBINING_MARK = 0x300;
const COMBINING_CLASS_ROW_BYTES = 8;

const FIRST_SYLLABLE = 0xac00;
const FIRST_LEADING_JAMO = 0x1100;
const FIRST_VOWEL_JAMO = 0x1161;
/** The trailing consonant with index 0 stands for none. */
const TRAILING_JAMO_BASE = 0x11a7;
const LEADING_JAMO_COUNT = 19;
const VOWEL_JAMO_COUNT = 21;
const TRAILING_JAMO_COUNT = 28;
const SYLLABLE_COUNT = LEADING_JAMO_COUNT * VOWEL_JAMO_COUNT * TRAILING_JAMO_COUNT;

class Decomposition {
  code = i32;
  /** In code units, within the text that follows the rows. */
  offset = u16;
  length = u16;
}

/** A row of a table that is sorted by `first`, then by `second`. */
class CodePointPair {
  first = i32;
  second = i32;
  entry = i32;
}
const PAIR_ROW_BYTES = 12;

/** @type {() => string} @pure */
export function getCanonicalDecompositions() {
  return unicodeTable("canonical_decompositions");
}

/** @type {() => string} @pure */
export function getCompatibilityDecompositions() {
  return unicodeTable("compatibility_decompositions");
}

/** The entry of a pair of code points, or 0. @type {(string, i64, i64) => i64} @pure */
export function findPairEntry(table, first, second) {
  let row = CodePointPair(findTableRow(table, PAIR_ROW_BYTES, first));
  for (; row >= table.data && row.first === first; row -= PAIR_ROW_BYTES) if (row.second === second) return row.entry;
  return 0;
}

/** @type {(Vector, i64) => void} */
function pushClassified(items, code) {
  const classes = unicodeTable("combining_classes");
  const row = code < FIRST_COMBINING_MARK ? classes.data : findTableRow(classes, COMBINING_CLASS_ROW_BYTES, code);
  pushItem(items, (load(i32, row, 1) << COMBINING_CLASS_SHIFT) | code);
}

/** @type {(Vector, i64) => i64} @inline */
function getCombiningClass(items, index) {
  return getItem(items, index) >> COMBINING_CLASS_SHIFT;
}

/** @type {(Vector, string, i64) => void} */
function pushDecomposition(items, table, code) {
  const syllable = code - FIRST_SYLLABLE;
  if (ult(syllable, SYLLABLE_COUNT)) {
    pushItem(items, FIRST_LEADING_JAMO + syllable / (VOWEL_JAMO_COUNT * TRAILING_JAMO_COUNT));
    pushItem(items, FIRST_VOWEL_JAMO + ((syllable / TRAILING_JAMO_COUNT) % VOWEL_JAMO_COUNT));
    if (syllable % TRAILING_JAMO_COUNT !== 0) pushItem(items, TRAILING_JAMO_BASE + (syllable % TRAILING_JAMO_COUNT));
    return;
  }
  const rows = table.data + 4;
  const rowsSize = load(u32, table.data);
  const row = Decomposition(code < FIRST_DECOMPOSABLE ? rows : findRow(rows, rowsSize, sizeOf(Decomposition), code));
  if (row.code !== code) {
    pushClassified(items, code);
    return;
  }
  const units = rows + rowsSize + 2 * row.offset;
  for (let i = 0; i < row.length; i++) {
    const unit = load(u16, units, i);
    pushClassified(items, isLeadSurrogate(unit) ? combineSurrogates(unit, load(u16, units, ++i)) : unit);
  }
}

/**
 * A stable sort of the marks in [start, end), with one pass for each class in it.
 * @type {(Vector, i64, i64) => void}
 */
function sortMarks(items, start, end) {
  const sorted = newVector();
  for (let current = 0; current < COMBINING_CLASS_COUNT;) {
    let next = COMBINING_CLASS_COUNT;
    for (let i = start; i < end; i++) {
      const combiningClass = getCombiningClass(items, i);
      if (combiningClass === current) pushItem(sorted, getItem(items, i));
      else if (combiningClass > current) next = min(next, combiningClass);
    }
    current = next;
  }
  copy(items.items + 4 * start, sorted.items, 4 * sorted.count);
}

/** The code points of `text`, decomposed and in canonical order. @type {(string, string) => Vector} */
export function decomposeText(text, decompositions) {
  const items = newVector();
  for (let i = 0; i < text.length;) {
    const code = codePointAt(text, i);
    pushDecomposition(items, decompositions, code);
    i += codeUnitCount(code);
  }
  for (let start = 0; start < items.count;) {
    let end = start;
    while (end < items.count && getCombiningClass(items, end) !== 0) end++;
    if (end - start > 1) sortMarks(items, start, end);
    start = end + 1;
  }
  return items;
}

/** The primary composite of two code points, or 0. @type {(i64, i64) => i64} */
function composePair(first, second) {
  if (second < FIRST_COMBINING_MARK) return 0;
  const leading = first - FIRST_LEADING_JAMO;
  const vowel = second - FIRST_VOWEL_JAMO;
  if (ult(leading, LEADING_JAMO_COUNT) && ult(vowel, VOWEL_JAMO_COUNT)) {
    return FIRST_SYLLABLE + (leading * VOWEL_JAMO_COUNT + vowel) * TRAILING_JAMO_COUNT;
  }
  const syllable = first - FIRST_SYLLABLE;
  const trailing = second - TRAILING_JAMO_BASE;
  if (
    ult(syllable, SYLLABLE_COUNT) &&
    syllable % TRAILING_JAMO_COUNT === 0 &&
    ult(trailing - 1, TRAILING_JAMO_COUNT - 1)
  ) {
    return first + trailing;
  }
  return findPairEntry(unicodeTable("compositions"), first, second);
}

/** @type {(Vector) => string} */
function joinCodePoints(items) {
  const builder = newBuilder();
  for (let i = 0; i < items.count; i++) appendCodePoint(builder, getItem(items, i) & CODE_POINT_MASK);
  return finishBuilder(builder);
}

/** NFD or NFKD. @type {(string, string) => string} @allocates */
export function toDecomposedForm(text, decompositions) {
  return joinCodePoints(decomposeText(text, decompositions));
}

/** NFC or NFKC. @type {(string, string) => string} @allocates */
export function toComposedForm(text, decompositions) {
  const items = decomposeText(text, decompositions);
  let starter = -1;
  let count = 0;
  for (let i = 0; i < items.count; i++) {
    const item = getItem(items, i);
    const combiningClass = getCombiningClass(items, i);
    const isBlocked = starter < 0 || (starter < count - 1 && getCombiningClass(items, count - 1) >= combiningClass);
    const composite = isBlocked ? 0 : composePair(getItem(items, starter), item & CODE_POINT_MASK);
    if (composite !== 0) {
      store(i32, items.items, starter, composite);
      continue;
    }
    if (combiningClass === 0) starter = count;
    store(i32, items.items, count++, item);
  }
  items.count = count;
  return joinCodePoints(items);
}
