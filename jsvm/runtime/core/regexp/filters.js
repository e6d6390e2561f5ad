// First sets: an over-approximation of the code units that can come next if the rest of a pattern is to match.
// They decide which choice points can be omitted. A filter is immutable once it is returned.

import { allocate } from "../gc/heap.js";
import { getItem } from "../vectors.js";
import { NARROW_UNIT_COUNT } from "./bytecode.js";
import { CODE_POINT_COUNT, overlapsRange, removeRange } from "./character-sets.js";
import { UNBOUNDED } from "./pattern.js";

export const CODE_UNIT_COUNT = 0x10000;
export const FIRST_SURROGATE = 0xd800;
export const SURROGATE_END = 0xe000;
export const BITMAP_WORD_COUNT = NARROW_UNIT_COUNT / 64;

export class Filter {
  /** A bitmap of the members below NARROW_UNIT_COUNT. */
  bits0 = i64;
  bits1 = i64;
  bits2 = i64;
  bits3 = i64;
  /** One range that covers the wider members. */
  wideStart = i32;
  wideEnd = i32;
  includesEnd = bool;
  /** The rest of the pattern can't fail, so nothing backtracks out of it. */
  isCertain = bool;
}

export const EMPTY_FILTER = record(Filter, { wideStart: UNBOUNDED });
export const END_FILTER = record(Filter, { wideStart: UNBOUNDED, includesEnd: true });
export const UNIVERSAL_FILTER = record(Filter, {
  bits0: -1,
  bits1: -1,
  bits2: -1,
  bits3: -1,
  wideStart: NARROW_UNIT_COUNT,
  wideEnd: CODE_UNIT_COUNT,
  includesEnd: true,
});

/** Sets the bits of a set's narrow members in a bitmap. @type {(ptr, CharacterSet) => void} */
export function addToBitmap(bitmap, set) {
  for (let i = 0; i < set.count && getItem(set, i) < NARROW_UNIT_COUNT; i += 2) {
    const end = min(getItem(set, i + 1), NARROW_UNIT_COUNT);
    for (let start = getItem(set, i); start < end; start = (start | 63) + 1) {
      const bits = (-1 >>> (64 - min(end - start, 64))) << (start & 63);
      store(i64, bitmap, start >> 6, load(i64, bitmap, start >> 6) | bits);
    }
  }
}

/** The first code units of a set's members. @type {(CharacterSet, bool) => Filter} */
export function newSetFilter(set, isCodePoints) {
  const filter = Filter(allocate(sizeOf(Filter)));
  addToBitmap(filter, set);
  filter.wideStart = UNBOUNDED;
  for (let i = set.count - 2; i >= 0 && getItem(set, i + 1) > NARROW_UNIT_COUNT; i -= 2) {
    if (getItem(set, i) >= CODE_UNIT_COUNT) continue;
    filter.wideStart = max(getItem(set, i), NARROW_UNIT_COUNT);
    filter.wideEnd = max(filter.wideEnd, min(getItem(set, i + 1), CODE_UNIT_COUNT));
  }
  if (isCodePoints && overlapsRange(set, CODE_UNIT_COUNT, CODE_POINT_COUNT)) {
    filter.wideStart = min(filter.wideStart, FIRST_SURROGATE);
    filter.wideEnd = max(filter.wideEnd, SURROGATE_END);
  }
  return filter;
}

/** A new filter, which is not certain. @type {(Filter, Filter) => Filter} */
export function uniteFilters(a, b) {
  const filter = Filter(allocate(sizeOf(Filter)));
  for (let i = 0; i < BITMAP_WORD_COUNT; i++) store(i64, filter, i, load(i64, a, i) | load(i64, b, i));
  filter.wideStart = min(a.wideStart, b.wideStart);
  filter.wideEnd = max(a.wideEnd, b.wideEnd);
  filter.includesEnd = a.includesEnd || b.includesEnd;
  return filter;
}

/** @type {(Filter, Filter) => bool} */
export function filtersOverlap(a, b) {
  for (let i = 0; i < BITMAP_WORD_COUNT; i++) if ((load(i64, a, i) & load(i64, b, i)) !== 0) return true;
  return max(a.wideStart, b.wideStart) < min(a.wideEnd, b.wideEnd) || (a.includesEnd && b.includesEnd);
}

/** @type {(Filter) => bool} */
export function isUniversalFilter(filter) {
  for (let i = 0; i < BITMAP_WORD_COUNT; i++) if (load(i64, filter, i) !== -1) return false;
  return filter.includesEnd && filter.wideStart === NARROW_UNIT_COUNT && filter.wideEnd === CODE_UNIT_COUNT;
}

/** @type {(Filter) => bool} */
export function includesSurrogates(filter) {
  return filter.wideStart < SURROGATE_END && filter.wideEnd > FIRST_SURROGATE;
}

/** Removes each member whose first code unit may be in the filter. @type {(CharacterSet, Filter) => void} */
export function subtractFilter(set, filter) {
  for (let i = 0; i < BITMAP_WORD_COUNT; i++) {
    for (let bits = load(i64, filter, i); bits !== 0; bits &= bits - 1) {
      removeRange(set, 64 * i + ctz(bits), 64 * i + ctz(bits) + 1);
    }
  }
  removeRange(set, filter.wideStart, filter.wideEnd);
  if (includesSurrogates(filter)) removeRange(set, CODE_UNIT_COUNT, CODE_POINT_COUNT);
}
