// Allocation, sweeping, and when to collect.
//
// Each size class bumps a pointer through a run of free cells, and finds its next run in the mark bits, so a dead cell
// is never touched until it is reused. Allocation doesn't throw: a full heap aborts the call. Cells are aligned to
// 8 bytes. A pointer to any byte of a cell keeps it alive; one just past its end does not.

import { HOLE_BITS } from "jsvm:intrinsics";
import { pollInterruptUnlessFailed } from "../host/interrupts.js";
import { isMarked, markFrom, markReachable, setWeakPhase } from "./collector.js";
import {
  BLOCK_BYTES,
  Block,
  MARK_WORDS,
  MIN_CELL_BYTES,
  REGIONS,
  Region,
  abortOutOfMemory,
  acquireBlocks,
  blockMarks,
  regionBlock,
  releaseBlocks,
  releaseIdleRegions,
} from "./regions.js";
import { MIN_GUARD_BYTES, checkAndPoisonCells, prepareGuardedCell } from "./stress.js";

/** Size classes are 8 bytes apart up to here, and then four to each doubling. */
const MAX_EXACT_BYTES = 128;
const MAX_SMALL_BYTES = BLOCK_BYTES / 2;
const SIZE_CLASS_COUNT = 41;

/** A block with at most an eighth free is not reused: its runs are too short to pay for finding them. */
const MIN_FREE_FRACTION_SHIFT = 3;

const DEFAULT_HEAP_LIMIT = 4 << 30;
/** Allocation between collections is at least this, which still fits a processor's cache. */
const MIN_ALLOWANCE = 1 << 20;
/** A small heap may grow by up to this much more than its own size, to be marked less often. */
const MAX_EXTRA_ALLOWANCE = 20 << 20;
/** Granted when the heap is full, so that a later call can run the code that releases the data. */
const RECOVERY_ALLOWANCE = 256 << 10;

class SizeClass {
  /** The run that is being handed out. */
  runNext = ptr;
  runEnd = ptr;
  /** The block that the run is in, or 0. */
  current = Block;
  /** Blocks that the last collection left partly free. */
  partialBlocks = Block;
}

/** The classes of cells that are not scanned, then those of cells that are. */
const SIZE_CLASSES = zeros(2 * SIZE_CLASS_COUNT * sizeOf(SizeClass));
let heapLimit = i64(DEFAULT_HEAP_LIMIT);
/** How many more bytes may be allocated before the next collection. */
let allowance = i64(MIN_ALLOWANCE);
let allocationsSinceStress = i64(0);

/** A zeroed cell, which the collector scans. @type {(i64) => ptr} @hot @allocates */
export function allocate(size) {
  if (COLLECTOR_STRESS !== 0) return allocateUnderStress(size, true, true);
  if (size > MAX_EXACT_BYTES) return allocateInexact(size);
  const cellSize = max((size + 7) & -8, MIN_CELL_BYTES);
  const cell = takeCell(cellSize, cellSize >> 3, true);
  // A fill of a constant size is no call, and LLVM drops it for the fields that the caller then sets.
  if (isConstant(cellSize)) fill(cell, 0, cellSize);
  else if (cellSize <= 32) clearBothEnds(cell, cellSize, 16);
  else if (cellSize <= 64) clearBothEnds(cell, cellSize, 32);
  else clearBothEnds(cell, cellSize, 64);
  return cell;
}

/** @type {(ptr, i64, i64) => void} @inline */
function clearBothEnds(cell, cellSize, bytes) {
  fill(cell, 0, bytes);
  fill(cell + cellSize - bytes, 0, bytes);
}

/** @type {(i64) => ptr} */
function allocateInexact(size) {
  if (size > MAX_SMALL_BYTES) return allocateLarge(size, true, true);
  const cell = allocateSmall(size, true);
  fill(cell, 0, getUsableSize(size));
  return cell;
}

/** As `allocate`, for a caller that at once sets all `size` bytes. @type {(i64) => ptr} @hot @allocates */
export function allocateUninitialized(size) {
  if (COLLECTOR_STRESS !== 0) return allocateUnderStress(size, true, false);
  if (size > MAX_SMALL_BYTES) return allocateLarge(size, true, false);
  const cell = allocateSmall(size, true);
  if (getUsableSize(size) !== size) fill(cell + size, 0, getUsableSize(size) - size);
  return cell;
}

/** Zeroed bytes, which keep nothing alive. @type {(i64) => ptr} @hot @allocates */
export function allocateBytes(size) {
  if (COLLECTOR_STRESS !== 0) return allocateUnderStress(size, false, true);
  if (size > MAX_SMALL_BYTES) return allocateLarge(size, false, true);
  const bytes = allocateSmall(size, false);
  fill(bytes, 0, size);
  return bytes;
}

