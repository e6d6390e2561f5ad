// The host's memory, for the adapters that jsvm/abi generates. An address travels through JavaScript as a number.

import { bigIntFromInt64, getLowLimb, truncateBigInt } from "../bigint/bigints.js";
import { SYMBOL_SHAPE, SymbolCell, TypedArrayCell } from "../cells.js";
import { allocate, allocateBytes } from "../gc/heap.js";
import { countUtf8Capacity } from "./c-strings.js";
import { ADDRESS_MASK, calloc, free, malloc } from "./platform.js";
import { indexOfCodeUnit } from "../string/string-search.js";
import { encodeUtf8 } from "../string/utf8.js";

/** @type {(ptr, i64) => number} @inline @readonly */
export function readHostNumber(address, offset) {
  return load(f64, address + offset);
}

/** @type {(ptr, i64) => bool} @inline @readonly */
export function readHostBoolean(address, offset) {
  return load(u8, address + offset) !== 0;
}

/** @type {(ptr, i64) => i64} @inline @readonly */
export function readHostInt32(address, offset) {
  return load(i32, address + offset);
}

/** Half of a 64-bit integer. @type {(ptr, i64) => i64} @inline @readonly */
export function readHostHalf(address, offset) {
  return load(u32, address + offset);
}

/** An address or a length. @type {(ptr, i64) => i64} @inline @readonly */
export function readHostWord(address, offset) {
  return load(i64, address + offset) & ADDRESS_MASK;
}

/** @type {(ptr, i64) => bigint} @inline @readonly @allocates */
export function readHostBigInt(address, offset) {
  return bigIntFromInt64(load(i64, address + offset));
}

/** @type {(i64, i64) => bigint} @inline @allocates */
export function joinBigInt(high, low) {
  return bigIntFromInt64((high << 32) | low);
}

/** Fills a new typed array. @type {(TypedArrayCell, ptr, i64) => void} */
export function readHostElements(array, address, elementSize) {
  if (array.length !== 0) copy(array.data, address, array.length * elementSize);
}

/** @type {(ptr, i64, f64) => void} @inline */
export function writeHostNumber(address, offset, number) {
  store(f64, address + offset, 0, number);
}

/** @type {(ptr, i64, bool) => void} @inline */
export function writeHostBoolean(address, offset, truth) {
  store(u8, address + offset, 0, i64(truth));
}

/** @type {(ptr, i64, i64) => void} @inline */
export function writeHostInt32(address, offset, integer) {
  store(i32, address + offset, 0, integer);
}

/** @type {(ptr, i64, i64) => void} @inline */
export function writeHostWord(address, offset, word) {
  store(i64, address + offset, 0, word);
}

/** @type {(ptr, i64, bigint) => void} @inline */
export function writeHostBigInt(address, offset, integer) {
  store(i64, address + offset, 0, truncateBigInt(integer));
}

/** @type {(bigint) => bool} @pure */
export function fitsInt64(integer) {
  return integer.length <= 1 && ule(getLowLimb(integer), 0x7fffffffffffffffn - integer.sign);
}

/** @type {(string) => bool} @pure */
export function containsNul(source) {
  return indexOfCodeUnit(source, 0, 0, source.length) >= 0;
}

// Each `attach` function allocates a block, never at 0, and stores its address at `address + offset`. With `isLent` the
// block is in the collected heap, where that pointer keeps it alive; otherwise it is for the host to free.

/** @type {(ptr, ptr) => ptr} @inline */
function attach(slot, block) {
  if (block === 0) throw rangeError("Out of memory");
  store(i64, slot, 0, block);
  return block;
}

/** A zeroed block, which may point to others. @type {(ptr, i64, i64, bool) => i64} @inline */
export function attachBlock(address, offset, size, isLent) {
  return attach(address + offset, isLent ? allocate(size + 1) : calloc(size + 1, 1)) & ADDRESS_MASK;
}

