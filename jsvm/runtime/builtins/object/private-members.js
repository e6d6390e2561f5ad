// Overflow holders. An object that gets private members from several evaluations of one class keeps those of the first
// evaluation itself, and those of each later one in a holder. jsvm/lower/functions/private_names.py emits the accesses.

import { define, newObject, privateName, typeError } from "jsvm:intrinsics";

/** On the object, its first holder; on a holder, the next. */
const NEXT_HOLDER = privateName("nextHolder");
/** Identifies the class evaluation that a holder belongs to. */
const TOKEN = privateName("token");

/** Undefined if there is none. @shared */
export function findOverflowHolder(object, token) {
  let holder = NEXT_HOLDER in object ? object[NEXT_HOLDER] : undefined;
  while (holder !== undefined && holder[TOKEN] !== token) holder = holder[NEXT_HOLDER];
  return holder;
}

/** `brand` is the token of the evaluation whose members `object` holds itself. @shared */
export function addOverflowHolder(object, brand, token) {
  if (brand === token || findOverflowHolder(object, token) !== undefined) {
    throw typeError("Cannot initialize private members twice on the same object");
  }
  const next = NEXT_HOLDER in object ? object[NEXT_HOLDER] : undefined;
  const holder = newObject(null);
  define(holder, TOKEN, token, 0);
  define(holder, NEXT_HOLDER, next, 0);
  define(object, NEXT_HOLDER, holder, 0);
  return holder;
}
