// JSON string literals: scanning for characters that need escapes, and encoding and decoding the escapes.

import { parseHexDigits } from "../number/number-parse.js";
import { appendCodePoint, appendCodeUnit, appendWord } from "../string/string-builder.js";
import { codePointAt, codeUnitCount, isSurrogate } from "../string/string-search.js";
import { EACH_BYTE, HIGH_BITS, charCodeAt, loadPartialWord } from "../string/strings.js";

const HEX_DIGITS = text("0123456789abcdef");
/** The letter that follows the backslash, for each control character. */
const CONTROL_LETTERS = text("uuuuuuuubtnufruuuuuuuuuuuuuuuuuu");
/** The reverse, for the letters from "a" to "t". */
const LETTER_CONTROLS = table(i8, [-1, 8, -1, -1, -1, 12, -1, -1, -1, -1, -1, -1, -1, 10, -1, -1, -1, 13, -1, 9]);

/** The code unit at `index`, or -1 past the end of `s`. @type {(string, i64) => i64} @inline */
export function peekJsonCode(s, index) {
  return index < s.length ? charCodeAt(s, index) : -1;
}

/** @type {(i64) => bool} @inline */
function isPlainJsonCode(code) {
  return code >= char(" ") && code !== char('"') && code !== char("\\");
}

/** How many bytes come before the first quote, backslash or control character. @type {(i64) => i64} @inline */
function countPlainBytes(word) {
  const quotes = (word ^ (char('"') * EACH_BYTE)) - EACH_BYTE;
  const backslashes = (word ^ (char("\\") * EACH_BYTE)) - EACH_BYTE;
  return ctz((quotes | backslashes | (word - char(" ") * EACH_BYTE)) & ~word & HIGH_BITS) >> 3;
}

/** The first quote, backslash or control character from `start` on, or the end. @type {(string, i64) => i64} @inline */
export function skipPlainJsonText(s, start) {
  let i = start;
  for (; s.wide === 0 && i + 8 <= s.length; i += 8) {
    const plain = countPlainBytes(load(i64, s.data + i));
    if (plain < 8) return i + plain;
  }
  while (isPlainJsonCode(peekJsonCode(s, i))) i++;
  return i;
}

/**
 * The code unit for the escape whose backslash is at `index`, or -1 if it is invalid.
 * @type {(string, i64) => i64} @inline
 */
export function decodeJsonEscape(s, index) {
  const letter = peekJsonCode(s, index + 1);
  if (letter === char('"') || letter === char("\\") || letter === char("/")) return letter;
  if (letter === char("u")) return parseHexDigits(s, index + 2, 4);
  return ult(letter - char("a"), char("u") - char("a")) ? load(i8, LETTER_CONTROLS, letter - char("a")) : -1;
}

/** @type {(string, i64) => i64} @inline */
export function skipJsonEscape(s, index) {
  return index + (charCodeAt(s, index + 1) === char("u") ? 6 : 2);
}

/** @type {(string, string) => void} */
export function appendJsonString(builder, s) {
  appendWord(builder, char('"'), 1);
  if (s.wide !== 0) {
    appendWideJsonText(builder, s);
  } else {
    for (let i = 0; i < s.length; ) {
      const count = min(s.length - i, 8);
      const word = loadPartialWord(s.data + i, count);
      const plain = countPlainBytes(word);
      appendWord(builder, word, plain);
      i += plain;
      if (unlikely(plain < count)) appendJsonEscape(builder, load(u8, s.data, i++));
    }
  }
  appendWord(builder, char('"'), 1);
}

/** @type {(string, string) => void} */
function appendWideJsonText(builder, s) {
  for (let i = 0; i < s.length; ) {
    const code = codePointAt(s, i);
    if (isPlainJsonCode(code) && !isSurrogate(code)) appendCodePoint(builder, code);
    else appendJsonEscape(builder, code);
    i += codeUnitCount(code);
  }
}

/** @type {(string, i64) => void} */
function appendJsonEscape(builder, code) {
  const letter = code < char(" ") ? load(u8, CONTROL_LETTERS, code) : isSurrogate(code) ? char("u") : code;
  appendWord(builder, char("\\") | (letter << 8), 2);
  if (letter !== char("u")) return;
  for (let shift = 12; shift >= 0; shift -= 4) appendCodeUnit(builder, load(u8, HEX_DIGITS, (code >> shift) & 0xf));
}
