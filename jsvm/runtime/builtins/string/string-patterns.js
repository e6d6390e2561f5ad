// Splitting and replacing, where the pattern is a string. Any other pattern is an object that does the work itself.

import { NULLISH, OBJECT, append, call, isKind, toString, typeError } from "jsvm:intrinsics";
import { toMaxCount } from "../../conversions.js";
import { appendSlice, appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { appendLeadingParts } from "../../core/string/splitting.js";
import { indexOfString } from "../../core/string/string-search.js";
import { sliceString } from "../../core/string/strings.js";
import { createRegExpFromValue, isRegExp } from "../regexp/regexp.js";
import { appendSubstitution } from "../regexp/substitution.js";

/** The method by which a pattern takes over an operation, or undefined. */
export function getPatternMethod(pattern, symbol) {
  return isKind(pattern, OBJECT) ? (pattern[symbol] ?? undefined) : undefined;
}

export function toSearchString(pattern) {
  if (isRegExp(pattern)) throw typeError("First argument must not be a regular expression");
  return toString(pattern);
}

export function requireGlobalPattern(pattern) {
  if (!isRegExp(pattern)) return;
  const flags = pattern.flags;
  if (isKind(flags, NULLISH) || indexOfString(toString(flags), "g", 0) < 0) {
    throw typeError("The regular expression must have the flag g");
  }
}

/** `match`, `matchAll` and `search`, which make a RegExp with `flags` of a pattern that lacks the method. @inline */
export function callMatchMethod(symbol, pattern, subject, flags) {
  // Two calls, so that a pattern that is a RegExp or undefined does not link the pattern compiler.
  if (!isKind(pattern, OBJECT)) return matchWithNewRegExp(symbol, pattern, toString(subject), flags);
  const method = getPatternMethod(pattern, symbol);
  if (method !== undefined) return call(method, pattern, subject);
  return matchWithNewRegExp(symbol, pattern, toString(subject), flags);
}

/** @inline */
function matchWithNewRegExp(symbol, pattern, text, flags) {
  return createRegExpFromValue(pattern, flags)[symbol](text);
}

/** @inline */
export function splitString(text, separator, limit) {
  const maxCount = toMaxCount(limit);
  const parts = [];
  let start = maxCount > 0 ? 0 : -1;
  if (separator !== undefined) start = appendLeadingParts(parts, text, toString(separator), maxCount);
  if (start >= 0) append(parts, sliceString(text, start, text.length));
  return parts;
}

export function replaceString(text, pattern, replacement, replacesAll) {
  const template = typeof replacement === "function" ? "" : toString(replacement);
  let found = indexOfString(text, pattern, 0);
  if (found < 0) return text;
  const hasDollar = indexOfString(template, "$", 0) >= 0;
  const builder = newBuilder();
  let copied = 0;
  while (found >= 0) {
    appendSlice(builder, text, copied, found);
    copied = found + pattern.length;
    if (typeof replacement === "function") appendString(builder, toString(replacement(pattern, found, text)));
    else if (hasDollar) appendSubstitution(builder, template, text, found, copied, pattern, 0, undefined);
    else appendString(builder, template);
    const next = copied > found ? copied : found + 1;
    found = replacesAll && next <= text.length ? indexOfString(text, pattern, next) : -1;
  }
  appendSlice(builder, text, copied, text.length);
  return finishBuilder(builder);
}
