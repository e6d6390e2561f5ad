// ArrayBuffer, and the links between buffers and the typed arrays over them.
//
// Bytes belong to a typed array, their *owner*. A view records its owner and its offset from the owner's first byte.
// An ArrayBuffer only wraps a Uint8Array of all the bytes, and an owner gets one when `buffer` is first read.

import {
  NUMBER, OBJECT, TYPED_ARRAY, UINT8, WRITABLE, define, isKind, math, mayResizeBuffers, newObject, newTypedArray,
  newTypedView, privateName, rangeError, typeError,
} from "jsvm:intrinsics";
import { toInteger } from "../../conversions.js";
import { copyTypedBytes, getTypedArrayLength } from "../../core/object/bytes.js";
import { isDataView } from "./data-view.js";
import { countBetween, resolveEnd, resolveStart } from "../array/lists.js";
import { getSpeciesConstructor } from "../array/species.js";
import { Symbol } from "../object/symbol.js";
import {
  MAX_BYTE_LENGTH, detachOwner, isDetached, isResizable, registerView, requireInBounds, resizeOwner,
} from "./resizing.js";
import { Uint8Array } from "./typed-array.js";
import { getByteLength } from "./typed-kinds.js";

const BYTES = privateName("bytes");
const BUFFER = privateName("buffer");
/** On a buffer that was made for a typed array: that array, which a detachment must empty too. */
const FIRST_OWNER = privateName("firstOwner");
const OWNER = privateName("owner");
const BYTE_OFFSET = privateName("byteOffset");

/** Larger than any allocation, and small enough that sizes in bytes are exact doubles. */
const MAX_BYTE_INDEX = 2 ** 40;

/** A length or an offset. A constant that is already valid stays that constant. @inline */
export function toIndex(value) {
  return isKind(value, NUMBER) && value === value >>> 0 ? value >>> 0 : convertIndex(value);
}

function convertIndex(value) {
  const index = toInteger(value);
  if (index < 0 || index > MAX_BYTE_INDEX) throw rangeError("Invalid length or offset");
  return index;
}

export function isArrayBuffer(value) {
  return isKind(value, OBJECT) && BYTES in value;
}

/** Throws a TypeError for anything but an ArrayBuffer. */
export function getBytes(buffer) {
  return buffer[BYTES];
}

export function getOwner(array) {
  return OWNER in array ? array[OWNER] : array;
}

export function getByteOffset(array) {
  return OWNER in array ? array[BYTE_OFFSET] : 0;
}

/** `reachesEnd` tells that no length was given, which matters if the buffer is resizable. @inline */
export function createView(kind, prototype, length, owner, byteOffset, reachesEnd) {
  const view = newTypedView(kind, prototype, length, owner, byteOffset);
  define(view, OWNER, owner, WRITABLE);
  define(view, BYTE_OFFSET, byteOffset, WRITABLE);
  if (mayResizeBuffers()) registerView(view, owner, byteOffset, reachesEnd);
  return view;
}

/** @inline */
export function getBuffer(array) {
  const owner = getOwner(array);
  if (!(BUFFER in owner)) {
    const bytes = newTypedView(UINT8, Uint8Array.prototype, getByteLength(owner), owner, 0);
    define(owner, BUFFER, wrapBytes(ArrayBuffer.prototype, bytes), WRITABLE);
    if (mayResizeBuffers()) define(owner[BUFFER], FIRST_OWNER, owner, WRITABLE);
  }
  return owner[BUFFER];
}

/** @inline */
function wrapBytes(prototype, bytes) {
  const buffer = newObject(prototype);
  define(buffer, BYTES, bytes, WRITABLE);
  define(bytes, BUFFER, buffer, WRITABLE);
  return buffer;
}

/** `maxByteLength` is undefined for a buffer of fixed length. @inline */
function requireFittingLength(byteLength, maxByteLength) {
  if (maxByteLength !== undefined && byteLength > maxByteLength) {
    throw rangeError("The length of the ArrayBuffer exceeds its maxByteLength");
  }
}

