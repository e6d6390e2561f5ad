// Calls that are waiting for a function of the host's to return.
//
// That function may switch to another stack and call in from there, so calls on one thread can end in any order. Some
// coroutine libraries even move a suspended stack to the heap and reuse its addresses. Nothing therefore reads the
// frames of a suspended call: the collector scans a copy of them instead.

import { HostCall, getRunningCall, setRunningCall } from "./boundary.js";
import { abortOutOfMemory } from "../gc/regions.js";
import { pollInterrupt } from "./interrupts.js";
import { setOutputHook } from "./output.js";
import { free, realloc } from "./platform.js";
import { getStackLimit, setStackLimit } from "./stack.js";

/** `frameBytes` bytes, copied from the call's frames and registers, follow the fields. */
export class Suspension {
  next = Suspension;
  call = HostCall;
  serial = i64;
  stackLimit = ptr;
  frameBytes = i64;
  capacity = i64;
}

/** The head of the list, newest first, laid out as the `next` of a Suspension. */
export const SUSPENSIONS = zeros(8);
/** The most recently resumed record, which saves the next callback a `malloc`; or 0. */
let spareSuspension = ptr(0);

/** Its frame lies below the one that saved the registers. @type {() => i64} */
function recordSuspension() {
  spillRegisters(); // Prevents inlining.
  const call = getRunningCall();
  const top = stackSlot(8);
  const frameBytes = call - top;
  let suspension = Suspension(spareSuspension);
  if (unlikely(suspension === 0 || suspension.capacity < frameBytes)) {
    suspension = realloc(suspension, sizeOf(Suspension) + 2 * frameBytes);
    if (suspension === 0) abortOutOfMemory();
    suspension.capacity = 2 * frameBytes;
  }
  spareSuspension = 0;
  copy(suspension + sizeOf(Suspension), top, frameBytes);
  suspension.frameBytes = frameBytes;
  suspension.call = call;
  suspension.serial = call.serial;
  suspension.stackLimit = getStackLimit();
  suspension.next = Suspension(SUSPENSIONS).next;
  Suspension(SUSPENSIONS).next = suspension;
  setRunningCall(0);
  return call.serial;
}

/** Precedes a call to the host. Returns the argument for `resumeCall`. @type {() => i64} */
export function suspendCall() {
  spillRegisters();
  return recordSuspension();
}

/** Follows a call to the host, before any other use of the module's state. @type {(i64) => void} */
export function resumeCall(serial) {
  let previous = Suspension(SUSPENSIONS);
  while (previous.next.serial !== serial) previous = previous.next;
  const suspension = previous.next;
  previous.next = suspension.next;
  setRunningCall(suspension.call);
  setStackLimit(suspension.stackLimit);
  if (spareSuspension !== 0) free(spareSuspension);
  spareSuspension = suspension;
  pollInterrupt();
}

/** Whether the call with that serial number has yet to return. @type {(i64) => bool} @inline */
export function isCallActive(serial) {
  if (getRunningCall().serial === serial) return true;
  let suspension = Suspension(SUSPENSIONS).next;
  while (suspension !== 0 && suspension.serial !== serial) suspension = suspension.next;
  return suspension !== 0;
}

let hostWriter = ptr(0);

/** @type {(i64, ptr, i64) => void} */
function writeThroughHost(stream, bytes, length) {
  const serial = suspendCall();
  callPointer("(i64, ptr, i64) => void", hostWriter, stream, bytes, length);
  resumeCall(serial);
}

/** For a binding: sends console output to a C function, which may do what a callback may. @type {(ptr) => void} */
export function redirectOutput(writer) {
  hostWriter = writer;
  setOutputHook(addressOf(writeThroughHost));
}

/** @type {() => void} @inline */
export function releaseSpareSuspension() {
  free(spareSuspension);
  spareSuspension = 0;
}
