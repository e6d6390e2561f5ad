// Typed arrays over the host's memory that the program may keep beyond the call.
//
// Compiled code tracks each such view as it makes it. When the call returns, the bytes are copied to the heap and the
// views are redirected to the copy. A loan is the (start, end) pair of addresses of one borrowed array.

import { getLastCallSerial, getRunningCall } from "./boundary.js";
import { TypedArrayCell } from "../cells.js";
import { allocate, allocateUninitializedBytes } from "../gc/heap.js";
import { findBlock } from "../gc/regions.js";

const LOAN_BYTES = 16;

class TrackedView {
  view = TypedArrayCell;
  next = TrackedView;
  /** The serial number of the newest call when the view was made. A later call's loans can't be its memory's source. */
  serial = i64;
}

/** Newest first. */
let trackedViews = TrackedView(0);

/** @type {(TypedArrayCell) => void} */
export function trackView(view) {
  if (view.length === 0 || findBlock(view.data) !== 0) return;
  const tracked = TrackedView(allocate(sizeOf(TrackedView)));
  tracked.view = view;
  tracked.next = trackedViews;
  tracked.serial = getLastCallSerial();
  trackedViews = tracked;
}

/** For a read-only array that the program may write to. @type {(ptr, i64) => ptr} */
export function copyToHeap(bytes, size) {
  const copied = allocateUninitializedBytes(size + 7) + (bytes & 7);
  copy(copied, bytes, size);
  return copied;
}

/** @type {(TrackedView) => bool} @inline */
function isFromRunningCall(tracked) {
  return tracked !== 0 && tracked.serial >= getRunningCall().serial;
}

/** Copies each loan that has a tracked view. A full heap may abort the call. @type {(ptr, i64) => void} */
export function endLoans(loans, count) {
  if (!isFromRunningCall(trackedViews)) return;
  mergeOverlappingLoans(loans, count);
  for (let loan = loans; loan < loans + count * LOAN_BYTES; loan += LOAN_BYTES) redirectViews(loan, true);
}

/** For when the heap can't hold the copies: the remaining views become empty. @type {(ptr, i64) => void} @cold */
export function revokeLoans(loans, count) {
  for (let loan = loans; loan < loans + count * LOAN_BYTES; loan += LOAN_BYTES) redirectViews(loan, false);
}

/** Arrays that overlap must still overlap once they are copied. @type {(ptr, i64) => void} */
function mergeOverlappingLoans(loans, count) {
  const last = loans + count * LOAN_BYTES;
  for (let first = loans; first < last; first += LOAN_BYTES) {
    for (let second = first + LOAN_BYTES; second < last; second += LOAN_BYTES) {
      if (load(i64, first, 0) >= load(i64, second, 1) || load(i64, second, 0) >= load(i64, first, 1)) continue;
      store(i64, second, 0, min(load(i64, first, 0), load(i64, second, 0)));
      store(i64, second, 1, max(load(i64, first, 1), load(i64, second, 1)));
      fill(first, 0, LOAN_BYTES);
    }
  }
}

/** Views of other memory stay tracked, for the call that borrowed it. @type {(ptr, bool) => void} */
function redirectViews(loan, mayCopy) {
  const start = load(i64, loan, 0);
  const size = load(i64, loan, 1) - start;
  let copied = 0;
  let previous = TrackedView(0);
  for (let tracked = trackedViews; isFromRunningCall(tracked); tracked = tracked.next) {
    const view = tracked.view;
    const offset = view.data - start;
    if (!ult(offset, size)) {
      previous = tracked;
      continue;
    }
    if (!mayCopy) view.length = 0;
    else if (copied === 0) copied = copyToHeap(start, size);
    view.data = copied + offset;
    if (previous === 0) trackedViews = tracked.next;
    else previous.next = tracked.next;
  }
}
