// Sorting of typed arrays. With a comparator it is V8's merge sort, which makes the same comparisons in the same order.

import { FLOAT_ARRAY, isKind, math } from "jsvm:intrinsics";
import { takeRun } from "../array/sort.js";

/** A range no longer than this is sorted by insertion. */
const MAX_INSERTION_LENGTH = 16;

/** Sorts [start, end) into `target`. `source` starts as a copy of it, and `compare` can reach neither. */
export function mergeSort(target, source, start, end, compare) {
  const middle = start + ((end - start) >>> 1);
  if (middle - start > 1) mergeSort(source, target, start, middle, compare);
  if (end - middle > 1) mergeSort(source, target, middle, end, compare);
  let left = start;
  let right = middle;
  let to = start;
  while (left < middle && right < end) {
    const earlier = source[left];
    const later = source[right];
    // Selects, not branches, which would be mispredicted half the time.
    const takesLater = compare(earlier, later) > 0;
    target[to++] = takesLater ? later : earlier;
    right += takesLater ? 1 : 0;
    left += takesLater ? 0 : 1;
  }
  for (let from = left < middle ? left : right; to < end; ) target[to++] = source[from++];
}

/** Sorts a typed array: -0 before 0, and NaN last. Those two are handled apart, to keep the comparison simple. */
export function sortNumbers(array, length) {
  if (!isKind(array, FLOAT_ARRAY)) return sortOrdered(array, length);
  let count = 0;
  let negativeZeros = 0;
  for (let i = 0; i < length; i++) {
    const number = array[i];
    if (number === 0 && 1 / number < 0) negativeZeros++;
    if (number === number) array[count++] = number + 0;
  }
  for (let i = count; i < length; i++) array[i] = NaN;
  sortOrdered(array, count);
  for (let i = 0; negativeZeros > 0; i++) {
    if (array[i] !== 0) continue;
    array[i] = -0;
    negativeZeros--;
  }
}

function compareAsNumbers(left, right) {
  return left < right ? -1 : 0;
}

/** Equal numbers can't be told apart, so the sort need not be stable. */
function sortOrdered(array, length) {
  if (length < 2 || takeRun(array, 0, length, compareAsNumbers) === length) return;
  quicksort(array, 0, length, 2 * (32 - math("clz32", length)));
}

/** Sorts the range [first, end). After `levels` partitions, it falls back on heapsort. */
function quicksort(array, first, end, levels) {
  let start = first;
  for (let left = levels; end - start > MAX_INSERTION_LENGTH; left--) {
    if (left === 0) return heapsort(array, start, end);
    const pivot = getMedian(array[start], array[start + ((end - start) >>> 1)], array[end - 1]);
    const middle = partition(array, start, end, (number) => number < pivot);
    if (middle > start) quicksort(array, start, middle, left - 1);
    // If the pivot is the least, all its copies go to the front, and are done.
    start = middle > start ? middle : partition(array, start, end, (number) => number <= pivot);
  }
  for (let i = start + 1; i < end; i++) {
    const number = array[i];
    let to = i;
    for (; to > start && number < array[to - 1]; to--) array[to] = array[to - 1];
    array[to] = number;
  }
}

function getMedian(a, b, c) {
  if (a < b) return b < c ? b : a < c ? c : a;
  return a < c ? a : b < c ? c : b;
}

/** Swaps at every step, so that it needs no branch. Returns the end of the elements that `goesFirst` accepts. */
function partition(array, start, end, goesFirst) {
  let middle = start;
  for (let i = start; i < end; i++) {
    const number = array[i];
    array[i] = array[middle];
    array[middle] = number;
    middle += goesFirst(number) ? 1 : 0;
  }
  return middle;
}

/** Sorts [start, end) in place, in O(n log n) time on any input. */
function heapsort(array, start, end) {
  for (let size = end - start, root = size >>> 1; size > 1; ) {
    const number = array[start + (root > 0 ? --root : --size)];
    if (size < end - start) array[start + size] = array[start];
    let parent = root;
    for (let child = 2 * parent + 1; child < size; parent = child, child = 2 * child + 1) {
      if (child + 1 < size && array[start + child] < array[start + child + 1]) child++;
      if (array[start + child] <= number) break;
      array[start + parent] = array[start + child];
    }
    array[start + parent] = number;
  }
}
