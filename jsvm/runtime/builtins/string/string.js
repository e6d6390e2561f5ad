// String. The methods convert their arguments and put positions in range; the core does the rest.

import { NULLISH, call, isKind, likely, math, rangeError, toNumber, toString, trap, typeError } from "jsvm:intrinsics";
import { toInteger, toLength } from "../../conversions.js";
import {
  appendCodePoint, appendCodeUnit, appendSlice, finishBuilder, newBuilder,
} from "../../core/string/string-builder.js";
import { toLowerCase, toUpperCase } from "../../core/string/string-case.js";
import {
  codePointAt, findTrimmedEnd, findTrimmedStart, indexOfLoneSurrogate, indexOfString, lastIndexOfString,
} from "../../core/string/string-search.js";
import {
  charCodeAt, characterAt, flatCharCodeAt, occursAt, repeatToLength, sliceString, stringFromCodeUnit,
} from "../../core/string/strings.js";
import { flattenString } from "../../core/string/ropes.js";
import { clampCount, resolveEnd, resolveIndex, resolveStart } from "../array/lists.js";
import { isUntailored } from "./locale.js";
import { compareInLocale, normalizeText } from "./unicode.js";
import { toObject } from "../../operators.js";
import { iterateString } from "./string-iterator.js";
import {
  callMatchMethod, getPatternMethod, replaceString, requireGlobalPattern, splitString, toSearchString,
} from "./string-patterns.js";
import { describeSymbol } from "../object/symbol.js";
import { PRIMITIVE_VALUE, newWrapper, unwrapPrimitive } from "../object/wrappers.js";

/** Up to this many characters, concatenation is faster than allocating a builder. */
const MAX_CONCATENATED_CHARACTERS = 3;

/** @callable */
export class String {
  /** @prototype constant */
  static [PRIMITIVE_VALUE] = "";

  constructor(value) {
    if (new.target === undefined && typeof value === "symbol") return describeSymbol(value);
    const text = arguments.length === 0 ? "" : toString(value);
    return new.target === undefined ? text : newWrapper(new.target.prototype, text);
  }

  static fromCharCode(code) {
    if (arguments.length > 0 && arguments.length <= MAX_CONCATENATED_CHARACTERS) {
      let text = stringFromCodeUnit(code & 0xffff);
      for (let i = 1; i < arguments.length; i++) text += stringFromCodeUnit(arguments[i] & 0xffff);
      return text;
    }
    const builder = newBuilder();
    for (let i = 0; i < arguments.length; i++) appendCodeUnit(builder, arguments[i] & 0xffff);
    return finishBuilder(builder);
  }

  static fromCodePoint(code) {
    if (arguments.length === 1 && typeof code === "number" && code === (code & 0xffff)) return stringFromCodeUnit(code);
    const builder = newBuilder();
    for (let i = 0; i < arguments.length; i++) {
      const point = toNumber(arguments[i]);
      if (point !== point >>> 0 || point > 0x10ffff) throw rangeError("Invalid code point");
      appendCodePoint(builder, point);
    }
    return finishBuilder(builder);
  }

  static raw(template) {
    const pieces = toObject(toObject(template).raw);
    const count = toLength(pieces.length);
    let text = "";
    for (let i = 0; i < count; i++) {
      text += toString(pieces[i]);
      if (i + 1 < count && i + 1 < arguments.length) text += toString(arguments[i + 1]);
    }
    return text;
  }

  at(position) {
    const text = coerceThis(this);
    const index = resolveIndex(position, text.length);
    return index >= 0 && index < text.length ? characterAt(text, index) : undefined;
  }

  charAt(position) {
    const text = coerceThis(this);
    const index = toInteger(position);
    return index >= 0 && index < text.length ? characterAt(text, index) : "";
  }

  charCodeAt(position) {
    const text = coerceThis(this);
    const index = toInteger(position);
    const flat = flattenString(text); // On its own, so that a loop can hoist it.
    // This way of writing NaN doesn't make inference expect a fraction.
    return likely(index >= 0) && likely(index < text.length) ? flatCharCodeAt(flat, index) : toNumber(undefined);
  }

