// The format in which a binding exchanges values of undeclared type with JavaScript.
//
// A value is a header word, `count << 8 | tag`, and then its contents, padded to whole words.

import { SYMBOL_SHAPE, SymbolCell, TypedArrayCell } from "../cells.js";
import { allocate, allocateBytes } from "../gc/heap.js";
import { attachBytes, attachUninitialized } from "./host-values.js";
import { findKeyCacheEntry, isCacheableKey } from "../string/key-cache.js";
import { MAX_STRING_LENGTH, stringFromCharacters } from "../string/strings.js";

export const WIRE_NULL = 0;
/** `count` is 0 or 1. */
export const WIRE_BOOLEAN = 1;
/** A double follows. */
export const WIRE_NUMBER = 2;
/** `count` bytes follow. */
export const WIRE_LATIN1 = 3;
export const WIRE_UTF16 = 4;
export const WIRE_BYTES = 5;
/** `count` values follow; for a dictionary, that many pairs of a key and a value. */
export const WIRE_LIST = 6;
export const WIRE_DICTIONARY = 7;
/** One value follows, which the binding converts as `count` says; see `Extension` in jsvm/python/dynamic.py. */
export const WIRE_EXTENSION = 8;

/** JavaScript holds it as a symbol. */
class WireBuffer extends SymbolCell {
  bytes = ptr;
  size = i64;
  capacity = i64;
}

/** @type {() => symbol} */
export function newWireBuffer() {
  const buffer = WireBuffer(allocate(sizeOf(WireBuffer)));
  buffer.shape = SYMBOL_SHAPE;
  return buffer;
}

/** Appends a header, and returns the address for `size` more bytes. @type {(WireBuffer, i64, i64, i64) => ptr} */
function appendWireItem(buffer, tag, count, size) {
  const start = buffer.size;
  const end = start + 8 + ((size + 7) & -8);
  if (end >= buffer.capacity) {
    const grown = allocateBytes(end + start + 128);
    if (start !== 0) copy(grown, buffer.bytes, start);
    buffer.bytes = grown;
    buffer.capacity = end + start + 128;
  }
  buffer.size = end;
  store(i64, buffer.bytes + start, 0, (count << 8) | tag);
  return buffer.bytes + start + 8;
}

/** @type {(WireBuffer, i64, i64) => void} */
export function writeWireHeader(buffer, tag, count) {
  appendWireItem(buffer, tag, count, 0);
}

/** @type {(WireBuffer, f64) => void} */
export function writeWireNumber(buffer, number) {
  store(f64, appendWireItem(buffer, WIRE_NUMBER, 0, 8), 0, number);
}

/** @type {(WireBuffer, string) => void} */
export function writeWireString(buffer, source) {
  const size = source.length << source.wide;
  const contents = appendWireItem(buffer, WIRE_LATIN1 + source.wide, size, size);
  copy(contents, source.data, size);
}

/** @type {(WireBuffer, TypedArrayCell) => void} */
export function writeWireBytes(buffer, array) {
  const contents = appendWireItem(buffer, WIRE_BYTES, array.length, array.length);
  copy(contents, array.data, array.length);
}

/** As the `attach` functions of host-values.js. @type {(ptr, i64, WireBuffer, bool) => void} */
export function attachWireBuffer(address, offset, buffer, isLent) {
  attachBytes(address + offset, buffer.bytes, buffer.size, isLent);
  keepAlive(buffer);
}

/** As `attachString`, for a binding, whose strings may hold any characters. @type {(ptr, i64, string, bool) => void} */
export function attachWireString(address, offset, source, isLent) {
  const size = source.length << source.wide;
  const item = attachUninitialized(address + offset, 8 + size, isLent);
  store(i64, item, 0, (size << 8) | (WIRE_LATIN1 + source.wide));
  copy(item + 8, source.data, size);
}

/** @type {(ptr, i64, f64, bool) => void} */
export function attachWireNumber(address, offset, number, isLent) {
  const item = attachUninitialized(address + offset, 16, isLent);
  store(i64, item, 0, WIRE_NUMBER);
  store(f64, item, 1, number);
}

/** `item` is the address of a header. @type {(ptr) => i64} @inline @readonly */
export function readWireTag(item) {
  return load(u8, item);
}

/** @type {(ptr) => i64} @inline @readonly */
export function readWireCount(item) {
  return load(i64, item) >> 8;
}

/** `readWireString` for a dictionary's key, which is likely to recur. @type {(ptr) => string} @hot */
export function readWireKey(item) {
  const length = readWireCount(item);
  if (readWireTag(item) !== WIRE_LATIN1 || !isCacheableKey(length, 0)) return readWireString(item);
  const entry = findKeyCacheEntry(item + 8, length, 0);
  if (load(i64, entry) === 0) store(i64, entry, 0, readWireString(item));
  return load(i64, entry);
}

/** `item` is the address of a string's header. @type {(ptr) => string} */
export function readWireString(item) {
  const wide = readWireTag(item) - WIRE_LATIN1;
  const length = readWireCount(item) >> wide;
  if (length > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  return length === 0 ? "" : stringFromCharacters(item + 8, length, wide);
}
