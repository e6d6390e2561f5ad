// `Object.prototype.__proto__`, in a program that never spells that name. A key from the program's input may still be
// "__proto__", so these handle what a dictionary needs. The whole accessor would let any computed read give any
// prototype, and any computed store replace one.

import { NULL, OBJECT, PLAIN, isKind, prototypeOf } from "jsvm:intrinsics";
import { trapUncompiledBuiltin } from "../../core/object/generic-access.js";

/** @name get __proto__ */
export function getDictionaryPrototype() {
  if (isKind(this, PLAIN) && prototypeOf(this) === Object.prototype) return Object.prototype;
  trapUncompiledBuiltin();
}

/** A `prototype` that is neither an object nor null is ignored. @name set __proto__ */
export function setDictionaryPrototype(prototype) {
  if (isKind(prototype, OBJECT | NULL)) trapUncompiledBuiltin();
}
