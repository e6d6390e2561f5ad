// `match`, `replace` and `split` for an unmodified RegExp, which need no `exec` call and no result objects.

import { append, call, forward, toString } from "jsvm:intrinsics";
import {
  advanceStringIndex, collectMatches, countMatches, executePattern, findNextMatch, getGroupEnd, getGroupStart,
  restoreMatch, sliceGroup,
} from "../../core/regexp/execution.js";
import {
  EITHER_UNICODE, GLOBAL, STICKY, getGroupCount, hasGroupNames, hasPatternFlag,
} from "../../core/regexp/pattern.js";
import { appendSlice, appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { indexOfString } from "../../core/string/string-search.js";
import { sliceString } from "../../core/string/strings.js";
import {
  MAY_DESCRIBE_GROUPS, PATTERN, createGroupsObject, createMatchResult, getCapture, matchAtLastIndex, recordMatch,
} from "./state.js";
import { appendSubstitution } from "./substitution.js";

/** A global operation starts at index 0, and leaves `lastIndex` at 0. */
function findFirstMatch(regexp, subject) {
  const pattern = regexp[PATTERN];
  if (!hasPatternFlag(pattern, GLOBAL)) return matchAtLastIndex(regexp, subject);
  regexp.lastIndex = 0;
  return executePattern(pattern, subject, 0, hasPatternFlag(pattern, STICKY));
}

export function matchDirectly(regexp, subject) {
  if (!findFirstMatch(regexp, subject)) return null;
  const pattern = regexp[PATTERN];
  if (!hasPatternFlag(pattern, GLOBAL)) return createMatchResult(regexp, subject);
  const matches = [];
  do {
    recordMatch(pattern, subject);
    append(matches, sliceGroup(subject, 0));
  } while (findNextMatch(pattern, subject));
  return matches;
}

function listCaptures(pattern, subject) {
  const captures = [];
  for (let group = 0; group <= getGroupCount(pattern); group++) append(captures, getCapture(subject, group));
  return captures;
}

export function replaceWithTemplate(regexp, subject, template) {
  if (!findFirstMatch(regexp, subject)) return subject;
  const pattern = regexp[PATTERN];
  const hasDollar = indexOfString(template, "$", 0) >= 0;
  const usesNames = regexp[MAY_DESCRIBE_GROUPS] && hasGroupNames(pattern) && indexOfString(template, "$<", 0) >= 0;
  const builder = newBuilder();
  let copied = 0;
  do {
    recordMatch(pattern, subject);
    const start = getGroupStart(0);
    appendSlice(builder, subject, copied, start);
    copied = getGroupEnd(0);
    if (hasDollar) {
      const groups = usesNames ? createGroupsObject(pattern, listCaptures(pattern, subject)) : undefined;
      appendSubstitution(builder, template, subject, start, copied, undefined, getGroupCount(pattern), groups);
    } else {
      appendString(builder, template);
    }
  } while (hasPatternFlag(pattern, GLOBAL) && findNextMatch(pattern, subject));
  appendSlice(builder, subject, copied, subject.length);
  return finishBuilder(builder);
}

/** Each call here may get its own copy of `replacer`, so there are only two. */
function callReplacer(replacer, pattern, subject, hasNames) {
  const groupCount = getGroupCount(pattern);
  const start = getGroupStart(0);
  if (groupCount === 0) return replacer(sliceGroup(subject, 0), start, subject);
  const match = sliceGroup(subject, 0);
  const first = getCapture(subject, 1);
  const second = groupCount > 1 ? getCapture(subject, 2) : start;
  const third = groupCount > 2 ? getCapture(subject, 3) : groupCount === 2 ? start : subject;
  const rest = [];
  for (let group = 4; group <= groupCount; group++) append(rest, getCapture(subject, group));
  if (groupCount > 2) append(rest, start);
  if (groupCount > 1) append(rest, subject);
  if (hasNames) append(rest, createGroupsObject(pattern, listCaptures(pattern, subject)));
  return call(forwardToReplacer, { replacer, match, first, second, third }, ...rest);
}

/**
 * The leading arguments are not in the list, so that inference knows that none of them is the groups object.
 * @inline
 */
function forwardToReplacer() {
  return forward(this.replacer, undefined, this.match, this.first, this.second, this.third);
}

/** All matches are found before the first call, since `replacer` may use the same RegExp. */
export function replaceWithFunction(regexp, subject, replacer) {
  if (!findFirstMatch(regexp, subject)) return subject;
  const pattern = regexp[PATTERN];
  const hasNames = regexp[MAY_DESCRIBE_GROUPS] && hasGroupNames(pattern);
  const matches = collectMatches(pattern, subject, hasPatternFlag(pattern, GLOBAL));
  const matchCount = countMatches(matches);
  restoreMatch(matches, matchCount - 1);
  recordMatch(pattern, subject);
  const builder = newBuilder();
  let copied = 0;
  for (let i = 0; i < matchCount; i++) {
    restoreMatch(matches, i);
    appendSlice(builder, subject, copied, getGroupStart(0));
    copied = getGroupEnd(0);
    appendString(builder, toString(callReplacer(replacer, pattern, subject, hasNames)));
  }
  appendSlice(builder, subject, copied, subject.length);
  return finishBuilder(builder);
}

export function splitDirectly(pattern, subject, maxCount) {
  const parts = [];
  if (maxCount === 0 || (subject === "" && executePattern(pattern, subject, 0, true))) return parts;
  let copied = 0;
  let index = 0;
  while (
    index < subject.length &&
    executePattern(pattern, subject, index, false) &&
    getGroupStart(0) < subject.length
  ) {
    recordMatch(pattern, subject);
    if (getGroupEnd(0) === copied) {
      index = advanceStringIndex(subject, index, hasPatternFlag(pattern, EITHER_UNICODE));
      continue;
    }
    append(parts, sliceString(subject, copied, getGroupStart(0)));
    for (let group = 1; group <= getGroupCount(pattern) && parts.length < maxCount; group++) {
      append(parts, getCapture(subject, group));
    }
    if (parts.length === maxCount) return parts;
    index = copied = getGroupEnd(0);
  }
  append(parts, sliceString(subject, copied, subject.length));
  return parts;
}
