// Ctrl-C. CPython's handler only sets a flag, which nothing reads while JavaScript runs. So another handler goes before
// it, and interrupts the module that the main thread is calling. jsvm/python/signals.py installs that one.

import { getCurrentThread, readCoarseMilliseconds } from "../../runtime/core/host/platform.js";
import { PyObject_CallObject, Py_DecRef } from "./cpython.js";

/** `signal.signal` removes the handler without notice, so calls check for that, at most this often. */
const REINSTALL_MILLISECONDS = 10;
const NOT_MAIN_THREAD = 1;

/** All modules share one; signals.py declares the same fields. */
class SignalState {
  mainThread = ptr;
  /** A Python function that installs the handler if it should be. */
  install = ptr;
  nextInstallTime = i64;
  pythonHandler = ptr;
  /** The `_interrupt` function of the module that the main thread is calling, or 0. */
  interrupt = ptr;
}

let signalState = ptr(0);
let interruptModule = ptr(0);

/** @type {(ptr, ptr) => void} */
export function attachSignalState(state, interrupt) {
  signalState = state;
  interruptModule = interrupt;
}

/** @type {(i64) => void} */
export function handleInterruptSignal(signal) {
  const state = SignalState(signalState);
  callPointer("(i32) => void", state.pythonHandler, signal);
  const interrupt = loadVolatile(state + offsetOf(SignalState, "interrupt"));
  if (interrupt !== 0) callPointer("() => void", interrupt);
}

/** Returns the argument for `endInterruptibleCall`, or -1 if installing raised. @type {() => ptr} @inline */
export function beginInterruptibleCall() {
  const state = SignalState(signalState);
  if (getCurrentThread() !== state.mainThread) return NOT_MAIN_THREAD;
  const now = readCoarseMilliseconds();
  if (unlikely(now >= state.nextInstallTime)) {
    state.nextInstallTime = now + REINSTALL_MILLISECONDS;
    const result = PyObject_CallObject(state.install, 0);
    if (result === 0) return -1;
    Py_DecRef(result);
  }
  const outer = state.interrupt;
  storeRelease(state + offsetOf(SignalState, "interrupt"), interruptModule);
  return outer;
}

/** @type {(ptr) => void} @inline */
export function endInterruptibleCall(outer) {
  if (outer !== NOT_MAIN_THREAD) storeRelease(signalState + offsetOf(SignalState, "interrupt"), outer);
}