/** As `allocateBytes`, but they may hold anything. @type {(i64) => ptr} @hot @allocates */
export function allocateUninitializedBytes(size) {
  if (COLLECTOR_STRESS !== 0) return allocateUnderStress(size, false, false);
  return size > MAX_SMALL_BYTES ? allocateLarge(size, false, false) : allocateSmall(size, false);
}

/** How many bytes a request for `size` really gets. @type {(i64) => i64} @inline @pure */
export function getUsableSize(size) {
  if (size <= MAX_EXACT_BYTES || size > MAX_SMALL_BYTES) return max((size + 7) & -8, MIN_CELL_BYTES);
  const step = 1 << getSizeStepShift(size);
  return (size + step - 1) & -step;
}

/** The most that may be live, in bytes. Needs the lock. @type {(i64) => void} */
export function setHeapLimit(bytes) {
  heapLimit = ult(bytes, 1 << 47) ? bytes : 1 << 47;
  allowance = 0;
}

/** @type {(i64) => i64} @inline */
function getSizeStepShift(size) {
  return 61 - clz(size - 1);
}

/** @type {(i64) => i64} @inline */
function getSizeClassIndex(cellSize) {
  if (cellSize <= MAX_EXACT_BYTES) return cellSize >> 3;
  const shift = getSizeStepShift(cellSize);
  return 4 * shift - 8 + (cellSize >> shift);
}

/** @type {(i64, bool) => SizeClass} @inline */
function getSizeClass(index, isScanned) {
  return SIZE_CLASSES + (index + i64(isScanned) * SIZE_CLASS_COUNT) * sizeOf(SizeClass);
}

/** @type {(i64, bool) => ptr} @inline */
function allocateSmall(size, isScanned) {
  const cellSize = getUsableSize(size);
  return takeCell(cellSize, getSizeClassIndex(cellSize), isScanned);
}

/** @type {(i64, i64, bool) => ptr} @inline */
function takeCell(cellSize, sizeClassIndex, isScanned) {
  const sizeClass = getSizeClass(sizeClassIndex, isScanned);
  let cell = sizeClass.runNext;
  if (unlikely(cell === sizeClass.runEnd)) cell = startRun(sizeClass, cellSize, isScanned);
  sizeClass.runNext = cell + cellSize;
  return cell;
}

/** @type {(i64, bool, bool) => ptr} @cold */
function allocateLarge(size, isScanned, zeroed) {
  const cellSize = getUsableSize(size);
  pollInterruptUnlessFailed();
  if (cellSize > allowance) collectForAllocation(cellSize);
  allowance -= cellSize;
  const block = acquireBlocks(cellSize, zeroed);
  block.cellSize = cellSize;
  block.extent = cellSize;
  block.reciprocal = 0;
  block.isScanned = i64(isScanned);
  return block.start;
}

/** The first cell from `index` whose mark is `marked`, or `count`. @type {(Block, i64, i64, bool) => i64} @inline */
function findMark(block, index, count, marked) {
  const flip = marked ? 0 : -1;
  for (let at = index; at < count; at = (at | 63) + 1) {
    const bits = (load(i64, blockMarks(block), at >> 6) ^ flip) >>> (at & 63);
    if (bits !== 0) return min(at + ctz(bits), count);
  }
  return count;
}

/** Finds the next run, and returns its first cell. @type {(SizeClass, i64, bool) => ptr} @cold */
function startRun(sizeClass, cellSize, isScanned) {
  pollInterruptUnlessFailed();
  if (allowance <= 0) collectForAllocation(cellSize);
  let block = sizeClass.current;
  let first = block === 0 ? 0 : ((sizeClass.runEnd - block.start) * block.reciprocal) >>> 32;
  for (;;) {
    if (block !== 0) {
      const count = (block.extent * block.reciprocal) >>> 32;
      first = findMark(block, first, count, false);
      if (first < count) {
        const run = block.start + first * cellSize;
        const bytes = (findMark(block, first, count, true) - first) * cellSize;
        allowance -= bytes;
        sizeClass.current = block;
        sizeClass.runEnd = run + bytes;
        return run;
      }
    }
    first = 0;
    block = sizeClass.partialBlocks;
    if (block !== 0) {
      sizeClass.partialBlocks = block.next;
    } else {
      const extent = BLOCK_BYTES - (BLOCK_BYTES % cellSize);
      block = acquireBlocks(extent, false);
      block.cellSize = cellSize;
      block.extent = extent;
      block.reciprocal = (1 << 32) / cellSize + 1;
      block.isScanned = i64(isScanned);
    }
  }
}

