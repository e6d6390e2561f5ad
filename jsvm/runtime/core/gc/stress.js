// The checks that JSVM_GC_STRESS compiles in. An ordinary build reaches none of this.
//
// What a cell has beyond the bytes that were asked for is its guard: poison, and then a last word that records their
// count. A cell that is not in use ends with poison or with zeros.

import { abortHostCall } from "../host/boundary.js";
import { Block, hasMark } from "./regions.js";

export const MIN_GUARD_BYTES = 24;
const POISON_BYTE = 0xdb;
const POISON_WORD = 0xdbdbdbdbdbdbdbdbn;
/** Keeps a count from looking like a pointer, or like anything that a stray write might leave. */
const COUNT_MASK = 0xa5a5a5a5a5a5a5a5n;

/** @type {(ptr, i64, i64, bool) => void} */
export function prepareGuardedCell(cell, size, cellSize, zeroed) {
  fill(cell, zeroed ? 0 : POISON_BYTE, size);
  fill(cell + size, POISON_BYTE, cellSize - size);
  store(i64, cell + cellSize - 8, 0, size ^ COUNT_MASK);
}

/** A pointer there must not keep the cell, as it wouldn't in an ordinary build. @type {(ptr, ptr, i64) => bool} */
export function pointsAtGuard(address, cell, cellSize) {
  return !ult(address - cell, load(i64, cell + cellSize - 8) ^ COUNT_MASK);
}

/** @type {(ptr, i64, i64) => bool} */
function isGuardIntact(cell, size, cellSize) {
  if (!ule(size, cellSize - MIN_GUARD_BYTES)) return false;
  for (let at = size; at < cellSize - 8; at++) if (load(u8, cell, at) !== POISON_BYTE) return false;
  return true;
}

/** After marking: checks the guard of each cell, and poisons the dead ones. @type {(Block) => void} @cold */
export function checkAndPoisonCells(block) {
  const cellSize = block.cellSize;
  for (let index = 0; index * cellSize < block.extent; index++) {
    const cell = block.start + index * cellSize;
    const last = load(i64, cell + cellSize - 8);
    if (last === POISON_WORD || last === 0) continue;
    const size = last ^ COUNT_MASK;
    if (!isGuardIntact(cell, size, cellSize)) abortHostCall("compiler bug: a write past the end of a cell", 0);
    if (!hasMark(block, index)) fill(cell, POISON_BYTE, cellSize);
  }
}