  codePointAt(position) {
    const text = coerceThis(this);
    const index = toInteger(position);
    return index >= 0 && index < text.length ? codePointAt(text, index) : undefined;
  }

  /** @length 1 */
  concat() {
    let text = coerceThis(this);
    for (let i = 0; i < arguments.length; i++) text += toString(arguments[i]);
    return text;
  }

  /** @length 1 */
  endsWith(pattern, end) {
    const text = coerceThis(this);
    const suffix = toSearchString(pattern);
    const start = (end === undefined ? text.length : clampCount(end, text.length)) - suffix.length;
    return start >= 0 && occursAt(text, suffix, start);
  }

  /** @length 1 */
  includes(pattern, position) {
    const text = coerceThis(this);
    return indexOfString(text, toSearchString(pattern), clampPosition(text, position)) >= 0;
  }

  /** @length 1 */
  indexOf(pattern, position) {
    const text = coerceThis(this);
    return indexOfString(text, toString(pattern), clampPosition(text, position));
  }

  isWellFormed() {
    return indexOfLoneSurrogate(coerceThis(this), 0) < 0;
  }

  /** @length 1 */
  lastIndexOf(pattern, position) {
    const text = coerceThis(this);
    const part = toString(pattern);
    const last = toNumber(position);
    return lastIndexOfString(text, part, last < text.length ? clampCount(last, text.length) : text.length);
  }

  /** @prototype constant */
  static length = 0;

  /** @inline @length 1 */
  localeCompare(other, locales, options) {
    const text = coerceThis(this);
    const that = toString(other);
    return compareInLocale(text, that, locales, options);
  }

  match(pattern) {
    requireSubject(this);
    return callMatchMethod(Symbol.match, pattern, this, "");
  }

  matchAll(pattern) {
    requireSubject(this);
    requireGlobalPattern(pattern);
    return callMatchMethod(Symbol.matchAll, pattern, this, "g");
  }

  /** @inline */
  normalize(form = "NFC") {
    return normalizeText(coerceThis(this), toString(form));
  }

  /** @length 1 */
  padEnd(length, filler) {
    const text = coerceThis(this);
    return text + makePadding(text, length, filler);
  }

  /** @length 1 */
  padStart(length, filler) {
    const text = coerceThis(this);
    return makePadding(text, length, filler) + text;
  }

  repeat(count) {
    const text = coerceThis(this);
    const times = toInteger(count);
    if (times < 0 || times === Infinity) throw rangeError("Invalid count value");
    return repeatToLength(text, times * text.length);
  }

  replace(pattern, replacement) {
    requireSubject(this);
    const method = getPatternMethod(pattern, Symbol.replace);
    if (method !== undefined) return call(method, pattern, this, replacement);
    return replaceString(toString(this), toString(pattern), replacement, false);
  }

  replaceAll(pattern, replacement) {
    requireSubject(this);
    requireGlobalPattern(pattern);
    const method = getPatternMethod(pattern, Symbol.replace);
    if (method !== undefined) return call(method, pattern, this, replacement);
    return replaceString(toString(this), toString(pattern), replacement, true);
  }

  search(pattern) {
    requireSubject(this);
    return callMatchMethod(Symbol.search, pattern, this, "");
  }

  slice(start, end) {
    const text = coerceThis(this);
    return sliceString(text, resolveStart(start, text.length), resolveEnd(end, text.length));
  }

  /** @inline */
  split(separator, limit) {
    requireSubject(this);
    const method = getPatternMethod(separator, Symbol.split);
    if (method !== undefined) return call(method, separator, this, limit);
    return splitString(toString(this), separator, limit);
  }

  /** @length 1 */
  startsWith(pattern, position) {
    const text = coerceThis(this);
    const prefix = toSearchString(pattern);
    const start = clampPosition(text, position);
    return start + prefix.length <= text.length && occursAt(text, prefix, start);
  }

  substr(start, length) {
    const text = coerceThis(this);
    const first = resolveStart(start, text.length);
    const end = length === undefined ? text.length : first + clampCount(length, text.length - first);
    return sliceString(text, first, end);
  }

  substring(start, end) {
    const text = coerceThis(this);
    const from = clampPosition(text, start);
    const to = end === undefined ? text.length : clampCount(end, text.length);
    return sliceString(text, math("min", from, to), math("max", from, to));
  }

