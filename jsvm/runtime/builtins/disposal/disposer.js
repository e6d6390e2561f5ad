// A stack of resources to dispose of: the state behind `using` declarations and both DisposableStack classes.

import { NULLISH, OBJECT, append, call, isKind, rethrow, typeError } from "jsvm:intrinsics";
import { Symbol } from "../object/symbol.js";

/** `pending` is the value to await after `disposeUntilAwait`. @inline */
export function newDisposer() {
  return { resources: [], hasError: false, error: undefined, pending: undefined, needsAwait: false, hasAwaited: false };
}

export function addCallback(disposer, receiver, method, isAsync) {
  append(disposer.resources, { receiver, method, isAsync });
}

/** @inline */
export function addResource(disposer, value) {
  if (isKind(value, NULLISH)) return;
  addCallback(disposer, value, requireMethod(requireObject(value)[Symbol.dispose]), false);
}

/** @inline */
export function addAsyncResource(disposer, value) {
  if (isKind(value, NULLISH)) return addCallback(disposer, undefined, undefined, true);
  const method = requireObject(value)[Symbol.asyncDispose];
  addCallback(disposer, value, isKind(method, NULLISH) ? wrapSyncMethod(value) : requireMethod(method), true);
}

/** The wrapper discards the method's result, and turns its exception into a rejection. */
function wrapSyncMethod(value) {
  const method = requireMethod(value[Symbol.dispose]);
  return async () => void call(method, value);
}

function requireObject(value) {
  if (!isKind(value, OBJECT)) throw typeError("An object is expected with `using` declarations");
  return value;
}

function requireMethod(method) {
  if (typeof method !== "function") throw typeError("The object is not disposable");
  return method;
}

/** Records `error`, which suppresses any earlier one. */
export function addDisposalError(disposer, error) {
  const message = "An error was suppressed during disposal";
  disposer.error = disposer.hasError ? new SuppressedError(error, disposer.error, message) : error;
  disposer.hasError = true;
}

/** Disposes of resources, last first. Returns true if the caller must await `disposer.pending` and call again. */
export function disposeUntilAwait(disposer) {
  const resources = disposer.resources;
  while (resources.length > 0) {
    const { receiver, method, isAsync } = resources[resources.length - 1];
    if (!isAsync && disposer.needsAwait && !disposer.hasAwaited) break;
    resources.length--;
    if (method === undefined) {
      disposer.needsAwait = true;
      continue;
    }
    try {
      const result = call(method, receiver);
      if (!isAsync) continue;
      disposer.pending = result;
      return (disposer.hasAwaited = true);
    } catch (error) {
      addDisposalError(disposer, error);
    }
  }
  // `await using` of null or undefined still takes one turn of the job queue.
  if (!disposer.needsAwait || disposer.hasAwaited) return false;
  disposer.needsAwait = false;
  disposer.pending = undefined;
  return true;
}

export function throwDisposalError(disposer) {
  if (disposer.hasError) rethrow(disposer.error);
}
