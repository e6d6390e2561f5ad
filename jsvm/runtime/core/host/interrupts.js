// Interrupts. Compiled code polls for one in its loops and in its stack checks; see jsvm/opt/late/stack_checks.py.
//
// Code that holds the lock reads a flag, and is ended by `longjmp`. Stateless code runs on many threads, which can't
// share a flag. Each such call subtracts the current epoch from its stack limit, and each check adds the epoch back.

import { abortHostCall, getRunningCall, getRunningCallOfThread } from "./boundary.js";

/** The epoch counts in the bits above those of an address. */
export const EPOCH_STEP = 1 << 48;
/** A stack limit that fails every check. */
export const INTERRUPTED_LIMIT = 1 << 62;

export const INTERRUPT_EPOCH = zeros(8);
/** Cleared when an outermost call starts. */
export const INTERRUPT_FLAG = zeros(8);
/** The stack limit of the call that holds the module's lock. */
export const STACK_LIMIT = zeros(8);

/** For any thread, and for signal handlers. @type {() => void} @inline */
export function requestInterrupt() {
  storeRelease(INTERRUPT_FLAG, 1);
  storeRelease(STACK_LIMIT, INTERRUPTED_LIMIT);
  storeRelease(INTERRUPT_EPOCH, loadAcquire(INTERRUPT_EPOCH) + EPOCH_STEP);
}

/** @type {() => void} @cold */
export function abortInterruptedCall() {
  abortHostCall("InterruptError: The call was interrupted", 0);
}

/** Requires the module's lock. @type {() => void} @inline */
export function pollInterrupt() {
  if (unlikely(loadVolatile(INTERRUPT_FLAG) !== 0)) {
    abortInterruptedCall();
    unreachable(); // Otherwise LLVM would reload and spill around a call that it expects to return.
  }
}

/**
 * For the allocator's slow paths, where a full heap could abort the call too. A call that has already failed allocates
 * only to clean up.
 * @type {() => void} @inline
 */
export function pollInterruptUnlessFailed() {
  if (unlikely(loadVolatile(INTERRUPT_FLAG) !== 0) && getRunningCall().failure === 0) abortInterruptedCall();
}

/**
 * For stateless code, in a program whose locked code calls it. It returns only within a stateless export.
 * @type {() => void} @cold
 */
export function abortIfLocked() {
  if (getRunningCallOfThread() !== 0) abortInterruptedCall();
}
