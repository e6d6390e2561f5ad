// The JSON tokenizer. A reader has the header of an empty string, as a string builder does, and a built-in must only
// pass it to the functions here. After a failed read, the reader's index is at the invalid character.

import { STRING_SHAPE, StringCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { peekJsonCode, decodeJsonEscape, skipJsonEscape, skipPlainJsonText } from "./json-text.js";
import { convertDecimal, parseDecimal } from "../number/number-parse.js";
import { appendCodeUnit, appendSlice, finishBuilder, newBuilder } from "../string/string-builder.js";
import { findKeyCacheEntry, isCacheableKey } from "../string/key-cache.js";
import { occursAt, sliceString } from "../string/strings.js";

const INVALID = -1;
const LOWER_CASE_BIT = 0x20;

class JsonReader extends StringCell {
  source = StringCell;
  index = i64;
  /** Where the last value started, and the last string and number. */
  start = i64;
  lastString = StringCell;
  lastNumber = f64;
}

/** @type {(string) => string} */
export function newJsonReader(source) {
  const reader = JsonReader(allocate(sizeOf(JsonReader)));
  reader.shape = STRING_SHAPE;
  reader.source = source;
  return reader;
}

/** @type {(string) => i64} @inline @readonly */
export function getJsonPosition(handle) {
  return JsonReader(handle).index;
}

/** @type {(string) => string} @inline @readonly */
export function getLastJsonString(handle) {
  return JsonReader(handle).lastString;
}

/** @type {(string) => number} @inline @readonly */
export function getLastJsonNumber(handle) {
  return JsonReader(handle).lastNumber;
}

/** The text of the primitive that was just read. @type {(string) => string} @readonly @allocates */
export function getLastJsonSource(handle) {
  const reader = JsonReader(handle);
  return sliceString(reader.source, reader.start, reader.index);
}

/** Moves to the next character that is not white space, and gives it, or -1. @type {(JsonReader) => i64} @inline */
function peekJson(reader) {
  const code = peekJsonCode(reader.source, reader.index);
  return code > char(" ") ? code : skipJsonSpace(reader);
}

/** @type {(JsonReader) => i64} */
function skipJsonSpace(reader) {
  for (let i = reader.index; ; i++) {
    const code = peekJsonCode(reader.source, i);
    if (code === char(" ") || code === char("\n") || code === char("\r") || code === char("\t")) continue;
    reader.index = i;
    return code;
  }
}

/**
 * Consumes the next character if it equals `code`, where -1 means the end of input.
 * @type {(string, i64) => bool} @hot
 */
export function acceptJson(handle, code) {
  const reader = JsonReader(handle);
  if (peekJson(reader) !== code) return false;
  reader.index++;
  return true;
}

/**
 * Reads a primitive, or an opening bracket or brace. Gives its first character, "0" for any number, or -1.
 * @type {(string) => i64}
 */
export function readJsonValue(handle) {
  const reader = JsonReader(handle);
  const code = peekJson(reader);
  reader.start = reader.index;
  if (code === char('"')) return readJsonString(reader, false) ? code : INVALID;
  if (code < char("[")) return readJsonNumber(reader) ? char("0") : INVALID;
  if (code === char("{") || code === char("[")) {
    reader.index++;
    return code;
  }
  const word = code === char("t") ? "true" : code === char("f") ? "false" : "null";
  const end = reader.index + word.length;
  if (end > reader.source.length || !occursAt(reader.source, word, reader.index)) return INVALID;
  reader.index = end;
  return code;
}

/** Reads a string and the colon after it. @type {(string) => bool} */
export function readJsonKey(handle) {
  const reader = JsonReader(handle);
  return peekJson(reader) === char('"') && readJsonString(reader, true) && acceptJson(reader, char(":"));
}

/** @type {(JsonReader, bool) => bool} @inline */
function readJsonString(reader, isKey) {
  const source = reader.source;
  const start = reader.index + 1;
  const end = skipPlainJsonText(source, start);
  if (peekJsonCode(source, end) !== char('"')) return readEscapedJsonString(reader, start);
  reader.index = end + 1;
  reader.lastString = isKey ? sliceJsonKey(source, start, end - start) : sliceString(source, start, end);
  return true;
}

/** @type {(string, i64, i64) => string} @inline */
function sliceJsonKey(source, start, length) {
  if (!isCacheableKey(length, source.wide)) return sliceString(source, start, start + length);
  const entry = findKeyCacheEntry(source.data + (start << source.wide), length, source.wide);
  if (load(i64, entry) === 0) store(i64, entry, 0, sliceString(source, start, start + length));
  return load(i64, entry);
}

/** @type {(JsonReader, i64) => bool} */
function readEscapedJsonString(reader, start) {
  const source = reader.source;
  const builder = newBuilder();
  for (let i = start; ; ) {
    const end = skipPlainJsonText(source, i);
    appendSlice(builder, source, i, end);
    const code = peekJsonCode(source, end);
    const escaped = code === char("\\") ? decodeJsonEscape(source, end) : INVALID;
    if (escaped === INVALID) {
      reader.index = end + i64(code === char('"'));
      reader.lastString = finishBuilder(builder);
      return code === char('"');
    }
    appendCodeUnit(builder, escaped);
    i = skipJsonEscape(source, end);
  }
}

/** @type {(JsonReader) => bool} @inline */
function readJsonNumber(reader) {
  const source = reader.source;
  const start = reader.index;
  const first = start + i64(peekJsonCode(source, start) === char("-"));
  let digits = 0;
  let point = -1;
  let end = first;
  let code = peekJsonCode(source, end);
  if (!ult(code - char("0"), 10)) return false;
  if (code === char("0")) code = peekJsonCode(source, ++end);
  else for (; ult(code - char("0"), 10); code = peekJsonCode(source, ++end)) digits = digits * 10 + (code - char("0"));
  if (code === char(".")) {
    point = end;
    while (ult((code = peekJsonCode(source, ++end)) - char("0"), 10)) digits = digits * 10 + (code - char("0"));
    if (end === point + 1) return false;
  }
  if (unlikely((code | LOWER_CASE_BIT) === char("e"))) return readJsonExponent(reader, end + 1);
  const magnitude = convertDecimal(source, first, end, digits, point < 0 ? 0 : point + 1 - end);
  reader.lastNumber = first > start ? -magnitude : magnitude;
  reader.index = end;
  return true;
}

/** Finishes a number whose "e" comes before `start`. @type {(JsonReader, i64) => bool} */
function readJsonExponent(reader, start) {
  const sign = peekJsonCode(reader.source, start);
  const first = start + i64(sign === char("+") || sign === char("-"));
  let end = first;
  while (ult(peekJsonCode(reader.source, end) - char("0"), 10)) end++;
  if (end === first) return false;
  reader.lastNumber = parseDecimal(reader.source, reader.index, end, true);
  reader.index = end;
  return true;
}
