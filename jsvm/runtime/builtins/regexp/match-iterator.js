// The iterator that `matchAll` returns.

import { OBJECT, WRITABLE, define, isKind, newObject, privateName, toString, typeError } from "jsvm:intrinsics";
import { Iterator } from "../iterator/iterator.js";
import { advanceLastIndex, executeMethod } from "./generic-methods.js";

/** Undefined once the iteration has ended. */
const MATCHER = privateName("matcher");
const SUBJECT = privateName("subject");
const IS_GLOBAL = privateName("isGlobal");
const IS_UNICODE = privateName("isUnicode");

const matchIteratorPrototype = {
  __proto__: Iterator.prototype,

  /** @inline */
  next() {
    const value = findNextResult(this);
    return { value, done: value === undefined };
  },

  [Symbol.toStringTag]: "RegExp String Iterator",
};

function findNextResult(iterator) {
  if (!isKind(iterator, OBJECT) || !(MATCHER in iterator)) throw typeError("next called on an incompatible receiver");
  const matcher = iterator[MATCHER];
  if (matcher === undefined) return undefined;
  const result = executeMethod(matcher, matcher.exec, iterator[SUBJECT]);
  if (result === null || !iterator[IS_GLOBAL]) iterator[MATCHER] = undefined;
  else if (toString(result[0]) === "") advanceLastIndex(matcher, iterator[SUBJECT], iterator[IS_UNICODE]);
  return result ?? undefined;
}

export function iterateMatches(matcher, subject, isGlobal, isUnicode) {
  const iterator = newObject(matchIteratorPrototype);
  define(iterator, MATCHER, matcher, WRITABLE);
  define(iterator, SUBJECT, subject, WRITABLE);
  define(iterator, IS_GLOBAL, isGlobal, WRITABLE);
  define(iterator, IS_UNICODE, isUnicode, WRITABLE);
  return iterator;
}
