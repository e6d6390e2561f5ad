// TextEncoder, and TextDecoder for UTF-8, UTF-16 and windows-1252 (which the web also calls Latin-1 and ASCII).

import {
  NULLISH, OBJECT, TYPED_ARRAY, UINT8, WRITABLE, define, isKind, newTypedArray, newTypedView, privateName, toString,
} from "jsvm:intrinsics";
import { copyTypedBytes, getTypedArrayLength } from "../../core/object/bytes.js";
import { appendCodeUnit, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { findTrimmedEnd, findTrimmedStart, indexOfString, isSurrogate } from "../../core/string/string-search.js";
import { charCodeAt, sliceString } from "../../core/string/strings.js";
import {
  countFittingUnits, countIncompleteUtf8, isWellFormedUtf8, measureUtf8, stringFromUtf8Bytes, writeUtf8Bytes,
} from "../../core/string/text-codecs.js";
import { RangeError, TypeError } from "../object/errors.js";
import { Symbol } from "../object/symbol.js";
import { getBytes, isArrayBuffer } from "../typed-array/array-buffer.js";
import { VIEWED_BYTES, isDataView } from "../typed-array/data-view.js";
import { Uint8Array } from "../typed-array/typed-array.js";
import { getByteLength } from "../typed-array/typed-kinds.js";
import { addErrorCode } from "./host-errors.js";

export const ENCODING = privateName("encoding");
export const IS_FATAL = privateName("isFatal");
export const IGNORES_BOM = privateName("ignoresBom");
/** The bytes of an incomplete character at the end of the previous chunk, or undefined. */
const PENDING = privateName("pendingBytes");
/** Whether the stream has given no character yet, so that a byte order mark may come next. */
const IS_AT_START = privateName("isAtStart");

const BYTE_ORDER_MARK = 0xfeff;
const REPLACEMENT_CHARACTER = 0xfffd;

/** Each encoding's name, then its other labels. */
const LABELS = [
  " utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8 ",
  " utf-16le utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2 ",
  " utf-16be unicodefffe ",
  " windows-1252 latin1 l1 ascii us-ascii ansi_x3.4-1968 cp1252 x-cp1252 cp819 ibm819 csisolatin1 iso-ir-100 ",
  " windows-1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 ",
];
/** The characters of the bytes 0x80 to 0x9f. Every other byte is its own code. */
const WINDOWS_1252_EXTRAS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

function newArgumentError(message) {
  return addErrorCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
}

export class TextEncoder {
  constructor() {
    define(this, ENCODING, "utf-8", 0);
  }

  get encoding() {
    return this[ENCODING];
  }

  /** @inline */
  encode(input = "") {
    const text = toString(input);
    const size = measureUtf8(text, text.length);
    const bytes = newTypedArray(UINT8, Uint8Array.prototype, size);
    writeUtf8Bytes(bytes, text, text.length, size);
    return bytes;
  }

  /** @inline */
  encodeInto(text, bytes) {
    if (typeof text !== "string") throw newArgumentError('The "src" argument must be of type string');
    if (!isKind(bytes, UINT8)) throw newArgumentError('The "dest" argument must be an instance of Uint8Array');
    const read = countFittingUnits(text, getTypedArrayLength(bytes));
    const written = measureUtf8(text, read);
    writeUtf8Bytes(bytes, text, read, written);
    return { read, written };
  }

  /** @prototype */
  static [Symbol.toStringTag] = "TextEncoder";
}

/** @length 0 */
export class TextDecoder {
  constructor(label, options) {
    define(this, ENCODING, label === undefined ? "utf-8" : findEncoding(toString(label)), 0);
    define(this, IS_FATAL, !!requireOptions(options)?.fatal, 0);
    define(this, IGNORES_BOM, !!options?.ignoreBOM, 0);
    define(this, PENDING, undefined, WRITABLE);
    define(this, IS_AT_START, true, WRITABLE);
  }

  get encoding() {
    return this[ENCODING];
  }

  get fatal() {
    return this[IS_FATAL];
  }

  get ignoreBOM() {
    return this[IGNORES_BOM];
  }

  /** @length 0 */
  decode(input, options) {
    const encoding = this[ENCODING];
    const isStreaming = !!requireOptions(options)?.stream;
    const bytes = prependBytes(this[PENDING], viewAsBytes(input));
    if (encoding === "windows-1252") return decodeWindows1252(bytes);

    const isUtf8 = encoding === "utf-8";
    const highByte = encoding === "utf-16le" ? 1 : 0;
    const pendingCount = !isStreaming ? 0 : isUtf8 ? countIncompleteUtf8(bytes) : countIncompleteUtf16(bytes, highByte);
    const end = getTypedArrayLength(bytes) - pendingCount;
    const skipsMark = this[IS_AT_START] && !this[IGNORES_BOM];
    this[PENDING] = undefined;
    this[IS_AT_START] = !isStreaming || (this[IS_AT_START] && end === 0);
    if (isUtf8 && this[IS_FATAL] && !isWellFormedUtf8(bytes, end)) throw newDecodingError(encoding);
    const text = isUtf8 ? stringFromUtf8Bytes(bytes, end) : decodeUtf16(this, bytes, end, highByte);
    if (isStreaming && pendingCount > 0) {
      this[PENDING] = newTypedArray(UINT8, null, pendingCount);
      copyTypedBytes(this[PENDING], 0, bytes, end, pendingCount);
    }
    const hasMark = skipsMark && text.length > 0 && charCodeAt(text, 0) === BYTE_ORDER_MARK;
    return hasMark ? sliceString(text, 1, text.length) : text;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "TextDecoder";
}

function requireOptions(options) {
  if (!isKind(options, OBJECT | NULLISH)) throw newArgumentError('The "options" argument must be of type object');
  return options;
}

/** @shared */
function findEncoding(label) {
  const pattern = newBuilder();
  appendCodeUnit(pattern, 0x20);
  for (let i = findTrimmedStart(label), end = findTrimmedEnd(label); i < end; i++) {
    const code = charCodeAt(label, i);
    appendCodeUnit(pattern, code === 0x20 ? 0 : code >= 0x41 && code <= 0x5a ? code | 0x20 : code);
  }
  appendCodeUnit(pattern, 0x20);
  const paddedLabel = finishBuilder(pattern);
  for (let i = 0; i in LABELS; i++) {
    const row = LABELS[i];
    if (indexOfString(row, paddedLabel, 0) >= 0) return sliceString(row, 1, indexOfString(row, " ", 1));
  }
  throw addErrorCode(new RangeError(`The "${label}" encoding is not supported`), "ERR_ENCODING_NOT_SUPPORTED");
}

function newDecodingError(encoding) {
  const error = new TypeError(`The encoded data was not valid for encoding ${encoding}`);
  return addErrorCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA");
}

/** @inline */
function viewAsBytes(input) {
  if (isKind(input, UINT8)) return input;
  if (isKind(input, TYPED_ARRAY)) return newTypedView(UINT8, null, getByteLength(input), input, 0);
  if (isArrayBuffer(input)) return getBytes(input);
  if (isDataView(input)) return input[VIEWED_BYTES];
  if (input === undefined) return newTypedArray(UINT8, null, 0);
  throw newArgumentError('The "input" argument must be an instance of ArrayBuffer or ArrayBufferView');
}

function prependBytes(pending, bytes) {
  if (pending === undefined) return bytes;
  const pendingCount = getTypedArrayLength(pending);
  const joined = newTypedArray(UINT8, null, pendingCount + getTypedArrayLength(bytes));
  copyTypedBytes(joined, 0, pending, 0, pendingCount);
  copyTypedBytes(joined, pendingCount, bytes, 0, getTypedArrayLength(bytes));
  return joined;
}

function decodeWindows1252(bytes) {
  const text = newBuilder();
  for (let i = 0, end = getTypedArrayLength(bytes); i < end; i++) {
    const byte = bytes[i] | 0;
    appendCodeUnit(text, byte >> 5 === 4 ? charCodeAt(WINDOWS_1252_EXTRAS, byte - 0x80) : byte);
  }
  return finishBuilder(text);
}

/** `highByte` is the index, 0 or 1, of the more significant byte in each code unit. */
function readUtf16Unit(bytes, index, highByte) {
  return (bytes[index + highByte] << 8) | bytes[index + 1 - highByte];
}

/** An odd byte at the end, and a leading surrogate before it, need the next chunk. */
function countIncompleteUtf16(bytes, highByte) {
  const length = getTypedArrayLength(bytes);
  const oddCount = length % 2;
  return length >= 2 && readUtf16Unit(bytes, length - oddCount - 2, highByte) >> 10 === 0x36 ? oddCount + 2 : oddCount;
}

function decodeUtf16(decoder, bytes, end, highByte) {
  const text = newBuilder();
  for (let i = 0; i < end; i += 2) {
    const unit = i + 1 < end ? readUtf16Unit(bytes, i, highByte) : 0xd800;
    const isLeading = unit >> 10 === 0x36;
    if (!isSurrogate(unit)) {
      appendCodeUnit(text, unit);
    } else if (isLeading && i + 3 < end && readUtf16Unit(bytes, i + 2, highByte) >> 10 === 0x37) {
      appendCodeUnit(text, unit);
      appendCodeUnit(text, readUtf16Unit(bytes, (i += 2), highByte));
    } else {
      if (decoder[IS_FATAL]) throw newDecodingError(decoder[ENCODING]);
      appendCodeUnit(text, REPLACEMENT_CHARACTER);
      if (isLeading && i + 3 === end) break; // It and the odd byte after it are one error.
    }
  }
  return finishBuilder(text);
}
