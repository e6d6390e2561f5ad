// The Unicode Collation Algorithm, with the tables of jsvm/unicode/collation.py.
//
// A collation element has a 16-bit primary weight (the letter), a 9-bit secondary weight (the accent) and a 5-bit
// tertiary weight (the case or the variant).

import { charCodeAt } from "../string/strings.js";
import { getItem, newVector, pushItem, pushItems } from "../vectors.js";
import { CODE_POINT_MASK, decomposeText, findPairEntry, getCanonicalDecompositions } from "./normalization.js";
import { findTableRow } from "./tables.js";

// The options of a comparison. The first three select the levels that follow the primary one.
export const COMPARES_ACCENTS = 1;
export const COMPARES_CASE = 2;
export const COMPARES_VARIANTS = 4;
export const UPPER_CASE_FIRST = 8;
export const NUMERIC_ORDER = 16;
export const IGNORES_PUNCTUATION = 32;
const COMPARES_LETTERS = 0;

const PRIMARY_SHIFT = 14;
const SECONDARY_SHIFT = 5;
const MAX_PRIMARY_WEIGHT = 0xffff;
const TERTIARY_MASK = (1 << SECONDARY_SHIFT) - 1;
/** The secondary and tertiary weights of an unaccented lower-case letter. */
const COMMON_WEIGHTS = (0x20 << SECONDARY_SHIFT) | 2;
/** A bit for each tertiary weight that denotes upper case. */
const UPPER_CASE_WEIGHTS = 0x20065f00;
const EXPANSION_LENGTH_BITS = 5;
const ASCII_COUNT = 0x80;
const FIRST_CONTRACTION = 0x400;

/** Consecutive code points with consecutive primary weights. A negative entry refers to an expansion. */
class CollationRun {
  start = i32;
  length = i32;
  entry = i32;
}
const COLLATION_RUN_BYTES = 12;

/** @type {(i64) => i64} @inline */
function getAsciiPrimary(code) {
  return CollationRun(unicodeTable("collation_runs").data + code * COLLATION_RUN_BYTES).entry >> PRIMARY_SHIFT;
}

/** @type {(Vector, i64) => void} */
function pushCollationEntry(elements, entry) {
  if (entry >= 0) {
    pushItem(elements, entry);
    return;
  }
  const expansion = unicodeTable("collation_expansions").data + 4 * (~entry >> EXPANSION_LENGTH_BITS);
  pushItems(elements, expansion, ~entry & ((1 << EXPANSION_LENGTH_BITS) - 1));
}

/** Weights for a code point that the table lacks: by code point, in its group. @type {(Vector, i64) => void} */
function pushImplicitElements(elements, code) {
  let group = 0xfbc0 + (code >> 15);
  if (code >= 0x4e00 && code <= 0x9fff) group = 0xfb40 + (code >> 15);
  else if ((code >= 0x3400 && code <= 0x4dbf) || (code >= 0x20000 && code < 0x40000)) group = 0xfb80 + (code >> 15);
  else if (code >= 0x1f000 && code < 0x20000) group = getAsciiPrimary(char("$")) - 1; // Recent emoji.
  pushItem(elements, (group << PRIMARY_SHIFT) | COMMON_WEIGHTS);
  pushItem(elements, ((code & 0x7fff) | 0x8000) << PRIMARY_SHIFT);
}

/** @type {(Vector, i64) => void} */
function pushCharacterElements(elements, code) {
  const runs = unicodeTable("collation_runs");
  const run = CollationRun(
    code < ASCII_COUNT ? runs.data + code * COLLATION_RUN_BYTES : findTableRow(runs, COLLATION_RUN_BYTES, code),
  );
  const offset = code - run.start;
  if (offset < run.length) pushCollationEntry(elements, run.entry + (offset << PRIMARY_SHIFT));
  else pushImplicitElements(elements, code);
}

/** @type {(Vector, i64) => bool} */
function hasDigitAt(codes, index) {
  return index < codes.count && ult(getItem(codes, index) - char("0"), 10);
}

/**
 * Pushes a run of digits so that it sorts by value: its length first. Returns its end.
 * @type {(Vector, Vector, i64) => i64}
 */
