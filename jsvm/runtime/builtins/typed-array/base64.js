// Base64 and hexadecimal text, for Uint8Array's methods, `atob` and `btoa`.

import { INT8, OBJECT, UINT8, isKind, math, newTypedArray, syntaxError, typeError } from "jsvm:intrinsics";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import { charCodeAt } from "../../core/string/strings.js";
import { stringFromLatin1Bytes } from "../../core/string/text-codecs.js";

const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64URL_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const HEX_DIGITS = "0123456789abcdef";
const PADDING = 0x3d;
const NOT_A_DIGIT = -1;

const INVALID_BASE64 = syntaxError("The text is not valid base64");

/** The value of each ASCII character as a digit: one table for base64, then one for base64url. */
let digitValues = undefined;

function getDigitValues() {
  if (digitValues !== undefined) return digitValues;
  const values = newTypedArray(INT8, null, 256);
  for (let i = 0; i < 256; i++) values[i] = NOT_A_DIGIT;
  for (let i = 0; i < 64; i++) values[charCodeAt(BASE64_DIGITS, i)] = values[128 + charCodeAt(BASE64URL_DIGITS, i)] = i;
  return (digitValues = values);
}

export function requireText(value) {
  if (typeof value !== "string") throw typeError("The input must be a string");
  return value;
}

/** Whether `options.alphabet` is "base64url". */
export function readAlphabetOption(options) {
  if (options === undefined) return false;
  if (!isKind(options, OBJECT)) throw typeError("The options must be an object");
  const { alphabet = "base64" } = options;
  if (alphabet !== "base64" && alphabet !== "base64url") throw typeError("Invalid value for the option alphabet");
  return alphabet === "base64url";
}

export function readLastChunkOption(options) {
  const handling = options?.lastChunkHandling;
  if (handling === undefined) return "loose";
  if (handling === "loose" || handling === "strict" || handling === "stop-before-partial") return handling;
  throw typeError("Invalid value for the option lastChunkHandling");
}

export function encodeBase64(bytes, isUrl, omitsPadding) {
  const digits = isUrl ? BASE64URL_DIGITS : BASE64_DIGITS;
  const length = getTypedArrayLength(bytes);
  const codes = newTypedArray(UINT8, null, 4 * math("ceil", length / 3));
  let to = 0;
  for (let from = 0; from < length; from += 3, to += 4) {
    const second = from + 1 < length ? bytes[from + 1] : 0;
    const bits = (bytes[from] << 16) | (second << 8) | (from + 2 < length ? bytes[from + 2] : 0);
    codes[to] = charCodeAt(digits, bits >>> 18);
    codes[to + 1] = charCodeAt(digits, (bits >>> 12) & 63);
    codes[to + 2] = charCodeAt(digits, (bits >>> 6) & 63);
    codes[to + 3] = charCodeAt(digits, bits & 63);
  }
  const end = to - ((3 - (length % 3)) % 3);
  for (let i = end; i < to; i++) codes[i] = PADDING;
  return stringFromLatin1Bytes(codes, omitsPadding ? end : to);
}

function skipAsciiWhitespace(text, start) {
  for (let i = start; i < text.length; i++) {
    const code = charCodeAt(text, i);
    if (code !== 0x20 && (code < 0x09 || code > 0x0d || code === 0x0b)) return i;
  }
  return text.length;
}

/** Enough bytes for any `text`, and one more, since decoding stops as soon as its target is full. */
export function getBase64Capacity(text) {
  return math("floor", (text.length * 3) / 4) + 1;
}

