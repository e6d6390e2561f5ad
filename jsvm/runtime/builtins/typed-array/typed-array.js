// The classes of typed array, and how they are constructed. Their methods are in typed-methods.js.

import {
  FLOAT16, FLOAT32, FLOAT64, INT16, INT32, INT8, OBJECT, TYPED_ARRAY, UINT16, UINT32, UINT8, UINT8_CLAMPED, isKind,
  newTypedArray, rangeError, typeError,
} from "jsvm:intrinsics";
import { createView, getBytes, isArrayBuffer, toIndex } from "./array-buffer.js";
import { isResizable, requireInBounds } from "./resizing.js";
import {
  decodeBase64, decodeHex, encodeBase64, encodeHex, getBase64Capacity, readAlphabetOption, readLastChunkOption,
  requireText,
} from "./base64.js";
import { copyTypedBytes, getTypedArrayLength } from "../../core/object/bytes.js";
import { getLength } from "../array/lists.js";
import { TypedArray, copyNumbers, toArrayLike } from "./typed-methods.js";

/** @inline */
function createTypedArray(kind, size, prototype, source, byteOffset, length) {
  if (!isKind(source, OBJECT)) return newTypedArray(kind, prototype, toIndex(source));
  if (isArrayBuffer(source)) {
    const bytes = getBytes(source);
    const offset = toIndex(byteOffset);
    const count = computeViewLength(bytes, size, offset, length);
    return createView(kind, prototype, count, bytes, offset, length === undefined);
  }
  const list = isKind(source, TYPED_ARRAY) ? source : toArrayLike(source);
  const count = isKind(list, TYPED_ARRAY) ? getTypedArrayLength(requireInBounds(list)) : toIndex(getLength(list));
  const array = newTypedArray(kind, prototype, count);
  copyNumbers(array, 0, list, 0, count);
  return array;
}

function computeViewLength(bytes, size, offset, length) {
  if (offset % size !== 0) throw rangeError("The start offset should be a multiple of the element size");
  const requested = length === undefined ? undefined : toIndex(length) * size;
  const available = getTypedArrayLength(requireInBounds(bytes)) - offset;
  const needed = requested ?? (isResizable(bytes) ? available - (available % size) : available);
  if (available < 0 || needed > available) throw rangeError("The typed array is outside the bounds of the buffer");
  if (needed % size !== 0) throw rangeError("The byte length should be a multiple of the element size");
  return needed / size;
}

function requireUint8Array(value) {
  if (!isKind(value, UINT8)) throw typeError("The receiver is not a Uint8Array");
  return value;
}

export class Int8Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 1;

  constructor(source, byteOffset, length) {
    return createTypedArray(INT8, 1, new.target.prototype, source, byteOffset, length);
  }
}

export class Uint8Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 1;

  constructor(source, byteOffset, length) {
    return createTypedArray(UINT8, 1, new.target.prototype, source, byteOffset, length);
  }

  /** @inline @length 1 */
  static fromBase64(text, options) {
    const capacity = getBase64Capacity(requireText(text));
    const isUrl = readAlphabetOption(options);
    const scratch = newTypedArray(UINT8, null, capacity);
    const { written } = decodeBase64(scratch, text, isUrl, readLastChunkOption(options));
    const bytes = newTypedArray(UINT8, Uint8Array.prototype, written);
    copyTypedBytes(bytes, 0, scratch, 0, written);
    return bytes;
  }

  /** @inline */
  static fromHex(text) {
    const bytes = newTypedArray(UINT8, Uint8Array.prototype, requireText(text).length >>> 1);
    decodeHex(bytes, text);
    return bytes;
  }

  /** @length 0 */
  toBase64(options) {
    const bytes = requireUint8Array(this);
    const isUrl = readAlphabetOption(options);
    const omitsPadding = !!options?.omitPadding;
    return encodeBase64(requireInBounds(bytes), isUrl, omitsPadding);
  }

  toHex() {
    return encodeHex(requireInBounds(requireUint8Array(this)));
  }

  /** @inline @length 1 */
  setFromBase64(text, options) {
    const bytes = requireUint8Array(this);
    requireText(text);
    const isUrl = readAlphabetOption(options);
    const lastChunkHandling = readLastChunkOption(options);
    return decodeBase64(requireInBounds(bytes), text, isUrl, lastChunkHandling);
  }

  /** @inline */
  setFromHex(text) {
    const written = decodeHex(requireInBounds(requireUint8Array(this)), requireText(text));
    return { read: 2 * written, written };
  }
}

export class Uint8ClampedArray extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 1;

  constructor(source, byteOffset, length) {
    return createTypedArray(UINT8_CLAMPED, 1, new.target.prototype, source, byteOffset, length);
  }
}

export class Int16Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 2;

  constructor(source, byteOffset, length) {
    return createTypedArray(INT16, 2, new.target.prototype, source, byteOffset, length);
  }
}

export class Uint16Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 2;

  constructor(source, byteOffset, length) {
    return createTypedArray(UINT16, 2, new.target.prototype, source, byteOffset, length);
  }
}

export class Int32Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 4;

  constructor(source, byteOffset, length) {
    return createTypedArray(INT32, 4, new.target.prototype, source, byteOffset, length);
  }
}

export class Uint32Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 4;

  constructor(source, byteOffset, length) {
    return createTypedArray(UINT32, 4, new.target.prototype, source, byteOffset, length);
  }
}

export class Float16Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 2;

  constructor(source, byteOffset, length) {
    return createTypedArray(FLOAT16, 2, new.target.prototype, source, byteOffset, length);
  }
}

export class Float32Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 4;

  constructor(source, byteOffset, length) {
    return createTypedArray(FLOAT32, 4, new.target.prototype, source, byteOffset, length);
  }
}

export class Float64Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 8;

  constructor(source, byteOffset, length) {
    return createTypedArray(FLOAT64, 8, new.target.prototype, source, byteOffset, length);
  }
}

export class BigInt64Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 8;

  constructor(source, byteOffset, length) {
    return createTypedArray("BIGINT64", 8, new.target.prototype, source, byteOffset, length);
  }
}

export class BigUint64Array extends TypedArray {
  /** @static @prototype constant */
  static BYTES_PER_ELEMENT = 8;

  constructor(source, byteOffset, length) {
    return createTypedArray("BIGUINT64", 8, new.target.prototype, source, byteOffset, length);
  }
}
