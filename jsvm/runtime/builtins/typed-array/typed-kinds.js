// What depends on the kind of a typed array. Each chain of tests folds to one line where the kind is known.

import {
  BIGINT64, BIGINT_ARRAY, BIGUINT64, FLOAT16, FLOAT32, FLOAT64, INT16, INT32, INT8, UINT16, UINT32, UINT8,
  UINT8_CLAMPED, isKind,
} from "jsvm:intrinsics";
import { createView, getByteOffset, getOwner } from "./array-buffer.js";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import {
  BigInt64Array, BigUint64Array, Float16Array, Float32Array, Float64Array, Int16Array, Int32Array, Int8Array,
  Uint16Array, Uint32Array, Uint8Array, Uint8ClampedArray,
} from "./typed-array.js";

export function getElementSize(array) {
  if (isKind(array, FLOAT64 | BIGINT_ARRAY)) return 8;
  if (isKind(array, INT32 | UINT32 | FLOAT32)) return 4;
  return isKind(array, INT16 | UINT16 | FLOAT16) ? 2 : 1;
}

export function getByteLength(array) {
  return getTypedArrayLength(array) * getElementSize(array);
}

/** The built-in class, whatever subclass the array belongs to. */
export function getBuiltinClass(array) {
  if (isKind(array, INT8)) return Int8Array;
  if (isKind(array, UINT8)) return Uint8Array;
  if (isKind(array, UINT8_CLAMPED)) return Uint8ClampedArray;
  if (isKind(array, INT16)) return Int16Array;
  if (isKind(array, UINT16)) return Uint16Array;
  if (isKind(array, INT32)) return Int32Array;
  if (isKind(array, UINT32)) return Uint32Array;
  if (isKind(array, FLOAT16)) return Float16Array;
  if (isKind(array, FLOAT32)) return Float32Array;
  if (isKind(array, BIGINT64)) return BigInt64Array;
  if (isKind(array, BIGUINT64)) return BigUint64Array;
  return Float64Array;
}

/** A view of some of the elements, of the built-in class. @inline */
export function createSubview(array, first, count) {
  const owner = getOwner(array);
  const offset = getByteOffset(array) + first * getElementSize(array);
  if (isKind(array, INT8)) return createView(INT8, Int8Array.prototype, count, owner, offset);
  if (isKind(array, UINT8)) return createView(UINT8, Uint8Array.prototype, count, owner, offset);
  if (isKind(array, UINT8_CLAMPED)) return createView(UINT8_CLAMPED, Uint8ClampedArray.prototype, count, owner, offset);
  if (isKind(array, INT16)) return createView(INT16, Int16Array.prototype, count, owner, offset);
  if (isKind(array, UINT16)) return createView(UINT16, Uint16Array.prototype, count, owner, offset);
  if (isKind(array, INT32)) return createView(INT32, Int32Array.prototype, count, owner, offset);
  if (isKind(array, UINT32)) return createView(UINT32, Uint32Array.prototype, count, owner, offset);
  if (isKind(array, FLOAT16)) return createView(FLOAT16, Float16Array.prototype, count, owner, offset);
  if (isKind(array, FLOAT32)) return createView(FLOAT32, Float32Array.prototype, count, owner, offset);
  if (isKind(array, BIGINT64)) return createView("BIGINT64", BigInt64Array.prototype, count, owner, offset);
  if (isKind(array, BIGUINT64)) return createView("BIGUINT64", BigUint64Array.prototype, count, owner, offset);
  return createView(FLOAT64, Float64Array.prototype, count, owner, offset);
}
