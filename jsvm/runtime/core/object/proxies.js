// Tells compiled code whether an operation meets a proxy, whose traps only JavaScript can run.

import { IS_PROXY, OBJECT, TYPED_ARRAY } from "jsvm:intrinsics";
import { Cell, ObjectCell, Shape } from "../cells.js";
import { isCellOfKind } from "../values.js";
import { isExoticKey, isObjectOfKind } from "./exotic.js";
import { isPrivateKey, normalizeKey } from "./keys.js";
import { getOwnPropertyFlags } from "./properties.js";

/** @type {(Shape) => bool} @inline */
export function isProxyShape(shape) {
  return (shape.flags & IS_PROXY) !== 0;
}

/** @type {(value) => value} @hot @readonly */
export function toProxyOrNull(candidate) {
  return isCellOfKind(candidate, OBJECT) && isProxyShape(Cell(candidate).shape) ? candidate : null;
}

/**
 * The first proxy on the prototype chain from `start` up to but not including `limit`, or null.
 * @type {(value, value) => value} @hot @readonly
 */
export function findProxy(start, limit) {
  if (!isCellOfKind(start, OBJECT)) return null;
  let link = Cell(start);
  while (!isProxyShape(link.shape)) {
    link = link.shape.prototype;
    if (link === null || link === limit) return null;
  }
  return link;
}

/** The proxy at which a search for `key` ends, or null. @type {(value, value) => value} @hot @readonly @allocates */
export function findProxyForKey(start, key) {
  const proxy = findProxy(start, null);
  return unlikely(proxy !== null) && !isResolvedBefore(start, normalizeKey(key), proxy) ? proxy : null;
}

/** @type {(ObjectCell, value, value) => bool} */
function isResolvedBefore(start, key, proxy) {
  for (let holder = start; holder !== proxy; holder = holder.shape.prototype) {
    if (getOwnPropertyFlags(holder, key) >= 0) return true;
    if (isObjectOfKind(holder, TYPED_ARRAY) && isExoticKey(holder, key)) return true;
  }
  return isPrivateKey(key);
}
