// The typed arrays over one owner's bytes, whose lengths follow a resize or a detachment of their buffer.
//
// A list holds its views weakly. A built-in holds the list as a symbol, as it does a weak table.

import { SYMBOL_SHAPE, SymbolCell, TypedArrayCell } from "../cells.js";
import { allocate, allocateEphemeron, ephemeronKey } from "../gc/heap.js";

/** As a view's `end`: it reaches the end of its buffer, whatever that is. */
export const TRACKS_LENGTH = -1;
const MIN_VIEWS_TO_PRUNE = 64;

class ViewList extends SymbolCell {
  first = ViewLink;
  /** How many more views may be added before the dead ones are pruned. */
  budget = i64;
}

/** `start` and `end` are in bytes. */
class ViewLink {
  next = ViewLink;
  ephemeron = ptr;
  start = i64;
  end = i64;
  elementSize = i64;
}

/** @type {() => symbol} */
export function newViewList() {
  const list = ViewList(allocate(sizeOf(ViewList)));
  list.shape = SYMBOL_SHAPE;
  list.description = undefined;
  return list;
}

/** @type {(ViewList, value, i64, i64, i64) => void} */
export function addView(list, view, start, end, elementSize) {
  if (list.budget-- === 0) pruneViews(list);
  const link = ViewLink(allocate(sizeOf(ViewLink)));
  link.ephemeron = allocateEphemeron(view, undefined);
  link.start = start;
  link.end = end;
  link.elementSize = elementSize;
  link.next = list.first;
  list.first = link;
}

/** @type {(ViewList) => void} @cold */
function pruneViews(list) {
  let link = list.first;
  list.first = 0;
  list.budget = MIN_VIEWS_TO_PRUNE;
  while (link !== 0) {
    const next = link.next;
    if (ephemeronKey(link.ephemeron) !== hole) {
      link.next = list.first;
      list.first = link;
      list.budget++;
    }
    link = next;
  }
}

/** Sets each view's length for `byteLength` bytes: 0 if it doesn't fit. @type {(ViewList, i64) => void} */
export function resizeViews(list, byteLength) {
  for (let link = list.first; link !== 0; link = link.next) {
    const view = TypedArrayCell(ephemeronKey(link.ephemeron));
    const end = link.end === TRACKS_LENGTH ? byteLength : link.end;
    if (view !== hole) view.length = end > byteLength ? 0 : max(end - link.start, 0) / link.elementSize;
  }
}

/**
 * Changes the length of `owner`. Only a Uint8Array grows, within the bytes that were allocated for it. Once a program
 * reaches this function, inference takes no typed array's length to be constant.
 * @type {(TypedArrayCell, i64) => void}
 */
export function setTypedArrayLength(owner, length) {
  if (length > owner.length) fill(owner.data + owner.length, 0, length - owner.length);
  owner.length = length;
}

/** Replaces `getTypedArrayLength` where lengths may change. @type {(TypedArrayCell) => i64} @inline @readonly */
export function loadTypedArrayLength(array) {
  return array.length;
}
