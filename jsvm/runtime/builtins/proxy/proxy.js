// Proxy. A proxy is a plain object or a closure that `markProxy` has flagged; compiled code sends each operation on it
// to traps.js. Being a closure gives a callable proxy its `typeof`, its calls and its `new` with no special case.

import {
  ARRAY, OBJECT, WRITABLE, call, construct, define, isConstructor, isKind, markProxy, newObject, privateName,
  setPrototype, typeError,
} from "jsvm:intrinsics";
import { isIndirectArray } from "../../operators.js";

export const PROXY_TARGET = privateName("proxyTarget");
/** Null once the proxy is revoked. */
export const PROXY_HANDLER = privateName("proxyHandler");

export function getHandler(proxy) {
  const handler = proxy[PROXY_HANDLER];
  if (handler === null) throw typeError("Cannot perform an operation on a proxy that has been revoked");
  return handler;
}

/** Takes a property of a handler, and returns a function or undefined. */
export function toTrap(value) {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "function") throw typeError("A proxy's trap must be a function");
  return value;
}

/** @shared */
export function isArrayProxy(proxy) {
  getHandler(proxy);
  const target = proxy[PROXY_TARGET];
  return isKind(target, ARRAY) || isIndirectArray(target);
}

/** @inline */
function callProxy(proxy, thisValue, argumentList) {
  const handler = getHandler(proxy);
  const trap = toTrap(handler.apply);
  if (trap === undefined) return call(proxy[PROXY_TARGET], thisValue, ...argumentList);
  return call(trap, handler, proxy[PROXY_TARGET], thisValue, argumentList);
}

/** @inline */
function constructProxy(proxy, newTarget, argumentList) {
  const handler = getHandler(proxy);
  const trap = toTrap(handler.construct);
  if (trap === undefined) return construct(proxy[PROXY_TARGET], newTarget, ...argumentList);
  const result = call(trap, handler, proxy[PROXY_TARGET], argumentList, newTarget);
  if (!isKind(result, OBJECT)) throw typeError("'construct' on proxy: trap returned a non-object");
  return result;
}

/** A proxy has no prototype and no public property of its own, so an ordinary search ends at it. @inline */
function allocateProxy(target) {
  let proxy;
  if (typeof target !== "function") {
    markProxy((proxy = newObject(null)));
    return proxy;
  }
  if (isConstructor(target)) {
    proxy = /** @perSite @noPrototype @proxy */ function self(...argumentList) {
      if (new.target === undefined) return callProxy(self, this, argumentList);
      return constructProxy(self, new.target, argumentList);
    };
    markProxy(proxy);
  } else {
    proxy = /** @perSite @method @proxy */ function self(...argumentList) {
      return callProxy(self, this, argumentList);
    };
    markProxy(proxy);
  }
  setPrototype(proxy, null);
  return proxy;
}

/** @inline */
function newProxy(target, handler) {
  if (!isKind(target, OBJECT) || !isKind(handler, OBJECT)) {
    throw typeError("Cannot create proxy with a non-object as target or handler");
  }
  const proxy = allocateProxy(target);
  define(proxy, PROXY_TARGET, target, 0);
  define(proxy, PROXY_HANDLER, handler, WRITABLE);
  return proxy;
}

/** @noPrototype */
export class Proxy {
  constructor(target, handler) {
    return newProxy(target, handler);
  }

  /** @inline */
  static revocable(target, handler) {
    const proxy = newProxy(target, handler);
    const revoke = /** @name */ () => {
      proxy[PROXY_HANDLER] = null;
    };
    return { proxy, revoke };
  }
}
