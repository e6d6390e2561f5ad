// Splits a string at each occurrence of another.

import { pushDenseElement, reserveElements } from "../object/elements.js";
import { indexOfString } from "./string-search.js";
import { characterAt, sliceString } from "./strings.js";

/**
 * Appends at most `maxCount` parts of `text` to the new array `parts`, but never its last part: inference doesn't model
 * this function, so the caller appends that one. Returns the index of the last part, or -1 if it is to be omitted.
 * @type {(ArrayCell, string, string, i64) => i64}
 */
export function appendLeadingParts(parts, text, separator, maxCount) {
  if (separator.length === 0) {
    const count = min(text.length - 1, maxCount);
    reserveElements(parts, count + 1);
    for (let i = 0; i < count; i++) pushDenseElement(parts, characterAt(text, i));
    return count < maxCount ? count : -1;
  }
  let start = 0;
  for (let count = 0; count < maxCount; count++) {
    const end = indexOfString(text, separator, start);
    if (end < 0) return start;
    pushDenseElement(parts, sliceString(text, start, end));
    start = end + separator.length;
  }
  return -1;
}
