// Per-thread state. It is stored under a thread key, since JIT linkers have no thread-local storage.
// Nothing here requires the module's lock.

import {
  createThreadKey, deleteThreadKey, freeThreadValue, getThreadValue, resizeThreadValue, setThreadValue,
} from "./platform.js";

export class StackBounds {
  low = ptr;
  /** 0 until the system has been queried. */
  high = ptr;
  /** `low` plus a margin: the lowest address that recursion may reach. */
  floor = ptr;
  /** The latest call's initial limit, once that call is known to run on the thread's own stack; else 0. */
  refinedLimit = ptr;
}

/** The thread's last error follows the fields. */
export class ThreadState extends StackBounds {
  /** Cleared when the host reads the text. */
  hasError = u32;
  hasErrorJson = u32;
}

/** The key plus one, or 0. */
const THREAD_KEY = zeros(8);

/** This thread's state, or 0 if it has none yet. @type {() => ThreadState} */
export function findThreadState() {
  const key = loadAcquire(THREAD_KEY);
  return key === 0 ? 0 : getThreadValue(key - 1);
}

/** Reallocates this thread's state with `errorBytes` after it; 0 on failure. @type {(i64) => ThreadState} */
export function resizeThreadState(errorBytes) {
  if (loadAcquire(THREAD_KEY) === 0) {
    const key = createThreadKey();
    if (key < 0) return 0;
    if (compareExchange(THREAD_KEY, 0, key + 1) !== 0) deleteThreadKey(key);
  }
  const old = findThreadState();
  const state = resizeThreadValue(old, sizeOf(ThreadState) + errorBytes);
  if (state === 0) return 0;
  if (old === 0) fill(state, 0, sizeOf(ThreadState));
  setThreadValue(loadAcquire(THREAD_KEY) - 1, state);
  return state;
}

/** For unloading: a process has only about a thousand keys. @type {() => void} @inline */
export function releaseThreadKey() {
  const key = loadAcquire(THREAD_KEY);
  if (key === 0) return;
  storeRelease(THREAD_KEY, 0);
  freeThreadValue(getThreadValue(key - 1));
  deleteThreadKey(key - 1);
}
