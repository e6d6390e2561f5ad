// The Symbol methods step by step as the standard has them, for subclasses, modified RegExps and other receivers.

import { NULL, OBJECT, append, call, construct, isKind, math, toString, typeError } from "jsvm:intrinsics";
import { toInteger, toLength, toMaxCount } from "../../conversions.js";
import { advanceStringIndex } from "../../core/regexp/execution.js";
import { appendSlice, appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { indexOfString } from "../../core/string/string-search.js";
import { sliceString } from "../../core/string/strings.js";
import { toObject } from "../../operators.js";
import { sameValue } from "../object/descriptors.js";
import { createMatchResult, getPattern, matchAtLastIndex } from "./state.js";
import { appendSubstitution } from "./substitution.js";

export function hasFlagLetter(flags, letter) {
  return indexOfString(flags, letter, 0) >= 0;
}

export function hasUnicodeFlag(flags) {
  return hasFlagLetter(flags, "u") || hasFlagLetter(flags, "v");
}

/** The standard's RegExpBuiltinExec. `regexp` must be a RegExp. */
export function executeBuiltin(regexp, subject) {
  return matchAtLastIndex(regexp, subject) ? createMatchResult(regexp, subject) : null;
}

/** The standard's RegExpExec, given the value of `regexp.exec`. */
export function executeMethod(regexp, exec, subject) {
  if (typeof exec !== "function") {
    getPattern(regexp);
    return executeBuiltin(regexp, subject);
  }
  const result = call(exec, regexp, subject);
  if (!isKind(result, OBJECT | NULL)) throw typeError("The result of exec must be an object or null");
  return result;
}

/** Steps past an empty match. */
export function advanceLastIndex(regexp, subject, isUnicode) {
  const index = toLength(regexp.lastIndex);
  regexp.lastIndex = index < subject.length ? advanceStringIndex(subject, index, isUnicode) : index + 1;
}

/** @cold */
export function matchGenerically(regexp, subject) {
  const flags = toString(regexp.flags);
  if (!hasFlagLetter(flags, "g")) return executeMethod(regexp, regexp.exec, subject);
  regexp.lastIndex = 0;
  const matches = [];
  for (let result; (result = executeMethod(regexp, regexp.exec, subject)) !== null;) {
    const matched = toString(result[0]);
    append(matches, matched);
    if (matched === "") advanceLastIndex(regexp, subject, hasUnicodeFlag(flags));
  }
  return matches.length === 0 ? null : matches;
}

function collectResults(regexp, subject) {
  const flags = toString(regexp.flags);
  const isGlobal = hasFlagLetter(flags, "g");
  if (isGlobal) regexp.lastIndex = 0;
  const results = [];
  for (let result; (result = executeMethod(regexp, regexp.exec, subject)) !== null;) {
    append(results, result);
    if (!isGlobal) break;
    if (toString(result[0]) === "") advanceLastIndex(regexp, subject, hasUnicodeFlag(flags));
  }
  return results;
}

/** `replacement` is a function or a string. @cold */
export function replaceGenerically(regexp, subject, replacement) {
  const results = collectResults(regexp, subject);
  const builder = newBuilder();
  let copied = 0;
  for (let i = 0; i < results.length; i++) {
    const result = results[i];
    const groupCount = math("max", toLength(result.length) - 1, 0);
    const matched = toString(result[0]);
    const start = math("max", math("min", toInteger(result.index), subject.length), 0);
    const end = start + matched.length;
    const captures = [matched];
    for (let group = 1; group <= groupCount; group++) {
      const capture = result[group];
      append(captures, capture === undefined ? undefined : toString(capture));
    }
    const text = computeReplacement(replacement, subject, start, end, captures, result.groups);
    if (start < copied) continue;
    appendSlice(builder, subject, copied, start);
    appendString(builder, text);
    copied = end;
  }
  appendSlice(builder, subject, copied, subject.length);
  return finishBuilder(builder);
}

function computeReplacement(replacement, subject, start, end, captures, groups) {
  if (typeof replacement === "function") {
    const parameters = [];
    for (let i = 0; i < captures.length; i++) append(parameters, captures[i]);
    append(parameters, start);
    append(parameters, subject);
    if (groups !== undefined) append(parameters, groups);
    return toString(call(replacement, undefined, ...parameters));
  }
  const builder = newBuilder();
  const groupsObject = groups === undefined ? undefined : toObject(groups);
  appendSubstitution(builder, replacement, subject, start, end, captures, captures.length - 1, groupsObject);
  return finishBuilder(builder);
}

/** @cold */
export function searchGenerically(regexp, subject) {
  const previous = regexp.lastIndex;
  if (!sameValue(previous, 0)) regexp.lastIndex = 0;
  const result = executeMethod(regexp, regexp.exec, subject);
  if (!sameValue(regexp.lastIndex, previous)) regexp.lastIndex = previous;
  return result === null ? -1 : result.index;
}

/** @cold */
export function splitGenerically(regexp, constructor, subject, limit) {
  const flags = toString(regexp.flags);
  const splitter = construct(constructor, constructor, regexp, hasFlagLetter(flags, "y") ? flags : flags + "y");
  const maxCount = toMaxCount(limit);
  const parts = [];
  if (maxCount === 0 || (subject === "" && executeMethod(splitter, splitter.exec, subject) !== null)) return parts;
  let copied = 0;
  let index = 0;
  while (index < subject.length) {
    splitter.lastIndex = index;
    const result = executeMethod(splitter, splitter.exec, subject);
    const end = result === null ? copied : math("min", toLength(splitter.lastIndex), subject.length);
    if (end === copied) {
      index = advanceStringIndex(subject, index, hasUnicodeFlag(flags));
      continue;
    }
    append(parts, sliceString(subject, copied, index));
    if (parts.length === maxCount) return parts;
    const length = toLength(result.length);
    for (let group = 1; group < length; group++) {
      append(parts, result[group]);
      if (parts.length === maxCount) return parts;
    }
    index = copied = end;
  }
  append(parts, sliceString(subject, copied, subject.length));
  return parts;
}
