// What surrounds a call: hooks, failures and the global interpreter lock.
//
// A hook is a Python function of one argument, which converts a value or raises an exception. Each export has a tuple
// of them: see `Hook` in jsvm/python/program.py.

import { measureFailure } from "../../runtime/core/host/failures.js";
import {
  IS_STABLE_ABI,
  PyBytes_FromStringAndSize,
  PyErr_Clear,
  PyEval_RestoreThread,
  PyEval_SaveThread,
  PyGILState_Ensure,
  PyGILState_Release,
  PyThreadState,
  PyThreadState_Get,
  PyTuple_GetItem,
  Py_DecRef,
  callWithArgument,
} from "./cpython.js";

let allHooks = ptr(0);
let hostStatus = ptr(0);
/** How many calls hold the module's lock, or are on their way to it. The GIL guards this. */
let lockedCalls = i64(0);

/** @type {(ptr, ptr) => void} */
export function attach(hooks, status) {
  allHooks = hooks;
  hostStatus = status;
}

/** @type {(i64, i64) => ptr} */
export function findHook(exportIndex, position) {
  return PyTuple_GetItem(PyTuple_GetItem(allHooks, exportIndex), position);
}

/** Takes a new reference, or 0 for an exception. @type {(ptr, ptr) => ptr} */
export function callHookAndDrop(hook, argument) {
  if (argument === 0) return 0;
  const result = callWithArgument(hook, argument);
  Py_DecRef(argument);
  return result;
}

/** The hook raises the exception. @type {(ptr, ptr) => ptr} @cold */
export function rejectArgument(hook, object) {
  PyErr_Clear();
  return callWithArgument(hook, object);
}

/** The module's error handler. The exception waits for the wrapper to return. @type {(ptr, ptr) => void} @cold */
export function raiseFailure(failure, hook) {
  const state = PyGILState_Ensure();
  Py_DecRef(callHookAndDrop(hook, PyBytes_FromStringAndSize(failure, measureFailure(failure) - 1)));
  PyGILState_Release(state);
}

/** A function of the host's that never sets the status counts as interrupted, which is 0. @type {() => f64} */
export function takeHostStatus() {
  const status = load(i64, hostStatus);
  store(i64, hostStatus, 0, 0);
  return f64(status);
}

/**
 * Releases the GIL if the call may take long, or may have to wait for the module's lock: its holder could be waiting
 * for the GIL, in a callback. That costs more than a whole short call, so an interpreter's only thread never does.
 * Returns what `endCall` needs.
 * @type {(bool, bool) => ptr} @inline
 */
export function beginCall(mayTakeLong, takesLock) {
  const mayWait = takesLock && lockedCalls++ > 0;
  if (!mayTakeLong && !mayWait) return 0;
  if (IS_STABLE_ABI) return PyEval_SaveThread();
  const thread = PyThreadState(PyThreadState_Get());
  return (thread.prev | thread.next) === 0 ? 0 : PyEval_SaveThread();
}

/** @type {(ptr, bool) => void} @inline */
export function endCall(thread, tookLock) {
  if (thread !== 0) PyEval_RestoreThread(thread);
  if (tookLock) lockedCalls--;
}
