// The %XX escapes of URIs, and the older ones of `escape`.

import { countUtf8Trail, getUtf8LeadBits, isUtf8Trail } from "./utf8-decoding.js";
import { isAlphanumeric, parseHexDigits } from "../number/number-parse.js";
import {
  appendCodePoint, appendCodeUnit, appendSlice, appendWord, finishBuilder, newBuilder,
} from "./string-builder.js";
import { codePointAt, codeUnitCount, indexOfCodeUnit } from "./string-search.js";
import { MAX_NARROW, charCodeAt } from "./strings.js";
import { encodeUtf8 } from "./utf8.js";

const HEX_DIGITS = text("0123456789ABCDEF");

/** @type {(string, i64) => bool} @inline */
function containsCodeUnit(characters, code) {
  return indexOfCodeUnit(characters, code, 0, characters.length) >= 0;
}

/** The two hexadecimal digits of `byte`, packed in a word. @type {(i64) => i64} @inline */
function formatHexByte(byte) {
  return load(u8, HEX_DIGITS, byte >> 4) | (load(u8, HEX_DIGITS, byte & 0xf) << 8);
}

/** @type {(string, i64) => void} */
function appendEscapedByte(builder, byte) {
  appendWord(builder, char("%") | (formatHexByte(byte) << 8), 3);
}

/** Escapes all but letters, digits and `kept`. `s` is well formed. @type {(string, string) => string} @allocates */
export function percentEncode(s, kept) {
  const builder = newBuilder();
  const bytes = stackSlot(8);
  for (let i = 0; i < s.length; i++) {
    const code = charCodeAt(s, i);
    if (isAlphanumeric(code) || (code < 0x80 && containsCodeUnit(kept, code))) {
      appendWord(builder, code, 1);
    } else if (code < 0x80) {
      appendEscapedByte(builder, code);
    } else {
      const next = i + codeUnitCount(codePointAt(s, i));
      const end = encodeUtf8(s, i, next, bytes);
      for (let at = bytes; at < end; at++) appendEscapedByte(builder, load(u8, at));
      i = next - 1;
    }
  }
  return finishBuilder(builder);
}

/** The byte that is escaped at `index`, or -1. @type {(string, i64) => i64} */
function readEscapedByte(s, index) {
  return index < s.length && charCodeAt(s, index) === char("%") ? parseHexDigits(s, index + 1, 2) : -1;
}

/**
 * Appends `s` to `builder`, decoding every escape except those of the characters in `kept`. Returns false if an escape
 * is malformed.
 * @type {(string, string, string) => bool}
 */
export function appendPercentDecoded(builder, s, kept) {
  let copied = 0;
  for (let i = 0; i < s.length; i++) {
    if (charCodeAt(s, i) !== char("%")) continue;
    const lead = readEscapedByte(s, i);
    const trailCount = countUtf8Trail(lead);
    if (lead < 0 || trailCount < 0) return false;
    if (containsCodeUnit(kept, lead)) continue;
    let code = getUtf8LeadBits(lead, trailCount);
    for (let read = 1; read <= trailCount; read++) {
      const byte = readEscapedByte(s, i + 3 * read);
      if (!isUtf8Trail(lead, read, byte)) return false;
      code = (code << 6) | (byte & 0x3f);
    }
    appendSlice(builder, s, copied, i);
    appendCodePoint(builder, code);
    copied = i + 3 * (trailCount + 1);
    i = copied - 1;
  }
  appendSlice(builder, s, copied, s.length);
  return true;
}

/** @type {(string) => string} @allocates */
export function escapeCodeUnits(s) {
  const builder = newBuilder();
  for (let i = 0; i < s.length; i++) {
    const code = charCodeAt(s, i);
    if (isAlphanumeric(code) || containsCodeUnit("@*_+-./", code)) {
      appendCodeUnit(builder, code);
    } else if (code <= MAX_NARROW) {
      appendEscapedByte(builder, code);
    } else {
      const digits = formatHexByte(code >> 8) | (formatHexByte(code & 0xff) << 16);
      appendWord(builder, char("%") | (char("u") << 8) | (digits << 16), 6);
    }
  }
  return finishBuilder(builder);
}

/** @type {(string) => string} @allocates */
export function unescapeCodeUnits(s) {
  const builder = newBuilder();
  for (let i = 0; i < s.length; i++) {
    let code = charCodeAt(s, i);
    if (code === char("%") && i + 1 < s.length) {
      const isLong = charCodeAt(s, i + 1) === char("u");
      const escaped = isLong ? parseHexDigits(s, i + 2, 4) : parseHexDigits(s, i + 1, 2);
      if (escaped >= 0) {
        code = escaped;
        i += isLong ? 5 : 2;
      }
    }
    appendCodeUnit(builder, code);
  }
  return finishBuilder(builder);
}
