// The operations that the interpreter and the native matchers share.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { codePointAt, codeUnitCount } from "../string/string-search.js";
import { charCodeAt } from "../string/strings.js";
import { splitsSurrogatePair } from "../string/surrogates.js";
import { applyCaseRules } from "../unicode/tables.js";
import { countItemsUpTo } from "../vectors.js";
import { EncodedSet, MODE_BACKWARD, MODE_CODE_POINTS, MODE_IGNORE_CASE, NARROW_UNIT_COUNT } from "./bytecode.js";

/**
 * An entry is three i32: where to resume, a position, and the lowest position that OP_BACK_OFF may return to.
 * If the first is negative it is the complement of a register, and the second is the value to restore.
 */
export const BACKTRACK_ENTRY_BYTES = 12;
const INLINE_BACKTRACK_BYTES = 96 * BACKTRACK_ENTRY_BYTES;
const MAX_BACKTRACK_BYTES = 320 << 20;

/** It lives in the matcher's frame, followed by its first entries. A deeper stack moves to the heap. */
export class BacktrackStack {
  base = ptr;
  limit = ptr;
}
export const BACKTRACK_STACK_BYTES = sizeOf(BacktrackStack) + INLINE_BACKTRACK_BYTES;

/** Pushes the bottom entry, which resumes at OP_NEXT_START. Returns the top. @type {(BacktrackStack) => ptr} @inline */
export function initializeBacktrackStack(stack) {
  const base = stack + sizeOf(BacktrackStack);
  stack.base = base;
  stack.limit = base + INLINE_BACKTRACK_BYTES;
  store(i32, base, 0, 0);
  return base + BACKTRACK_ENTRY_BYTES;
}

/** Doubles a full stack. Returns the new top, or 0 past MAX_BACKTRACK_BYTES. @type {(BacktrackStack) => ptr} @cold */
export function growBacktrackStack(stack) {
  const bytes = stack.limit - stack.base;
  if (2 * bytes > MAX_BACKTRACK_BYTES) return 0;
  const base = allocateUninitializedBytes(2 * bytes);
  copy(base, stack.base, bytes);
  stack.base = base;
  stack.limit = base + 2 * bytes;
  return base + bytes;
}

/** @type {(ptr, i64, bool) => i64} @inline */
export function loadUnit(data, index, isWide) {
  return isWide ? load(u16, data, index) : load(u8, data, index);
}

/** @type {(EncodedSet, i64) => bool} @inline */
export function isInEncodedSet(set, code) {
  if (code < NARROW_UNIT_COUNT) return ((load(u32, set, code >> 5) >> (code & 31)) & 1) !== 0;
  return isWideMember(set, code);
}

/** For a code of at least NARROW_UNIT_COUNT. @type {(EncodedSet, i64) => bool} @readonly */
export function isWideMember(set, code) {
  return (countItemsUpTo(set + sizeOf(EncodedSet), set.boundCount, code) & 1) !== 0;
}

/** OP_STEP. Returns the new position, or -1. @type {(EncodedSet, string, i64, i64) => i64} @readonly */
export function matchCharacter(set, subject, position, mode) {
  const isBackward = (mode & MODE_BACKWARD) !== 0;
  const isCodePoint = (mode & MODE_CODE_POINTS) !== 0;
  let index = position - i64(isBackward);
  if (!ult(index, subject.length)) return -1;
  if (isBackward && isCodePoint && splitsSurrogatePair(subject, index)) index--;
  const code = isCodePoint ? codePointAt(subject, index) : charCodeAt(subject, index);
  if (!isInEncodedSet(set, code)) return -1;
  return isBackward ? index : index + codeUnitCount(code);
}

/**
 * Consumes `minCount` to `maxCount` code points of a wide subject. Returns the new position, or -1.
 * @type {(EncodedSet, string, i64, i64, i64) => i64} @readonly
 */
export function matchCodePoints(set, subject, position, minCount, maxCount) {
  let end = position;
  let count = 0;
  for (; count < maxCount && end < subject.length; count++) {
    const code = codePointAt(subject, end);
    if (!isInEncodedSet(set, code)) break;
    end += codeUnitCount(code);
  }
  return count < minCount ? -1 : end;
}

/** The rules of the standard's Canonicalize, with or without the flags u and v. @type {(bool) => string} @inline */
export function getCanonicalizationRules(isUnicode) {
  return isUnicode ? unicodeTable("case_folding") : unicodeTable("legacy_case_folding");
}

/**
 * OP_BACKREFERENCE, for the group whose bounds are at `group`. Returns the new position, or -1.
 * @type {(ptr, string, i64, i64) => i64} @inline
 */
export function matchBackreference(group, subject, position, mode) {
  const start = load(i32, group, 0);
  const length = load(i32, group, 1) - start;
  if (start < 0 || length <= 0) return position;
  const isBackward = (mode & MODE_BACKWARD) !== 0;
  const isUnicode = (mode & MODE_CODE_POINTS) !== 0;
  const from = isBackward ? position - length : position;
  if (from < 0 || from + length > subject.length) return -1;
  for (let i = 0; i < length;) {
    const expected = isUnicode ? codePointAt(subject, start + i) : charCodeAt(subject, start + i);
    const actual = isUnicode ? codePointAt(subject, from + i) : charCodeAt(subject, from + i);
    if (expected !== actual && ((mode & MODE_IGNORE_CASE) === 0 || !areCaseVariants(expected, actual, isUnicode)))
      return -1;
    i += codeUnitCount(expected);
  }
  if (isUnicode && splitsSurrogatePair(subject, from)) return -1;
  return isBackward ? from : from + length;
}

/** @type {(i64, i64, bool) => bool} @pure */
function areCaseVariants(a, b, isUnicode) {
  const rules = getCanonicalizationRules(isUnicode);
  return applyCaseRules(rules, a) === applyCaseRules(rules, b);
}
