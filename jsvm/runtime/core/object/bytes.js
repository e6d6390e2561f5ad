// Byte access to typed arrays. Offsets and counts are in bytes.

import { bigIntFromInt64, bigIntFromUint64, truncateBigInt } from "../bigint/bigints.js";
import { TypedArrayCell } from "../cells.js";

/** The internal length, regardless of any `length` property. @type {(TypedArrayCell) => i64} @inline @pure */
export function getTypedArrayLength(array) {
  return array.length;
}

/**
 * The caller has checked both ranges. They may overlap.
 * @type {(TypedArrayCell, i64, TypedArrayCell, i64, i64) => void} @inline
 */
export function copyTypedBytes(target, to, source, from, count) {
  copy(target.data + to, source.data + from, count);
}

/**
 * Compares addresses, because arrays borrowed from the host can overlap without sharing a buffer.
 * @type {(TypedArrayCell, i64, TypedArrayCell, i64) => bool} @inline @readonly
 */
export function areTypedBytesOverlapping(first, firstCount, second, secondCount) {
  return ult(first.data, second.data + secondCount) && ult(second.data, first.data + firstCount);
}

/** An unsigned integer of 2, 4 or 8 bytes. @type {(TypedArrayCell, i64, i64, bool) => i64} @inline @readonly */
export function readViewBits(bytes, offset, size, isLittleEndian) {
  const address = getViewAddress(bytes, offset, size);
  const bits = size === 2 ? load(u16, address) : size === 4 ? load(u32, address) : load(i64, address);
  return isLittleEndian ? bits : reverseLowBytes(bits, size);
}

/** @type {(TypedArrayCell, i64, i64, i64, bool) => void} @inline */
export function writeViewBits(bytes, offset, size, bits, isLittleEndian) {
  const address = getViewAddress(bytes, offset, size);
  const ordered = isLittleEndian ? bits : reverseLowBytes(bits, size);
  if (size === 2) store(u16, address, 0, ordered);
  else if (size === 4) store(u32, address, 0, ordered);
  else store(i64, address, 0, ordered);
}

/** @type {(TypedArrayCell, i64, bool) => f64} @inline @readonly */
export function readViewFloat32(bytes, offset, isLittleEndian) {
  const slot = stackSlot(4);
  store(u32, slot, 0, readViewBits(bytes, offset, 4, isLittleEndian));
  return load(f32, slot);
}

/** @type {(TypedArrayCell, i64, f64, bool) => void} @inline */
export function writeViewFloat32(bytes, offset, number, isLittleEndian) {
  const slot = stackSlot(4);
  store(f32, slot, 0, number);
  writeViewBits(bytes, offset, 4, load(u32, slot), isLittleEndian);
}

/** @type {(TypedArrayCell, i64, bool) => f64} @inline @readonly */
export function readViewFloat64(bytes, offset, isLittleEndian) {
  return bitsToFloat(readViewBits(bytes, offset, 8, isLittleEndian));
}

/** @type {(TypedArrayCell, i64, f64, bool) => void} @inline */
export function writeViewFloat64(bytes, offset, number, isLittleEndian) {
  writeViewBits(bytes, offset, 8, floatToBits(number), isLittleEndian);
}

/** @type {(TypedArrayCell, i64, bool, bool) => bigint} @inline @readonly @allocates */
export function readViewBigInt(bytes, offset, isLittleEndian, isSigned) {
  const bits = readViewBits(bytes, offset, 8, isLittleEndian);
  return isSigned ? bigIntFromInt64(bits) : bigIntFromUint64(bits);
}

/** @type {(TypedArrayCell, i64, bigint, bool) => void} @inline */
export function writeViewBigInt(bytes, offset, bigint, isLittleEndian) {
  writeViewBits(bytes, offset, 8, truncateBigInt(bigint), isLittleEndian);
}

/** @type {(TypedArrayCell, i64, i64) => ptr} @inline @readonly */
function getViewAddress(bytes, offset, size) {
  if (unlikely(offset + size > bytes.length)) throw rangeError("Offset is outside the bounds of the DataView");
  return bytes.data + offset;
}

/** LLVM compiles this pattern to a byte-swap instruction. @type {(i64, i64) => i64} @inline @pure */
function reverseLowBytes(bits, size) {
  const pairs = ((bits & 0x00ff00ff00ff00ffn) << 8) | ((bits >>> 8) & 0x00ff00ff00ff00ffn);
  const quads = ((pairs & 0x0000ffff0000ffffn) << 16) | ((pairs >>> 16) & 0x0000ffff0000ffffn);
  return ((quads << 32) | (quads >>> 32)) >>> (64 - size * 8);
}
