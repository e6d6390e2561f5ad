// The heap's memory: regions mapped from the system, the blocks they are cut into, and a table from address to block.
//
// One word says which blocks of a shared region are free. A cell of over 32 blocks has a region of its own.

import { abortHostCall } from "../host/boundary.js";
import { HAS_HUGE_PAGES, mapPages, requestHugePages, unmapPages } from "../host/platform.js";

const BLOCK_SHIFT = 14;
export const BLOCK_BYTES = 1 << BLOCK_SHIFT;
export const MIN_CELL_BYTES = 16;
export const MARK_WORDS = BLOCK_BYTES / MIN_CELL_BYTES / 64;
const CACHE_LINE_BYTES = 64;
/** A prime above any number of colours, so that successive blocks take all of them. */
const COLOUR_STEP = 263;
const HUGE_PAGE_BYTES = 2 << 20;
const SHARED_REGION_BYTES = HUGE_PAGE_BYTES / 2;
/** The header and the padding that aligns the first block take the space of two blocks. */
const REGION_BLOCKS = SHARED_REGION_BYTES / BLOCK_BYTES - 2;
const MAX_SHARED_BLOCKS = 32;
/** From this heap size on, huge pages save more in page faults and TLB misses than they waste in memory. */
const MIN_HUGE_HEAP_BYTES = 4 << 20;
/** A larger cell may well be sparse, with few of its pages ever touched. */
const MAX_HUGE_CELL_BYTES = 128 << 20;
/** An empty region up to this size is kept for a few collections, so that steady allocation causes no page faults. */
const MAX_IDLE_BYTES = 64 << 20;
const MAX_IDLE_COLLECTIONS = 16;
/** A shared region can hold any small cell, so it is kept through a phase of many quick collections. */
const MAX_SHARED_IDLE_COLLECTIONS = 64;
/** Once this much is idle in total, further regions are kept for only MIN_IDLE_COLLECTIONS. */
const IDLE_BYTES_THRESHOLD = 32 << 20;
const MIN_IDLE_COLLECTIONS = 2;

/** The table has two levels. Its pages are only touched where they describe the heap. */
const LEAF_SHIFT = 32;
const LEAF_COUNT = 1 << (48 - LEAF_SHIFT);
const LEAF_ENTRIES = 1 << (LEAF_SHIFT - BLOCK_SHIFT);

/** Cells of one size, or one large cell that runs on through the next blocks. A mark bit for each cell follows. */
export class Block {
  start = ptr;
  /** The bytes that its cells cover; 0 if the block is not in use. */
  extent = i64;
  cellSize = i64;
  /** An offset times this, over 2**32, is the index of its cell. */
  reciprocal = u32;
  isScanned = u32;
  /** The next block of its size class that has free cells. */
  next = Block;
}

const BLOCK_STRIDE = sizeOf(Block) + MARK_WORDS * 8;

/** It starts its own mapping. `blockCount` Block records follow it, and then the memory that they describe. */
export class Region {
  next = Region;
  mappedBytes = i64;
  start = ptr;
  capacity = i64;
  /** REGION_BLOCKS, or 1 for the region of a single cell. */
  blockCount = i64;
  freeBlocks = i64;
  /** How many collections have found it empty since it was last used. */
  idleCollections = i64;
}

/** The head of the list, laid out as the `next` of a Region. */
export const REGIONS = zeros(8);
/** For each count of blocks, the last region known not to have so many in a row, or 0. */
const SEARCH_CURSORS = zeros((MAX_SHARED_BLOCKS + 1) * 8);
let blockTable = ptr(0);
let heapLow = ptr(0);
let heapSpan = i64(0);
let totalMappedBytes = i64(0);
let colourCounter = i64(0);
/** The unused half of the last huge page, or 0. */
let spareRegion = ptr(0);

/** @type {() => void} @cold */
export function abortOutOfMemory() {
  abortHostCall("RangeError: Out of memory", 0);
}

/** @type {(i64) => ptr} */
export function requirePages(bytes) {
  const pages = mapPages(bytes);
  if (pages === 0) abortOutOfMemory();
  return pages;
}

/** @type {(Region, i64) => Block} @inline */
export function regionBlock(region, index) {
  return region + sizeOf(Region) + index * BLOCK_STRIDE;
}

