// The prototype epoch, which validates whatever is cached about inherited properties. A lookup *watches* the prototypes
// that it passes, and a change to the layout of a watched object ends the epoch.

import { TRUE_BITS } from "jsvm:intrinsics";
import { InlineCache, ObjectCell } from "../cells.js";

/** Ends the list of dependent caches. A cache that is not in the list has 0 as its link. */
const LIST_END = 1;

let prototypeEpoch = i64(0);
let dependentCaches = ptr(LIST_END);

/** @type {() => i64} @inline */
export function getPrototypeEpoch() {
  return prototypeEpoch;
}

/** Has a site's inline cache cleared when the epoch ends. @type {(InlineCache) => void} @inline */
export function addDependentCache(cache) {
  if (cache.nextDependent !== 0) return;
  cache.nextDependent = dependentCaches;
  dependentCaches = cache;
}

/** @type {() => void} */
function endPrototypeEpoch() {
  prototypeEpoch++;
  while (dependentCaches !== LIST_END) {
    const cache = InlineCache(dependentCaches);
    dependentCaches = cache.nextDependent;
    cache.nextDependent = 0;
    cache.shape = 0;
  }
}

/** @type {(ObjectCell) => void} */
export function watchPrototype(object) {
  const shape = object.shape;
  if (shape.watched === object || shape.watched === TRUE_BITS) return;
  // A cached transition from this shape would add a property to `object` without ending the epoch.
  if (shape.watched === hole && shape.transitions !== 0) endPrototypeEpoch();
  shape.watched = select(shape.watched === hole, object, TRUE_BITS);
}

/** Call this before the layout of `object` changes. @type {(ObjectCell) => void} @inline */
export function invalidateIfWatched(object) {
  const shape = object.shape;
  if (shape.watched === object || shape.watched === TRUE_BITS) {
    shape.watched = hole;
    endPrototypeEpoch();
  }
}
