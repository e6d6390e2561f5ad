// Calls from the host that use module state: the recursive lock, and aborting a call that can't continue.
//
// A wrapper (see jsvm/abi/wrappers.py) keeps a HostCall in its frame, and all JavaScript runs in frames below it.

import { DOUBLE_OFFSET, FIRST_POINTER } from "jsvm:intrinsics";
import { Cell, STATIC_ERROR_SHAPE } from "../cells.js";
import {
  arePrintedTracesEnabled, copyFailure, describeFailure, describeStaticError, freeFailure, reportFailure,
} from "./failures.js";
import { INTERRUPT_FLAG } from "./interrupts.js";
import { MUTEX_BYTES, free, getCurrentThread, lockMutex, longjmp, unlockMutex } from "./platform.js";
import { countTracedFrames, formatTrace } from "./stack-traces.js";
import { isStackExhausted, resetStackLimit } from "./stack.js";

/** A jmp_buf follows the fields, at a multiple of 16. */
export class HostCall {
  /** See failures.js; 0 unless the call has failed. */
  failure = ptr;
  /** Unique, and increasing in order of entry. */
  serial = i64;
}

/** Includes the largest jmp_buf of any platform. */
export const HOST_CALL_BYTES = sizeOf(HostCall) + 320;

const MODULE_MUTEX = zeros(MUTEX_BYTES);
const LOCK_OWNER = zeros(8);
/** The calls that have entered and not yet left. All are on the thread that owns the lock. */
let activeCallCount = i64(0);
/** 0 while the host's code runs. */
let runningCall = ptr(0);
let lastCallSerial = i64(0);
/** The message with which every further call fails, or 0. */
let disabledReason = ptr(0);
/** The operand of the latest `throw` statement. It is only compared, so it is not a root. */
let lastThrown = i64(0);
let lastThrowLocation = ptr(0);
let lastLocation = ptr(0);

/** The state of the program's top-level code: one of these three, or its failure. */
const INITIALIZATION = zeros(8);
const NOT_STARTED = 0;
const RUNNING = 1;
const FINISHED = 2;
const REENTRY_MESSAGE = text("Error: called while the top-level code is still running");

/** Returns whether JavaScript may run. Either way, `leaveCall` must follow. @type {(HostCall) => bool} */
export function enterCall(call) {
  const thread = getCurrentThread();
  if (loadAcquire(LOCK_OWNER) !== thread) {
    lockMutex(MODULE_MUTEX);
    storeRelease(LOCK_OWNER, thread);
    storeRelease(INTERRUPT_FLAG, 0);
  }
  activeCallCount++;
  runningCall = call;
  call.serial = ++lastCallSerial;
  call.failure = unlikely(disabledReason !== 0) ? describeFailure(disabledReason, 0, 0, 0, 0) : 0;
  return disabledReason === 0;
}

/** Reports any failure, outside the lock. Returns whether the call succeeded. @type {(HostCall) => bool} */
export function leaveCall(call) {
  runningCall = 0;
  if (--activeCallCount === 0) unlockModule();
  if (call.failure === 0) return true;
  reportFailure(call.failure);
  return false;
}

/** @type {() => bool} @inline */
export function tryLockModule() {
  if (loadAcquire(LOCK_OWNER) !== 0) return false;
  lockMutex(MODULE_MUTEX);
  return true;
}

/** @type {() => void} @inline */
export function unlockModule() {
  storeRelease(LOCK_OWNER, 0);
  unlockMutex(MODULE_MUTEX);
}

/** Requires the lock. @type {(ptr) => void} @inline */
export function disableModule(reason) {
  disabledReason = reason;
}

/** A call on another thread doesn't exist in the child, and may have left the heap half updated. @type {() => void} */
export function recoverLockAfterFork() {
  const owner = loadAcquire(LOCK_OWNER);
  fill(MODULE_MUTEX, 0, MUTEX_BYTES);
  if (owner === getCurrentThread()) {
    lockMutex(MODULE_MUTEX);
  } else if (owner !== 0) {
    disableModule(text("Error: the process was forked while another thread was calling this module"));
    activeCallCount = 0;
    storeRelease(LOCK_OWNER, 0);
  }
}

/** No frame above it holds a pointer into the heap, but for those of suspended calls. @type {() => HostCall} @inline */
export function getRunningCall() {
  return runningCall;
}

/** Requires no lock. @type {() => HostCall} @inline */
export function getRunningCallOfThread() {
  return loadAcquire(LOCK_OWNER) === getCurrentThread() ? runningCall : 0;
}

