// WeakRef and FinalizationRegistry.

import { WRITABLE, append, define, privateName, typeError } from "jsvm:intrinsics";
import { isWeakTargetAlive, keepWeakTarget, loadWeakTarget, newWeakReference } from "../../core/gc/weak-references.js";
import { requireFunction } from "../object/function.js";
import { enqueueTask } from "../promise/jobs.js";
import { Symbol } from "../object/symbol.js";
import { WeakMap, getWeakValue, requireWeakKey, setWeakValue } from "./weak-collections.js";

const REFERENCE = privateName("weakReference");
/** An array, empty between calls, whose element type tells inference the target's type. */
const TRANSFER = privateName("weakTransfer");
const CLEANUP = privateName("cleanup");
/** A registry's registrations, each `{ reference, heldValue, group }`. */
const CELLS = privateName("cells");
/** A WeakMap from each unregister token to its group, `{ activeCount }`. The count is 0 once it is unregistered. */
const GROUPS = privateName("groups");
/** The length of CELLS at which to look for dead targets. */
const SWEEP_THRESHOLD = privateName("sweepThreshold");

const MIN_SWEEP_THRESHOLD = 64;

export class WeakRef {
  constructor(target) {
    define(this, REFERENCE, newWeakReference(requireWeakKey(target)), 0);
    keepWeakTarget(this[REFERENCE], target);
    define(this, TRANSFER, [target], 0);
    this[TRANSFER].length = 0;
  }

  deref() {
    const transfer = this[TRANSFER];
    if (!loadWeakTarget(this[REFERENCE], transfer)) return undefined;
    const target = transfer[0];
    transfer.length = 0;
    return target;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "WeakRef";
}

/** There is no event loop, so `cleanup` is called from a task that `register` schedules as the registry grows. */
export class FinalizationRegistry {
  constructor(cleanup) {
    define(this, CLEANUP, requireFunction(cleanup), 0);
    define(this, CELLS, [], WRITABLE);
    define(this, GROUPS, new WeakMap(), 0);
    define(this, SWEEP_THRESHOLD, MIN_SWEEP_THRESHOLD, WRITABLE);
  }

  /** @length 2 */
  register(target, heldValue, token) {
    const cells = this[CELLS];
    if (requireWeakKey(target) === heldValue) throw typeError("The target and the held value must not be the same");
    let group = token === undefined ? undefined : getWeakValue(this[GROUPS], requireWeakKey(token));
    if (group === undefined || group.activeCount === 0) {
      group = { activeCount: 0 };
      if (token !== undefined) setWeakValue(this[GROUPS], token, group);
    }
    append(cells, { reference: newWeakReference(target), heldValue, group });
    group.activeCount++;
    if (cells.length === this[SWEEP_THRESHOLD]) enqueueTask(() => sweepRegistry(this));
  }

  unregister(token) {
    const group = getWeakValue(this[GROUPS], requireWeakKey(token));
    if (group === undefined || group.activeCount === 0) return false;
    group.activeCount = 0;
    return true;
  }

  /** @prototype */
  static [Symbol.toStringTag] = "FinalizationRegistry";
}

function sweepRegistry(registry) {
  const cells = registry[CELLS];
  const live = [];
  for (let i = 0; i in cells; i++) {
    const cell = cells[i];
    if (cell.group.activeCount === 0) continue;
    if (isWeakTargetAlive(cell.reference)) append(live, cell);
    else enqueueTask(() => cleanUp(registry[CLEANUP], cell));
  }
  registry[CELLS] = live;
  registry[SWEEP_THRESHOLD] = 2 * live.length + MIN_SWEEP_THRESHOLD;
}

function cleanUp(cleanup, { heldValue, group }) {
  if (group.activeCount === 0) return; // An earlier callback has unregistered it.
  group.activeCount--;
  cleanup(heldValue);
}
