// The tokens of a date string. A token is a punctuation character's code, or one of the kinds below.

import { isWhiteSpace } from "../string/string-search.js";
import { charCodeAt } from "../string/strings.js";

export const END_TOKEN = 0;
export const SPACE_TOKEN = char(" ");
export const NUMBER_TOKEN = 0x100;
export const WORD_TOKEN = 0x101;
/** A comment in parentheses. */
const COMMENT_TOKEN = 0x102;

export const MAX_SIGNIFICANT_DIGITS = 9;
const MAX_WORD_PREFIX = 3;

/** Holds the next token, which is not yet consumed. */
export class DateScanner {
  source = string;
  position = i64;
  token = i64;
  /** For a number, its first nine significant digits; for a word, its first three letters in lower case, as bytes. */
  payload = i64;
  tokenLength = i64;
}

/** Returns 0 past the end. As in V8, a NUL ends the text too. @type {(DateScanner, i64) => i64} @inline */
function peekDateCharacter(scanner, index) {
  return index < scanner.source.length ? charCodeAt(scanner.source, index) : 0;
}

/** @type {(i64) => bool} @inline */
function isDateWordCharacter(code) {
  return code >= char("A") && !isWhiteSpace(code);
}

/** Consumes the token that `scanner` holds, and returns its payload. @type {(DateScanner) => i64} */
export function advanceDateScanner(scanner) {
  const consumed = scanner.payload;
  const start = scanner.position;
  let end = start;
  let code = peekDateCharacter(scanner, end);
  let payload = 0;
  if (ult(code - char("0"), 10)) {
    scanner.token = NUMBER_TOKEN;
    for (; ult(code - char("0"), 10); code = peekDateCharacter(scanner, ++end)) {
      if (payload < 100000000) payload = payload * 10 + code - char("0");
    }
  } else if (isDateWordCharacter(code)) {
    scanner.token = WORD_TOKEN;
    for (; isDateWordCharacter(code); code = peekDateCharacter(scanner, ++end)) {
      if (end - start < MAX_WORD_PREFIX) payload |= min(code | 0x20, 0xff) << (8 * (end - start));
    }
  } else if (code === char("(")) {
    scanner.token = COMMENT_TOKEN;
    let depth = 0;
    do {
      depth += i64(code === char("(")) - i64(code === char(")"));
      code = peekDateCharacter(scanner, ++end);
    } while (depth > 0 && code !== 0);
  } else {
    scanner.token = isWhiteSpace(code) ? SPACE_TOKEN : code;
    if (code !== 0) end++;
  }
  scanner.payload = payload;
  scanner.tokenLength = end - start;
  scanner.position = end;
  return consumed;
}

/** Consumes the next token if it is `token`. @type {(DateScanner, i64) => bool} @inline */
export function acceptDateToken(scanner, token) {
  if (scanner.token !== token) return false;
  advanceDateScanner(scanner);
  return true;
}

/** Consumes a number of `digits` digits in [low, high], or returns -1. @type {(DateScanner, i64, i64, i64) => i64} */
export function acceptDateNumber(scanner, digits, low, high) {
  const isMatch = scanner.token === NUMBER_TOKEN && scanner.tokenLength === digits;
  return isMatch && scanner.payload >= low && scanner.payload <= high ? advanceDateScanner(scanner) : -1;
}

/**
 * The index in `words` of the next token's first three letters, or -1. Each of the `count` words takes three
 * characters, padded with spaces.
 * @type {(DateScanner, ptr, i64) => i64}
 */
export function findDateWord(scanner, words, count) {
  if (scanner.token !== WORD_TOKEN) return -1;
  for (let i = 0; i < count; i++) {
    if (((load(u32, words + MAX_WORD_PREFIX * i) & 0xffffff) | 0x202020) === (scanner.payload | 0x202020)) return i;
  }
  return -1;
}
