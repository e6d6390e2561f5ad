// The internal slots of a RegExp object, and the results of matching with it.

import {
  DATA_FLAGS, OBJECT, WRITABLE, append, define, isKind, newObject, privateName, typeError,
} from "jsvm:intrinsics";
import { toLength } from "../../conversions.js";
import {
  appendLeadingGroups, executePattern, getGroupEnd, getGroupStart, sliceGroup,
} from "../../core/regexp/execution.js";
import {
  GLOBAL, HAS_INDICES, STICKY, getGroupCount, getGroupName, hasGroupNames, hasPatternFlag,
} from "../../core/regexp/pattern.js";

/** The core's Pattern record, which inference takes for a string. */
export const PATTERN = privateName("pattern");
/** False if the pattern has neither named groups nor the flag d. Inference can then drop the code for both. */
export const MAY_DESCRIBE_GROUPS = privateName("mayDescribeGroups");

// Where the last successful match started. The legacy properties, such as `RegExp.$1`, repeat that match, so recording
// it is cheap.
let lastPattern = undefined;
let lastSubject = "";
let lastStart = 0;
let legacyInput = "";

/** All RegExp objects are allocated here, so that they share one layout and the methods are not cloned for each. */
export function allocateRegExp(prototype, pattern, mayDescribeGroups) {
  const regexp = newObject(prototype);
  define(regexp, "lastIndex", 0, WRITABLE);
  define(regexp, PATTERN, pattern, WRITABLE);
  define(regexp, MAY_DESCRIBE_GROUPS, mayDescribeGroups, WRITABLE);
  return regexp;
}

export function isRegExpObject(value) {
  return isKind(value, OBJECT) && PATTERN in value;
}

export function getPattern(regexp) {
  if (!isRegExpObject(regexp)) throw typeError("RegExp.prototype method called on an incompatible receiver");
  return regexp[PATTERN];
}

/** Records the current match as the last one. */
export function recordMatch(pattern, subject) {
  lastPattern = pattern;
  lastSubject = legacyInput = subject;
  lastStart = getGroupStart(0);
}

/** Makes the last match the current one. Returns its pattern, or undefined if there has been none. */
export function repeatLastMatch() {
  if (lastPattern !== undefined) executePattern(lastPattern, lastSubject, lastStart, true);
  return lastPattern;
}

export function getLastSubject() {
  return lastSubject;
}

export function getLegacyInput() {
  return legacyInput;
}

export function setLegacyInput(text) {
  legacyInput = text;
}

/** Matches from `lastIndex` and updates it. On success, the core holds the groups of the current match. */
export function matchAtLastIndex(regexp, subject) {
  const lastIndex = regexp.lastIndex;
  const index = typeof lastIndex === "number" && lastIndex === lastIndex >>> 0 ? lastIndex : toLength(lastIndex);
  const pattern = regexp[PATTERN];
  const usesLastIndex = hasPatternFlag(pattern, GLOBAL | STICKY);
  const start = usesLastIndex ? index : 0;
  const isMatch = start <= subject.length && executePattern(pattern, subject, start, hasPatternFlag(pattern, STICKY));
  if (usesLastIndex) regexp.lastIndex = isMatch ? getGroupEnd(0) : 0;
  if (isMatch) recordMatch(pattern, subject);
  return isMatch;
}

/** The text of a group of the current match, or undefined if it did not participate. */
export function getCapture(subject, group) {
  return getGroupStart(group) < 0 ? undefined : sliceGroup(subject, group);
}

/** The current match as `exec` returns it. */
export function createMatchResult(regexp, subject) {
  const pattern = regexp[PATTERN];
  const result = [];
  define(result, "index", getGroupStart(0), DATA_FLAGS);
  define(result, "input", subject, DATA_FLAGS);
  define(result, "groups", undefined, DATA_FLAGS);
  appendLeadingGroups(result, subject, getGroupCount(pattern));
  append(result, getCapture(subject, getGroupCount(pattern)));
  const hasDetails = regexp[MAY_DESCRIBE_GROUPS] && (hasGroupNames(pattern) || hasPatternFlag(pattern, HAS_INDICES));
  if (hasDetails) describeGroups(pattern, result);
  return result;
}

/** @noinline */
function describeGroups(pattern, result) {
  result.groups = createGroupsObject(pattern, result);
  if (!hasPatternFlag(pattern, HAS_INDICES)) return;
  const indices = [];
  for (let group = 0; group <= getGroupCount(pattern); group++) {
    append(indices, getGroupStart(group) < 0 ? undefined : [getGroupStart(group), getGroupEnd(group)]);
  }
  define(indices, "groups", createGroupsObject(pattern, indices), DATA_FLAGS);
  define(result, "indices", indices, DATA_FLAGS);
}

/** Maps each group's name to its element of `values`. Undefined if no group has a name. @inline @noinline */
export function createGroupsObject(pattern, values) {
  if (!hasGroupNames(pattern)) return undefined;
  const groups = newObject(null);
  for (let group = 1; group <= getGroupCount(pattern); group++) {
    const name = getGroupName(pattern, group);
    // Of the groups that share a name, at most one participates.
    if (name !== "" && (values[group] !== undefined || !(name in groups))) groups[name] = values[group];
  }
  return groups;
}