/** Frees an unmarked block, or queues its free cells. Returns its live bytes. @type {(Region, i64) => i64} */
function sweepBlock(region, index) {
  const block = regionBlock(region, index);
  let liveCells = 0;
  for (let word = 0; word < MARK_WORDS; word++) liveCells += popcount(load(i64, blockMarks(block), word));
  const liveBytes = liveCells * block.cellSize;
  if (COLLECTOR_STRESS !== 0) checkAndPoisonCells(block);
  if (liveBytes === 0) {
    releaseBlocks(region, index);
  } else if (liveBytes < block.extent - (block.extent >> MIN_FREE_FRACTION_SHIFT)) {
    const sizeClass = getSizeClass(getSizeClassIndex(block.cellSize), block.isScanned !== 0);
    block.next = sizeClass.partialBlocks;
    sizeClass.partialBlocks = block;
  }
  return liveBytes;
}

/** Returns the live bytes, and sets the allowance until the next collection. @type {() => i64} @cold */
export function collectGarbage() {
  fill(SIZE_CLASSES, 0, 2 * SIZE_CLASS_COUNT * sizeOf(SizeClass));
  let scannedBytes = markReachable();
  let liveBytes = 0;
  for (let region = Region(REGIONS).next; region !== 0; region = region.next) {
    for (let index = 0; index < region.blockCount; index++) {
      const block = regionBlock(region, index);
      if (block.extent === 0) continue;
      const bytes = sweepBlock(region, index);
      liveBytes += bytes;
      scannedBytes += bytes * block.isScanned;
    }
  }
  releaseIdleRegions();
  // The next collection costs in proportion to what is scanned.
  allowance = MIN_ALLOWANCE + (liveBytes >> 1) + (scannedBytes >> 1) + min(6 * scannedBytes, MAX_EXTRA_ALLOWANCE);
  return liveBytes;
}

/** Collects, and aborts the call if `requestedBytes` more would pass the limit. @type {(i64) => void} @cold */
function collectForAllocation(requestedBytes) {
  const headroom = heapLimit - collectGarbage();
  if (requestedBytes > headroom) {
    allowance = headroom > -heapLimit ? RECOVERY_ALLOWANCE : 0;
    abortOutOfMemory();
  }
  // The heap may exceed the limit slightly; otherwise collections would become continuous near it.
  allowance = min(allowance, headroom + (heapLimit >> 4));
}

/** @type {(i64, bool, bool) => ptr} @cold */
function allocateUnderStress(size, isScanned, zeroed) {
  if (++allocationsSinceStress >= COLLECTOR_STRESS) {
    allocationsSinceStress = 0;
    const unspent = allowance;
    collectGarbage();
    allowance = unspent;
  }
  const cellSize = getUsableSize(size + MIN_GUARD_BYTES);
  const isLarge = cellSize > MAX_SMALL_BYTES;
  const cell = isLarge ? allocateLarge(cellSize, isScanned, false) : allocateSmall(cellSize, isScanned);
  prepareGuardedCell(cell, size, cellSize, zeroed);
  return cell;
}

/** Its bytes are not scanned: `markEphemerons` alone decides what it keeps. */
class Ephemeron {
  key = value;
  held = value;
  next = Ephemeron;
}

/** Every ephemeron whose key has not been found dead. Not a root. */
let ephemerons = ptr(0);

/** A cell that keeps `held` alive for as long as both it and `key` are. @type {(value, value) => ptr} */
export function allocateEphemeron(key, held) {
  const ephemeron = Ephemeron(allocateBytes(sizeOf(Ephemeron)));
  ephemeron.key = key;
  ephemeron.held = held;
  ephemeron.next = ephemerons;
  ephemerons = ephemeron;
  setWeakPhase(addressOf(markEphemerons));
  return ephemeron;
}

/** `absent` once the key has died. @type {(Ephemeron) => value} @inline @readonly */
export function ephemeronKey(ephemeron) {
  return ephemeron.key;
}

/** @type {(Ephemeron) => value} @inline @readonly */
export function ephemeronValue(ephemeron) {
  return ephemeron.held;
}

/** @type {(Ephemeron, value) => void} @inline */
export function setEphemeronValue(ephemeron, held) {
  ephemeron.held = held;
}

/** Each pass reverses the undecided ones, so a chain made in either order takes two. @type {() => void} @cold */
function markEphemerons() {
  let undecided = Ephemeron(ephemerons);
  ephemerons = 0;
  let hasProgressed = true;
  while (hasProgressed) {
    hasProgressed = false;
    let ephemeron = undecided;
    undecided = 0;
    while (ephemeron !== 0) {
      const next = ephemeron.next;
      if (isMarked(ephemeron) && isMarked(ephemeron.key)) {
        const slot = ephemeron + offsetOf(Ephemeron, "held");
        markFrom(slot, slot + 8);
        ephemeron.next = ephemerons;
        ephemerons = ephemeron;
        hasProgressed = true;
      } else {
        ephemeron.next = undecided;
        undecided = ephemeron;
      }
      ephemeron = next;
    }
  }
  for (; undecided !== 0; undecided = undecided.next) {
    undecided.key = HOLE_BITS;
    undecided.held = HOLE_BITS;
  }
}
