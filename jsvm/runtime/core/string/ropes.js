// Ropes: long concatenations that can't extend a buffer in place, and so are put off until their characters are read.
// A rope's `data` is 0. Reading that field flattens the rope, so the rest of the core sees only flat strings.

import { STRING_SHAPE, StringCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { INITIAL_SPARE_BYTES, StringBuffer, copyCharacters, newStringBuffer } from "./strings.js";

/** Set with the first rope, so that a program that never concatenates doesn't link the heap for this. */
let flattenFunction = ptr(0);

export class Rope extends StringCell {
  left = StringCell;
  right = StringCell;
}

/** Neither part is empty. @type {(string, string) => string} */
export function newRope(left, right) {
  const rope = Rope(allocate(sizeOf(Rope)));
  flattenFunction = addressOf(copyToBuffer);
  rope.shape = STRING_SHAPE;
  rope.length = left.length + right.length;
  rope.wide = left.wide | right.wide;
  rope.left = left;
  rope.right = right;
  return rope;
}

/** The getter of `StringCell.data`. @type {(StringCell) => ptr} @inline */
export function getStringData(s) {
  const data = peek(s.data);
  return unlikely(data === 0) ? flattenRope(s) : data;
}

/** The same string, whose `data` may now be read with `peek`. @type {(string) => string} @pure @hot */
export function flattenString(s) {
  getStringData(s);
  return s;
}

/** @type {(Rope) => ptr} @cold */
function flattenRope(rope) {
  // A builder or a reader has no characters.
  return rope.length === 0 ? 0 : callPointer("(ptr) => ptr", flattenFunction, rope);
}

/** @type {(Rope) => ptr} @cold */
function copyToBuffer(rope) {
  const bytes = rope.length << rope.wide;
  const buffer = StringBuffer(newStringBuffer(0, bytes, INITIAL_SPARE_BYTES));
  copyLeaves(buffer.start, rope.wide, rope);
  rope.data = buffer.start;
  rope.bufferOffset = buffer.start - buffer;
  rope.left = 0;
  rope.right = 0;
  return buffer.start;
}

/** Recurses only into the shorter part, so the depth is logarithmic. @type {(ptr, i64, StringCell) => void} */
function copyLeaves(start, wide, root) {
  let to = start;
  let node = Rope(root);
  while (peek(node.data) === 0) {
    const middle = to + (node.left.length << wide);
    if (node.left.length < node.right.length) {
      copyLeaves(to, wide, node.left);
      to = middle;
      node = node.right;
    } else {
      copyLeaves(middle, wide, node.right);
      node = node.left;
    }
  }
  copyCharacters(to, wide, node, 0, node.length);
}
