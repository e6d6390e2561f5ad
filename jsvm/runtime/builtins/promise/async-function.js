// What the compiler calls for async functions and `await`.

import { OBJECT, forward, isKind, rethrow } from "jsvm:intrinsics";
import { Function } from "../object/function.js";
import { Symbol } from "../object/symbol.js";
import { enqueueJob } from "./jobs.js";
import { Promise, coerceToPromise } from "./promise.js";
import { getReason, getValue, isRejected, newPromise, subscribe } from "./promise-state.js";

/** @inline */
export function newResultPromise() {
  return newPromise(Promise.prototype);
}

/** Schedules `resume` for when `value` has settled. Returns the argument for `endAwait`. @inline */
export function beginAwait(value, resume) {
  if (!isKind(value, OBJECT)) {
    enqueueJob(resume);
    return value;
  }
  const promise = coerceToPromise(Promise, value);
  subscribe(promise, resume);
  return promise;
}

/** @inline */
export function endAwait(awaited) {
  if (!isKind(awaited, OBJECT)) return awaited;
  if (isRejected(awaited)) rethrow(getReason(awaited));
  return getValue(awaited);
}

/** @callable @length 1 */
export class AsyncFunction extends Function {
  constructor() {
    return forward(Function, undefined);
  }

  /** @prototype readonly */
  static ["constructor"] = AsyncFunction;
  /** @prototype readonly */
  static [Symbol.toStringTag] = "AsyncFunction";
}
