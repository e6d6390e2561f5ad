// The internal state of a promise: settling it, and subscribing to it.
//
// A subscriber is a job that reads the outcome from the promise itself, so no value passes through the job queue and
// each promise keeps its own types. For the same reason, closures here keep their state in properties, not in a scope.

import {
  OBJECT, WRITABLE, append, call, define, isKind, newObject, ownFlags, privateName, prototypeOf,
} from "jsvm:intrinsics";
import { Symbol } from "../object/symbol.js";
import { enqueueJob } from "./jobs.js";
import { Promise, promiseThen } from "./promise.js";

const STATE = privateName("state");
/** These two exist only once the promise has settled, so that their types have no `undefined`. */
const VALUE = privateName("value");
const REASON = privateName("reason");
const IS_HANDLED = privateName("isHandled");
const FIRST_SUBSCRIBER = privateName("firstSubscriber");
const OTHER_SUBSCRIBERS = privateName("otherSubscribers");

// The state of resolving functions and of jobs.
const SOURCE = privateName("source");
const TARGET = privateName("target");
const ON_FULFILLED = privateName("onFulfilled");
const ON_REJECTED = privateName("onRejected");
const THEN = privateName("then");
const IS_RESOLVED = privateName("isResolved");
const RESOLVE_FUNCTION = privateName("resolveFunction");

const PENDING = 0;
const FULFILLED = 1;
const REJECTED = 2;

/** The promises that had no handler when they were rejected; undefined if there are none. */
let rejectedPromises = undefined;

/** @inline */
export function newPromise(prototype) {
  const promise = newObject(prototype);
  define(promise, STATE, PENDING, WRITABLE);
  define(promise, IS_HANDLED, false, WRITABLE);
  define(promise, FIRST_SUBSCRIBER, undefined, WRITABLE);
  define(promise, OTHER_SUBSCRIBERS, undefined, WRITABLE);
  return promise;
}

export function isPromise(value) {
  return isKind(value, OBJECT) && STATE in value;
}

export function isPending(promise) {
  return promise[STATE] === PENDING;
}

export function isRejected(promise) {
  return promise[STATE] === REJECTED;
}

export function getValue(promise) {
  return promise[VALUE];
}

export function getReason(promise) {
  return promise[REASON];
}

export function markHandled(promise) {
  promise[IS_HANDLED] = true;
}

/** Enqueues `job` once `promise` has settled. @noinline */
export function subscribe(promise, job) {
  promise[IS_HANDLED] = true;
  if (promise[STATE] !== PENDING) enqueueJob(job);
  else if (promise[FIRST_SUBSCRIBER] === undefined) promise[FIRST_SUBSCRIBER] = job;
  else promise[OTHER_SUBSCRIBERS] = appendJob(promise[OTHER_SUBSCRIBERS], job);
}

/** @shared */
function appendJob(jobs = [], job) {
  append(jobs, job);
  return jobs;
}

/** @noinline */
function settlePromise(promise, state) {
  promise[STATE] = state;
  const first = promise[FIRST_SUBSCRIBER];
  if (first === undefined) return;
  const others = promise[OTHER_SUBSCRIBERS];
  promise[FIRST_SUBSCRIBER] = promise[OTHER_SUBSCRIBERS] = undefined;
  enqueueJob(first);
  if (others !== undefined) enqueueJobs(others);
}

/** @shared */
function enqueueJobs(jobs) {
  for (let i = 0; i < jobs.length; i++) enqueueJob(jobs[i]);
}

/** @inline */
function fulfillPromise(promise, value) {
  define(promise, VALUE, value, WRITABLE);
  settlePromise(promise, FULFILLED);
}

/** Anything that is thrown may be a reason, so separate copies would gain no precision. @shared */
export function rejectPromise(promise, reason) {
  define(promise, REASON, reason, WRITABLE);
  if (!promise[IS_HANDLED]) trackRejection(promise);
  settlePromise(promise, REJECTED);
}

function trackRejection(promise) {
  const promises = (rejectedPromises ??= []);
  while (promises.length > 0 && promises[promises.length - 1][IS_HANDLED]) promises.length--;
  append(promises, promise);
}

export function mayHaveRejections() {
  return rejectedPromises !== undefined;
}

