// Complete property accesses, for a receiver of any kind. Each site is one call, whose fast path is inlined where it is
// hot. These call accessors through their generic entries, and are the only core functions that call JavaScript.

import { BIGINT, BIGINT_ARRAY, 
  ACCESSOR, HAS_FROZEN_ELEMENTS, IS_PROTECTED, IS_CONSTRUCTOR, LIST, NULLISH, OBJECT, PLAIN, STRING, TRUE_BITS,
  TYPED_ARRAY, TYPE_ERROR,
} from "jsvm:intrinsics";
import {
  AccessorCell, ArrayCell, Cell, InlineCache, STATIC_ERROR_SHAPE, StaticErrorCell, StringCell, SymbolCell,
} from "../cells.js";
import { allocate } from "../gc/heap.js";
import { abortHostCall, noteLocation } from "../host/boundary.js";
import { integerToString } from "../number/number-format.js";
import { characterAt, concat, concatFour } from "../string/strings.js";
import { boxBoolean, boxInteger, getValueKind, isCell, isCellOfKind, isInteger, unboxInteger } from "../values.js";
import { isObjectOfKind, readExoticProperty } from "./exotic.js";
import {
  assignAndRefill, lookupAndRefill, probeKeyedLoad, probeLoadCache, probeMegamorphicLoad, probeMegamorphicStore,
  probeStoreCache,
} from "./inline-caches.js";
import { MAX_ARRAY_LENGTH, isPrivateKey, isStringKey, normalizeKey } from "./keys.js";
import { isListedAt } from "./listed-keys.js";
import { assignIndex, holdsOnlyNumbers, lookup, lookupIndex, lookupString } from "./properties.js";
import { findProxyForKey } from "./proxies.js";
import { HAS_FIXED_LENGTH, getPropertyAt, isDictionary, readSlot } from "./shapes.js";

// The compiler fills these in for the sites that need them.
/** The prototype of each kind of primitive, by the number of the kind's bit. */
export const PRIMITIVE_PROTOTYPES = zeros(8 * 64);
/** The `toElementValue` of operators.js. */
export let toElementValueFunction = ptr(0);
/** The `proxyGet` and `proxyAssign` of operators.js. */
export let proxyGetFunction = ptr(0);
export let proxyAssignFunction = ptr(0);

/** The generic entry of a function, or 0 for any other value. @type {(value) => ptr} @hot @pure */
export function getCallEntry(callee) {
  return isCell(callee) ? Cell(callee).shape.call : 0;
}

/** @type {(value) => ptr} @hot @pure */
export function getConstructEntry(callee) {
  return isCell(callee) ? Cell(callee).shape.construct : 0;
}

/** @type {(value) => bool} @pure */
export function isConstructorCell(v) {
  return isCell(v) && (Cell(v).shape.flags & IS_CONSTRUCTOR) !== 0;
}

/** @type {(value, i64) => bool} @hot @pure */
export function hasClass(v, classId) {
  return isCell(v) && Cell(v).shape.classId === classId;
}

/** @type {() => void} @cold */
export function trapUncompiledBuiltin() {
  abortHostCall("calling this built-in through a run-time key is not supported", 0);
}

/** The generic entry of each built-in that was not compiled. @type {(value, value, value, i64, ptr) => value} @cold */
export function callUncompiledBuiltin(callee, thisValue, newTarget, count, vector) {
  trapUncompiledBuiltin();
  return undefined;
}

/** @type {(Cell, value, value) => value} */
function callWithArgument(callee, thisValue, argument) {
  const vector = stackSlot(8);
  store(i64, vector, 0, argument);
  return callGenericEntry(callee.shape.call, callee, thisValue, 1, vector);
}

/** @type {(string) => value} @cold */
function newTypeError(message) {
  const error = StaticErrorCell(allocate(sizeOf(StaticErrorCell)));
  error.shape = STATIC_ERROR_SHAPE;
  error.error = TYPE_ERROR;
  error.message = message;
  return error;
}

