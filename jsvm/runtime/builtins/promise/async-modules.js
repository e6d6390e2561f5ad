// The evaluation of modules that use top-level await, or that depend on one that does. Other modules have no record.

import { append, rethrow } from "jsvm:intrinsics";
import { runCheckpoint } from "./checkpoint.js";
import { Promise } from "./promise.js";
import { getReason, isRejected, newPromise, rejectPromise, resolvePromise, subscribe } from "./promise-state.js";

const EVALUATING = 0;
const EVALUATED = 1;
const FAILED = 2;

let moduleCount = 0;

/** `execute` runs the module's body, and returns a promise if `hasAwait`. @shared */
export function newAsyncModule(execute, hasAwait) {
  const order = moduleCount++;
  return { execute, hasAwait, order, status: EVALUATING, error: undefined, pendingCount: 0, importers: [] };
}

/** `dependency` is undefined if it is further up a cycle, and so has not started. @shared */
export function addModuleDependency(module, dependency) {
  if (dependency === undefined || dependency.status === EVALUATED) return;
  if (dependency.status === FAILED) {
    failModule(module, dependency.error);
    rethrow(dependency.error);
  }
  module.pendingCount++;
  append(dependency.importers, module);
}

/** Executes `module` now, unless it must wait for a dependency. @shared */
export function startModule(module) {
  if (module.pendingCount === 0) executeModule(module);
  if (module.status === FAILED) rethrow(module.error);
}

/** @shared */
function executeModule(module) {
  try {
    const promise = module.execute();
    if (!module.hasAwait) module.status = EVALUATED;
    else subscribe(promise, () => settleModule(module, promise));
  } catch (error) {
    failModule(module, error);
  }
}

/** Executes the importers that waited only for `module`, in the order of a synchronous evaluation. @shared */
function settleModule(module, promise) {
  if (isRejected(promise)) failModule(module, getReason(promise));
  if (module.status === FAILED) return;
  module.status = EVALUATED;
  const ready = [];
  collectReadyImporters(module, ready);
  for (let i = 0; i < ready.length; i++) {
    if (ready[i].status !== FAILED) executeModule(ready[i]);
  }
}

/** @shared */
function collectReadyImporters(module, ready) {
  for (const importer of module.importers) {
    if (importer.status === FAILED || --importer.pendingCount > 0) continue;
    let index = ready.length;
    for (; index > 0 && ready[index - 1].order > importer.order; index--) ready[index] = ready[index - 1];
    ready[index] = importer;
    if (!importer.hasAwait) collectReadyImporters(importer, ready);
  }
}

/** @shared */
function failModule(module, error) {
  if (module.status === FAILED) return;
  module.status = FAILED;
  module.error = error;
  module.onFailure?.(error);
  for (const importer of module.importers) failModule(importer, error);
}

/** For `import()`: a promise for the result of `getNamespace`, once all of `modules` have been evaluated. @inline */
export function waitForModules(modules, getNamespace) {
  const promise = newPromise(Promise.prototype);
  const waiter = newAsyncModule(() => resolvePromise(promise, getNamespace()), false);
  for (const module of modules) addModuleDependency(waiter, module);
  waiter.onFailure = (error) => rejectPromise(promise, error);
  startModule(waiter);
  return promise;
}

/** Runs jobs until the program's `modules` have been evaluated. */
export function finishEntryModules(modules) {
  runCheckpoint();
  for (const module of modules) {
    if (module.status === FAILED) rethrow(module.error);
  }
  for (const module of modules) {
    if (module.status === EVALUATING) throw new Error("Detected unsettled top-level await");
  }
}

export function newAsyncRequireError() {
  const error = new Error("require() cannot be used on an ESM graph with top-level await. Use import() instead.");
  error.code = "ERR_REQUIRE_ASYNC_MODULE";
  return error;
}
