// Sets of code points while a pattern is compiled. Every range is half-open: [start, end).

import { allocate } from "../gc/heap.js";
import { charCodeAt } from "../string/strings.js";
import { CASE_RULE_BYTES, CaseRule } from "../unicode/tables.js";
import { Vector, countItemsUpTo, getItem, resizeVector } from "../vectors.js";
import { getCanonicalizationRules } from "./matching.js";

export const CODE_POINT_COUNT = 0x110000;
const ASCII_COUNT = 0x80;
const LONG_S = 0x17f;
const KELVIN_SIGN = 0x212a;

/** The items are the sorted bounds of disjoint ranges: a start at each even index, and an end at each odd one. */
export class CharacterSet extends Vector {
  /** With the flag v: the members that are not one code point long. */
  strings = ClassString;
  /** The standard's MayContainStrings, which depends on the syntax and not on `strings`. */
  mayContainStrings = bool;
}

/** A list node whose items are the code points of a string. */
export class ClassString extends Vector {
  next = ClassString;
}

/** @type {() => CharacterSet} */
export function newCharacterSet() {
  return allocate(sizeOf(CharacterSet));
}

/** @type {(i64, i64) => CharacterSet} */
export function newRangeSet(start, end) {
  const set = newCharacterSet();
  addRange(set, start, end);
  return set;
}

/** `ranges` holds the first and the last code unit of each range. @type {(string) => CharacterSet} */
export function newSetOfRanges(ranges) {
  const set = newCharacterSet();
  for (let i = 0; i < ranges.length; i += 2) addRange(set, charCodeAt(ranges, i), charCodeAt(ranges, i + 1) + 1);
  return set;
}

/** @type {(CharacterSet, i64) => i64} */
function countBoundsUpTo(set, code) {
  return countItemsUpTo(set.items, set.count, code);
}

/** @type {(CharacterSet, i64) => bool} */
export function hasCharacter(set, code) {
  return (countBoundsUpTo(set, code) & 1) === 1;
}

/** @type {(CharacterSet, i64, i64) => bool} */
export function overlapsRange(set, start, end) {
  return hasCharacter(set, start) || countBoundsUpTo(set, start) !== countBoundsUpTo(set, end - 1);
}

/** @type {(CharacterSet, i64, i64) => bool} */
export function containsRange(set, start, end) {
  return hasCharacter(set, start) && countBoundsUpTo(set, start) === countBoundsUpTo(set, end - 1);
}

/** Compares code points, and not strings. @type {(CharacterSet, CharacterSet) => bool} */
export function areSetsEqual(a, b) {
  if (a.count !== b.count) return false;
  for (let i = 0; i < a.count; i++) if (getItem(a, i) !== getItem(b, i)) return false;
  return true;
}

/** @type {(CharacterSet) => i64} */
export function countCharacters(set) {
  let total = 0;
  for (let i = 0; i < set.count; i += 2) total += getItem(set, i + 1) - getItem(set, i);
  return total;
}

/**
 * Replaces the bounds at indices [from, to) with `count` uninitialised ones.
 * @type {(CharacterSet, i64, i64, i64) => void}
 */
function spliceBounds(set, from, to, count) {
  const tailCount = set.count - to;
  const newCount = from + count + tailCount;
  resizeVector(set, max(newCount, set.count));
  if (tailCount > 0) copy(set.items + 4 * (from + count), set.items + 4 * to, 4 * tailCount);
  set.count = newCount;
}

/** Adds or removes a range. @type {(CharacterSet, i64, i64, bool) => void} */
function assignRange(set, start, end, isMember) {
  if (start >= end) return;
  const from = countBoundsUpTo(set, start - 1);
  const to = countBoundsUpTo(set, end);
  // An odd index is inside a range. A bound is needed where the neighbouring membership differs from `isMember`.
  const startCount = i64((from & 1) !== i64(isMember));
  const endCount = i64((to & 1) !== i64(isMember));
  spliceBounds(set, from, to, startCount + endCount);
  if (startCount !== 0) store(i32, set.items, from, start);
  if (endCount !== 0) store(i32, set.items, from + startCount, end);
}

/** @type {(CharacterSet, i64, i64) => void} */
export function addRange(set, start, end) {
  assignRange(set, start, end, true);
}

/** @type {(CharacterSet, i64, i64) => void} */
export function removeRange(set, start, end) {
  assignRange(set, start, end, false);
}

/** @type {(CharacterSet, i64) => void} */
export function addCharacter(set, code) {
  addRange(set, code, code + 1);
}

