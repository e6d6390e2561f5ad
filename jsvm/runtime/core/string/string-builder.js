// Builds a string incrementally. A builder has the header of an empty string, so that a built-in can hold it as a value
// that the collector scans. A built-in must only pass it to the functions here.

import { STRING_SHAPE, StringCell } from "../cells.js";
import { allocate, allocateUninitializedBytes } from "../gc/heap.js";
import {
  MAX_NARROW,
  MAX_STRING_LENGTH,
  WORD_PADDING_BYTES,
  copyCharactersPadded,
  newStringView,
  stringFromCharacters,
} from "./strings.js";

const INITIAL_BUILDER_CAPACITY = 128 - WORD_PADDING_BYTES;
const MAX_REUSED_CAPACITY = 1024;

/** `count` and `capacity` are in characters. */
class StringBuilder extends StringCell {
  characters = ptr;
  count = i64;
  capacity = i64;
  isWide = i64;
}

/** A finished builder whose small buffer is free, or 0. Reusing it leaves a short result as the only allocation. */
let spareBuilder = value(0);

/** @type {() => string} */
export function newBuilder() {
  if (spareBuilder !== 0) {
    const spare = spareBuilder;
    spareBuilder = 0;
    return spare;
  }
  const builder = StringBuilder(allocate(sizeOf(StringBuilder)));
  builder.shape = STRING_SHAPE;
  return builder;
}

/** @type {(StringBuilder, i64, i64) => void} */
function growBuilder(builder, needed, wide) {
  if (needed > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  const capacity = min(max(2 * needed, INITIAL_BUILDER_CAPACITY), MAX_STRING_LENGTH);
  const to = allocateUninitializedBytes((capacity << wide) + WORD_PADDING_BYTES);
  const from = builder.characters;
  const count = builder.count;
  if (wide !== builder.isWide) for (let i = 0; i < count; i++) store(u16, to, i, load(u8, from, i));
  else if (count > 0) copy(to, from, count << wide);
  builder.characters = to;
  builder.capacity = capacity;
  builder.isWide = wide;
}

/**
 * Reserves `count` characters of at least the width `wide`, and returns their address.
 * @type {(StringBuilder, i64, i64) => ptr} @inline
 */
function extendBuilder(builder, count, wide) {
  const start = builder.count;
  if (unlikely(start + count > builder.capacity || wide > builder.isWide)) {
    growBuilder(builder, start + count, wide | builder.isWide);
  }
  builder.count = start + count;
  return builder.characters + (start << builder.isWide);
}

/** Adds characters [start, end) of `s`, both in range. @type {(string, string, i64, i64) => void} */
export function appendSlice(handle, s, start, end) {
  if (end <= start) return;
  const builder = StringBuilder(handle);
  const to = extendBuilder(builder, end - start, s.wide);
  copyCharactersPadded(to, builder.isWide, s, start, end - start);
}

/** @type {(string, string) => void} @inline */
export function appendString(handle, s) {
  appendSlice(handle, s, 0, s.length);
}

/** Adds the first `count` bytes of `word`, up to 8, as characters. @type {(string, i64, i64) => void} @inline */
export function appendWord(handle, word, count) {
  const builder = StringBuilder(handle);
  const start = builder.count;
  if (unlikely(builder.isWide !== 0 || start + count >= builder.capacity)) {
    appendEachByte(handle, word, count);
    return;
  }
  store(i64, builder.characters + start, 0, word);
  builder.count = start + count;
}

/** @type {(string, i64, i64) => void} */
function appendEachByte(handle, word, count) {
  for (let i = 0; i < count; i++) appendCodeUnit(handle, (word >>> (8 * i)) & 0xff);
}

/** @type {(string, i64) => void} */
export function appendCodeUnit(handle, code) {
  // For a narrow builder, the second byte is written to the padding.
  store(u16, extendBuilder(StringBuilder(handle), 1, i64(code > MAX_NARROW)), 0, code);
}

/** @type {(string, i64) => void} */
export function appendCodePoint(handle, code) {
  if (code <= 0xffff) {
    appendCodeUnit(handle, code);
    return;
  }
  appendCodeUnit(handle, 0xd800 + ((code - 0x10000) >> 10));
  appendCodeUnit(handle, 0xdc00 + (code & 0x3ff));
}

/** The accumulated characters, as a string. The builder must not be used afterwards. @type {(string) => string} */
export function finishBuilder(handle) {
  const builder = StringBuilder(handle);
  const count = builder.count;
  const isReusable = builder.capacity <= MAX_REUSED_CAPACITY && builder.isWide === 0;
  if (!isReusable && 2 * count >= builder.capacity) return newStringView(builder.characters, count, builder.isWide, 0);
  const result = count === 0 ? "" : stringFromCharacters(builder.characters, count, builder.isWide);
  if (isReusable) {
    builder.count = 0;
    spareBuilder = builder;
  }
  return result;
}