/** @type {(value) => string} @cold */
function describeKey(anyKey) {
  const key = normalizeKey(anyKey);
  if (isInteger(key)) return integerToString(unboxInteger(key));
  if (isStringKey(key)) return key;
  const description = SymbolCell(key).description;
  if (isPrivateKey(key)) return description;
  return concatFour("Symbol(", description === undefined ? "" : description, ")", "");
}

/** @type {(value, value, bool) => value} @cold */
function newNullishReceiverError(receiver, key, isStore) {
  const spelling = receiver === null ? "null" : "undefined";
  const start = concatFour("Cannot ", isStore ? "set" : "read", " properties of ", spelling);
  return newTypeError(concatFour(start, isStore ? " (setting '" : " (reading '", describeKey(key), "')"));
}

/** @type {(value) => value} @cold */
function newMissingPrivateError(key) {
  const end = " of an object whose class did not declare it";
  return newTypeError(concat(concat("Cannot use private member ", describeKey(key)), end));
}

/** @type {(value) => value} @inline */
function getPrimitivePrototype(primitive) {
  return load(i64, PRIMITIVE_PROTOTYPES, ctz(getValueKind(primitive)));
}

// Loads

/** `receiver[cache.key]`. @type {(value, InlineCache) => value} @hot */
export function getNamed(receiver, cache) {
  const content = probeLoadCache(receiver, cache);
  return unlikely(content === hole) ? getNamedAfterMiss(receiver, cache) : content;
}

/** `receiver.length`. @type {(value, InlineCache) => value} @hot */
export function getLengthProperty(receiver, cache) {
  if (isCellOfKind(receiver, LIST)) return boxInteger(ArrayCell(receiver).length & 0xffffffff);
  if (isCellOfKind(receiver, STRING)) return boxInteger(StringCell(receiver).length);
  return getNamedAfterMiss(receiver, cache);
}

/** @type {(value, InlineCache) => value} */
function getNamedAfterMiss(receiver, cache) {
  const content = probeMegamorphicLoad(receiver, cache);
  return unlikely(content === hole) ? getNamedAndRefill(receiver, cache) : content;
}

/** @type {(value, InlineCache) => value} */
function getNamedAndRefill(receiver, cache) {
  if (unlikely(!isCell(receiver))) return getKeyedOutOfLine(receiver, cache.key);
  const shape = Cell(receiver).shape;
  const prototype = (shape.kind & OBJECT) !== 0 ? shape.prototype : getPrimitivePrototype(receiver);
  return finishLoad(lookupAndRefill(receiver, prototype, cache), receiver, cache.key);
}

/** `found` is the result of a lookup. @type {(value, value, value) => value} @inline */
function finishLoad(found, receiver, key) {
  if (found === hole) {
    if (isCell(key) && isPrivateKey(key)) throw newMissingPrivateError(key);
    return unlikely(proxyGetFunction !== 0) ? loadThroughProxy(receiver, key) : undefined;
  }
  if (!isCellOfKind(found, ACCESSOR)) return found;
  const getter = Cell(AccessorCell(found).getter);
  return getter === undefined ? undefined : callGenericEntry(getter.shape.call, getter, receiver, 0, 0);
}

/** For a key that no ordinary object on the receiver's chain has. @type {(value, value) => value} */
function loadThroughProxy(receiver, key) {
  const proxy = findProxyForKey(receiver, key);
  if (proxy === null) return undefined;
  const vector = stackSlot(3 * 8);
  store(i64, vector, 0, proxy);
  store(i64, vector, 1, key);
  store(i64, vector, 2, receiver);
  return callGenericEntry(Cell(proxyGetFunction).shape.call, proxyGetFunction, undefined, 3, vector);
}

/** `receiver[key]`. An array that gets here has tagged elements. @type {(value, value) => value} @hot */
export function getKeyed(receiver, key) {
  if (isCellOfKind(receiver, LIST) && ult(unboxInteger(key), ArrayCell(receiver).used)) {
    const element = load(i64, ArrayCell(receiver).elements, unboxInteger(key));
    if (!unlikely(element === hole)) return element;
  }
  return getKeyedOutOfLine(receiver, key);
}

