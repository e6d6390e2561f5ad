// What resizing or detaching an ArrayBuffer does to the typed arrays over it.
//
// `mayResizeBuffers()` is a compile-time constant, so a program that can do neither has none of this code.

import { TYPED_ARRAY, WRITABLE, define, isKind, mayResizeBuffers, privateName, typeError } from "jsvm:intrinsics";
import { TRACKS_LENGTH, addView, newViewList, resizeViews, setTypedArrayLength } from "../../core/object/views.js";
import { getByteOffset, getOwner } from "./array-buffer.js";
import { getByteLength, getElementSize } from "./typed-kinds.js";

/** On an owner that is the bytes of a resizable buffer. That many bytes are allocated from the start. */
export const MAX_BYTE_LENGTH = privateName("maxByteLength");
/** On an owner: the core's list of its views, once it has any. */
const VIEWS = privateName("views");
/** On an owner, once its buffer is detached. */
const IS_DETACHED = privateName("isDetached");
/** On a view: the offset of its end in bytes, or TRACKS_LENGTH. */
const BYTE_END = privateName("byteEnd");

export function isResizable(owner) {
  return MAX_BYTE_LENGTH in owner;
}

/** Whether `value` is a typed array over a resizable buffer. It may gain elements, so it must stay extensible. */
export function isResizableView(value) {
  return isKind(value, TYPED_ARRAY) && isResizable(getOwner(value));
}

export function isDetached(owner) {
  return IS_DETACHED in owner;
}

export function isLengthTracking(array) {
  return mayResizeBuffers() && BYTE_END in array && array[BYTE_END] === TRACKS_LENGTH;
}

export function isOutOfBounds(array) {
  const owner = getOwner(array);
  if (isDetached(owner)) return true;
  return BYTE_END in array && (isLengthTracking(array) ? getByteOffset(array) : array[BYTE_END]) > getByteLength(owner);
}

/** Throws if the buffer of `array` is detached, or has become too short for it. */
export function requireInBounds(array) {
  if (!mayResizeBuffers() || !isOutOfBounds(array)) return array;
  throw typeError("The ArrayBuffer is detached, or too short for its view");
}

/** With `reachesEnd`, the length of `view` follows that of a resizable `owner`. */
export function registerView(view, owner, byteOffset, reachesEnd) {
  const end = reachesEnd && isResizable(owner) ? TRACKS_LENGTH : byteOffset + getByteLength(view);
  define(view, BYTE_END, end, WRITABLE);
  if (!(VIEWS in owner)) define(owner, VIEWS, newViewList(), WRITABLE);
  addView(owner[VIEWS], view, byteOffset, end, getElementSize(view));
}

/** `owner` is a Uint8Array, unless `byteLength` is 0. */
export function resizeOwner(owner, byteLength) {
  setTypedArrayLength(owner, byteLength);
  if (VIEWS in owner) resizeViews(owner[VIEWS], byteLength);
}

export function detachOwner(owner) {
  define(owner, IS_DETACHED, true, WRITABLE);
  resizeOwner(owner, 0);
}
