// Sorting of arrays and array-likes: Tim Peters's Timsort, with V8's parameters.
//
// The standard leaves the result open for an inconsistent comparator, but programs have such comparators: one that
// returns NaN for a row with a missing key, say. So this makes the same comparisons as V8, in the same order.

import { FUNCTION, append, isKind, math, toString, typeError } from "jsvm:intrinsics";
import { pollInterrupt } from "../../core/host/interrupts.js";
import { moveElements } from "../../core/object/moves.js";

/** A list shorter than this is sorted by insertion from its first element, without looking for a run. */
const MIN_LENGTH_FOR_RUNS = 8;
/** A list shorter than this is one run. In a longer one, runs are extended to between half of this and all of it. */
const MIN_LENGTH_FOR_MERGING = 64;
/** Galloping goes on while it moves at least this many elements at once. */
const MIN_GALLOP = 7;

export function requireComparator(compare) {
  if (compare !== undefined && !isKind(compare, FUNCTION)) {
    throw typeError("The comparison function must be either a function or undefined");
  }
}

/** Sorts any array-like: values first, then undefined, then holes. @inline */
export function sortList(list, length, compare) {
  const items = [];
  let presentCount = 0;
  // Redundant, but its type shows inference whether undefined is ever written back.
  let hasUndefined = false;
  for (let i = 0; i < length; i++) {
    if (!(i in list)) continue;
    const value = list[i];
    presentCount++;
    if (value === undefined) hasUndefined = true;
    else append(items, value);
  }
  const count = items.length;
  if (count > 1) sortItems(items, count, compare === undefined ? compareAsStrings : compare);
  for (let i = 0; i < count && i in items; i++) list[i] = items[i];
  for (let i = count; hasUndefined && i < presentCount; i++) list[i] = undefined;
  for (let i = presentCount; i < length; i++) delete list[i];
  return list;
}

function compareAsStrings(left, right) {
  return toString(left) < toString(right) ? -1 : 0;
}

/** Sorts `items`, which has no holes and which `compare` can't reach. Indices from `length` are scratch space. */
function sortItems(items, length, compare) {
  if (length >= MIN_LENGTH_FOR_MERGING) return sortByMerging(items, length, compare);
  extendRun(items, 0, length < MIN_LENGTH_FOR_RUNS ? 1 : takeRun(items, 0, length, compare), length, compare);
}

/** @noinline */
function sortByMerging(items, length, compare) {
  let minRun = length;
  let roundsUp = 0;
  for (; minRun >= MIN_LENGTH_FOR_MERGING; minRun >>>= 1) roundsUp |= minRun & 1;
  minRun += roundsUp;

  const bounds = newRunStack();
  let minGallop = MIN_GALLOP;
  let end = 0;
  let isFinishing = false;
  while (!isFinishing || bounds.length > 2) {
    pollInterrupt();
    const run = chooseMerge(bounds, isFinishing);
    if (run >= 0) {
      const middle = removeBound(bounds, run + 1) >>> 0;
      minGallop = mergeRuns(items, length, bounds[run] >>> 0, middle, bounds[run + 1] >>> 0, minGallop, compare);
    } else if (end < length) {
      end = extendRun(items, end, takeRun(items, end, length, compare), math("min", end + minRun, length), compare);
      append(bounds, end);
    } else {
      isFinishing = true;
    }
  }
}

/**
 * The runs that await merging: run `i` is [bounds[i], bounds[i + 1]). All sorts allocate it here, so that they share
 * one copy of the functions on it.
 * @noinline
 */
function newRunStack() {
  return [0];
}

/** @noinline */
function removeBound(bounds, index) {
  const removed = bounds[index];
  for (let i = index + 1; i < bounds.length; i++) bounds[i - 1] = bounds[i] >>> 0;
  bounds.length--;
  return removed;
}

/**
 * The index of the run to merge with its successor, or -1 if the lengths on the stack fall quickly enough. @noinline
 */
function chooseMerge(bounds, isFinishing) {
  const last = bounds.length - 2;
  if (last < 1) return -1;
  const top = getRunLength(bounds, last);
  const second = getRunLength(bounds, last - 1);
  const third = getRunLength(bounds, last - 2);
  const fourth = getRunLength(bounds, last - 3);
  const isUnbalanced = (last >= 2 && third <= second + top) || (last >= 3 && fourth <= third + second);
  if (isUnbalanced || isFinishing) return last >= 2 && third < top ? last - 2 : last - 1;
  return second <= top ? last - 1 : -1;
}

function getRunLength(bounds, run) {
  return run < 0 ? 0 : bounds[run + 1] - bounds[run];
}

/** Returns the end of the run at `start`. A strictly descending run is reversed. */
export function takeRun(items, start, length, compare) {
  let end = start + 1;
  let isDescending = false;
  for (; end < length; end++) {
    const descends = compare(items[end], items[end - 1]) < 0;
    if (end === start + 1) isDescending = descends;
    else if (descends !== isDescending) break;
  }
  for (let low = start, high = end - 1; isDescending && low < high; low++, high--) {
    const value = items[low];
    items[low] = items[high];
    items[high] = value;
  }
  return end;
}

/** Extends the sorted range [start, sortedEnd) to at least `minEnd` by binary insertion, and returns its end. */
function extendRun(items, start, sortedEnd, minEnd, compare) {
  let end = sortedEnd;
  for (; end < minEnd; end++) {
    const value = items[end];
    let low = start;
    for (let count = end - start; count > 0; ) {
      // Selects, not branches, which would be mispredicted half the time.
      const half = count >> 1;
      const after = (low + half + 1) | 0;
      const countAfter = (count - 1) >> 1;
      const goesBefore = compare(value, items[low + half]) < 0;
      low = goesBefore ? low : after;
      count = goesBefore ? half : countAfter;
    }
    for (let i = end; i > low; i--) items[i] = items[i - 1];
    items[low] = value;
  }
  return end;
}

