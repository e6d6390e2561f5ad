// Strings to and from C, which has them in UTF-8. As in Node, whatever is ill-formed becomes U+FFFD.

import { strlen } from "./platform.js";
import { charCodeAt } from "../string/strings.js";
import { decodeUtf8 } from "../string/utf8-decoding.js";
import { MAX_UTF8_BYTES_PER_UNIT } from "../string/utf8.js";

/** Copies a C string; throws if it is too long. @type {(ptr) => string} */
export function stringFromUtf8(bytes) {
  return decodeUtf8(bytes, strlen(bytes));
}

/** Enough bytes for a string in UTF-8 and a NUL. @type {(string) => i64} @inline */
export function countUtf8Capacity(s) {
  let capacity = 1;
  for (let i = 0; i < s.length; i++) capacity += charCodeAt(s, i) < 0x80 ? 1 : MAX_UTF8_BYTES_PER_UNIT;
  return capacity;
}