/** @type {(Block) => ptr} @inline */
export function blockMarks(block) {
  return block + sizeOf(Block);
}

/** @type {(Block, i64) => bool} @inline */
export function hasMark(block, index) {
  return ((load(i64, blockMarks(block), index >> 6) >>> (index & 63)) & 1) !== 0;
}

/** The block in use whose cells cover any 64 bits taken as an address, or 0. @type {(i64) => Block} @inline */
export function findBlock(address) {
  if (!ult(address - heapLow, heapSpan)) return 0;
  const leaf = load(i64, blockTable, address >>> LEAF_SHIFT);
  if (leaf === 0) return 0;
  const block = Block(load(i64, leaf, (address >>> BLOCK_SHIFT) & (LEAF_ENTRIES - 1)));
  return block !== 0 && ult(address - block.start, block.extent) ? block : 0;
}

/** @type {(ptr, i64, Block) => void} */
function enterInBlockTable(start, bytes, block) {
  if (blockTable === 0) blockTable = requirePages(LEAF_COUNT * 8);
  for (let address = start; address < start + bytes; address += BLOCK_BYTES) {
    const top = address >>> LEAF_SHIFT;
    if (load(i64, blockTable, top) === 0) store(i64, blockTable, top, requirePages(LEAF_ENTRIES * 8));
    store(i64, load(i64, blockTable, top), (address >>> BLOCK_SHIFT) & (LEAF_ENTRIES - 1), block);
  }
  const high = max(heapLow + heapSpan, start + bytes);
  heapLow = heapSpan === 0 ? start : min(heapLow, start);
  heapSpan = high - heapLow;
}

/** @type {() => ptr} @inline */
function mapSharedRegion() {
  if (!HAS_HUGE_PAGES || totalMappedBytes < MIN_HUGE_HEAP_BYTES) return requirePages(SHARED_REGION_BYTES);
  const spare = spareRegion;
  spareRegion = 0;
  if (spare !== 0) return spare;
  const pages = requirePages(2 * HUGE_PAGE_BYTES);
  const aligned = (pages + HUGE_PAGE_BYTES) & -HUGE_PAGE_BYTES;
  unmapPages(pages, aligned - pages);
  if (aligned - pages < HUGE_PAGE_BYTES) unmapPages(aligned + HUGE_PAGE_BYTES, pages + HUGE_PAGE_BYTES - aligned);
  requestHugePages(aligned, HUGE_PAGE_BYTES);
  spareRegion = aligned + SHARED_REGION_BYTES;
  return aligned;
}

/** @type {(Region, i64, i64) => void} @cold */
function mapRegionAfter(last, blockCount, capacity) {
  const headerBytes = sizeOf(Region) + blockCount * BLOCK_STRIDE;
  const mappedBytes = blockCount === 1 ? headerBytes + BLOCK_BYTES + capacity : SHARED_REGION_BYTES;
  const region = Region(blockCount === 1 ? requirePages(mappedBytes) : mapSharedRegion());
  if (capacity >= HUGE_PAGE_BYTES && capacity <= MAX_HUGE_CELL_BYTES) requestHugePages(region, mappedBytes);
  totalMappedBytes += mappedBytes;
  region.mappedBytes = mappedBytes;
  region.start = (region + headerBytes + BLOCK_BYTES - 1) & -BLOCK_BYTES;
  region.capacity = capacity;
  region.blockCount = blockCount;
  region.freeBlocks = makeLowMask(blockCount);
  last.next = region;
}

/** For a count from 1 to 64. @type {(i64) => i64} @inline */
function makeLowMask(count) {
  return -1 >>> (64 - count);
}

/** @type {(i64) => i64} @inline */
function countBlocks(bytes) {
  return (bytes + BLOCK_BYTES - 1) >> BLOCK_SHIFT;
}

/** A bit for each block that starts a free run of at least `bytes`. @type {(Region, i64) => i64} @inline */
function findFreeRuns(region, bytes) {
  const count = countBlocks(bytes);
  let starts = region.freeBlocks;
  if (count > MAX_SHARED_BLOCKS) {
    return region.blockCount === 1 && bytes <= region.capacity && bytes > region.capacity >> 1 ? starts : 0;
  }
  for (let more = count - 1; more > 0; more--) starts &= starts >>> 1;
  return region.blockCount === 1 ? 0 : starts;
}