function pushNumberElements(elements, codes, index) {
  let start = index;
  while (getItem(codes, start) === char("0") && hasDigitAt(codes, start + 1)) start++;
  let end = start;
  while (hasDigitAt(codes, end)) end++;
  pushCharacterElements(elements, char("0"));
  pushItem(elements, min(end - start, MAX_PRIMARY_WEIGHT) << PRIMARY_SHIFT);
  for (let i = start; i < end; i++) pushCharacterElements(elements, getItem(codes, i));
  return end;
}

/** @type {(string, i64) => Vector} */
function listCollationElements(text, options) {
  const codes = decomposeText(text, getCanonicalDecompositions());
  const elements = newVector();
  for (let i = 0; i < codes.count;) {
    if ((options & NUMERIC_ORDER) !== 0 && hasDigitAt(codes, i)) {
      i = pushNumberElements(elements, codes, i);
      continue;
    }
    const start = elements.count;
    const code = getItem(codes, i++) & CODE_POINT_MASK;
    const next = code >= FIRST_CONTRACTION && i < codes.count ? getItem(codes, i) & CODE_POINT_MASK : 0;
    const contraction = next === 0 ? 0 : findPairEntry(unicodeTable("collation_contractions"), code, next);
    if (contraction === 0) pushCharacterElements(elements, code);
    else pushCollationEntry(elements, contraction);
    i += i64(contraction !== 0);
    // Spaces and punctuation precede the first symbol, the grave accent.
    const isPunctuation = ult((getItem(elements, start) >> PRIMARY_SHIFT) - 1, getAsciiPrimary(char("`")) - 1);
    if (isPunctuation && (options & IGNORES_PUNCTUATION) !== 0) elements.count = start;
  }
  return elements;
}

/** An element's weight at a level, or 0 if that level ignores it. @type {(i64, i64, i64) => i64} */
function getLevelWeight(element, level, options) {
  const primary = element >> PRIMARY_SHIFT;
  const tertiary = element & TERTIARY_MASK;
  if (level === COMPARES_LETTERS) return primary;
  if (level === COMPARES_ACCENTS) return (element - (primary << PRIMARY_SHIFT)) >> SECONDARY_SHIFT;
  if (tertiary === 0) return 0;
  const isUpperCaseFirst = (options & UPPER_CASE_FIRST) !== 0;
  const caseWeight = 1 + (((UPPER_CASE_WEIGHTS >> tertiary) & 1) ^ i64(isUpperCaseFirst));
  if (level === COMPARES_CASE) return primary === 0 ? 0 : caseWeight;
  return isUpperCaseFirst ? (caseWeight << SECONDARY_SHIFT) | tertiary : tertiary;
}

/** Returns -1, 0 or 1. @type {(Vector, Vector, i64, i64) => i64} */
function compareLevel(left, right, level, options) {
  let i = 0;
  let j = 0;
  for (;;) {
    let a = 0;
    let b = 0;
    while (a === 0 && i < left.count) a = getLevelWeight(getItem(left, i++), level, options);
    while (b === 0 && j < right.count) b = getLevelWeight(getItem(right, j++), level, options);
    if (a !== b || a === 0) return i64(a > b) - i64(a < b);
  }
}

/**
 * Most comparisons end at the first two different ASCII letters. Returns 0 if this one may not.
 * @type {(string, string, i64) => i64}
 */
function compareAsciiLetters(a, b, options) {
  if ((options & (NUMERIC_ORDER | IGNORES_PUNCTUATION)) !== 0) return 0;
  for (let i = 0; i < min(a.length, b.length); i++) {
    const left = charCodeAt(a, i);
    const right = charCodeAt(b, i);
    if ((left | right) >= ASCII_COUNT) break;
    const x = getAsciiPrimary(left);
    const y = getAsciiPrimary(right);
    if (x !== y) return x === 0 || y === 0 ? 0 : i64(x > y) - i64(x < y);
  }
  return 0;
}

/** Returns -1, 0 or 1. @type {(string, string, i64) => i64} @allocates */
export function collateStrings(a, b, options) {
  let order = compareAsciiLetters(a, b, options);
  if (order !== 0) return order;
  const left = listCollationElements(a, options);
  const right = listCollationElements(b, options);
  order = compareLevel(left, right, COMPARES_LETTERS, options);
  for (let level = COMPARES_ACCENTS; order === 0 && level <= COMPARES_VARIANTS; level <<= 1) {
    if ((options & level) !== 0) order = compareLevel(left, right, level, options);
  }
  return order;
}
