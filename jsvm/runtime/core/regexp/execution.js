// Runs a pattern, and gives the built-ins the groups of the current match.
//
// Matching calls no JavaScript, so one register file serves all patterns. It is valid until the next match.

import { STRING_SHAPE, StringCell } from "../cells.js";
import { allocate, allocateUninitializedBytes } from "../gc/heap.js";
import { pushReservedElement, reallocateElements } from "../object/elements.js";
import { isPrivateKey } from "../object/keys.js";
import { getPropertyAt, isSlotEmpty } from "../object/shapes.js";
import { sliceString } from "../string/strings.js";
import { splitsSurrogatePair } from "../string/surrogates.js";
import { newVector, pushItems } from "../vectors.js";
import { BACKTRACK_OVERFLOW, EITHER_UNICODE, MATCHED, MATCHER_SIGNATURE, Pattern, STICKY } from "./pattern.js";

const MIN_REGISTER_CAPACITY = 32;
/** Of a RegExp object: `lastIndex` and the two internal slots. */
const INITIAL_PROPERTY_COUNT = 3;

let matchRegisters = value(0);
let matchRegisterCapacity = i64(0);

/** The groups of a series of matches. It has the layout of an empty string, as a Pattern has. */
class MatchList extends StringCell {
  bounds = Vector;
  boundsPerMatch = i64;
}

/** @type {(i64) => void} @cold */
function reserveMatchRegisters(count) {
  const capacity = max(count, MIN_REGISTER_CAPACITY);
  matchRegisters = allocateUninitializedBytes(4 * capacity);
  matchRegisterCapacity = capacity;
}

/**
 * Finds the first match that starts at `index`, or unless `isSticky` after it. `index` is at most the subject's length.
 * @type {(string, string, i64, bool) => bool}
 */
export function executePattern(handle, subject, index, isSticky) {
  const pattern = Pattern(handle);
  let start = index;
  if (unlikely((pattern.flags & EITHER_UNICODE) !== 0) && splitsSurrogatePair(subject, start)) start--;
  const lastStart = min(subject.length - pattern.minLength, min(pattern.maxStart, isSticky ? start : subject.length));
  start = max(start, subject.length - pattern.maxEndDistance);
  if (start > lastStart) return false;
  if (unlikely(pattern.registerCount > matchRegisterCapacity)) reserveMatchRegisters(pattern.registerCount);
  const matcher = subject.wide === 0 ? pattern.narrowMatcher : pattern.wideMatcher;
  const result = callPointer(MATCHER_SIGNATURE, matcher, pattern, subject, start, lastStart, matchRegisters);
  keepAlive(pattern);
  keepAlive(subject);
  if (result === BACKTRACK_OVERFLOW) throw rangeError("Maximum call stack size exceeded");
  return result === MATCHED;
}

/** -1 if the group did not participate. Group 0 is the whole match. @type {(i64) => i64} @readonly @inline */
export function getGroupStart(group) {
  return load(i32, matchRegisters, 2 * group);
}

/** @type {(i64) => i64} @readonly @inline */
export function getGroupEnd(group) {
  return load(i32, matchRegisters, 2 * group + 1);
}

/** The empty string if the group did not participate. @type {(string, i64) => string} @readonly @allocates */
export function sliceGroup(subject, group) {
  return sliceString(subject, getGroupStart(group), getGroupEnd(group));
}

/**
 * Fills the empty array `result` with the groups before `lastGroup`, and leaves capacity for that one. Inference
 * doesn't model this function, so the caller appends the last group.
 * @type {(ArrayCell, string, i64) => void}
 */
export function appendLeadingGroups(result, subject, lastGroup) {
  reallocateElements(result, lastGroup + 1);
  for (let group = 0; group < lastGroup; group++) {
    pushReservedElement(result, getGroupStart(group) < 0 ? undefined : value(sliceGroup(subject, group)));
  }
}

/** The standard's AdvanceStringIndex. @type {(string, i64, bool) => i64} @pure */
export function advanceStringIndex(subject, index, isUnicode) {
  return isUnicode && splitsSurrogatePair(subject, index + 1) ? index + 2 : index + 1;
}

/** Finds the match after the current one, as a global pattern does. @type {(string, string) => bool} */
export function findNextMatch(handle, subject) {
  const flags = Pattern(handle).flags;
  let index = getGroupEnd(0);
  if (index === getGroupStart(0)) index = advanceStringIndex(subject, index, (flags & EITHER_UNICODE) !== 0);
  return index <= subject.length && executePattern(handle, subject, index, (flags & STICKY) !== 0);
}

/** Saves the current match, and with `includesRest` each later one. @type {(string, string, bool) => string} */
export function collectMatches(handle, subject, includesRest) {
  const list = MatchList(allocate(sizeOf(MatchList)));
  list.shape = STRING_SHAPE;
  list.bounds = newVector();
  list.boundsPerMatch = 2 * (Pattern(handle).groupCount + 1);
  do pushItems(list.bounds, matchRegisters, list.boundsPerMatch);
  while (includesRest && findNextMatch(handle, subject));
  return list;
}

/** @type {(string) => i64} @readonly */
export function countMatches(handle) {
  return MatchList(handle).bounds.count / MatchList(handle).boundsPerMatch;
}

/** Makes a saved match the current one. @type {(string, i64) => void} */
export function restoreMatch(handle, index) {
  const list = MatchList(handle);
  const bounds = list.bounds.items + 4 * index * list.boundsPerMatch;
  for (let group = 0; 2 * group < list.boundsPerMatch; group++)
    store(i64, matchRegisters, group, load(i64, bounds, group));
}

/**
 * Whether a RegExp object has an own property other than `lastIndex` and its private ones.
 * @type {(ObjectCell) => bool} @readonly @hot
 */
export function hasAddedProperties(regexp) {
  const shape = regexp.shape;
  if (shape.count <= INITIAL_PROPERTY_COUNT) return false;
  let count = 0;
  for (let position = 0; position < shape.count; position++) {
    const property = getPropertyAt(shape, position);
    if (!isPrivateKey(property.key)) count += i64(property.key !== hole && !isSlotEmpty(regexp, property));
  }
  return count > 1;
}