/** `size` is not 0. @type {(ptr, i64, bool) => ptr} @inline */
export function attachUninitialized(slot, size, isLent) {
  return attach(slot, isLent ? allocateBytes(size) : malloc(size));
}

/** @type {(ptr, i64, string, bool) => void} */
export function attachString(address, offset, source, isLent) {
  const bytes = attachUninitialized(address + offset, countUtf8Capacity(source), isLent);
  store(u8, encodeUtf8(source, 0, source.length, bytes), 0, 0);
}

/** @type {(ptr, ptr, i64, bool) => void} */
export function attachBytes(slot, bytes, size, isLent) {
  copy(attachUninitialized(slot, size + 1, isLent), bytes, size);
}

/** @type {(ptr, i64, TypedArrayCell, i64, bool) => void} */
export function attachElements(address, offset, array, elementSize, isLent) {
  attachBytes(address + offset, array.data, array.length * elementSize, isLent);
}

/** One pointer that a struct owns. A table of them ends with an `offset` of -1. */
class OwnedPointer {
  offset = i64;
  /** For an array, whose length follows the pointer, the size of an element; else 0. */
  stride = i64;
  /** The table for each element, or 0 if elements own nothing. */
  elements = OwnedPointer;
}

/**
 * Frees and clears the pointers of the struct at `address`, which may be 0.
 *
 * A tree may be deeper than the caller's stack allows, so this uses pointer reversal: while an array's elements are
 * freed, from last to first, its pointer and length hold the state of the traversal of the array around it.
 * @type {(ptr, OwnedPointer) => void}
 */
export function freeOwnedMemory(address, table) {
  if (address === 0) return;
  let struct = address;
  let owned = table;
  // The array that `struct` is element `index` of: the address of its pointer, or 0, and its entry.
  let arraySlot = 0;
  let array = table;
  let index = 0;
  for (;;) {
    let slot = struct + owned.offset;
    if (owned.offset < 0) {
      if (arraySlot === 0) return;
      if (index-- > 0) {
        struct -= array.stride;
        owned = array.elements;
        continue;
      }
      free(struct);
      slot = arraySlot;
      owned = array;
      struct = slot - owned.offset;
      arraySlot = load(i64, slot, 0);
      index = load(u32, slot, 2);
      array = table + load(i32, slot, 3);
    } else if (owned.elements !== 0 && load(i64, slot, 0) !== 0 && load(i64, slot, 1) !== 0) {
      const lastIndex = load(i64, slot, 1) - 1;
      struct = load(i64, slot, 0) + lastIndex * owned.stride;
      store(i64, slot, 0, arraySlot);
      store(u32, slot, 2, index);
      store(i32, slot, 3, array - table);
      arraySlot = slot;
      array = owned;
      index = lastIndex;
      owned = array.elements;
      continue;
    } else {
      free(load(i64, slot, 0));
    }
    store(i64, slot, 0, 0);
    if (owned.stride !== 0) store(i64, slot, 1, 0);
    owned += sizeOf(OwnedPointer);
  }
}

/** Zeroed memory for the arguments of a call to the host. JavaScript holds it as a symbol. @type {(i64) => symbol} */
export function newFrame(size) {
  const frame = SymbolCell(allocate(sizeOf(SymbolCell) + size));
  frame.shape = SYMBOL_SHAPE;
  return frame;
}

/** Valid until `holdFrame`. @type {(symbol) => i64} @inline */
export function getFrameAddress(frame) {
  return frame + sizeOf(SymbolCell);
}

/** @type {(symbol) => void} @inline */
export function holdFrame(frame) {
  keepAlive(frame);
}

/** Valid until `holdLentArray`. @type {(TypedArrayCell) => i64} @inline */
export function lendArray(array) {
  return array.data;
}

/** @type {(TypedArrayCell) => void} @inline */
export function holdLentArray(array) {
  keepAlive(array.data);
}
