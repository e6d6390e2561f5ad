// An `arguments` object is a list, unless its function may write to it. It is then a plain object with a brand.

import { ARGUMENTS, PLAIN, define, isKind, privateName } from "jsvm:intrinsics";

const IS_ARGUMENTS = privateName("arguments");

/** @inline */
export function markArguments(object) {
  define(object, IS_ARGUMENTS, true, 0);
}

export function isArguments(value) {
  return isKind(value, ARGUMENTS) || (isKind(value, PLAIN) && IS_ARGUMENTS in value);
}
