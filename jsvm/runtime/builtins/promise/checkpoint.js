// The microtask checkpoint at the end of a call from the host.

import { OBJECT, SYMBOL, isKind, ownFlags, rethrow, typeError } from "jsvm:intrinsics";
import { isOutermostCall } from "../../core/host/boundary.js";
import { describeSymbol } from "../object/symbol.js";
import { mayHaveJobs, runJobs } from "./jobs.js";
import { Promise, coerceToPromise } from "./promise.js";
import {
  getReason, getValue, isPending, isPromise, isRejected, markHandled, mayHaveRejections, takeUnhandledRejection,
} from "./promise-state.js";

/** Drains the job queue. Throws what a job throws, or else the reason of the first unhandled rejection. */
export function runCheckpoint() {
  if (mayHaveJobs() && isOutermostCall()) runJobs();
  if (mayHaveRejections() && isOutermostCall()) {
    const promise = takeUnhandledRejection();
    if (promise !== undefined) throwUnhandled(getReason(promise));
  }
}

/** As in Node, a reason that has no stack is wrapped in an error that says what happened. */
function throwUnhandled(reason) {
  if (isKind(reason, OBJECT) && ownFlags(reason, "stack") >= 0) rethrow(reason);
  const text = isKind(reason, OBJECT) ? "#<Object>" : isKind(reason, SYMBOL) ? describeSymbol(reason) : reason;
  const error = new Error(`A promise was rejected with the reason "${text}", and has no handler`);
  error.name = "UnhandledPromiseRejection";
  error.code = "ERR_UNHANDLED_REJECTION";
  throw error;
}

/** For a call that has already failed: drains the job queue, and discards later errors. */
export function runCheckpointAfterError() {
  while (mayHaveJobs() || mayHaveRejections()) {
    try {
      return runCheckpoint();
    } catch {
      // The first error is the one that the host sees.
    }
  }
}

/** Runs the checkpoint, and returns an export's `result`, or its value if it is a promise. @inline */
export function settleResult(result) {
  if (!isPromise(result)) {
    runCheckpoint();
    return result;
  }
  markHandled(result);
  runCheckpoint();
  if (isPending(result)) throw typeError("The returned promise is still pending, and no job can settle it");
  if (isRejected(result)) rethrow(getReason(result));
  return getValue(result);
}

/** `await` at the top level of the REPL. @inline */
export function awaitByRunningJobs(value) {
  return settleResult(isKind(value, OBJECT) ? coerceToPromise(Promise, value) : value);
}
