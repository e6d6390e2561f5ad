// Spells text as a pattern: `RegExp.escape`, and the `source` of a RegExp.

import { FLAG_COUNT, getFlagLetter, getPatternSource, hasPatternFlag } from "../../core/regexp/pattern.js";
import { isAsciiDigit, isAsciiLetter, isOneOf, isSyntaxCharacter } from "../../core/regexp/scanner.js";
import {
  appendCodePoint, appendCodeUnit, appendString, finishBuilder, newBuilder,
} from "../../core/string/string-builder.js";
import { codePointAt, codeUnitCount, isSurrogate, isWhiteSpace } from "../../core/string/string-search.js";
import { charCodeAt, characterAt } from "../../core/string/strings.js";

const LINE_TERMINATORS = "\n\r\u2028\u2029";
const CONTROL_LETTERS = "tnvfr";
const OTHER_PUNCTUATORS = ",-=<>#&!%:;@~'`\"";
const TAB = 0x09;
const CARRIAGE_RETURN = 0x0d;
const SLASH = 0x2f;
const LEFT_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const RIGHT_BRACKET = 0x5d;

/** Appends what follows the backslash in the escape of a code unit. */
function appendEscapeBody(builder, code) {
  if (code >= TAB && code <= CARRIAGE_RETURN) {
    appendString(builder, characterAt(CONTROL_LETTERS, code - TAB));
    return;
  }
  appendString(builder, code <= 0xff ? "x" : "u");
  for (let shift = code <= 0xff ? 4 : 12; shift >= 0; shift -= 4) {
    appendString(builder, characterAt("0123456789abcdef", (code >> shift) & 0xf));
  }
}

/** @shared */
export function escapeText(text) {
  const builder = newBuilder();
  for (let i = 0; i < text.length;) {
    const code = codePointAt(text, i);
    const isLeadingAlphanumeric = i === 0 && (isAsciiLetter(code) || isAsciiDigit(code));
    const isEncoded =
      isLeadingAlphanumeric || isOneOf(code, OTHER_PUNCTUATORS) || isWhiteSpace(code) || isSurrogate(code);
    if (isEncoded || isSyntaxCharacter(code)) appendCodeUnit(builder, BACKSLASH);
    if (isEncoded) appendEscapeBody(builder, code);
    else appendCodePoint(builder, code);
    i += codeUnitCount(code);
  }
  return finishBuilder(builder);
}

/** A compiled pattern as a literal. @shared */
export function formatPattern(pattern) {
  let text = `/${escapeSource(getPatternSource(pattern))}/`;
  for (let i = 0; i < FLAG_COUNT; i++) if (hasPatternFlag(pattern, 1 << i)) text += getFlagLetter(i);
  return text;
}

/** The pattern as it would be written between the slashes of a literal. @shared */
export function escapeSource(source) {
  if (source === "") return "(?:)";
  const builder = newBuilder();
  let isEscaped = false;
  let isInClass = false;
  for (let i = 0; i < source.length; i++) {
    const code = charCodeAt(source, i);
    const isLineTerminator = (code <= CARRIAGE_RETURN || code > 0xff) && isOneOf(code, LINE_TERMINATORS);
    if (!isEscaped && (isLineTerminator || (code === SLASH && !isInClass))) appendCodeUnit(builder, BACKSLASH);
    if (isLineTerminator) appendEscapeBody(builder, code);
    else appendCodeUnit(builder, code);
    if (!isEscaped && (code === LEFT_BRACKET || code === RIGHT_BRACKET)) isInClass = code === LEFT_BRACKET;
    isEscaped = !isEscaped && code === BACKSLASH;
  }
  return finishBuilder(builder);
}
