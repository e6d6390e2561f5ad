// Function.prototype.

import {
  CONFIGURABLE, IS_SLOPPY_FUNCTION, LIST, OBJECT, append, call, construct, define, forward, functionSource, inherits,
  isConstructor, isKind, math, ownFlags, privateName, prototypeOf, rangeError, setPrototype, shapeFlags, typeError,
} from "jsvm:intrinsics";
import { appendLeadingElements } from "../../core/object/moves.js";
import { toObject } from "../../operators.js";
import { findCaller } from "./callers.js";
import { Symbol } from "./symbol.js";

/** The target function of a bound function. */
const BOUND_TARGET = privateName("target");
const BOUND_THIS = privateName("this");
/** The number of bound arguments. The first two have their own fields, so that most calls allocate no list. */
const BOUND_COUNT = privateName("count");
const BOUND_FIRST = privateName("first");
const BOUND_SECOND = privateName("second");
const BOUND_OTHERS = privateName("others");

const MAX_APPLIED_ARGUMENTS = 1 << 24;
const NO_CALL_INFORMATION = typeError("'caller' and 'arguments' may not be accessed on functions");

/** Only a sloppy function has a `caller` and `arguments`. */
function requireSloppyFunction(callee) {
  if (typeof callee === "function" && shapeFlags(callee) & IS_SLOPPY_FUNCTION) return callee;
  throw NO_CALL_INFORMATION;
}

/** The getter and the setter of `callee` on a strict `arguments` object. @name */
export function throwRestrictedProperty() {
  throw NO_CALL_INFORMATION;
}

export function requireFunction(value) {
  if (typeof value !== "function") throw typeError("The value given is not a function");
  return value;
}

/** The standard's OrdinaryHasInstance: `instanceof` without a custom `Symbol.hasInstance`. */
export function ordinaryHasInstance(constructor, value) {
  if (typeof constructor !== "function") return false;
  if (BOUND_TARGET in constructor) return value instanceof constructor[BOUND_TARGET];
  if (!isKind(value, OBJECT)) return false;
  const prototype = constructor.prototype;
  if (!isKind(prototype, OBJECT)) throw typeError("Function has non-object prototype in instanceof check");
  return inherits(value, prototype);
}

/** @inline */
export function createArgumentList(source) {
  if (!isKind(source, OBJECT)) throw typeError("CreateListFromArrayLike called on non-object");
  const length = math("integer", source.length);
  if (length > MAX_APPLIED_ARGUMENTS) throw rangeError("Maximum call stack size exceeded");
  const list = [];
  const copied = isKind(source, LIST) ? appendLeadingElements(list, source) : 0;
  for (let i = copied; i < length; i++) append(list, source[i]);
  return list;
}

/** Lists the bound arguments of `this`, a bound function, followed by the arguments of this call. @inline */
function collectArguments() {
  const count = this[BOUND_COUNT];
  const list = [];
  if (count > 0) append(list, this[BOUND_FIRST]);
  if (count > 1) append(list, this[BOUND_SECOND]);
  for (let i = 2; i < count; i++) append(list, this[BOUND_OTHERS][i - 2]);
  for (let i = 0; i < arguments.length; i++) append(list, arguments[i]);
  return list;
}

/** Calls the target of `this`, a bound function, with its bound arguments and then those of this call. @inline */
function callBound() {
  const count = this[BOUND_COUNT];
  const target = this[BOUND_TARGET];
  if (count === 0) return forward(target, this[BOUND_THIS]);
  if (count === 1) return forward(target, this[BOUND_THIS], this[BOUND_FIRST]);
  if (count === 2) return forward(target, this[BOUND_THIS], this[BOUND_FIRST], this[BOUND_SECOND]);
  return call(target, this[BOUND_THIS], ...forward(collectArguments, this));
}

/** What is bound is kept in properties, not in a scope, so that each site's functions have their own types. @inline */
function newBoundFunction(target) {
  if (!isConstructor(target)) {
    return /** @perSite @method */ function self() {
      return forward(callBound, self);
    };
  }
  return /** @perSite @noPrototype */ function self() {
    if (new.target === undefined) return forward(callBound, self);
    const inner = self[BOUND_TARGET];
    return construct(inner, new.target === self ? inner : new.target, ...forward(collectArguments, self));
  };
}

/** @inline */
function collectOtherBoundArguments(thisValue, first, second, ...others) {
  return others;
}

function computeBoundLength(target, count) {
  const length = ownFlags(target, "length") < 0 ? 0 : target.length;
  return typeof length === "number" && length > count ? math("trunc", length) - count : 0;
}

function getName(target) {
  const name = target.name;
  return typeof name === "string" ? name : "";
}

/** What `Function("return this")` makes, which is how libraries find the global object. @name anonymous */
export function returnThis() {
  return this === undefined || this === null ? globalThis : toObject(this);
}

/** As under `node --disallow-code-generation-from-strings`. The tag makes the compiler warn. @generatesCode @inline */
export function rejectCodeGeneration() {
  throw new EvalError("Code generation from strings disallowed for this context");
}

/** @callable @length 1 */
export class Function {
  /** Without arguments there is no code, so a subclass can make its instances callable. */
  constructor() {
    if (arguments.length > 0) rejectCodeGeneration();
    const empty = /** @perSite */ function anonymous() {};
    if (new.target !== undefined && new.target !== Function) setPrototype(empty, new.target.prototype);
    return empty;
  }

  /** @inline */
  apply(thisValue, source) {
    if (source === undefined || source === null) return call(this, thisValue);
    return call(this, thisValue, ...createArgumentList(source));
  }

  /** @inline @length 1 */
  bind(thisValue, first, second) {
    const count = arguments.length > 1 ? arguments.length - 1 : 0;
    const target = requireFunction(this);
    const bound = newBoundFunction(target);
    define(bound, BOUND_TARGET, target, 0);
    define(bound, BOUND_THIS, thisValue, 0);
    define(bound, BOUND_COUNT, count, 0);
    define(bound, BOUND_FIRST, first, 0);
    define(bound, BOUND_SECOND, second, 0);
    define(bound, BOUND_OTHERS, count > 2 ? forward(collectOtherBoundArguments, undefined) : undefined, 0);
    define(bound, "length", computeBoundLength(target, count), CONFIGURABLE);
    define(bound, "name", `bound ${getName(target)}`, CONFIGURABLE);
    const prototype = prototypeOf(target);
    if (prototype !== Function.prototype) setPrototype(bound, prototype);
    return bound;
  }

  /** @inline */
  call(thisValue, ...rest) {
    return call(this, thisValue, ...rest);
  }

  /** Lowering handles a function's read of its own. */
  get arguments() { return requireSloppyFunction(this), null; }
  set arguments(value) { requireSloppyFunction(this); }
  get caller() { return findCaller(requireSloppyFunction(this)); }
  set caller(value) { requireSloppyFunction(this); }

  toString() {
    const source = functionSource(requireFunction(this));
    if (source !== "") return source;
    return `function ${BOUND_TARGET in this ? "" : getName(this)}() { [native code] }`;
  }

  [Symbol.hasInstance](value) {
    return ordinaryHasInstance(this, value);
  }
}