  toString() {
    return getThisString(this);
  }

  valueOf() {
    return getThisString(this);
  }

  toWellFormed() {
    const text = coerceThis(this);
    const builder = newBuilder();
    let copied = 0;
    for (let lone = indexOfLoneSurrogate(text, 0); lone >= 0; lone = indexOfLoneSurrogate(text, copied)) {
      appendSlice(builder, text, copied, lone);
      appendCodeUnit(builder, 0xfffd);
      copied = lone + 1;
    }
    appendSlice(builder, text, copied, text.length);
    return finishBuilder(builder);
  }

  trim() {
    const text = coerceThis(this);
    return sliceString(text, findTrimmedStart(text), findTrimmedEnd(text));
  }

  /** @prototype */
  static trimStart = trimStart;
  /** @prototype */
  static trimLeft = trimStart;
  /** @prototype */
  static trimEnd = trimEnd;
  /** @prototype */
  static trimRight = trimEnd;

  /** @inline @length 0 */
  toLocaleLowerCase(locales) {
    const text = coerceThis(this);
    if (!isUntailored(locales)) trap("Intl");
    return toLowerCase(text);
  }

  /** @inline @length 0 */
  toLocaleUpperCase(locales) {
    const text = coerceThis(this);
    if (!isUntailored(locales)) trap("Intl");
    return toUpperCase(text);
  }

  toLowerCase() {
    return toLowerCase(coerceThis(this));
  }

  toUpperCase() {
    return toUpperCase(coerceThis(this));
  }

  /** @inline */
  [Symbol.iterator]() {
    return iterateString(coerceThis(this));
  }

  anchor(name) {
    return wrapInElement(coerceThis(this), "a", formatAttribute("name", name));
  }

  big() {
    return wrapInElement(coerceThis(this), "big", "");
  }

  blink() {
    return wrapInElement(coerceThis(this), "blink", "");
  }

  bold() {
    return wrapInElement(coerceThis(this), "b", "");
  }

  fixed() {
    return wrapInElement(coerceThis(this), "tt", "");
  }

  fontcolor(color) {
    return wrapInElement(coerceThis(this), "font", formatAttribute("color", color));
  }

  fontsize(size) {
    return wrapInElement(coerceThis(this), "font", formatAttribute("size", size));
  }

  italics() {
    return wrapInElement(coerceThis(this), "i", "");
  }

  link(href) {
    return wrapInElement(coerceThis(this), "a", formatAttribute("href", href));
  }

  small() {
    return wrapInElement(coerceThis(this), "small", "");
  }

  strike() {
    return wrapInElement(coerceThis(this), "strike", "");
  }

  sub() {
    return wrapInElement(coerceThis(this), "sub", "");
  }

  sup() {
    return wrapInElement(coerceThis(this), "sup", "");
  }
}

function trimStart() {
  const text = coerceThis(this);
  return sliceString(text, findTrimmedStart(text), text.length);
}

function trimEnd() {
  const text = coerceThis(this);
  return sliceString(text, 0, findTrimmedEnd(text));
}

function getThisString(value) {
  const text = unwrapPrimitive(value);
  if (typeof text === "string") return text;
  throw typeError("String.prototype method requires that 'this' be a String");
}

function requireSubject(value) {
  if (isKind(value, NULLISH)) throw typeError("String.prototype method called on null or undefined");
}

function coerceThis(value) {
  if (typeof value === "string") return value;
  requireSubject(value);
  return toString(value);
}

function clampPosition(text, position) {
  return position === undefined ? 0 : clampCount(position, text.length);
}

function makePadding(text, length, filler) {
  const missing = toInteger(length) - text.length;
  if (missing <= 0) return "";
  const unit = filler === undefined ? " " : toString(filler);
  return unit.length === 0 ? "" : repeatToLength(unit, missing);
}

function formatAttribute(name, value) {
  return ` ${name}="${replaceString(toString(value), '"', "&quot;", true)}"`;
}

function wrapInElement(text, tag, attributes) {
  return `<${tag}${attributes}>${text}</${tag}>`;
}
