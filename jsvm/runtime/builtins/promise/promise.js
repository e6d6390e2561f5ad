// The Promise constructor and its prototype.

import { NULLISH, OBJECT, call, isConstructor, isKind, typeError } from "jsvm:intrinsics";
import { Symbol } from "../object/symbol.js";
import { promiseAll, promiseAllSettled, promiseAny, promiseRace } from "./combinators.js";
import {
  addReaction, isPromise, newPromise, newRejectFunction, newResolveFunction, rejectPromise, resolvePromise,
} from "./promise-state.js";

/** A new promise of `constructor`, with the functions that settle it: `{ promise, resolve, reject }`. @inline */
export function newCapability(constructor) {
  if (constructor !== Promise) return newSubclassCapability(constructor);
  const promise = newPromise(Promise.prototype);
  const resolve = newResolveFunction(promise);
  return { promise, resolve, reject: newRejectFunction(resolve) };
}

function newSubclassCapability(constructor) {
  if (!isConstructor(constructor)) throw typeError("The promise constructor is not a constructor");
  let resolve;
  let reject;
  const promise = new constructor((givenResolve, givenReject) => {
    if (resolve !== undefined || reject !== undefined) {
      throw typeError("Promise executor has already been invoked with non-undefined arguments");
    }
    resolve = givenResolve;
    reject = givenReject;
  });
  if (typeof resolve !== "function" || typeof reject !== "function") {
    throw typeError("Promise resolve or reject function is not callable");
  }
  return { promise, resolve, reject };
}

/** `value` itself if it is a promise of `constructor`; else a new one that is resolved with it. @inline */
export function coerceToPromise(constructor, value) {
  if (isPromise(value) && value.constructor === constructor) return value;
  if (constructor === Promise) {
    const promise = newPromise(Promise.prototype);
    resolvePromise(promise, value);
    return promise;
  }
  const { promise, resolve } = newSubclassCapability(constructor);
  resolve(value);
  return promise;
}

function getSpeciesConstructor(promise) {
  const constructor = promise.constructor;
  if (constructor === undefined) return Promise;
  if (!isKind(constructor, OBJECT)) throw typeError("The .constructor property is not an object");
  const species = constructor[Symbol.species];
  if (isKind(species, NULLISH)) return Promise;
  if (!isConstructor(species)) throw typeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}

export class Promise {
  constructor(executor) {
    if (typeof executor !== "function") throw typeError("Promise resolver is not a function");
    const prototype = new.target.prototype;
    const promise = newPromise(isKind(prototype, OBJECT) ? prototype : Promise.prototype);
    const resolve = newResolveFunction(promise);
    const reject = newRejectFunction(resolve);
    try {
      executor(resolve, reject);
    } catch (error) {
      reject(error);
    }
    return promise;
  }

  /** @inline */
  static all(iterable) {
    return promiseAll(this, iterable);
  }

  /** @inline */
  static allSettled(iterable) {
    return promiseAllSettled(this, iterable);
  }

  /** @inline */
  static any(iterable) {
    return promiseAny(this, iterable);
  }

  /** @inline */
  static resolve(value) {
    if (!isKind(this, OBJECT)) throw typeError("PromiseResolve called on non-object");
    return coerceToPromise(this, value);
  }

  /** @inline */
  static withResolvers() {
    return newCapability(this);
  }

  /** @inline */
  static race(iterable) {
    return promiseRace(this, iterable);
  }

  /** @inline */
  static reject(reason) {
    if (this === Promise) {
      const promise = newPromise(Promise.prototype);
      rejectPromise(promise, reason);
      return promise;
    }
    const { promise, reject } = newSubclassCapability(this);
    reject(reason);
    return promise;
  }

  /** @inline */
  static try(callback, ...args) {
    const { promise, resolve, reject } = newCapability(this);
    let result;
    try {
      result = call(callback, undefined, ...args);
    } catch (error) {
      reject(error);
      return promise;
    }
    resolve(result);
    return promise;
  }

  static get [Symbol.species]() {
    return this;
  }

  /** @inline */
  then(onFulfilled, onRejected) {
    if (!isPromise(this)) throw typeError("Method Promise.prototype.then called on incompatible receiver");
    const constructor = getSpeciesConstructor(this);
    const target = constructor === Promise ? newPromise(Promise.prototype) : newSubclassCapability(constructor);
    addReaction(
      this,
      typeof onFulfilled === "function" ? onFulfilled : undefined,
      typeof onRejected === "function" ? onRejected : undefined,
      target,
    );
    return constructor === Promise ? target : target.promise;
  }

  /** @inline */
  catch(onRejected) {
    return this.then(undefined, onRejected);
  }

  /** @inline */
  finally(onFinally) {
    if (!isKind(this, OBJECT)) throw typeError("Promise.prototype.finally called on a non-object");
    const constructor = getSpeciesConstructor(this);
    if (typeof onFinally !== "function") return this.then(onFinally, onFinally);
    return this.then(
      (value) => coerceToPromise(constructor, onFinally()).then(() => value),
      (reason) => coerceToPromise(constructor, onFinally()).then(() => { throw reason; }),
    );
  }

  /** @prototype readonly */
  static [Symbol.toStringTag] = "Promise";
}

export const promiseThen = Promise.prototype.then;