/** @inline */
function newBuffer(prototype, byteLength, maxByteLength) {
  if (maxByteLength === undefined) return wrapBytes(prototype, newTypedArray(UINT8, Uint8Array.prototype, byteLength));
  const bytes = newTypedArray(UINT8, Uint8Array.prototype, maxByteLength);
  define(bytes, MAX_BYTE_LENGTH, maxByteLength, 0);
  resizeOwner(bytes, byteLength);
  return wrapBytes(prototype, bytes);
}

/** A new buffer of `byteLength` bytes, which starts with those of `buffer`. @inline */
export function copyBuffer(buffer, byteLength, keepsResizable) {
  const bytes = requireInBounds(buffer[BYTES]);
  const maxByteLength = keepsResizable && isResizable(bytes) ? bytes[MAX_BYTE_LENGTH] : undefined;
  requireFittingLength(byteLength, maxByteLength);
  const copy = newBuffer(ArrayBuffer.prototype, byteLength, maxByteLength);
  copyTypedBytes(copy[BYTES], 0, bytes, 0, math("min", byteLength, getTypedArrayLength(bytes)));
  return copy;
}

export function detachBuffer(buffer) {
  detachOwner(buffer[BYTES]);
  if (FIRST_OWNER in buffer) detachOwner(buffer[FIRST_OWNER]);
}

/** The bytes are copied, since they may be the host's. @inline */
function transferBuffer(buffer, newLength, keepsResizable) {
  const bytes = buffer[BYTES];
  const byteLength = newLength === undefined ? getTypedArrayLength(bytes) : toIndex(newLength);
  const copy = copyBuffer(buffer, byteLength, keepsResizable);
  detachBuffer(buffer);
  return copy;
}

export class ArrayBuffer {
  /** @length 1 */
  constructor(length, options) {
    const count = toIndex(length);
    const limit = isKind(options, OBJECT) ? options.maxByteLength : undefined;
    const maxByteLength = limit === undefined ? undefined : toIndex(limit);
    requireFittingLength(count, maxByteLength);
    return newBuffer(new.target.prototype, count, maxByteLength);
  }

  static isView(value) {
    return isKind(value, TYPED_ARRAY) || isDataView(value);
  }

  static get [Symbol.species]() {
    return this;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "ArrayBuffer";

  get byteLength() {
    return getTypedArrayLength(this[BYTES]);
  }

  get maxByteLength() {
    const bytes = this[BYTES];
    return isResizable(bytes) && !isDetached(bytes) ? bytes[MAX_BYTE_LENGTH] : getTypedArrayLength(bytes);
  }

  get resizable() {
    return isResizable(this[BYTES]);
  }

  get detached() {
    return isDetached(this[BYTES]);
  }

  /** @inline */
  slice(start, end) {
    const bytes = requireInBounds(this[BYTES]);
    const length = getTypedArrayLength(bytes);
    const first = resolveStart(start, length);
    const count = countBetween(first, resolveEnd(end, length));
    const result = new (getSpeciesConstructor(this, ArrayBuffer))(count);
    if (result === this || getTypedArrayLength(requireInBounds(result[BYTES])) < count) {
      throw typeError("The species constructor did not make a new ArrayBuffer that is long enough");
    }
    const remaining = countBetween(first, getTypedArrayLength(requireInBounds(bytes)));
    copyTypedBytes(result[BYTES], 0, bytes, first, math("min", count, remaining));
    return result;
  }

  resize(length) {
    const bytes = this[BYTES];
    if (!isResizable(bytes)) throw typeError("The ArrayBuffer is not resizable");
    const byteLength = toIndex(length);
    if (byteLength > requireInBounds(bytes)[MAX_BYTE_LENGTH]) throw rangeError("The length exceeds maxByteLength");
    resizeOwner(bytes, byteLength);
  }

  /** @inline @length 0 */
  transfer(newLength) {
    return transferBuffer(this, newLength, true);
  }

  /** @inline @length 0 */
  transferToFixedLength(newLength) {
    return transferBuffer(this, newLength, false);
  }
}