/** `getKeyed` for a key that came from a list of keys, at `index`. @type {(value, value, i64) => value} @hot */
export function getListed(receiver, key, index) {
  if (!isCell(receiver) || !isListedAt(receiver, key, index)) return getKeyedOutOfLine(receiver, key);
  return readSlot(receiver, getPropertyAt(Cell(receiver).shape, index));
}

/** @type {(value, value) => value} */
function getKeyedOutOfLine(receiver, key) {
  const content = isCell(key) && isCell(receiver) ? probeKeyedLoad(receiver, key) : hole;
  return content === hole ? getKeyedAfterMiss(receiver, key) : content;
}

/** @type {(value, value) => value} */
function getKeyedAfterMiss(receiver, key) {
  const kind = getValueKind(receiver);
  if ((kind & TYPED_ARRAY) !== 0 && isInteger(key) && unboxInteger(key) >= 0) {
    const element = readExoticProperty(receiver, key);
    return element === hole ? undefined : element;
  }
  const index = unboxInteger(key);
  if (kind === STRING && ult(index, StringCell(receiver).length)) return characterAt(receiver, index);
  if ((kind & OBJECT) !== 0) return finishLoad(lookupIndex(receiver, key), receiver, key);
  if ((kind & NULLISH) !== 0) throw newNullishReceiverError(receiver, key, false);
  const prototype = getPrimitivePrototype(receiver);
  return finishLoad(kind === STRING ? lookupString(receiver, key, prototype) : lookup(prototype, key), receiver, key);
}

// Stores

/** `receiver[cache.key] = content`. @type {(value, value, InlineCache) => void} @hot */
export function setNamed(receiver, content, cache) {
  if (!probeStoreCache(receiver, content, cache)) setNamedAfterMiss(receiver, content, cache);
}

/** @type {(value, value, InlineCache) => void} */
function setNamedAfterMiss(receiver, content, cache) {
  if (!probeMegamorphicStore(receiver, content, cache)) setNamedAndRefill(receiver, content, cache);
}

/** @type {(value, value, InlineCache) => void} */
function setNamedAndRefill(receiver, content, cache) {
  if (!isCellOfKind(receiver, OBJECT & ~LIST)) {
    setKeyedOutOfLine(receiver, cache.key, content, cache.isStrict !== 0);
    return;
  }
  if (proxyAssignFunction !== 0 && tryStoreToProxy(receiver, cache.key, content, cache.isStrict !== 0)) return;
  noteLocation(0);
  const outcome = assignAndRefill(receiver, content, cache);
  if (outcome !== TRUE_BITS) finishStore(outcome, receiver, cache.key, content, cache.isStrict !== 0);
}

/**
 * `receiver[key] = content`. An array that gets here has tagged elements.
 * @type {(value, value, value, bool) => void} @hot
 */
export function setKeyed(receiver, key, content, isStrict) {
  const array = ArrayCell(receiver);
  const index = unboxInteger(key);
  const isDense = isCellOfKind(receiver, LIST) && ult(index, array.used) && load(i64, array.elements, index) !== hole;
  if (isDense && (array.shape.flags & (HAS_FROZEN_ELEMENTS | IS_PROTECTED)) === 0) {
    store(i64, array.elements, index, content);
  } else {
    setKeyedOutOfLine(receiver, key, content, isStrict);
  }
}

/** `array[array.length] = content`, in strict code. @type {(ArrayCell, value) => void} @hot */
export function appendGeneric(array, content) {
  if (!tryAppend(array, array.length, content)) appendOutOfLine(array, content);
}

/** @type {(ArrayCell, value) => void} */
function appendOutOfLine(array, content) {
  const index = array.length;
  setKeyedOutOfLine(array, boxInteger(index), content, true);
  includeIndexInLength(array, index);
}