/**
 * Searches the `count` sorted items from `first`, in the direction `step`, by doubling and then bisecting. Returns how
 * many of them a merge in that direction takes before `key`. `isEarlierRun` tells whether they win ties.
 * @noinline
 */
function gallop(items, first, count, step, key, isEarlierRun, compare) {
  let low = 0;
  let high = count;
  let isDoubling = true;
  for (let probe = 0; low < high; probe = 2 * probe + 1) {
    isDoubling &&= probe < count;
    // V8 bisects indices, so it rounds towards the start of the list in either direction.
    const offset = isDoubling ? probe : (low + high - (step > 0 ? 0 : 1)) >>> 1;
    const item = items[step > 0 ? first + offset : first - offset];
    const isOutOfOrder = compare(isEarlierRun ? key : item, isEarlierRun ? item : key) < 0;
    if ((isOutOfOrder !== isEarlierRun) === step > 0) {
      low = offset + 1;
    } else {
      high = offset;
      isDoubling = false;
    }
  }
  return low;
}

/** `to` and `from` are the first items of their ranges in the direction `step`. */
function moveItems(items, to, from, count, step) {
  const offset = step > 0 ? 0 : 1 - count;
  moveElements(items, to + offset, from + offset, count);
}

/** Merges the runs [first, middle) and [middle, last). Returns the next merge's `minGallop`. */
function mergeRuns(items, scratch, first, middle, last, minGallop, compare) {
  // The items at either end may already be in position.
  const start = first + gallop(items, first, middle - first, 1, items[middle], true, compare);
  if (start === middle) return minGallop;
  const end = last - gallop(items, last - 1, last - middle, -1, items[middle - 1], false, compare);
  if (end === middle) return minGallop;

  // The shorter run is copied, and the merge starts from the end that this frees. The other run has the item that goes
  // at that end, and the copy has the one that goes at the far end, so neither needs comparing.
  const isForward = middle - start <= end - middle;
  const step = isForward ? 1 : -1;
  const copyCount = isForward ? middle - start : end - middle;
  while (items.length < scratch + copyCount) append(items, items[start]);
  moveItems(items, scratch, isForward ? start : middle, copyCount, 1);
  items[isForward ? start : end - 1] = items[isForward ? middle : middle - 1];
  let to = isForward ? start + 1 : end - 2;
  let earlier = isForward ? scratch : middle - 2;
  let later = isForward ? middle + 1 : scratch + copyCount - 1;
  // How many items of each run are left to compare.
  let earlierCount = middle - start - 1;
  let laterCount = end - middle - 1;

  // Going forward, a pair that is out of order advances the later run; going backward, the earlier run.
  const forwardStep = isForward ? 1 : 0;
  const backwardStep = isForward ? 0 : 1;
  while (earlierCount > 0 && laterCount > 0) {
    // One item at a time, until one run wins `minGallop` times in a row. Selects avoid unpredictable branches.
    let streak = 0;
    let tookLater = 0;
    do {
      const isOutOfOrder = compare(items[later], items[earlier]) < 0;
      const takesLater = isOutOfOrder ? forwardStep : backwardStep;
      items[to] = items[takesLater === 1 ? later : earlier];
      to += step;
      later = isOutOfOrder ? later + forwardStep : later - backwardStep;
      earlier = isOutOfOrder ? earlier - backwardStep : earlier + forwardStep;
      laterCount -= takesLater;
      earlierCount -= 1 - takesLater;
      streak = (streak & ((takesLater ^ tookLater) - 1)) + 1;
      tookLater = takesLater;
    } while (streak < minGallop && earlierCount > 0 && laterCount > 0);

    // Each round gallops through the earlier run and then the later, taking one item of the opposite run after each.
    let isEarlierRun = true;
    let longestGallop = 0;
    while (earlierCount > 0 && laterCount > 0) {
      const from = isEarlierRun ? earlier : later;
      const left = isEarlierRun ? earlierCount : laterCount;
      const key = items[isEarlierRun ? later : earlier];
      const count = gallop(items, from, isEarlierRun === isForward ? left + 1 : left, step, key, isEarlierRun, compare);
      const keyCount = count < left ? 1 : 0;
      moveItems(items, to, from, count, step);
      to += math("imul", step, count);
      if (keyCount === 1) items[to] = key;
      to += math("imul", step, keyCount);
      const earlierTaken = isEarlierRun ? count : keyCount;
      const laterTaken = isEarlierRun ? keyCount : count;
      earlier += math("imul", step, earlierTaken);
      later += math("imul", step, laterTaken);
      earlierCount -= earlierTaken;
      laterCount -= laterTaken;

      longestGallop = isEarlierRun ? count : math("max", longestGallop, count);
      isEarlierRun = !isEarlierRun;
      if (!isEarlierRun || earlierCount <= 0 || laterCount <= 0) continue;
      if (longestGallop < MIN_GALLOP) {
        minGallop++;
        break;
      }
      if (minGallop > 1) minGallop--;
    }
  }
  const otherCount = isForward ? laterCount : earlierCount;
  const copiesLeft = (isForward ? earlierCount : laterCount) + 1;
  moveItems(items, to, isForward ? later : earlier, otherCount, step);
  moveItems(items, to + math("imul", step, otherCount), isForward ? earlier : later, copiesLeft, step);
  return minGallop;
}
