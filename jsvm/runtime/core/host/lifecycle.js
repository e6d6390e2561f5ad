// What a module does when its process forks, and when it is unloaded.

import {
  disableModule, recoverLockAfterFork, releaseInitializationFailure, tryLockModule, unlockModule,
} from "./boundary.js";
import { resetHandlerLock } from "./failures.js";
import { releaseMarkStack } from "../gc/collector.js";
import { releaseAllRegions } from "../gc/regions.js";
import { runForkHook } from "./output.js";
import { isInDll, registerExitHandler, registerForkHandlers } from "./platform.js";
import { releaseSpareSuspension } from "./suspension.js";
import { releaseThreadKey } from "./threads.js";

const ARE_HANDLERS_REGISTERED = zeros(8);
let hasExitHandlerRun = i64(0);
export let isProcessExiting = i64(0);

/** Runs in the child. @type {() => void} @cold */
export function recoverAfterFork() {
  recoverLockAfterFork();
  resetHandlerLock();
  runForkHook();
}

/** @type {() => void} @cold */
function noteExitHandler() {
  hasExitHandlerRun = 1;
}

/** @type {(ptr) => void} @cold */
function registerHandlersOnce(forkHandler) {
  if (compareExchange(ARE_HANDLERS_REGISTERED, 0, 1) !== 0) return;
  registerForkHandlers(0, 0, forkHandler);
  registerExitHandler(addressOf(noteExitHandler));
}

/** On Linux, precedes every call that takes the lock. `forkHandler` runs in a child. @type {(ptr) => void} @inline */
export function registerProcessHandlers(forkHandler) {
  if (unlikely(loadAcquire(ARE_HANDLERS_REGISTERED) === 0)) registerHandlersOnce(forkHandler);
}

/**
 * For Windows, where a DLL's exit handlers run when it is unloaded. Called before the host's static constructors, so
 * `finalizer` runs after their destructors.
 * @type {(ptr) => void} @inline
 */
export function registerDllFinalizer(finalizer) {
  if (isInDll(finalizer)) registerExitHandler(finalizer);
}

/** Requires the lock. No JavaScript may run afterwards. @type {() => void} @inline */
export function releaseModuleMemory() {
  releaseAllRegions();
  releaseMarkStack();
  releaseSpareSuspension();
  releaseInitializationFailure();
}

/**
 * An ELF finalizer of default priority. `exit` runs exit handlers before such finalizers, and `dlclose` after them.
 * @type {() => void} @cold
 */
export function detectProcessExit() {
  isProcessExiting = hasExitHandlerRun;
}

/**
 * Releases the heap and the thread key. At exit they are kept, since other threads may still call in.
 * @type {() => void} @cold
 */
export function unloadModule() {
  if (isProcessExiting !== 0 || !tryLockModule()) return;
  disableModule(text("Error: the module has been unloaded"));
  releaseModuleMemory();
  releaseThreadKey();
  unlockModule();
}
