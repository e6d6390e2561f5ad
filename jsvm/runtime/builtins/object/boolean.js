// Boolean.

import { typeError } from "jsvm:intrinsics";
import { PRIMITIVE_VALUE, newWrapper, unwrapPrimitive } from "./wrappers.js";

function getThisBoolean(receiver) {
  const truth = unwrapPrimitive(receiver);
  if (typeof truth === "boolean") return truth;
  throw typeError("Boolean.prototype's methods require that 'this' be a Boolean");
}

/** @callable */
export class Boolean {
  /** @prototype constant */
  static [PRIMITIVE_VALUE] = false;

  constructor(value) {
    if (new.target === undefined) return !!value;
    return newWrapper(new.target.prototype, !!value);
  }

  toString() {
    return getThisBoolean(this) ? "true" : "false";
  }

  valueOf() {
    return getThisBoolean(this);
  }
}
