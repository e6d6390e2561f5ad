// DisposableStack and AsyncDisposableStack. The private field of each holds its disposer, or null once it is disposed.

import { WRITABLE, call, define, newObject, privateName, referenceError } from "jsvm:intrinsics";
import { requireFunction } from "../object/function.js";
import { Symbol } from "../object/symbol.js";
import {
  addAsyncResource, addCallback, addDisposalError, addResource, disposeUntilAwait, newDisposer, throwDisposalError,
} from "./disposer.js";

const SYNC_DISPOSER = privateName("disposer");
const ASYNC_DISPOSER = privateName("asyncDisposer");

function requireOpen(disposer) {
  if (disposer === null) throw referenceError("The stack has already been disposed");
  return disposer;
}

function adoptValue(disposer, value, onDispose, isAsync) {
  requireFunction(onDispose);
  addCallback(disposer, undefined, () => call(onDispose, undefined, value), isAsync);
  return value;
}

export class DisposableStack {
  constructor() {
    define(this, SYNC_DISPOSER, newDisposer(), WRITABLE);
  }

  use(value) {
    addResource(requireOpen(this[SYNC_DISPOSER]), value);
    return value;
  }

  dispose() {
    const disposer = this[SYNC_DISPOSER];
    if (disposer === null) return;
    this[SYNC_DISPOSER] = null;
    disposeUntilAwait(disposer);
    throwDisposalError(disposer);
  }

  /** @prototype */
  static [Symbol.dispose] = DisposableStack.prototype.dispose;

  adopt(value, onDispose) {
    return adoptValue(requireOpen(this[SYNC_DISPOSER]), value, onDispose, false);
  }

  defer(onDispose) {
    addCallback(requireOpen(this[SYNC_DISPOSER]), undefined, requireFunction(onDispose), false);
  }

  move() {
    const moved = newObject(DisposableStack.prototype);
    define(moved, SYNC_DISPOSER, requireOpen(this[SYNC_DISPOSER]), WRITABLE);
    this[SYNC_DISPOSER] = null;
    return moved;
  }

  get disposed() {
    return this[SYNC_DISPOSER] === null;
  }

  /** @prototype readonly */
  static [Symbol.toStringTag] = "DisposableStack";
}

export class AsyncDisposableStack {
  constructor() {
    define(this, ASYNC_DISPOSER, newDisposer(), WRITABLE);
  }

  use(value) {
    addAsyncResource(requireOpen(this[ASYNC_DISPOSER]), value);
    return value;
  }

  async disposeAsync() {
    const disposer = this[ASYNC_DISPOSER];
    if (disposer === null) return;
    this[ASYNC_DISPOSER] = null;
    while (disposeUntilAwait(disposer)) {
      try {
        await disposer.pending;
      } catch (error) {
        addDisposalError(disposer, error);
      }
    }
    throwDisposalError(disposer);
  }

  /** @prototype */
  static [Symbol.asyncDispose] = AsyncDisposableStack.prototype.disposeAsync;

  adopt(value, onDispose) {
    return adoptValue(requireOpen(this[ASYNC_DISPOSER]), value, onDispose, true);
  }

  defer(onDispose) {
    addCallback(requireOpen(this[ASYNC_DISPOSER]), undefined, requireFunction(onDispose), true);
  }

  move() {
    const moved = newObject(AsyncDisposableStack.prototype);
    define(moved, ASYNC_DISPOSER, requireOpen(this[ASYNC_DISPOSER]), WRITABLE);
    this[ASYNC_DISPOSER] = null;
    return moved;
  }

  get disposed() {
    return this[ASYNC_DISPOSER] === null;
  }

  /** @prototype readonly */
  static [Symbol.toStringTag] = "AsyncDisposableStack";
}