/** Adds the code points of `other`, but not its strings. @type {(CharacterSet, CharacterSet) => void} */
export function addCharacters(set, other) {
  for (let i = 0; i < other.count; i += 2) addRange(set, getItem(other, i), getItem(other, i + 1));
}

/** A new set of the code points that are not in `set`. @type {(CharacterSet) => CharacterSet} */
export function newComplement(set) {
  const result = newRangeSet(0, CODE_POINT_COUNT);
  subtractSet(result, set);
  return result;
}

/** @type {() => ClassString} */
export function newClassString() {
  return allocate(sizeOf(ClassString));
}

/** @type {(CharacterSet, ClassString) => void} */
export function addClassString(set, member) {
  if (member.count === 1) {
    addCharacter(set, getItem(member, 0));
    return;
  }
  member.next = set.strings;
  set.strings = member;
  set.mayContainStrings = true;
}

/** @type {(CharacterSet, ClassString) => bool} */
function hasClassString(set, member) {
  for (let other = set.strings; other !== 0; other = other.next) {
    let i = 0;
    while (i < member.count && i < other.count && getItem(member, i) === getItem(other, i)) i++;
    if (i === member.count && i === other.count) return true;
  }
  return false;
}

/** Keeps the strings whose membership of `other` is `isMember`. @type {(CharacterSet, CharacterSet, bool) => void} */
function filterClassStrings(set, other, isMember) {
  let member = set.strings;
  set.strings = 0;
  while (member !== 0) {
    const next = member.next;
    if (i64(hasClassString(other, member)) === i64(isMember)) addClassString(set, member);
    member = next;
  }
}

/** Moves the strings out of `other`. @type {(CharacterSet, CharacterSet) => void} */
export function uniteSet(set, other) {
  addCharacters(set, other);
  while (other.strings !== 0) {
    const member = other.strings;
    other.strings = member.next;
    addClassString(set, member);
  }
  set.mayContainStrings ||= other.mayContainStrings;
}

/** @type {(CharacterSet, CharacterSet) => void} */
export function subtractSet(set, other) {
  for (let i = 0; i < other.count; i += 2) removeRange(set, getItem(other, i), getItem(other, i + 1));
  filterClassStrings(set, other, false);
}

/** @type {(CharacterSet, CharacterSet) => void} */
export function intersectSet(set, other) {
  subtractSet(set, newComplement(other));
  filterClassStrings(set, other, true);
  set.mayContainStrings &&= other.mayContainStrings;
}

/**
 * Adds `target + i` for each member `source + i` that a rule covers.
 * @type {(CharacterSet, CaseRule, i64, i64) => void}
 */
function addMappedCharacters(set, rule, source, target) {
  const length = rule.length;
  if (!overlapsRange(set, source, source + length) || containsRange(set, target, target + length)) return;
  for (let i = 0; i < length; i += rule.stride) if (hasCharacter(set, source + i)) addCharacter(set, target + i);
}

/** @type {(CharacterSet, bool) => void} */
function addAsciiCaseVariants(set, isUnicode) {
  const caseOffset = char("a") - char("A");
  const letters = newCharacterSet();
  for (let i = 0; i < set.count; i += 2) {
    const start = getItem(set, i);
    const end = getItem(set, i + 1);
    addRange(letters, max(start, char("A")) + caseOffset, min(end, char("Z") + 1) + caseOffset);
    addRange(letters, max(start, char("a")) - caseOffset, min(end, char("z") + 1) - caseOffset);
  }
  addCharacters(set, letters);
  if (isUnicode && hasCharacter(set, char("s"))) addCharacter(set, LONG_S);
  if (isUnicode && hasCharacter(set, char("k"))) addCharacter(set, KELVIN_SIGN);
}

/** Adds every character that has the same canonical form as a member. @type {(CharacterSet, bool) => void} */
export function addCaseVariants(set, isUnicode) {
  if (!overlapsRange(set, ASCII_COUNT, CODE_POINT_COUNT)) {
    addAsciiCaseVariants(set, isUnicode);
    return;
  }
  const rules = getCanonicalizationRules(isUnicode);
  const end = rules.data + rules.length;
  for (let rule = CaseRule(rules.data); rule !== end; rule += CASE_RULE_BYTES) {
    addMappedCharacters(set, rule, rule.start, rule.start + rule.delta);
  }
  for (let rule = CaseRule(rules.data); rule !== end; rule += CASE_RULE_BYTES) {
    addMappedCharacters(set, rule, rule.start + rule.delta, rule.start);
  }
}
