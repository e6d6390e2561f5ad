// Strings as UTF-8. A lone surrogate is written as U+FFFD, as in Node.

import { combineSurrogates, isLeadSurrogate, isTrailSurrogate } from "./surrogates.js";

export const MAX_UTF8_BYTES_PER_UNIT = 3;
export const REPLACEMENT_CHARACTER = 0xfffd;

/** Writes units [start, end) to `out`, and returns the new end. @type {(string, i64, i64, ptr) => ptr} @inline */
export function encodeUtf8(source, start, end, out) {
  return encodeCodeUnits(source.data, source.wide !== 0, start, end, out);
}

/** As `encodeUtf8`, from a string's characters. @type {(ptr, bool, i64, i64, ptr) => ptr} */
export function encodeCodeUnits(data, isWide, start, end, out) {
  let cursor = out;
  let index = start;
  while (index < end) {
    let point = isWide ? load(u16, data, index++) : load(u8, data, index++);
    if (point < 0x80) {
      store(u8, cursor++, 0, point);
      continue;
    }
    if (isLeadSurrogate(point) && index < end && isTrailSurrogate(load(u16, data, index))) {
      point = combineSurrogates(point, load(u16, data, index++));
    } else if ((point & 0xf800) === 0xd800) {
      point = REPLACEMENT_CHARACTER;
    }
    let following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    store(u8, cursor++, 0, (0xff80 >> following) | (point >> (6 * following)));
    while (following-- > 0) store(u8, cursor++, 0, 0x80 | ((point >> (6 * following)) & 0x3f));
  }
  return cursor;
}
