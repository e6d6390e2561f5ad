// The async iteration protocol, and its adapter for synchronous iterators.

import { NULLISH, OBJECT, call, forward, isKind, typeError } from "jsvm:intrinsics";
import { closeIterator, closeIteratorAfterError } from "../../operators.js";
import { Symbol } from "../object/symbol.js";
import { Promise, coerceToPromise } from "../promise/promise.js";
import { addReaction, newPromise, rejectPromise, resolvePromise } from "../promise/promise-state.js";

const asyncIteratorPrototype = {
  [Symbol.asyncIterator]() {
    return this;
  },

  async [Symbol.asyncDispose]() {
    const close = this.return;
    if (!isKind(close, NULLISH)) await call(close, this, undefined);
  },
};

/** Not visible to programs: it lets a class inherit from `asyncIteratorPrototype`. */
export const AsyncIterator = { prototype: asyncIteratorPrototype };

/** @inline */
export function getAsyncIterator(iterable) {
  if (isKind(iterable, NULLISH)) throw typeError("The value is not async iterable");
  const method = iterable[Symbol.asyncIterator];
  if (!isKind(method, NULLISH)) return openIterator(iterable, method);
  return new AsyncFromSyncIterator(openIterator(iterable, iterable[Symbol.iterator]));
}

/** @inline */
export function openIterator(iterable, method) {
  if (typeof method !== "function") throw typeError("The value is not async iterable");
  const iterator = call(method, iterable);
  if (!isKind(iterator, OBJECT)) throw typeError("The iterator is not an object");
  return iterator;
}

/** Awaits each value of a synchronous iterator. Programs never see an instance. */
export class AsyncFromSyncIterator {
  constructor(iterator) {
    this.iterator = iterator;
    this.nextMethod = iterator.next;
  }

  /** @inline */
  next() {
    const promise = newPromise(Promise.prototype);
    try {
      awaitResult(promise, forward(this.nextMethod, this.iterator), this.iterator);
    } catch (error) {
      rejectPromise(promise, error);
    }
    return promise;
  }

  return(value) {
    const promise = newPromise(Promise.prototype);
    try {
      const method = this.iterator.return;
      if (isKind(method, NULLISH)) resolvePromise(promise, { value, done: true });
      else awaitResult(promise, forward(method, this.iterator), undefined);
    } catch (error) {
      rejectPromise(promise, error);
    }
    return promise;
  }

  throw() {
    const promise = newPromise(Promise.prototype);
    try {
      const method = this.iterator.throw;
      if (isKind(method, NULLISH)) {
        closeIterator(this.iterator);
        throw typeError("The iterator does not provide a 'throw' method");
      }
      awaitResult(promise, forward(method, this.iterator), this.iterator);
    } catch (error) {
      rejectPromise(promise, error);
    }
    return promise;
  }
}

/** Settles `promise` once the result's value settles. A rejection closes `iterator`, if one is given. */
function awaitResult(promise, result, iterator) {
  if (!isKind(result, OBJECT)) throw typeError("Iterator result is not an object");
  const done = !!result.done;
  const value = result.value;
  const closeAndThrow = (error) => {
    if (iterator !== undefined && !done) closeIteratorAfterError(iterator);
    throw error;
  };
  let valuePromise;
  try {
    valuePromise = coerceToPromise(Promise, value);
  } catch (error) {
    closeAndThrow(error);
  }
  addReaction(valuePromise, (value) => ({ value, done }), closeAndThrow, promise);
}
