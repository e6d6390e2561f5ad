// Async generator objects. Each holds a queue of requests, one for each pending call of `next`, `throw` or `return`.
// The body serves the first; its resume function takes no arguments, so that it can also be a job.

import {
  NULLISH, OBJECT, WRITABLE, call, define, forward, isKind, newObject, privateName, typeError,
} from "jsvm:intrinsics";
import { Function } from "../object/function.js";
import { Symbol } from "../object/symbol.js";
import { Promise, coerceToPromise } from "../promise/promise.js";
import {
  getReason, getValue, isRejected, newPromise, rejectPromise, resolvePromise, subscribe,
} from "../promise/promise-state.js";
import { AsyncIterator } from "./async-iteration.js";
import { NEXT, RETURN, THROW } from "./resume-modes.js";

const RESUME = privateName("resume");
const STATUS = privateName("status");
const FIRST_REQUEST = privateName("firstRequest");
const LAST_REQUEST = privateName("lastRequest");

const NOT_STARTED = 0;
const SUSPENDED = 1;
/** Running, awaiting, or draining its queue: a new request only joins the queue. */
const BUSY = 2;
const COMPLETED = 3;

/** @inline */
export function newAsyncGenerator(prototype, resume) {
  const generator = newObject(isKind(prototype, OBJECT) ? prototype : AsyncGenerator.prototype);
  define(generator, RESUME, resume, 0);
  define(generator, STATUS, NOT_STARTED, WRITABLE);
  define(generator, FIRST_REQUEST, null, WRITABLE);
  define(generator, LAST_REQUEST, null, WRITABLE);
  return generator;
}

/** @inline */
function enqueueRequest(generator, mode, value) {
  const promise = newPromise(Promise.prototype);
  if (!isKind(generator, OBJECT) || !(FIRST_REQUEST in generator)) {
    rejectPromise(promise, new TypeError("The receiver is not an async generator"));
    return promise;
  }
  const request = { mode, value, promise, next: null };
  if (generator[FIRST_REQUEST] === null) generator[FIRST_REQUEST] = request;
  else generator[LAST_REQUEST].next = request;
  generator[LAST_REQUEST] = request;
  const status = generator[STATUS];
  generator[STATUS] = BUSY;
  if (status === SUSPENDED || (status === NOT_STARTED && mode === NEXT)) call(generator[RESUME], undefined);
  else if (status !== BUSY) drainRequests(generator);
  return promise;
}

/** The request that the body is serving: an object with `mode` and `value`. */
export function getRequest(generator) {
  return generator[FIRST_REQUEST];
}

/** Removes the first request, and returns its promise. */
function dequeueRequest(generator) {
  const request = generator[FIRST_REQUEST];
  generator[FIRST_REQUEST] = request.next;
  if (request.next === null) generator[LAST_REQUEST] = null;
  return request.promise;
}

/** Answers the first request. Returns whether the body must suspend, because no other request is waiting. */
export function yieldToRequest(generator, value) {
  resolvePromise(dequeueRequest(generator), { value, done: false });
  if (generator[FIRST_REQUEST] !== null) return false;
  generator[STATUS] = SUSPENDED;
  return true;
}

export function completeAsyncGenerator(generator, value) {
  resolvePromise(dequeueRequest(generator), { value, done: true });
  drainRequests(generator);
}

export function failAsyncGenerator(generator, error) {
  rejectPromise(dequeueRequest(generator), error);
  drainRequests(generator);
}

/** Answers the requests to a generator whose body has ended. */
function drainRequests(generator) {
  for (let request = generator[FIRST_REQUEST]; request !== null; request = generator[FIRST_REQUEST]) {
    if (request.mode === NEXT) resolvePromise(dequeueRequest(generator), { value: undefined, done: true });
    else if (request.mode === THROW) rejectPromise(dequeueRequest(generator), request.value);
    else if (awaitReturnValue(generator, request.value)) return;
  }
  generator[STATUS] = COMPLETED;
}

/** Returns whether a job will continue draining the queue. */
function awaitReturnValue(generator, value) {
  try {
    const promise = coerceToPromise(Promise, value);
    subscribe(promise, () => {
      if (isRejected(promise)) failAsyncGenerator(generator, getReason(promise));
      else completeAsyncGenerator(generator, getValue(promise));
    });
    return true;
  } catch (error) {
    rejectPromise(dequeueRequest(generator), error);
    return false;
  }
}

/** For `yield*`: the method of `iterator` for `mode`, or undefined if it has no `throw` or `return`. */
export function getDelegateMethod(iterator, next, mode) {
  if (mode === NEXT) {
    if (typeof next !== "function") throw typeError("iterator.next is not a function");
    return next;
  }
  const method = mode === THROW ? iterator.throw : iterator.return;
  return isKind(method, NULLISH) ? undefined : method;
}

/** Only its prototype is visible to programs. */
export class AsyncGenerator extends AsyncIterator {
  /** @prototype readonly */
  static ["constructor"] = AsyncGeneratorFunction.prototype;

  /** @inline */
  next(value) {
    return enqueueRequest(this, NEXT, value);
  }

  return(value) {
    return enqueueRequest(this, RETURN, value);
  }

  throw(exception) {
    return enqueueRequest(this, THROW, exception);
  }

  /** @prototype readonly */
  static [Symbol.toStringTag] = "AsyncGenerator";
}

/** @callable @length 1 */
export class AsyncGeneratorFunction extends Function {
  constructor() {
    return forward(Function, undefined);
  }

  /** @prototype readonly */
  static ["prototype"] = AsyncGenerator.prototype;
  /** @prototype readonly */
  static ["constructor"] = AsyncGeneratorFunction;
  /** @prototype readonly */
  static [Symbol.toStringTag] = "AsyncGeneratorFunction";
}
