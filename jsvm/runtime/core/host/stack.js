// Stack overflow detection. A call starts with a limit of at most STACK_BUDGET bytes below its entry, which is safe on
// any stack. The first check that reaches it lowers it to the end of the stack, if the call runs on its thread's own.

import { INTERRUPTED_LIMIT, INTERRUPT_FLAG, STACK_LIMIT, abortInterruptedCall } from "./interrupts.js";
import { findMainStackBounds, findThreadStackBounds, isInsideUserContext } from "./platform.js";
import { StackBounds, findThreadState, resizeThreadState } from "./threads.js";

/** The initial limit, and all that a call may use of a stack with unknown bounds, such as a coroutine's. */
const STACK_BUDGET = 32 << 10;
/** The margin is reserved for frames that make no check: leaf functions', the C library's and the host's. */
const MIN_STACK_MARGIN = 6 << 10;
const MAX_STACK_MARGIN = 256 << 10;
/** Ends runaway recursion on an unlimited stack before memory runs out. */
const MAX_STACK_BYTES = 64 << 20;

const MAIN_STACK = zeros(sizeOf(StackBounds));

/** @type {(StackBounds) => bool} @inline */
function containsStackPointer(bounds) {
  return ult(stackPointer() - bounds.low, bounds.high - bounds.low);
}

/** Publishes `high` last, since other threads read MAIN_STACK without a lock. @type {(StackBounds) => void} @cold */
function queryStackBounds(bounds) {
  const ends = stackSlot(16);
  store(i64, ends, 0, 1);
  store(i64, ends, 1, 1);
  if (bounds === MAIN_STACK) findMainStackBounds(ends, ends + 8);
  else findThreadStackBounds(ends, ends + 8);
  const high = load(i64, ends, 1);
  const size = min(high - load(i64, ends, 0), MAX_STACK_BYTES);
  bounds.low = high - size;
  bounds.floor = high - size + min(max(size >> 2, MIN_STACK_MARGIN), MAX_STACK_MARGIN);
  storeRelease(bounds + offsetOf(StackBounds, "high"), high);
}

/** The bounds of this thread's stack, or 0 if the stack pointer is outside them. @type {() => StackBounds} */
function findStackBounds() {
  if (loadAcquire(MAIN_STACK + offsetOf(StackBounds, "high")) === 0) queryStackBounds(MAIN_STACK);
  if (containsStackPointer(MAIN_STACK)) return MAIN_STACK;
  let state = findThreadState();
  if (state === 0) state = resizeThreadState(0);
  if (state === 0) return 0;
  if (state.high === 0) queryStackBounds(state);
  return containsStackPointer(state) ? state : 0;
}

/** @type {() => ptr} */
export function findInitialStackLimit() {
  const bounds = findStackBounds();
  if (bounds === 0) return stackPointer() - STACK_BUDGET;
  bounds.refinedLimit = 0;
  return max(stackPointer() - STACK_BUDGET, bounds.floor);
}

/** The lowest address that a call may recurse to, given its current `limit`. @type {(ptr) => ptr} @cold */
export function refineStackLimit(limit) {
  const bounds = findStackBounds();
  if (bounds === 0 || limit <= bounds.floor) return limit;
  if (limit !== bounds.refinedLimit && isInsideUserContext(limit + STACK_BUDGET, bounds.high)) return limit;
  bounds.refinedLimit = limit;
  return bounds.floor;
}

/** @type {() => ptr} @inline */
export function getStackLimit() {
  return loadVolatile(STACK_LIMIT);
}

/** An interrupt that has already overwritten the limit must not be lost. @type {(ptr) => void} @inline */
export function setStackLimit(limit) {
  storeRelease(STACK_LIMIT, limit);
  if (unlikely(loadAcquire(INTERRUPT_FLAG) !== 0)) storeRelease(STACK_LIMIT, INTERRUPTED_LIMIT);
}

/**
 * A call from a callback on the same stack shares its caller's budget, so recursion through the host ends too.
 * @type {(bool) => void} @inline
 */
export function resetStackLimit(isNested) {
  const usedBytes = getStackLimit() + STACK_BUDGET - stackPointer();
  const sharesBudget = isNested && ult(usedBytes, STACK_BUDGET + STACK_BUDGET / 2);
  if (!sharesBudget) setStackLimit(findInitialStackLimit());
}

/** @type {() => bool} @cold */
function isPastRefinedLimit() {
  let limit = getStackLimit();
  if (limit === INTERRUPTED_LIMIT) abortInterruptedCall();
  limit = refineStackLimit(limit);
  setStackLimit(limit);
  return ult(stackPointer(), limit);
}

/** Requires the module's lock. @type {() => bool} @inline */
export function isStackExhausted() {
  return unlikely(ult(stackPointer(), getStackLimit())) && isPastRefinedLimit();
}

/** Requires the module's lock. @type {() => void} @inline */
export function checkStack() {
  if (isStackExhausted()) throw rangeError("Maximum call stack size exceeded");
}
