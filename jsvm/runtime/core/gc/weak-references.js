// The weak references of WeakRef and FinalizationRegistry. A built-in holds one as a symbol.
//
// A WeakRef's target stays alive until the end of the call from the host in which it was last used, since the standard
// forbids collecting it in the middle of a job.

import { ArrayCell, SYMBOL_SHAPE, SymbolCell } from "../cells.js";
import { getCallSerial } from "../host/boundary.js";
import { isCallActive } from "../host/suspension.js";
import { pushDenseElement } from "../object/elements.js";
import { allocate, allocateEphemeron, ephemeronKey } from "./heap.js";

class WeakReference extends SymbolCell {
  ephemeron = ptr;
  /** The serial number of the call whose `keptTargets` last received the target. */
  keptSerial = i64;
}

class KeptTarget {
  target = value;
  next = KeptTarget;
}

let keptTargets = KeptTarget(0);
let keptTargetsSerial = i64(0);

/** @type {(WeakReference, value) => void} */
export function keepWeakTarget(reference, target) {
  if (!isCallActive(keptTargetsSerial) || keptTargetsSerial === 0) {
    keptTargets = 0;
    keptTargetsSerial = getCallSerial();
  }
  if (reference.keptSerial === keptTargetsSerial) return;
  const kept = KeptTarget(allocate(sizeOf(KeptTarget)));
  kept.target = target;
  kept.next = keptTargets;
  keptTargets = kept;
  reference.keptSerial = keptTargetsSerial;
}

/** @type {(value) => symbol} */
export function newWeakReference(target) {
  const reference = WeakReference(allocate(sizeOf(WeakReference)));
  reference.shape = SYMBOL_SHAPE;
  reference.description = undefined;
  reference.ephemeron = allocateEphemeron(target, undefined);
  return reference;
}

/** @type {(WeakReference) => bool} */
export function isWeakTargetAlive(reference) {
  return ephemeronKey(reference.ephemeron) !== hole;
}

/** Puts the target, if it is alive, in the first element of `transfer`. @type {(WeakReference, ArrayCell) => bool} */
export function loadWeakTarget(reference, transfer) {
  const target = ephemeronKey(reference.ephemeron);
  if (target === hole) return false;
  keepWeakTarget(reference, target);
  transfer.used = 0;
  pushDenseElement(transfer, target);
  return true;
}
