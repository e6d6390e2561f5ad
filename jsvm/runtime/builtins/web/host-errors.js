// The errors that the web's and Node's functions throw, which programs tell apart by `name` and `code`.

import { define, privateName } from "jsvm:intrinsics";
import { Error } from "../object/errors.js";
import { Symbol } from "../object/symbol.js";

const NAME = privateName("exceptionName");
const CODE = privateName("exceptionCode");

/** It is not a global, so only the functions in this directory make one. */
class DOMException extends Error {
  constructor(message, name, code) {
    super(message);
    define(this, NAME, name, 0);
    define(this, CODE, code, 0);
  }

  get name() {
    return this[NAME];
  }

  get code() {
    return this[CODE];
  }

  /** @prototype */
  static [Symbol.toStringTag] = "DOMException";
}

/** `code` is the legacy number that Web IDL gives to `name`. @shared */
export function newDomException(message, name, code) {
  return new DOMException(message, name, code);
}

/** Gives `error` one of Node's codes, and returns it. */
export function addErrorCode(error, code) {
  error.code = code;
  return error;
}
