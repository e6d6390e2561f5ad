// Marking. It is conservative everywhere: any word that points at or into a cell keeps it, and nothing moves.
//
// A stale pointer may revive a dead cell. That costs only memory, since the collector trusts nothing in a cell.

import { getRunningCall } from "../host/boundary.js";
import { unmapPages } from "../host/platform.js";
import { SUSPENSIONS, Suspension } from "../host/suspension.js";
import {
  Block,
  MARK_WORDS,
  REGIONS,
  Region,
  findBlock,
  blockMarks,
  hasMark,
  regionBlock,
  requirePages,
} from "./regions.js";
import { pointsAtGuard } from "./stress.js";

/** A long range is scanned a slice at a time, which bounds what one step can push. */
const SLICE_BYTES = 1024;
const RANGE_BYTES = 16;
const MAX_PUSH_BYTES = (SLICE_BYTES / 8 + 1) * RANGE_BYTES;
const INITIAL_MARK_STACK_BYTES = 64 << 10;
/** How many ranges wait between their prefetch and their scan. A power of two. */
const QUEUE_LENGTH = 8;

/** (start, end) pairs that are yet to be scanned. */
let markStack = ptr(0);
let markStackBytes = i64(0);
/** A function to run once all else is marked, or 0. Through it, only programs with weak tables carry their code. */
let weakPhase = ptr(0);

/** @type {(ptr) => void} @inline */
export function setWeakPhase(phase) {
  weakPhase = phase;
}

/** @type {() => void} @inline */
export function releaseMarkStack() {
  if (markStack !== 0) unmapPages(markStack, markStackBytes);
}

/** @type {(i64) => void} @cold */
function growMarkStack(usedBytes) {
  const bytes = max(markStackBytes * 2, INITIAL_MARK_STACK_BYTES);
  const grown = requirePages(bytes);
  if (markStack !== 0) {
    copy(grown, markStack, usedBytes);
    unmapPages(markStack, markStackBytes);
  }
  markStack = grown;
  markStackBytes = bytes;
}

/** @type {(Block, ptr) => i64} @inline */
function getCellIndex(block, address) {
  return ((address - block.start) * block.reciprocal) >>> 32;
}

/** Whether the marking so far keeps it. What is outside the heap never dies. @type {(i64) => bool} */
export function isMarked(address) {
  const block = findBlock(address);
  return block === 0 || hasMark(block, getCellIndex(block, address));
}

/** @type {(ptr, ptr, ptr) => void} @inline */
function storeRange(slot, start, end) {
  store(i64, slot, 0, start);
  store(i64, slot, 1, end);
}

/**
 * Marks all that the words in [from, to) reach. A range passes from the mark stack through a short queue, so that its
 * cache miss overlaps with the scanning of others.
 * @type {(ptr, ptr) => void}
 */
export function markFrom(from, to) {
  const queue = stackSlot(QUEUE_LENGTH * RANGE_BYTES);
  let enqueued = 0;
  let dequeued = 0;
  let cursor = from;
  let end = to;
  let used = 0;
  for (;;) {
    if (unlikely(used + MAX_PUSH_BYTES > markStackBytes)) growMarkStack(used);
    const stack = markStack;
    if (unlikely(end - cursor > SLICE_BYTES)) {
      storeRange(stack + used, cursor + SLICE_BYTES, end);
      used += RANGE_BYTES;
      end = cursor + SLICE_BYTES;
    }
    for (; cursor < end; cursor += 8) {
      const word = load(i64, cursor);
      const block = findBlock(word);
      if (block === 0) continue;
      const index = getCellIndex(block, word);
      const cell = block.start + index * block.cellSize;
      if (COLLECTOR_STRESS !== 0 && pointsAtGuard(word, cell, block.cellSize)) continue;
      const marks = load(i64, blockMarks(block), index >> 6);
      store(i64, blockMarks(block), index >> 6, marks | (1 << (index & 63)));
      // No branch: whether a cell is already marked is unpredictable.
      storeRange(stack + used, cell, cell + block.cellSize);
      used += RANGE_BYTES * (block.isScanned & ~(marks >>> (index & 63)));
    }
    for (; used !== 0 && enqueued - dequeued < QUEUE_LENGTH; enqueued++) {
      used -= RANGE_BYTES;
      const start = load(i64, stack + used, 0);
      const limit = load(i64, stack + used, 1);
      prefetch(start);
      prefetch(limit - 1);
      storeRange(queue + (enqueued & (QUEUE_LENGTH - 1)) * RANGE_BYTES, start, limit);
    }
    if (enqueued === dequeued) return;
    const oldest = queue + (dequeued++ & (QUEUE_LENGTH - 1)) * RANGE_BYTES;
    cursor = load(i64, oldest, 0);
    end = load(i64, oldest, 1);
  }
}

/** Never inlined: its frame lies below the one that saved the registers. @type {() => i64} @cold */
function markFromStack() {
  const top = stackSlot(8);
  const base = getRunningCall();
  markFrom(top, base);
  return base - top;
}

/** Marks exactly the reachable cells. Returns the size of the roots. @type {() => i64} @cold */
export function markReachable() {
  for (let region = Region(REGIONS).next; region !== 0; region = region.next) {
    for (let index = 0; index < region.blockCount; index++) {
      const block = regionBlock(region, index);
      if (block.extent !== 0) fill(blockMarks(block), 0, MARK_WORDS * 8);
    }
  }
  spillRegisters();
  let rootBytes = markFromStack();
  for (let range = ROOTS; load(i64, range) !== 0; range += RANGE_BYTES) {
    markFrom(load(i64, range, 0), load(i64, range, 1));
    rootBytes += load(i64, range, 1) - load(i64, range, 0);
  }
  for (let suspension = Suspension(SUSPENSIONS).next; suspension !== 0; suspension = suspension.next) {
    const frames = suspension + sizeOf(Suspension);
    markFrom(frames, frames + suspension.frameBytes);
    rootBytes += suspension.frameBytes;
  }
  if (weakPhase !== 0) callPointer("() => void", weakPhase);
  return rootBytes;
}
