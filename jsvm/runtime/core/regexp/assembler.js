// Appends instructions and encoded sets to a pattern's bytecode.
//
// A forward jump is emitted with a *patch list*: the index of the previous unresolved target operand, or NO_PATCHES.
// The emitting function returns the longer list, and `bindPatches` resolves all of it.

import { countItemsUpTo, getItem, pushItem, pushItems, resizeVector } from "../vectors.js";
import {
  DISPATCH_TABLE_LENGTH, EncodedSet, NARROW_UNIT_COUNT, OP_BRANCH, OP_DISPATCH, OP_FORK, OP_JUMP, OP_JUMP_IF_LESS,
  UNIVERSAL_SET,
} from "./bytecode.js";
import { BITMAP_WORD_COUNT, addToBitmap, filtersOverlap, isUniversalFilter } from "./filters.js";

export const NO_PATCHES = 0;
const MAX_BYTECODE_WORDS = 1 << 24;
/** How many of the latest sets are compared with a new one, to share their storage. */
const MAX_COMPARED_SETS = 32;

export class Assembler {
  code = Vector;
  sets = Vector;
  /** The word index of each set in `sets`. */
  setStarts = Vector;
}

/** @type {(Assembler, i64) => void} */
export function emitOp(assembler, opcode) {
  if (assembler.code.count + assembler.sets.count > MAX_BYTECODE_WORDS)
    throw syntaxError("Regular expression too large");
  pushItem(assembler.code, opcode);
}

/** @type {(Assembler, i64, i64) => void} */
export function emitOp1(assembler, opcode, operand) {
  emitOp(assembler, opcode);
  pushItem(assembler.code, operand);
}

/** @type {(Assembler, i64, i64, i64) => void} */
export function emitOp2(assembler, opcode, first, second) {
  emitOp1(assembler, opcode, first);
  pushItem(assembler.code, second);
}

/** @type {(Assembler, i64, i64, i64, i64) => void} */
export function emitOp3(assembler, opcode, first, second, third) {
  emitOp2(assembler, opcode, first, second);
  pushItem(assembler.code, third);
}

/** @type {(Assembler, i64) => i64} */
export function emitForwardJump(assembler, patches) {
  emitOp1(assembler, OP_JUMP, patches);
  return assembler.code.count - 1;
}

/** @type {(Assembler, i64, i64, i64) => i64} */
export function emitJumpIfLess(assembler, register, limit, patches) {
  emitOp3(assembler, OP_JUMP_IF_LESS, register, limit, patches);
  return assembler.code.count - 1;
}

/**
 * Emits a choice between the code that follows, which starts with `preferred`, and the target of `patches`, which
 * starts with `other`. It needs a choice point only if both can match.
 * @type {(Assembler, Filter, Filter, i64) => i64}
 */
export function emitChoice(assembler, preferred, other, patches) {
  const targetIndex = assembler.code.count + 2;
  const set = encodeFilter(assembler, preferred);
  if (filtersOverlap(preferred, other)) emitOp3(assembler, OP_FORK, set, patches, encodeFilter(assembler, other));
  else emitOp2(assembler, OP_BRANCH, set, patches);
  return targetIndex;
}

/**
 * Emits OP_DISPATCH with a table that has no targets yet. Returns its word index in the sets.
 * @type {(Assembler) => i64}
 */
export function emitDispatch(assembler) {
  const table = assembler.sets.count;
  resizeVector(assembler.sets, table + DISPATCH_TABLE_LENGTH);
  fill(assembler.sets.items + 4 * table, 0, 4 * DISPATCH_TABLE_LENGTH);
  emitOp1(assembler, OP_DISPATCH, 4 * table);
  return table;
}

/**
 * Makes the next instruction the target of each member of `filter` that has none.
 * @type {(Assembler, i64, Filter) => void}
 */
export function bindDispatchTargets(assembler, table, filter) {
  for (let word = 0; word < DISPATCH_TABLE_LENGTH / 64; word++) {
    for (let bits = load(i64, filter, word); bits !== 0; bits &= bits - 1) {
      const index = table + 64 * word + ctz(bits);
      if (getItem(assembler.sets, index) === 0) store(i32, assembler.sets.items, index, assembler.code.count);
    }
  }
}

/** Makes the next instruction the target of every jump in the list. @type {(Assembler, i64) => void} */
export function bindPatches(assembler, patches) {
  const code = assembler.code;
  for (let index = patches; index !== NO_PATCHES;) {
    const next = getItem(code, index);
    store(i32, code.items, index, code.count);
    index = next;
  }
}

/** Appends a zeroed header. It is valid until `sets` grows. @type {(Assembler, i64) => EncodedSet} */
function beginEncodedSet(assembler, boundCount) {
  const sets = assembler.sets;
  const start = sets.count;
  resizeVector(sets, start + sizeOf(EncodedSet) / 4);
  const encoded = EncodedSet(sets.items + 4 * start);
  fill(encoded, 0, sizeOf(EncodedSet));
  encoded.boundCount = boundCount;
  return encoded;
}

/** Returns the offset of the set at word `start`, or drops it for an equal one. @type {(Assembler, i64) => i64} */
function finishEncodedSet(assembler, start) {
  const sets = assembler.sets;
  const starts = assembler.setStarts;
  const wordCount = sets.count - start;
  for (let i = starts.count - 1; i >= max(starts.count - MAX_COMPARED_SETS, 0); i--) {
    const other = getItem(starts, i);
    let equalCount = 0;
    while (equalCount < wordCount && getItem(sets, other + equalCount) === getItem(sets, start + equalCount))
      equalCount++;
    if (equalCount === wordCount) {
      sets.count = start;
      return 4 * other;
    }
  }
  pushItem(starts, start);
  return 4 * start;
}

/** Returns the `set` operand. @type {(Assembler, CharacterSet) => i64} */
export function encodeSet(assembler, set) {
  const start = assembler.sets.count;
  const firstWide = countItemsUpTo(set.items, set.count, NARROW_UNIT_COUNT) & -2;
  addToBitmap(beginEncodedSet(assembler, set.count - firstWide), set);
  pushItems(assembler.sets, set.items + 4 * firstWide, set.count - firstWide);
  return finishEncodedSet(assembler, start);
}

/** Returns the `set` operand. The first call must encode the universal filter. @type {(Assembler, Filter) => i64} */
export function encodeFilter(assembler, filter) {
  const start = assembler.sets.count;
  if (start > 0 && isUniversalFilter(filter)) return UNIVERSAL_SET;
  const hasWide = filter.wideStart < filter.wideEnd;
  const encoded = beginEncodedSet(assembler, hasWide ? 2 : 0);
  copy(encoded, filter, 8 * BITMAP_WORD_COUNT);
  encoded.includesEnd = i64(filter.includesEnd);
  if (hasWide) {
    pushItem(assembler.sets, filter.wideStart);
    pushItem(assembler.sets, filter.wideEnd);
  }
  return finishEncodedSet(assembler, start);
}