/**
 * Cache colouring: an offset of up to `slack` bytes that differs from block to block. Otherwise the rows of a matrix
 * would all start in a few cache sets, and evict each other during a walk down a column.
 * @type {(i64) => i64} @inline
 */
function chooseColour(slack) {
  return slack < CACHE_LINE_BYTES ? 0 : ((colourCounter += COLOUR_STEP) % (slack / CACHE_LINE_BYTES + 1)) * CACHE_LINE_BYTES;
}

/** The first free blocks that hold `bytes`, unmarked. The caller sets up the cells. @type {(i64, bool) => Block} */
export function acquireBlocks(bytes, zeroed) {
  const count = countBlocks(bytes);
  const isShared = count <= MAX_SHARED_BLOCKS;
  let previous = Region(isShared ? load(i64, SEARCH_CURSORS, count) : 0);
  if (previous === 0) previous = REGIONS;
  while (previous.next !== 0 && findFreeRuns(previous.next, bytes) === 0) previous = previous.next;
  if (isShared) store(i64, SEARCH_CURSORS, count, previous);

  const isFresh = previous.next === 0;
  if (isFresh && isShared) mapRegionAfter(previous, REGION_BLOCKS, REGION_BLOCKS << BLOCK_SHIFT);
  else if (isFresh) mapRegionAfter(previous, 1, count << BLOCK_SHIFT);
  const region = previous.next;
  const index = ctz(findFreeRuns(region, bytes));
  const block = regionBlock(region, index);
  const base = region.start + (index << BLOCK_SHIFT);
  enterInBlockTable(base, count << BLOCK_SHIFT, block);
  block.start = base + chooseColour((count << BLOCK_SHIFT) - bytes);
  region.freeBlocks &= ~(makeLowMask(min(count, REGION_BLOCKS)) << index);
  region.idleCollections = 0;
  if (zeroed && !isFresh) fill(block.start, 0, bytes);
  return block;
}

/** @type {(Region, i64) => void} @inline */
export function releaseBlocks(region, index) {
  const block = regionBlock(region, index);
  region.freeBlocks |= makeLowMask(min(countBlocks(block.extent), region.blockCount)) << index;
  block.extent = 0;
}

/** For unloading. Nothing may use the heap afterwards. @type {() => void} @inline */
export function releaseAllRegions() {
  while (Region(REGIONS).next !== 0) {
    const region = Region(REGIONS).next;
    Region(REGIONS).next = region.next;
    unmapPages(region, region.mappedBytes);
  }
  if (spareRegion !== 0) unmapPages(spareRegion, SHARED_REGION_BYTES);
  spareRegion = 0;
  if (blockTable === 0) return;
  for (let top = heapLow >>> LEAF_SHIFT; top <= (heapLow + heapSpan) >>> LEAF_SHIFT; top++) {
    if (load(i64, blockTable, top) !== 0) unmapPages(load(i64, blockTable, top), LEAF_ENTRIES * 8);
  }
  unmapPages(blockTable, LEAF_COUNT * 8);
  blockTable = 0;
}

/** Ends a collection: unmaps the regions that the program no longer needs. @type {() => void} */
export function releaseIdleRegions() {
  let previous = Region(REGIONS);
  let idleBytes = 0;
  while (previous.next !== 0) {
    const region = previous.next;
    const isEmpty = region.freeBlocks === makeLowMask(region.blockCount);
    if (isEmpty && region.idleCollections > 0) idleBytes += region.capacity;
    const maxIdle = region.blockCount === 1 ? MAX_IDLE_COLLECTIONS : MAX_SHARED_IDLE_COLLECTIONS;
    const idleLimit = idleBytes > IDLE_BYTES_THRESHOLD ? MIN_IDLE_COLLECTIONS : maxIdle;
    if (isEmpty && (region.idleCollections++ >= idleLimit || region.capacity > MAX_IDLE_BYTES)) {
      enterInBlockTable(region.start, region.capacity, 0);
      previous.next = region.next;
      totalMappedBytes -= region.mappedBytes;
      unmapPages(region, region.mappedBytes);
    } else {
      previous = region;
    }
  }
  fill(SEARCH_CURSORS, 0, (MAX_SHARED_BLOCKS + 1) * 8);
}
