// The Error types. As in Node, `stack` is an own accessor whose text is made when it is first read.

import {
  CONFIGURABLE, METHOD_FLAGS, NOT_EXTENSIBLE, OBJECT, RANGE_ERROR, REFERENCE_ERROR, SYNTAX_ERROR, TYPE_ERROR, WRITABLE,
  call, define, defineAccessor, isKind, privateName, prototypeOf, shapeFlags, toString, typeError,
} from "jsvm:intrinsics";
import { getStaticErrorMessage, getStaticErrorType } from "../../core/object/symbols.js";

export const IS_ERROR = privateName("error");
/** Every object that has a stack has this too; it is true once STACK holds the text. */
const IS_STACK_KNOWN = privateName("isStackKnown");
const STACK = privateName("stack");

let isPreparingStack = false;

export function isError(value) {
  return isKind(value, OBJECT) && IS_ERROR in value;
}

/** "Name: message". */
export function describeError(error) {
  const givenName = error.name;
  const name = givenName === undefined ? "Error" : toString(givenName);
  const givenMessage = error.message;
  const message = givenMessage === undefined ? "" : toString(givenMessage);
  if (name === "") return message;
  return message === "" ? name : `${name}: ${message}`;
}

function findStackHolder(receiver) {
  let holder = isKind(receiver, OBJECT) ? receiver : null;
  while (holder !== null && !(IS_STACK_KNOWN in holder)) holder = prototypeOf(holder);
  return holder;
}

function storeStack(holder, stack) {
  define(holder, STACK, stack, WRITABLE);
  holder[IS_STACK_KNOWN] = true;
}

/** The default `Error.prepareStackTrace`. @name ErrorPrepareStackTrace */
function formatStack(error, frames) {
  let text = describeError(error);
  for (let i = 0; i < frames.length; i++) text += `\n    at ${frames[i]}`;
  return text;
}

/**
 * There are no frames. A stack that is read while a custom hook runs gets the default text. `constructor` is Error: as
 * a parameter, since in the runtime `Error.prepareStackTrace` would always mean the original function.
 */
function prepareStack(error, constructor) {
  const hook = constructor.prepareStackTrace;
  if (hook === formatStack || typeof hook !== "function" || isPreparingStack) return describeError(error);
  isPreparingStack = true;
  try {
    return call(hook, constructor, error, []);
  } finally {
    isPreparingStack = false;
  }
}

/** As in V8, the stack is undefined if `Error.stackTraceLimit` is not a number. @inline */
function captureStack(target) {
  define(target, IS_STACK_KNOWN, false, WRITABLE);
  defineAccessor(target, "stack", getStack, setStack, CONFIGURABLE);
  if (typeof Error.stackTraceLimit !== "number") storeStack(target, undefined);
}

/** @name */
function getStack() {
  const holder = findStackHolder(this);
  if (holder === null) return undefined;
  if (!holder[IS_STACK_KNOWN]) storeStack(holder, prepareStack(holder, Error));
  return holder[STACK];
}

/** @name */
function setStack(stack) {
  const holder = findStackHolder(this);
  if (holder !== null) storeStack(holder, stack);
}

/** @shared */
export function materializeStaticError(staticError) {
  const type = getStaticErrorType(staticError);
  const message = getStaticErrorMessage(staticError);
  if (type === TYPE_ERROR) return new TypeError(message);
  if (type === RANGE_ERROR) return new RangeError(message);
  if (type === REFERENCE_ERROR) return new ReferenceError(message);
  return type === SYNTAX_ERROR ? new SyntaxError(message) : new URIError(message);
}

/** @callable @length 1 */
export class Error {
  /** @shared */
  constructor(message, options) {
    if (new.target === undefined) return new Error(message, options);
    define(this, IS_ERROR, true, 0);
    captureStack(this);
    if (message !== undefined) define(this, "message", toString(message), METHOD_FLAGS);
    if (isKind(options, OBJECT) && "cause" in options) define(this, "cause", options.cause, METHOD_FLAGS);
  }

  /** @length 2 */
  static captureStackTrace(target) {
    if (!isKind(target, OBJECT)) throw typeError("Error.captureStackTrace requires an object");
    if (shapeFlags(target) & NOT_EXTENSIBLE) throw typeError("Cannot define property stack, object is not extensible");
    captureStack(target);
  }

  static isError(value) {
    return isError(value);
  }

  static prepareStackTrace = formatStack;
  /** @writable */
  static stackTraceLimit = 10;

  /** @prototype */
  static name = "Error";
  /** @prototype */
  static message = "";

  toString() {
    if (!isKind(this, OBJECT)) throw typeError("Error.prototype.toString requires that 'this' be an object");
    return describeError(this);
  }
}

/** @callable @length 1 */
export class EvalError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new EvalError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "EvalError";
  /** @prototype */
  static message = "";
}

/** @callable @length 1 */
export class RangeError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new RangeError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "RangeError";
  /** @prototype */
  static message = "";
}

/** @callable @length 1 */
export class ReferenceError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new ReferenceError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "ReferenceError";
  /** @prototype */
  static message = "";
}

/** @callable @length 1 */
export class SyntaxError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new SyntaxError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "SyntaxError";
  /** @prototype */
  static message = "";
}

/** @callable @length 1 */
export class TypeError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new TypeError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "TypeError";
  /** @prototype */
  static message = "";
}

/** @callable @length 1 */
export class URIError extends Error {
  constructor(message, options) {
    if (new.target === undefined) return new URIError(message, options);
    super(message, options);
  }

  /** @prototype */
  static name = "URIError";
  /** @prototype */
  static message = "";
}

/** @callable @length 2 */
export class AggregateError extends Error {
  constructor(errors, message, options) {
    if (new.target === undefined) return new AggregateError(errors, message, options);
    super(message, options);
    define(this, "errors", [...errors], METHOD_FLAGS);
  }

  /** @prototype */
  static name = "AggregateError";
  /** @prototype */
  static message = "";
}

/** @callable */
export class SuppressedError extends Error {
  constructor(error, suppressed, message) {
    if (new.target === undefined) return new SuppressedError(error, suppressed, message);
    super(message);
    define(this, "error", error, METHOD_FLAGS);
    define(this, "suppressed", suppressed, METHOD_FLAGS);
  }

  /** @prototype */
  static name = "SuppressedError";
  /** @prototype */
  static message = "";
}