/** @type {(HostCall) => void} @inline */
export function setRunningCall(call) {
  runningCall = call;
}

/** Whether no other call is waiting for a callback to return. @type {() => bool} @inline @readonly */
export function isOutermostCall() {
  return activeCallCount === 1;
}

/**
 * Ends the running call, skipping every `catch` and `finally`. It unwinds none of the host's frames.
 * `location` may be 0.
 * @type {(string, string) => void} @cold
 */
export function abortHostCall(message, location) {
  const call = getRunningCall();
  if (call.failure === 0) call.failure = describeFailure(text(""), message, location, 0, 0);
  longjmp(call + sizeOf(HostCall), 1);
  unreachable();
}

/** Records the source location for a trap in the core, which has none. @type {(string) => void} @inline */
export function noteLocation(location) {
  lastLocation = location;
}

/** @type {() => value} @inline */
export function getLastLocation() {
  return lastLocation;
}

/** @type {(string) => void} @cold */
export function abortAtLastLocation(message) {
  abortHostCall(message, lastLocation);
}

/** Aborts the call because the host asked for that. @type {(string) => void} @cold */
export function interruptCall(message) {
  abortHostCall(message, 0);
}

/** @type {(string) => void} @cold */
export function failCall(message) {
  const call = getRunningCall();
  call.failure = describeFailure(text(""), message, 0, 0, 0);
}

/** `location` is a static string, which is empty within the runtime. @type {(value, string) => void} @cold */
export function noteThrow(thrown, location) {
  lastThrown = thrown;
  lastThrowLocation = location.length === 0 ? 0 : location;
}

/** The location already shows the first frame, so a trace of one is not printed. @type {(value) => ptr} @inline */
function takeTrace(exception) {
  return countTracedFrames(exception) > i64(arePrintedTracesEnabled()) ? formatTrace(exception) : 0;
}

/** `members` are those of the error's JSON object, or empty. @type {(value, string, string) => void} @cold */
export function failCallWithThrown(thrown, message, members) {
  keepAlive(message.data | members.data); // Flattens them.
  // A `finally` block may have thrown and caught something else since.
  const location = thrown === lastThrown ? lastThrowLocation : 0;
  const trace = takeTrace(thrown);
  const call = getRunningCall();
  call.failure = describeFailure(text(""), message, location, members.length === 0 ? 0 : members, trace);
  free(trace);
}

/** Fails the call if the uncaught exception is a static error. @type {(value) => bool} @cold */
export function failCallIfStaticError(exception) {
  if (!ult(exception - FIRST_POINTER, DOUBLE_OFFSET - FIRST_POINTER)) return false;
  if (Cell(exception).shape !== STATIC_ERROR_SHAPE) return false;
  const call = getRunningCall();
  const trace = takeTrace(exception);
  call.failure = describeStaticError(exception, trace);
  free(trace);
  return true;
}

/** Starts a call in a program that checks the stack. @type {() => void} @inline */
export function initializeStackLimit() {
  resetStackLimit(!isOutermostCall());
}

/** Recursion through the host is on no cycle of the call graph. @type {() => void} @inline */
export function checkReentryDepth() {
  if (isStackExhausted()) abortHostCall("RangeError: Maximum call stack size exceeded", 0);
}

/** @type {() => i64} @inline */
export function getCallSerial() {
  return getRunningCall().serial;
}

/** @type {() => i64} @inline */
export function getLastCallSerial() {
  return lastCallSerial;
}

/** Requires no lock. @type {() => bool} @inline */
export function isInitialized() {
  return loadAcquire(INITIALIZATION) === FINISHED;
}

/** Whether to run the top-level code. The call fails if that is running or has failed. @type {() => bool} @inline */
export function beginInitialization() {
  const call = getRunningCall();
  const state = compareExchange(INITIALIZATION, NOT_STARTED, RUNNING);
  if (state === RUNNING) call.failure = describeFailure(REENTRY_MESSAGE, 0, 0, 0, 0);
  else if (state > FINISHED) call.failure = copyFailure(state);
  return state === NOT_STARTED;
}

/** For unloading. @type {() => void} @inline */
export function releaseInitializationFailure() {
  const state = loadAcquire(INITIALIZATION);
  if (state <= FINISHED) return;
  storeRelease(INITIALIZATION, FINISHED);
  freeFailure(state);
}

/** @type {() => void} @inline */
export function endInitialization() {
  const call = getRunningCall();
  storeRelease(INITIALIZATION, call.failure === 0 ? FINISHED : copyFailure(call.failure));
}