/** `push` raises the length even if a setter took the element. @type {(ArrayCell, i64) => void} @inline */
export function includeIndexInLength(array, index) {
  if ((array.shape.flags & HAS_FIXED_LENGTH) !== 0) throw typeError("Cannot assign to read only property 'length'");
  if (index >= MAX_ARRAY_LENGTH) throw rangeError("Invalid array length");
  array.length = max(array.length, index + 1);
}

/** For an assignment to a primitive: the inherited AccessorCell, or false. @type {(Cell, value) => value} @cold */
export function findSetter(prototype, key) {
  const found = lookup(prototype, key);
  return isCellOfKind(found, ACCESSOR) ? found : boxBoolean(false);
}

/** Stores just past the last element, if there is capacity. @type {(ArrayCell, i64, value) => bool} */
function tryAppend(array, index, content) {
  // An array that may not grow has no spare capacity.
  if (index !== array.used || index >= array.capacity) return false;
  for (let holder = Cell(array.shape.prototype); holder !== null; holder = holder.shape.prototype) {
    if (!isObjectOfKind(holder, PLAIN) || isDictionary(holder.shape)) return false; // It may have an index key.
  }
  store(i64, array.elements, index, content);
  array.used = index + 1;
  array.length = max(array.length, index + 1);
  return true;
}

/** @type {(value, value, value, bool) => void} */
function setKeyedOutOfLine(receiver, key, content, isStrict) {
  const kind = getValueKind(receiver);
  if (unlikely(proxyAssignFunction !== 0) && tryStoreToProxy(receiver, key, content, isStrict)) return;
  if ((kind & LIST) !== 0 && tryAppend(receiver, unboxInteger(key), content)) return;
  if ((kind & NULLISH) !== 0) throw newNullishReceiverError(receiver, key, true);
  if ((kind & OBJECT) === 0) {
    if (isStrict) throw newTypeError(concatFour("Cannot create property '", describeKey(key), "' on a primitive", ""));
    return;
  }
  const stored = toElementValueFunction === 0 ? content : convertIfElement(receiver, key, content);
  noteLocation(0);
  const outcome = assignIndex(receiver, key, stored);
  if (outcome !== TRUE_BITS) finishStore(outcome, receiver, key, stored, isStrict);
}

/** Applies the conversions of a stored value that `assign` can't. @type {(ObjectCell, value, value) => value} */
function convertIfElement(receiver, key, content) {
  const isBigInt = isObjectOfKind(receiver, BIGINT_ARRAY);
  const isReady = isBigInt ? isCellOfKind(content, BIGINT) : !isCellOfKind(content, OBJECT);
  if (isReady || !holdsOnlyNumbers(receiver, key)) return content;
  const vector = stackSlot(16);
  store(i64, vector, 0, content);
  store(i64, vector, 1, boxBoolean(isBigInt));
  return callGenericEntry(Cell(toElementValueFunction).shape.call, toElementValueFunction, undefined, 2, vector);
}

/** Returns false if the assignment meets no proxy. @type {(value, value, value, bool) => bool} */
function tryStoreToProxy(receiver, key, content, isStrict) {
  const proxy = findProxyForKey(receiver, key);
  if (proxy === null) return false;
  const vector = stackSlot(5 * 8);
  store(i64, vector, 0, proxy);
  store(i64, vector, 1, key);
  store(i64, vector, 2, content);
  store(i64, vector, 3, receiver);
  store(i64, vector, 4, boxBoolean(isStrict));
  callGenericEntry(Cell(proxyAssignFunction).shape.call, proxyAssignFunction, undefined, 5, vector);
  return true;
}

/** `outcome` is false or an AccessorCell. @type {(value, value, value, value, bool) => void} */
function finishStore(outcome, receiver, key, content, isStrict) {
  if (isCell(outcome) && AccessorCell(outcome).setter !== undefined) {
    callWithArgument(AccessorCell(outcome).setter, receiver, content);
  } else if (isStrict) {
    const reason = "': it is read-only, or the object is not extensible";
    throw newTypeError(concatFour("Cannot assign to '", describeKey(key), reason, ""));
  }
}
