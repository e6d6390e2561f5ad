// Case conversion: eight ASCII characters at a time, and anything else by the rules of Unicode.

import { applyCaseRules, findTableRow } from "../unicode/tables.js";
import { appendCodePoint, appendCodeUnit, appendString, finishBuilder, newBuilder } from "./string-builder.js";
import { codePointAt, codeUnitCount, isSurrogate } from "./string-search.js";
import { EACH_BYTE, HIGH_BITS, MAX_NARROW, loadPartialWord, newString } from "./strings.js";

const DOTTED_CAPITAL_I = 0x130;
const CAPITAL_SIGMA = 0x3a3;
const FINAL_SIGMA = 0x3c2;
/** A code point, and the two or three that its upper case has, as i32. */
const EXPANSION_BYTES = 16;

/** The case bit of each ASCII byte that is one of the 26 from `first`. @type {(i64, i64) => i64} @inline */
function getCaseBits(word, first) {
  return ((word + (0x80 - first) * EACH_BYTE) & ~(word + (0x80 - first - 26) * EACH_BYTE) & HIGH_BITS) >>> 2;
}

/** Changes the case of the 26 letters from `first`; 0 unless `s` is narrow ASCII. @type {(string, i64) => ptr} */
function changeAsciiCase(s, first) {
  const length = s.length;
  if (length === 0) return s;
  if (s.wide !== 0) return 0;
  const wholeWords = (length - 1) >> 3;
  const last = loadPartialWord(s.data + 8 * wholeWords, length - 8 * wholeWords);
  let union = last;
  let changes = getCaseBits(last, first);
  for (let i = 0; i < wholeWords; i++) {
    const word = load(i64, s.data, i);
    union |= word;
    changes |= getCaseBits(word, first);
  }
  if ((union & HIGH_BITS) !== 0) return 0;
  if (changes === 0) return s;

  const result = newString(length, 0);
  const from = s.data;
  const to = result.data;
  for (let i = 0; i < wholeWords; i++) {
    const word = load(i64, from, i);
    store(i64, to, i, word ^ getCaseBits(word, first));
  }
  store(i64, to, wholeWords, last ^ getCaseBits(last, first));
  return result;
}

/**
 * Whether the case of `code` depends on its neighbours, or takes several code units.
 * @type {(i64, bool) => bool} @inline
 */
function hasSpecialCase(code, isToUpper) {
  if (isSurrogate(code)) return true;
  if (!isToUpper) return code === CAPITAL_SIGMA || code === DOTTED_CAPITAL_I;
  return load(i32, findTableRow(unicodeTable("upper_case_expansions"), EXPANSION_BYTES, code)) === code;
}

/** Maps each code unit of `s` to one of the same width; 0 if some need more. @type {(string, bool) => ptr} @inline */
function mapCodeUnits(s, isToUpper) {
  const wide = s.wide;
  const length = s.length;
  const result = newString(length, wide);
  const from = s.data;
  const to = result.data;
  for (let i = 0; i < length; i++) {
    let code = wide === 0 ? load(u8, from, i) : load(u16, from, i);
    if (code < 0x80) {
      code ^= i64(ult(code - (isToUpper ? char("a") : char("A")), 26)) << 5;
    } else {
      if (hasSpecialCase(code, isToUpper)) return 0;
      code = applyCaseRules(isToUpper ? unicodeTable("upper_case") : unicodeTable("lower_case"), code);
      if (wide === 0 && code > MAX_NARROW) return 0;
    }
    if (wide === 0) store(u8, to, i, code);
    else store(u16, to, i, code);
  }
  return result;
}

/** @type {(string) => string} @allocates */
export function toLowerCase(s) {
  const ascii = changeAsciiCase(s, char("A"));
  if (ascii !== 0) return ascii;
  return toUnicodeLowerCase(s);
}

/** @type {(string) => string} @allocates */
export function toUpperCase(s) {
  const ascii = changeAsciiCase(s, char("a"));
  if (ascii !== 0) return ascii;
  return toUnicodeUpperCase(s);
}

/** @type {(string) => string} */
function toUnicodeLowerCase(s) {
  const mapped = mapCodeUnits(s, false);
  if (mapped !== 0) return mapped;
  const builder = newBuilder();
  for (let i = 0; i < s.length; ) {
    const code = codePointAt(s, i);
    const isFinalSigma = code === CAPITAL_SIGMA && isCasedBefore(s, i) && !isCasedFrom(s, i + 1);
    if (isFinalSigma) appendCodeUnit(builder, FINAL_SIGMA);
    else if (code === DOTTED_CAPITAL_I) appendString(builder, "i\u0307");
    else appendCodePoint(builder, applyCaseRules(unicodeTable("lower_case"), code));
    i += codeUnitCount(code);
  }
  return finishBuilder(builder);
}

/** @type {(string) => string} */
function toUnicodeUpperCase(s) {
  const mapped = mapCodeUnits(s, true);
  if (mapped !== 0) return mapped;
  const expansions = unicodeTable("upper_case_expansions");
  const builder = newBuilder();
  for (let i = 0; i < s.length; ) {
    const code = codePointAt(s, i);
    const row = code < 0x80 ? expansions.data : findTableRow(expansions, EXPANSION_BYTES, code);
    if (load(i32, row) === code) {
      for (let at = 1; at < 4 && load(i32, row, at) !== 0; at++) appendCodeUnit(builder, load(i32, row, at));
    } else {
      appendCodePoint(builder, applyCaseRules(unicodeTable("upper_case"), code));
    }
    i += codeUnitCount(code);
  }
  return finishBuilder(builder);
}

/** @type {(string, i64) => bool} */
function isInRuns(runs, code) {
  let left = code;
  for (let i = 0; ; i++) {
    left -= load(u16, runs.data, i);
    if (left < 0) return (i & 1) === 1;
  }
}

/** Whether the last character before `end` that counts has case. @type {(string, i64) => bool} */
function isCasedBefore(s, end) {
  for (let i = end - 1; i >= 0; i--) {
    if (i > 0 && codeUnitCount(codePointAt(s, i - 1)) === 2) i--;
    const code = codePointAt(s, i);
    if (!isInRuns(unicodeTable("case_ignorable"), code)) return isInRuns(unicodeTable("cased"), code);
  }
  return false;
}

/** Whether the first character from `start` on that counts has case. @type {(string, i64) => bool} */
function isCasedFrom(s, start) {
  for (let i = start; i < s.length; ) {
    const code = codePointAt(s, i);
    if (!isInRuns(unicodeTable("case_ignorable"), code)) return isInRuns(unicodeTable("cased"), code);
    i += codeUnitCount(code);
  }
  return false;
}
