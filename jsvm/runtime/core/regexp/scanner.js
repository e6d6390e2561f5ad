// The parser's state, and the lexical grammar of patterns: escapes, numbers and group names.

import { checkStack } from "../host/stack.js";
import { appendCodePoint, finishBuilder, newBuilder } from "../string/string-builder.js";
import { codePointAt, codeUnitCount, indexOfCodeUnit } from "../string/string-search.js";
import { charCodeAt } from "../string/strings.js";
import { combineSurrogates, isLeadSurrogate, isTrailSurrogate } from "../string/surrogates.js";
import { CODE_POINT_COUNT, hasCharacter } from "./character-sets.js";
import { UNBOUNDED } from "./pattern.js";
import { findUnicodeProperty } from "./properties.js";

export const END_OF_PATTERN = -1;
const MAX_PATTERN_DEPTH = 1000;
const ZERO_WIDTH_NON_JOINER = 0x200c;
const ZERO_WIDTH_JOINER = 0x200d;

export class PatternParser {
  source = string;
  index = i64;
  /** The flags at `index`, with the enclosing groups' modifiers applied. */
  flags = i64;
  /** How many groups and classes enclose `index`. */
  depth = i64;
  /** The capturing groups opened so far, and in the whole pattern. */
  groupCount = i64;
  totalGroupCount = i64;
  /** As in Pattern. It is not 0 if any group has a name, even a later group. */
  groupNames = ptr;
  /** The innermost disjunction that is being parsed. */
  disjunction = OpenDisjunction;
  /** The tables of properties.js. Each may be empty if the flags rule out its use. */
  characterProperties = string;
  stringProperties = string;
  /** The backreferences by name, linked through `firstChild`. */
  namedReferences = PatternNode;
  /** With the flag u or v. */
  isUnicode = bool;
  hasBackreferences = bool;
  /** Whether the innermost lookaround that encloses `index` is a lookbehind. */
  isBackward = bool;
}

/** The code unit at `offset` from the current index, or END_OF_PATTERN. @type {(PatternParser, i64) => i64} */
export function peekUnit(parser, offset) {
  const index = parser.index + offset;
  return index < parser.source.length ? charCodeAt(parser.source, index) : END_OF_PATTERN;
}

/** Consumes the next code unit if it is `unit`. @type {(PatternParser, i64) => bool} */
export function acceptUnit(parser, unit) {
  if (peekUnit(parser, 0) !== unit) return false;
  parser.index++;
  return true;
}

/** Consumes a code point or a code unit, or returns END_OF_PATTERN. @type {(PatternParser, bool) => i64} */
export function readCharacter(parser, isCodePoint) {
  if (parser.index >= parser.source.length) return END_OF_PATTERN;
  const code = isCodePoint ? codePointAt(parser.source, parser.index) : peekUnit(parser, 0);
  parser.index += codeUnitCount(code);
  return code;
}

/** Call it on entry to a group or a nested class, and decrement `depth` on exit. @type {(PatternParser) => void} */
export function enterNesting(parser) {
  if (++parser.depth > MAX_PATTERN_DEPTH) throw syntaxError("Regular expression too deeply nested");
  checkStack();
}

/** @type {(i64, string) => bool} */
export function isOneOf(code, characters) {
  return code >= 0 && indexOfCodeUnit(characters, code, 0, characters.length) >= 0;
}

/** Includes `/`. @type {(i64) => bool} @pure */
export function isSyntaxCharacter(code) {
  return isOneOf(code, "^$\\.*+?()[]{}|/");
}

/** @type {(i64) => bool} @inline */
export function isAsciiLetter(code) {
  return ult((code | 0x20) - char("a"), 26);
}

/** @type {(i64) => bool} @inline */
export function isAsciiDigit(code) {
  return ult(code - char("0"), 10);
}

/**
 * Reads up to `maxDigits` digits. Returns -1 if there is none; saturates at UNBOUNDED.
 * @type {(PatternParser, i64, i64) => i64}
 */
export function readDigits(parser, radix, maxDigits) {
  let result = -1;
  for (let i = 0; i < maxDigits; i++) {
    const code = peekUnit(parser, 0);
    const digit = isAsciiDigit(code) ? code - char("0") : isAsciiLetter(code) ? (code | 0x20) - char("a") + 10 : radix;
    if (digit >= radix) break;
    result = min(max(result, 0) * radix + digit, UNBOUNDED);
    parser.index++;
  }
  return result;
}

