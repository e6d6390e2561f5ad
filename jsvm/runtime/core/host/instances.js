// The instances of a module that is compiled with --instances. Each is a copy of the module's static data; see
// jsvm/opt/late/instance_state.py.
//
// Only the functions that are marked as entries may use an instance's state. All else here is shared by the process.

import { recoverLockAfterFork, tryLockModule, unlockModule } from "./boundary.js";
import { NO_MEMORY_FAILURE, deliverFailure, resetHandlerLock } from "./failures.js";
import { isProcessExiting, releaseModuleMemory } from "./lifecycle.js";
import { runForkHook } from "./output.js";
import { ADDRESS_MASK, calloc, free } from "./platform.js";
import { releaseThreadKey } from "./threads.js";

/** The module's static data follows. */
export class Instance {
  /** Its index in INSTANCES. */
  number = i64;
  /** What `calloc` returned. */
  allocation = ptr;
}

/** An instance starts as the template, and then zeros. Each relocation is the u32 offset of a pointer into it. */
export class InstanceLayout {
  size = i64;
  template = ptr;
  templateSize = i64;
  relocations = ptr;
  relocationCount = i64;
}

/** The compiler fills it in. */
export const INSTANCE_LAYOUT = record(InstanceLayout, {});
/** The host's handle is the number of its instance, above the bits of that instance's own handle. */
const HANDLE_BITS = 47;
const MAX_INSTANCES = 1 << 16;
/** Stands for a handle of another instance. No HandleTable has it. */
const FOREIGN_HANDLE = 1;
/** Instances that run in parallel must not share a cache line. */
const PADDING_BYTES = 128;

const INSTANCES = zeros(MAX_INSTANCES * 8);
/** Numbers are given out in a cycle, so that a handle that outlives its instance is not soon valid for another. */
const CREATION_COUNT = zeros(8);

/** Enters `instance` in INSTANCES. Returns false if that is full. @type {(Instance) => bool} @inline */
function registerInstance(instance) {
  for (let attempts = 0; attempts < MAX_INSTANCES;) {
    const count = loadAcquire(CREATION_COUNT);
    if (compareExchange(CREATION_COUNT, count, count + 1) !== count) continue;
    instance.number = count % MAX_INSTANCES;
    if (compareExchange(INSTANCES + 8 * instance.number, 0, instance) === 0) return true;
    attempts++;
  }
  return false;
}

/** Reports a failure if it returns 0. @type {() => Instance} @cold */
export function createInstance() {
  const layout = InstanceLayout(INSTANCE_LAYOUT);
  const allocation = calloc(layout.size + 2 * PADDING_BYTES, 1);
  if (allocation !== 0) {
    const instance = Instance((allocation + PADDING_BYTES) & ADDRESS_MASK);
    copy(instance, layout.template, layout.templateSize);
    for (let i = 0; i < layout.relocationCount; i++) {
      const slot = instance + load(u32, layout.relocations, i);
      store(i64, slot, 0, load(i64, slot) + instance);
    }
    instance.allocation = allocation;
    if (registerInstance(instance)) return instance;
    free(allocation);
  }
  deliverFailure(NO_MEMORY_FAILURE);
  return 0;
}

/** An entry. Returns false if a call holds the instance's lock. @type {(Instance) => bool} @cold */
export function releaseInstanceMemory(instance) {
  if (!tryLockModule()) return false;
  releaseModuleMemory();
  unlockModule();
  return true;
}

/** Returns false, and does nothing, if a call is in progress. @type {(Instance) => bool} @cold */
export function destroyInstance(instance) {
  // A child that is forked from here on must not use the instance.
  storeRelease(INSTANCES + 8 * instance.number, instance | 1);
  const isReleased = releaseInstanceMemory(instance);
  storeRelease(INSTANCES + 8 * instance.number, isReleased ? 0 : instance);
  if (isReleased) free(instance.allocation);
  return isReleased;
}

/** 0 unless the instance is live. @type {(i64) => Instance} @inline */
function findInstance(number) {
  const instance = loadAcquire(INSTANCES + 8 * number);
  return (instance & 1) === 0 ? instance : 0;
}

/** 0 unless the handle's instance is live. @type {(i64) => Instance} @inline */
export function findInstanceOfHandle(handle) {
  return handle === 0 ? 0 : findInstance((handle >>> HANDLE_BITS) % MAX_INSTANCES);
}

/** From the host's handle, which may be 0, to the instance's own. @type {(Instance, i64) => i64} @inline */
export function decodeHandle(instance, handle) {
  if (handle === 0) return 0;
  return handle >>> HANDLE_BITS === instance.number ? handle & ((1 << HANDLE_BITS) - 1) : FOREIGN_HANDLE;
}

/** @type {(Instance, i64) => i64} @inline */
export function encodeHandle(instance, handle) {
  return handle === 0 ? 0 : handle | (instance.number << HANDLE_BITS);
}

/** An entry. @type {(Instance) => void} @cold */
export function recoverInstanceAfterFork(instance) {
  recoverLockAfterFork();
  runForkHook();
}

/** @type {() => i64} @inline */
function countUsedNumbers() {
  return min(loadAcquire(CREATION_COUNT), MAX_INSTANCES);
}

/** Runs in the child. @type {() => void} @cold */
export function recoverInstancesAfterFork() {
  resetHandlerLock();
  for (let number = 0; number < countUsedNumbers(); number++) {
    if (findInstance(number) !== 0) recoverInstanceAfterFork(findInstance(number));
  }
}

/** As `unloadModule`. @type {() => void} @cold */
export function unloadInstances() {
  if (isProcessExiting !== 0) return;
  for (let number = 0; number < countUsedNumbers(); number++) {
    if (findInstance(number) !== 0) destroyInstance(findInstance(number));
  }
  releaseThreadKey();
}
