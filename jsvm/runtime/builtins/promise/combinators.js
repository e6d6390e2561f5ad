// `Promise.all`, `allSettled`, `any` and `race`.

import { METHOD_FLAGS, append, call, define, typeError } from "jsvm:intrinsics";
import { newCapability } from "./promise.js";

/** Passes each item's promise to `subscribe`, then calls `finish`. An exception rejects `capability`. @inline */
function forEachPromise(constructor, iterable, capability, subscribe, finish) {
  try {
    const resolve = constructor.resolve;
    if (typeof resolve !== "function") throw typeError("Promise resolve or reject function is not callable");
    for (const item of iterable) subscribe(call(resolve, constructor, item));
    finish();
  } catch (error) {
    call(capability.reject, undefined, error);
  }
  return capability.promise;
}

/** One result for each item. The count starts at 1, so that it can't reach 0 before the iteration has ended. */
class Results {
  constructor() {
    this.values = [];
    this.isFilled = [];
    this.remainingCount = 1;
  }

  /** Returns the index of a new, unfilled result. */
  reserve() {
    append(this.values, undefined);
    append(this.isFilled, false);
    this.remainingCount++;
    return this.values.length - 1;
  }

  /** Returns whether this was the last result. Only the first call for each index has an effect. */
  fill(index, value) {
    if (this.isFilled[index]) return false;
    this.isFilled[index] = true;
    this.values[index] = value;
    return this.countDown();
  }

  countDown() {
    return --this.remainingCount === 0;
  }
}

export function promiseAll(constructor, iterable) {
  const capability = newCapability(constructor);
  const { resolve, reject } = capability;
  const results = new Results();
  const subscribe = (promise) => {
    const index = results.reserve();
    promise.then((value) => (results.fill(index, value) ? resolve(results.values) : undefined), reject);
  };
  const finish = () => results.countDown() && resolve(results.values);
  return forEachPromise(constructor, iterable, capability, subscribe, finish);
}

export function promiseAllSettled(constructor, iterable) {
  const capability = newCapability(constructor);
  const { resolve } = capability;
  const results = new Results();
  const subscribe = (promise) => {
    const index = results.reserve();
    promise.then(
      (value) => (results.fill(index, { status: "fulfilled", value }) ? resolve(results.values) : undefined),
      (reason) => (results.fill(index, { status: "rejected", reason }) ? resolve(results.values) : undefined),
    );
  };
  const finish = () => results.countDown() && resolve(results.values);
  return forEachPromise(constructor, iterable, capability, subscribe, finish);
}

export function promiseAny(constructor, iterable) {
  const capability = newCapability(constructor);
  const { resolve, reject } = capability;
  const results = new Results();
  const subscribe = (promise) => {
    const index = results.reserve();
    promise.then(resolve, (reason) => (results.fill(index, reason) ? reject(newAggregateError(results)) : undefined));
  };
  const finish = () => {
    if (results.countDown()) throw newAggregateError(results);
  };
  return forEachPromise(constructor, iterable, capability, subscribe, finish);
}

function newAggregateError(results) {
  const error = new AggregateError([], "All promises were rejected");
  define(error, "errors", results.values, METHOD_FLAGS);
  return error;
}

export function promiseRace(constructor, iterable) {
  const capability = newCapability(constructor);
  const subscribe = (promise) => promise.then(capability.resolve, capability.reject);
  return forEachPromise(constructor, iterable, capability, subscribe, () => {});
}