/** The standard's FromBase64: decodes the chunks that fit in `bytes`, and returns `{ read, written }`. @inline */
export function decodeBase64(bytes, text, isUrl, lastChunkHandling) {
  const values = getDigitValues();
  const capacity = getTypedArrayLength(bytes);
  let read = 0;
  let written = 0;
  let bits = 0;
  let digitCount = 0;
  let index = 0;
  // Whole chunks of digits come first, and need none of the tests below.
  for (const offset = isUrl ? 128 : 0; index + 4 <= text.length && written + 3 <= capacity; read = index += 4) {
    const a = charCodeAt(text, index) | 0, b = charCodeAt(text, index + 1) | 0;
    const c = charCodeAt(text, index + 2) | 0, d = charCodeAt(text, index + 3) | 0;
    if ((a | b | c | d) >= 128) break;
    const high = (values[offset + a] << 6) | values[offset + b];
    const chunk = (high << 12) | (values[offset + c] << 6) | values[offset + d];
    if (chunk < 0) break;
    bytes[written++] = chunk >> 16;
    bytes[written++] = chunk >> 8;
    bytes[written++] = chunk;
  }
  for (; written < capacity; index++) {
    const code = index < text.length ? charCodeAt(text, index) : PADDING;
    const digit = code < 128 ? values[isUrl ? 128 + code : code] | 0 : NOT_A_DIGIT;
    if (digit === NOT_A_DIGIT) {
      if (code === PADDING) break;
      if (skipAsciiWhitespace(text, index) === index) throw INVALID_BASE64;
      index = skipAsciiWhitespace(text, index) - 1;
      continue;
    }
    if (digitCount > capacity - written) return { read, written };
    bits = (bits << 6) | digit;
    if (++digitCount < 4) continue;
    bytes[written++] = bits >> 16;
    bytes[written++] = bits >> 8;
    bytes[written++] = bits;
    bits = digitCount = 0;
    read = index + 1;
  }
  const isFull = written === capacity;
  if (isFull || !acceptLastChunk(text, index, bits, digitCount, lastChunkHandling)) return { read, written };
  for (let shift = 6 * digitCount - 8; shift >= 0; shift -= 8) bytes[written++] = bits >> shift;
  return { read: text.length, written };
}

/** Checks the `digitCount` digits before `index`, and any padding from there. False if they are to be left unread. */
function acceptLastChunk(text, index, bits, digitCount, handling) {
  let paddingCount = 0;
  for (let i = index; i < text.length; i = skipAsciiWhitespace(text, i + 1), paddingCount++) {
    if (charCodeAt(text, i) !== PADDING || digitCount < 2 || digitCount + paddingCount === 4) throw INVALID_BASE64;
  }
  if (digitCount === 0) return true;
  if (digitCount + paddingCount < 4) {
    if (handling === "stop-before-partial") return false;
    if (handling === "strict" || paddingCount > 0 || digitCount === 1) throw INVALID_BASE64;
  }
  if (handling === "strict" && (bits & (digitCount === 2 ? 15 : 3)) !== 0) throw INVALID_BASE64;
  return true;
}

export function encodeHex(bytes) {
  const length = getTypedArrayLength(bytes);
  const codes = newTypedArray(UINT8, null, 2 * length);
  for (let i = 0; i < length; i++) {
    codes[2 * i] = charCodeAt(HEX_DIGITS, bytes[i] >> 4);
    codes[2 * i + 1] = charCodeAt(HEX_DIGITS, bytes[i] & 15);
  }
  return stringFromLatin1Bytes(codes, 2 * length);
}

function parseHexDigit(code) {
  if (code >= 0x30 && code <= 0x39) return code - 0x30;
  if ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x66) return (code | 0x20) - 0x57;
  throw syntaxError("The text must have only hexadecimal digits");
}

/** Decodes as many bytes as fit in `bytes`, and returns their count. */
export function decodeHex(bytes, text) {
  if (text.length % 2 !== 0) throw syntaxError("The text must have an even number of hexadecimal digits");
  const count = math("min", text.length >>> 1, getTypedArrayLength(bytes));
  for (let i = 0; i < count; i++) {
    bytes[i] = (parseHexDigit(charCodeAt(text, 2 * i)) << 4) | parseHexDigit(charCodeAt(text, 2 * i + 1));
  }
  return count;
}