/** Returns the first promise that is rejected and still has no handler, or undefined; and forgets them all. */
export function takeUnhandledRejection() {
  const promises = rejectedPromises;
  rejectedPromises = undefined;
  for (let i = 0; i < promises.length; i++) {
    if (!promises[i][IS_HANDLED]) return promises[i];
  }
  return undefined;
}

/** @inline */
export function resolvePromise(promise, resolution) {
  if (!isKind(resolution, OBJECT)) return fulfillPromise(promise, resolution);
  if (resolution === promise) return rejectChainingCycle(promise);
  let then;
  try {
    then = resolution.then;
  } catch (error) {
    return rejectPromise(promise, error);
  }
  if (typeof then !== "function") return fulfillPromise(promise, resolution);
  const job = /** @perSite @method */ function self() {
    adoptThenable(self[TARGET], self[SOURCE], self[THEN]);
  };
  define(job, TARGET, promise, 0);
  define(job, SOURCE, resolution, 0);
  define(job, THEN, then, 0);
  enqueueJob(job);
}

/** @shared */
function rejectChainingCycle(promise) {
  rejectPromise(promise, new TypeError("Chaining cycle detected for promise #<Promise>"));
}

function adoptThenable(promise, thenable, then) {
  if (then === promiseThen && isPromise(thenable) && hasDefaultSpecies(thenable)) {
    return addReaction(thenable, undefined, undefined, promise);
  }
  const resolve = newResolveFunction(promise);
  const reject = newRejectFunction(resolve);
  try {
    call(then, thenable, resolve, reject);
  } catch (error) {
    reject(error);
  }
}

/** Whether the promise that `then` would create is unobservable. */
function hasDefaultSpecies(promise) {
  if (prototypeOf(promise) !== Promise.prototype || ownFlags(promise, "constructor") >= 0) return false;
  return promise.constructor === Promise && Promise[Symbol.species] === Promise;
}

/** @inline */
export function newResolveFunction(promise) {
  const resolve = /** @perSite @method @name */ function self(resolution) {
    if (self[IS_RESOLVED]) return;
    self[IS_RESOLVED] = true;
    resolvePromise(self[TARGET], resolution);
  };
  define(resolve, TARGET, promise, 0);
  define(resolve, IS_RESOLVED, false, WRITABLE);
  return resolve;
}

/** The partner of `resolve`: only the first call of either has an effect. @inline */
export function newRejectFunction(resolve) {
  const reject = /** @method @name */ function self(reason) {
    const partner = self[RESOLVE_FUNCTION];
    if (partner[IS_RESOLVED]) return;
    partner[IS_RESOLVED] = true;
    rejectPromise(partner[TARGET], reason);
  };
  define(reject, RESOLVE_FUNCTION, resolve, 0);
  return reject;
}

/**
 * Once `source` settles, calls the matching handler and settles `target` with its outcome. A handler may be undefined.
 * `target` is a promise, or for another constructor a capability: `{ promise, resolve, reject }`.
 * @inline
 */
export function addReaction(source, onFulfilled, onRejected, target) {
  const job = /** @perSite @method */ function self() {
    runReaction(self[SOURCE], self[ON_FULFILLED], self[ON_REJECTED], self[TARGET]);
  };
  define(job, SOURCE, source, 0);
  define(job, ON_FULFILLED, onFulfilled, 0);
  define(job, ON_REJECTED, onRejected, 0);
  define(job, TARGET, target, 0);
  subscribe(source, job);
}

/** @inline */
function runReaction(source, onFulfilled, onRejected, target) {
  const wasRejected = source[STATE] === REJECTED;
  if (wasRejected && onRejected === undefined) return rejectTarget(target, source[REASON]);
  let result;
  try {
    if (wasRejected) result = onRejected(source[REASON]);
    else result = onFulfilled === undefined ? source[VALUE] : onFulfilled(source[VALUE]);
  } catch (error) {
    return rejectTarget(target, error);
  }
  if (STATE in target) resolvePromise(target, result);
  else call(target.resolve, undefined, result);
}

/** @shared */
function rejectTarget(target, reason) {
  if (STATE in target) rejectPromise(target, reason);
  else call(target.reject, undefined, reason);
}
