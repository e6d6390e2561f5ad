// A compiled pattern. It is immutable, so RegExp objects share it, and the compiler emits literals as static data.

import { StringCell } from "../cells.js";
import { characterAt } from "../string/strings.js";

/** The flag letters in canonical order. The letter at index i has the bit 1 << i. */
export const FLAG_LETTERS = "dgimsuvy";
export const FLAG_COUNT = 8;
export const HAS_INDICES = 1;
export const GLOBAL = 2;
export const IGNORE_CASE = 4;
export const MULTILINE = 8;
export const DOT_ALL = 16;
export const UNICODE = 32;
export const UNICODE_SETS = 64;
export const STICKY = 128;
export const EITHER_UNICODE = UNICODE | UNICODE_SETS;

/** A length or a repetition count that has no upper bound. */
export const UNBOUNDED = 0x7fffffff;

/**
 * A matcher tries each start index in [start, lastStart], and writes the groups of the first match to `registers`.
 * Its parameters are (pattern, subject, start, lastStart, registers), and it returns one of the three results below.
 */
export const MATCHER_SIGNATURE = "(ptr, ptr, i64, i64, ptr) => i64";
export const MATCHED = 1;
export const NOT_MATCHED = 0;
export const BACKTRACK_OVERFLOW = -1;

/** It has the layout of an empty string, so that a built-in can hold it where the collector sees it. */
export class Pattern extends StringCell {
  source = string;
  /** The matchers for subjects with one and two bytes per code unit: native code, or the interpreter. */
  narrowMatcher = ptr;
  wideMatcher = ptr;
  /** `groupCount + 1` strings, 0 for an unnamed group; or 0 if no group has a name. */
  groupNames = ptr;
  /** The instructions and the character sets that they refer to; see bytecode.js. */
  code = ptr;
  sets = ptr;
  /** See search.js. Unused if `prefixLength` is 0. */
  prefixTable = ptr;
  codeLength = i32;
  setsLength = i32;
  /** The offset in `sets` of the code units with which a match can start. */
  firstSet = i32;
  flags = i32;
  /** The number of capturing groups, without the whole match. */
  groupCount = i32;
  registerCount = i32;
  minLength = i32;
  /** The greatest index at which a match can start: 0 or UNBOUNDED. */
  maxStart = i32;
  /** The greatest distance from the start of a match to the end of the subject. */
  maxEndDistance = i32;
  prefixLength = i32;
  /** A code unit that every match has at `requiredOffset`, or -1. */
  requiredUnit = i32;
  requiredOffset = i32;
  /** 1 if the search for a match tries only the start of each line, and has no prefix. */
  searchesByLine = i32;
}

/** @type {(string) => string} @pure @inline */
export function getPatternSource(pattern) {
  return Pattern(pattern).source;
}

/** @type {(i64) => string} @allocates */
export function getFlagLetter(index) {
  return characterAt(FLAG_LETTERS, index);
}

/** Whether any flag in `mask` is set. @type {(string, i64) => bool} @pure @inline */
export function hasPatternFlag(pattern, mask) {
  return (Pattern(pattern).flags & mask) !== 0;
}

/** @type {(string) => i64} @pure @inline */
export function getGroupCount(pattern) {
  return Pattern(pattern).groupCount;
}

/** @type {(string) => bool} @pure @inline */
export function hasGroupNames(pattern) {
  return Pattern(pattern).groupNames !== 0;
}

/** The empty string for an unnamed group. Requires `hasGroupNames`. @type {(string, i64) => string} @pure */
export function getGroupName(pattern, group) {
  const name = load(i64, Pattern(pattern).groupNames, group);
  if (name === 0) return "";
  return name;
}
