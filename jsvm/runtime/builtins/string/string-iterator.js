// The iterator of strings, which gives a code point at a time.

import { WRITABLE, define, newObject, privateName } from "jsvm:intrinsics";
import { codePointAt } from "../../core/string/string-search.js";
import { characterAt, sliceString } from "../../core/string/strings.js";
import { Iterator } from "../iterator/iterator.js";

const ITERATED = privateName("iteratedString");
const NEXT_INDEX = privateName("nextStringIndex");

const stringIteratorPrototype = {
  __proto__: Iterator.prototype,

  /** @inline */
  next() {
    const text = this[ITERATED];
    const index = this[NEXT_INDEX];
    const done = index >= text.length;
    let value;
    if (!done) {
      const isPair = codePointAt(text, index) > 0xffff;
      value = isPair ? sliceString(text, index, index + 2) : characterAt(text, index);
      this[NEXT_INDEX] = index + (isPair ? 2 : 1);
    }
    return { value, done };
  },

  [Symbol.toStringTag]: "String Iterator",
};

/** @inline */
export function iterateString(text) {
  const iterator = newObject(stringIteratorPrototype);
  define(iterator, ITERATED, text, WRITABLE);
  define(iterator, NEXT_INDEX, 0, WRITABLE);
  return iterator;
}
