// DataView. Each method converts its arguments before the bounds are checked, as the standard requires.

import {
  OBJECT, UINT8, WRITABLE, define, isKind, mayResizeBuffers, newObject, privateName, rangeError, typeError,
} from "jsvm:intrinsics";
import { createView, getByteOffset, getBytes, isArrayBuffer, toIndex } from "./array-buffer.js";
import {
  getTypedArrayLength, readViewBigInt, readViewBits, readViewFloat32, readViewFloat64, writeViewBigInt, writeViewBits,
  writeViewFloat32, writeViewFloat64,
} from "../../core/object/bytes.js";
import { decodeHalf, encodeHalf } from "../../core/number/half.js";
import { requireInBounds } from "./resizing.js";
import { toBigInt } from "../number/bigint.js";
import { Symbol } from "../object/symbol.js";
import { Uint8Array } from "./typed-array.js";

/** A Uint8Array of just the bytes in view. */
export const VIEWED_BYTES = privateName("viewedBytes");
const BUFFER = privateName("viewedBuffer");

const INVALID_LENGTH = rangeError("Invalid DataView length");

export function isDataView(value) {
  return isKind(value, OBJECT) && VIEWED_BYTES in value;
}

// A single byte is an element, which the optimiser knows more about than about the core's stores.

function requireByte(bytes, index) {
  requireInBounds(bytes);
  if (index >= getTypedArrayLength(bytes)) throw rangeError("Offset is outside the bounds of the DataView");
}

function readByte(bytes, index) {
  requireByte(bytes, index);
  return bytes[index] | 0;
}

function writeByte(bytes, index, byte) {
  requireByte(bytes, index);
  bytes[index] = byte;
}

/** Converts an accessor's last argument. That is the moment at which a detached buffer is an error. */
function readEndianness(view, isLittleEndian) {
  requireInBounds(view[VIEWED_BYTES]);
  return !!isLittleEndian;
}

function countAvailableBytes(buffer, offset) {
  const count = getTypedArrayLength(requireInBounds(getBytes(buffer))) - offset;
  if (count < 0) throw rangeError("Start offset is outside the bounds of the buffer");
  return count;
}

export class DataView {
  /** @length 1 */
  constructor(buffer, byteOffset, byteLength) {
    if (!isArrayBuffer(buffer)) throw typeError("First argument to DataView constructor must be an ArrayBuffer");
    const offset = toIndex(byteOffset);
    const available = countAvailableBytes(buffer, offset);
    const length = byteLength === undefined ? available : toIndex(byteLength);
    if (length > available) throw INVALID_LENGTH;
    const view = newObject(new.target.prototype);
    // Converting `byteLength` or reading the prototype may have resized the buffer.
    const remaining = mayResizeBuffers() ? countAvailableBytes(buffer, offset) : available;
    const reachesEnd = byteLength === undefined;
    if (!reachesEnd && length > remaining) throw INVALID_LENGTH;
    const count = reachesEnd ? remaining : length;
    const bytes = createView(UINT8, Uint8Array.prototype, count, getBytes(buffer), offset, reachesEnd);
    define(view, VIEWED_BYTES, bytes, WRITABLE);
    define(view, BUFFER, buffer, WRITABLE);
    return view;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "DataView";

  get buffer() {
    return this[BUFFER];
  }

  get byteLength() {
    return getTypedArrayLength(requireInBounds(this[VIEWED_BYTES]));
  }

  get byteOffset() {
    return getByteOffset(requireInBounds(this[VIEWED_BYTES]));
  }

  getInt8(offset) {
    return (readByte(this[VIEWED_BYTES], toIndex(offset)) << 24) >> 24;
  }

  setInt8(offset, value) {
    writeByte(this[VIEWED_BYTES], toIndex(offset), value | 0);
  }

  getUint8(offset) {
    return readByte(this[VIEWED_BYTES], toIndex(offset));
  }

  setUint8(offset, value) {
    writeByte(this[VIEWED_BYTES], toIndex(offset), value | 0);
  }

  /** @length 1 */
  getInt16(offset, isLittleEndian) {
    return (readViewBits(this[VIEWED_BYTES], toIndex(offset), 2, readEndianness(this, isLittleEndian)) << 16) >> 16;
  }

  /** @length 2 */
  setInt16(offset, value, isLittleEndian) {
    writeViewBits(this[VIEWED_BYTES], toIndex(offset), 2, value | 0, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getUint16(offset, isLittleEndian) {
    return readViewBits(this[VIEWED_BYTES], toIndex(offset), 2, readEndianness(this, isLittleEndian));
  }

  /** @length 2 */
  setUint16(offset, value, isLittleEndian) {
    writeViewBits(this[VIEWED_BYTES], toIndex(offset), 2, value | 0, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getInt32(offset, isLittleEndian) {
    return readViewBits(this[VIEWED_BYTES], toIndex(offset), 4, readEndianness(this, isLittleEndian)) | 0;
  }

  /** @length 2 */
  setInt32(offset, value, isLittleEndian) {
    writeViewBits(this[VIEWED_BYTES], toIndex(offset), 4, value | 0, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getUint32(offset, isLittleEndian) {
    return readViewBits(this[VIEWED_BYTES], toIndex(offset), 4, readEndianness(this, isLittleEndian));
  }

  /** @length 2 */
  setUint32(offset, value, isLittleEndian) {
    writeViewBits(this[VIEWED_BYTES], toIndex(offset), 4, value | 0, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getFloat32(offset, isLittleEndian) {
    return readViewFloat32(this[VIEWED_BYTES], toIndex(offset), readEndianness(this, isLittleEndian));
  }

  /** @length 2 */
  setFloat32(offset, value, isLittleEndian) {
    writeViewFloat32(this[VIEWED_BYTES], toIndex(offset), +value, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getFloat64(offset, isLittleEndian) {
    return readViewFloat64(this[VIEWED_BYTES], toIndex(offset), readEndianness(this, isLittleEndian));
  }

  /** @length 2 */
  setFloat64(offset, value, isLittleEndian) {
    writeViewFloat64(this[VIEWED_BYTES], toIndex(offset), +value, readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getFloat16(offset, isLittleEndian) {
    return decodeHalf(readViewBits(this[VIEWED_BYTES], toIndex(offset), 2, readEndianness(this, isLittleEndian)));
  }

  /** @length 2 */
  setFloat16(offset, value, isLittleEndian) {
    writeViewBits(this[VIEWED_BYTES], toIndex(offset), 2, encodeHalf(+value), readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getBigInt64(offset, isLittleEndian) {
    return readViewBigInt(this[VIEWED_BYTES], toIndex(offset), readEndianness(this, isLittleEndian), true);
  }

  /** @length 2 */
  setBigInt64(offset, value, isLittleEndian) {
    writeViewBigInt(this[VIEWED_BYTES], toIndex(offset), toBigInt(value), readEndianness(this, isLittleEndian));
  }

  /** @length 1 */
  getBigUint64(offset, isLittleEndian) {
    return readViewBigInt(this[VIEWED_BYTES], toIndex(offset), readEndianness(this, isLittleEndian), false);
  }

  /** @length 2 */
  setBigUint64(offset, value, isLittleEndian) {
    writeViewBigInt(this[VIEWED_BYTES], toIndex(offset), toBigInt(value), readEndianness(this, isLittleEndian));
  }
}