/** Reads exactly `count` digits, or consumes nothing and returns -1. @type {(PatternParser, i64) => i64} */
function readHexDigits(parser, count) {
  const start = parser.index;
  const code = readDigits(parser, 16, count);
  if (parser.index === start + count) return code;
  parser.index = start;
  return -1;
}

/** Reads what follows `\u`. Returns -1 if it is malformed. @type {(PatternParser, bool) => i64} */
function readUnicodeEscape(parser, isUnicode) {
  if (isUnicode && acceptUnit(parser, char("{"))) {
    const code = readDigits(parser, 16, UNBOUNDED);
    return code < CODE_POINT_COUNT && acceptUnit(parser, char("}")) ? code : -1;
  }
  const lead = readHexDigits(parser, 4);
  const end = parser.index;
  if (isUnicode && isLeadSurrogate(lead) && acceptUnit(parser, char("\\")) && acceptUnit(parser, char("u"))) {
    const trail = readHexDigits(parser, 4);
    if (isTrailSurrogate(trail)) return combineSurrogates(lead, trail);
  }
  parser.index = end;
  return lead;
}

/** Reads what follows `\c`. @type {(PatternParser, bool) => i64} */
function readControlEscape(parser, isInClass) {
  const letter = peekUnit(parser, 0);
  const isLegacy = isInClass && !parser.isUnicode && (isAsciiDigit(letter) || letter === char("_"));
  if (isAsciiLetter(letter) || isLegacy) return readCharacter(parser, false) & 0x1f;
  if (parser.isUnicode) throw syntaxError("Invalid Unicode escape");
  parser.index--; // The backslash stands for itself, and so does the `c`.
  return char("\\");
}

/** Reads what follows a backslash, where that denotes one character. @type {(PatternParser, bool) => i64} */
export function readCharacterEscape(parser, isInClass) {
  const isUnicode = parser.isUnicode;
  const code = readCharacter(parser, isUnicode);
  if (code === END_OF_PATTERN) throw syntaxError("\\ at end of pattern");
  if (isOneOf(code, "tnvfr")) return char("\t") + indexOfCodeUnit("tnvfr", code, 0, 5);
  if (code === char("b")) return char("\b");
  if (code === char("c")) return readControlEscape(parser, isInClass);
  if (code === char("x") || code === char("u")) {
    const escaped = code === char("x") ? readHexDigits(parser, 2) : readUnicodeEscape(parser, isUnicode);
    if (escaped >= 0) return escaped;
    if (isUnicode && code === char("u")) throw syntaxError("Invalid Unicode escape");
  }
  if (code === char("0") && !isAsciiDigit(peekUnit(parser, 0))) return 0;
  if (isUnicode) {
    if (isSyntaxCharacter(code) || (isInClass && code === char("-"))) return code;
    throw syntaxError("Invalid escape");
  }
  if (code === char("k") && parser.groupNames !== 0) throw syntaxError("Invalid escape");
  if (!ult(code - char("0"), 8)) return code;
  parser.index--;
  return readDigits(parser, 8, code < char("4") ? 3 : 2);
}

/** @type {(i64, bool) => bool} */
function isGroupNameCharacter(code, isFirst) {
  if (code < 0x80) return isAsciiLetter(code) || isOneOf(code, "$_") || (!isFirst && isAsciiDigit(code));
  if (code === ZERO_WIDTH_NON_JOINER || code === ZERO_WIDTH_JOINER) return !isFirst;
  return hasCharacter(
    findUnicodeProperty(unicodeTable("identifier_properties"), isFirst ? "ID_Start" : "ID_Continue"),
    code,
  );
}

/** Reads a name and the `>` after it. @type {(PatternParser) => string} */
export function readGroupName(parser) {
  const builder = newBuilder();
  let isFirst = true;
  do {
    let code = readCharacter(parser, true);
    if (code === char("\\")) {
      code = acceptUnit(parser, char("u")) ? readUnicodeEscape(parser, true) : -1;
      if (code < 0) throw syntaxError("Invalid Unicode escape");
    }
    if (!isGroupNameCharacter(code, isFirst)) throw syntaxError("Invalid capture group name");
    appendCodePoint(builder, code);
    isFirst = false;
  } while (!acceptUnit(parser, char(">")));
  return finishBuilder(builder);
}
