// What the compiler calls for operators, conversions and iteration, where operands are not of the simplest kinds.
//
// A runtime file is loaded when a function that imports from it is reached, so rare cases have separate functions.

import {
  CONFIGURABLE, DATA_FLAGS, ENUMERABLE, HAS_NO_ENUMERABLE_KEYS, IS_ACCESSOR, LIST, NULLISH, OBJECT, STATIC_ERROR,
  STRING, SYMBOL, TYPED_ARRAY, WRITABLE, append, call, define, getOwn, isKind, isProxy, mayResizeBuffers, ownFlags,
  prototypeOf, restrict, shapeFlags, sharedKeys, typeError,
} from "jsvm:intrinsics";
import { arrayValues, isArrayIteratorIntact } from "./builtins/array/array-iterator.js";
import { compareBigIntToPrimitive, toBigInt } from "./builtins/number/bigint.js";
import { bigIntToString } from "./core/bigint/text.js";
import { numberToString } from "./core/number/number-format.js";
import { stringToNumber } from "./core/number/number-parse.js";
import { compareStrings, concat } from "./core/string/strings.js";
import { materializeStaticError } from "./builtins/object/errors.js";
import { ordinaryHasInstance, returnThis } from "./builtins/object/function.js";
import { KEYS, VALUES, getLiveKeys } from "./builtins/collections/hash-table.js";
import { trySet } from "./builtins/object/internal-methods.js";
import { wrapPrimitive } from "./builtins/object/wrappers.js";
import { isArrayProxy } from "./builtins/proxy/proxy.js";

export {
  proxyAssign, proxyDefine, proxyDelete, proxyGet, proxyGetPrototypeOf, proxyHas, proxyInherits, proxyListKeys,
  proxyOwnField, proxyOwnFlags, proxyRestrict,
} from "./builtins/proxy/operations.js";

export { createRegExpLiteral } from "./builtins/regexp/regexp.js";
export {
  addAsyncResource, addDisposalError, addResource, disposeUntilAwait, newDisposer, throwDisposalError,
} from "./builtins/disposal/disposer.js";
export {
  AsyncGenerator, AsyncGeneratorFunction, completeAsyncGenerator, failAsyncGenerator, getDelegateMethod, getRequest,
  newAsyncGenerator, yieldToRequest,
} from "./builtins/generator/async-generator.js";
export {
  addChildModule, defineRequireProperties, getOwnExport, importModule, markModuleLoaded, markNamespace, newImportMeta,
  newMissingModuleError, newModule, throwIfModuleMissing,
} from "./modules.js";
export { getAsyncIterator } from "./builtins/generator/async-iteration.js";
export {
  Generator, GeneratorFunction, beginDelegation, newGenerator, suspendGenerator,
} from "./builtins/generator/generator.js";
export { getProcess } from "./host-process.js";
export { arrayIteratorPrototype } from "./builtins/array/array-iterator.js";
export { markArguments } from "./builtins/object/arguments.js";
export { enterFunction, leaveFunction } from "./builtins/object/callers.js";
export { getDictionaryPrototype, setDictionaryPrototype } from "./builtins/object/dictionary-prototype.js";
export { throwRestrictedProperty } from "./builtins/object/function.js";
export { addOverflowHolder, findOverflowHolder } from "./builtins/object/private-members.js";
export { AsyncFunction, beginAwait, endAwait, newResultPromise } from "./builtins/promise/async-function.js";
export {
  addModuleDependency, finishEntryModules, newAsyncModule, newAsyncRequireError, startModule, waitForModules,
} from "./builtins/promise/async-modules.js";
export { awaitByRunningJobs, runCheckpoint, runCheckpointAfterError } from "./builtins/promise/checkpoint.js";
export { rejectPromise, resolvePromise } from "./builtins/promise/promise-state.js";

// Conversions

/** `hint` is "default", "number" or "string". */
export function toPrimitive(value, hint) {
  if (!isKind(value, OBJECT)) return value;
  return hint === "string" ? toPrimitivePreferringString(value) : toPrimitivePreferringNumber(value, hint);
}

function toPrimitivePreferringNumber(object, hint) {
  const convert = object[Symbol.toPrimitive];
  return isKind(convert, NULLISH) ? callValueOfFirst(object) : requirePrimitive(call(convert, object, hint));
}

function toPrimitivePreferringString(object) {
  const convert = object[Symbol.toPrimitive];
  return isKind(convert, NULLISH) ? callToStringFirst(object) : requirePrimitive(call(convert, object, "string"));
}

/** The standard's OrdinaryToPrimitive, for the hint "number". */
export function callValueOfFirst(object) {
  const valueOf = object.valueOf;
  const value = typeof valueOf === "function" ? call(valueOf, object) : object;
  if (!isKind(value, OBJECT)) return value;
  const toString = object.toString;
  return requirePrimitive(typeof toString === "function" ? call(toString, object) : object);
}

/** OrdinaryToPrimitive, for the hint "string". */
export function callToStringFirst(object) {
  const toString = object.toString;
  const text = typeof toString === "function" ? call(toString, object) : object;
  if (!isKind(text, OBJECT)) return text;
  const valueOf = object.valueOf;
  return requirePrimitive(typeof valueOf === "function" ? call(valueOf, object) : object);
}

function requirePrimitive(value) {
  if (isKind(value, OBJECT)) throw typeError("Cannot convert object to primitive value");
  return value;
}

/** The error for a receiver that is undefined or null comes before the conversion of its key. */
export function toPrimitiveKey(value, isReceiverNullish) {
  if (isReceiverNullish) throw typeError("Cannot access properties of undefined or null");
  const primitive = isKind(value, OBJECT) ? toPrimitivePreferringString(value) : value;
  return typeof primitive === "bigint" ? formatBigInt(primitive) : primitive;
}

function formatBigInt(bigint) {
  return bigIntToString(bigint, 10);
}

/** Converts a value that is assigned to an element of a typed array, or to an array's length. */
export function toElementValue(value, isBigInt) {
  return isBigInt ? toBigIntElement(value) : toNumber(value);
}

function toBigIntElement(value) {
  return toBigInt(value);
}

export function toNumeric(value) {
  const primitive = isKind(value, OBJECT) ? toPrimitivePreferringNumber(value, "number") : value;
  return typeof primitive === "bigint" ? primitive : +primitive;
}

export function toNumber(value) {
  const primitive = isKind(value, OBJECT) ? toPrimitivePreferringNumber(value, "number") : value;
  if (typeof primitive === "string") return stringToNumber(primitive);
  if (typeof primitive === "symbol") throw typeError("Cannot convert a Symbol value to a number");
  if (typeof primitive === "bigint") throw typeError("Cannot convert a BigInt value to a number");
  return +primitive;
}

export function toString(value) {
  const primitive = isKind(value, OBJECT) ? toPrimitivePreferringString(value) : value;
  if (typeof primitive === "number") return numberToString(primitive);
  if (typeof primitive === "string") return primitive;
  if (typeof primitive === "bigint") return formatBigInt(primitive);
  if (typeof primitive === "boolean") return primitive ? "true" : "false";
  if (typeof primitive === "symbol") throw typeError("Cannot convert a Symbol value to a string");
  return primitive === null ? "null" : "undefined";
}

export function toObject(value) {
  if (isKind(value, OBJECT)) return value;
  if (isKind(value, NULLISH)) throw typeError("Cannot convert undefined or null to object");
  return toWrapper(value);
}

function toWrapper(primitive) {
  return wrapPrimitive(primitive);
}

// Operators

export function add(left, right) {
  const a = isKind(left, OBJECT) ? toPrimitivePreferringNumber(left, "default") : left;
  const b = isKind(right, OBJECT) ? toPrimitivePreferringNumber(right, "default") : right;
  if (typeof a === "string") return concat(a, `${b}`);
  if (typeof b === "string") return concat(`${a}`, b);
  if (typeof a !== "bigint" && typeof b !== "bigint") return +a + +b;
  if (typeof a === "bigint" && typeof b === "bigint") return a + b;
  throw typeError("Cannot mix BigInt and other types, use explicit conversions");
}

function toComparable(value) {
  return isKind(value, OBJECT) ? toPrimitivePreferringNumber(value, "number") : value;
}

/** A number with the sign of `a - b`, or NaN, for primitives of which at least one is a BigInt. */
function compareWithBigInt(a, b) {
  if (typeof a === "bigint") return compareBigIntToPrimitive(a, b);
  return typeof b === "bigint" ? -compareBigIntToPrimitive(b, a) : NaN;
}

export function less(left, right) {
  const a = toComparable(left), b = toComparable(right);
  if (typeof a === "bigint" || typeof b === "bigint") return compareWithBigInt(a, b) < 0;
  return typeof a === "string" && typeof b === "string" ? compareStrings(a, b) < 0 : +a < +b;
}

export function lessEqual(left, right) {
  const a = toComparable(left), b = toComparable(right);
  if (typeof a === "bigint" || typeof b === "bigint") return compareWithBigInt(a, b) <= 0;
  return typeof a === "string" && typeof b === "string" ? compareStrings(a, b) <= 0 : +a <= +b;
}

export function greater(left, right) {
  const a = toComparable(left), b = toComparable(right);
  if (typeof a === "bigint" || typeof b === "bigint") return compareWithBigInt(a, b) > 0;
  return typeof a === "string" && typeof b === "string" ? compareStrings(a, b) > 0 : +a > +b;
}

export function greaterEqual(left, right) {
  const a = toComparable(left), b = toComparable(right);
  if (typeof a === "bigint" || typeof b === "bigint") return compareWithBigInt(a, b) >= 0;
  return typeof a === "string" && typeof b === "string" ? compareStrings(a, b) >= 0 : +a >= +b;
}

export function looseEqual(left, right) {
  if (isKind(left, NULLISH)) return isKind(right, NULLISH);
  if (isKind(right, NULLISH)) return false;
  if (isKind(left, OBJECT)) {
    return isKind(right, OBJECT) ? left === right : primitiveEqual(toPrimitivePreferringNumber(left, "default"), right);
  }
  return primitiveEqual(isKind(right, OBJECT) ? toPrimitivePreferringNumber(right, "default") : right, left);
}

/** Loose equality of two primitives, where `b` is neither undefined nor null. */
function primitiveEqual(a, b) {
  if (isKind(a, NULLISH)) return false;
  if (typeof a === "symbol" || typeof b === "symbol") return a === b;
  if (typeof a === "bigint" || typeof b === "bigint") return compareWithBigInt(a, b) === 0;
  return typeof a === "string" && typeof b === "string" ? a === b : +a === +b;
}

/** @inline */
export function instanceOf(value, constructor) {
  if (!isKind(constructor, OBJECT)) throw typeError("Right-hand side of 'instanceof' is not an object");
  const test = constructor[Symbol.hasInstance];
  if (test !== Function.prototype[Symbol.hasInstance]) {
    if (!isKind(test, NULLISH)) return !!call(test, constructor, value);
    if (typeof constructor !== "function") throw typeError("Right-hand side of 'instanceof' is not callable");
  }
  return ordinaryHasInstance(constructor, value);
}

/** The value that a `catch` clause binds: a static error is materialised as an Error object. */
export function toCaughtValue(exception) {
  return isKind(exception, STATIC_ERROR) ? materializeStaticError(exception) : exception;
}

// Properties

/**
 * Whether `value` counts as an array though it is of another kind. The standard's IsArray is
 * `isKind(value, ARRAY) || isIndirectArray(value)`. Written out so, it narrows `value`. @inline
 */
export function isIndirectArray(value) {
  return value === Array.prototype || (isProxy(value) && isArrayProxy(value));
}

/** `flags` is a result of `ownFlags`, so it is negative for a missing property. */
export function isEnumerable(flags) {
  return flags >= 0 && (flags & ENUMERABLE) !== 0;
}

/** Spread and rest in objects. `excluded` is a list of primitive keys, if it is given. @inline */
export function copyDataProperties(target, source, excluded) {
  if (!isKind(source, OBJECT | STRING)) return;
  const object = toObject(source);
  const keys = sharedKeys(object, STRING | SYMBOL, false);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (excluded !== undefined && includesKey(excluded, key)) continue;
    if (isEnumerable(ownFlags(object, key))) define(target, key, getOwn(object, key), DATA_FLAGS);
  }
}

function includesKey(keys, searched) {
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if ((typeof key === "symbol" ? key : `${key}`) === searched) return true;
  }
  return false;
}

/** The keys that `for`-`in` visits. */
export function getEnumerableKeys(object) {
  let keys = sharedKeys(object, STRING, true);
  for (let holder = prototypeOf(object); holder !== null; holder = prototypeOf(holder)) {
    if (shapeFlags(holder) & HAS_NO_ENUMERABLE_KEYS) continue;
    const inherited = sharedKeys(holder, STRING, true);
    if (inherited.length > 0) keys = addInheritedKeys(keys, inherited, object, holder);
  }
  return keys;
}

/** Returns `earlier` plus the `inherited` keys of `holder` that no object between it and `object` shadows. */
function addInheritedKeys(earlier, inherited, object, holder) {
  const keys = [];
  for (let i = 0; i < earlier.length; i++) append(keys, earlier[i]);
  for (let i = 0; i < inherited.length; i++) {
    if (findHolder(object, inherited[i]) === holder) append(keys, inherited[i]);
  }
  return keys;
}

/** The first object on a prototype chain that has a key, or else null. @inline */
function findHolder(first, key) {
  let object = first;
  while (object !== null && ownFlags(object, key) < 0) object = prototypeOf(object);
  return object;
}

/** `super[key] = value`. Returns whether that was allowed. @inline */
export function setWithReceiver(object, key, value, receiver) {
  if (object === null) throw typeError("Cannot set properties of null");
  return trySet(object, key, value, receiver);
}

// Functions and modules

/** The name that a function takes from a computed key. */
export function deriveFunctionName(key, prefix) {
  if (typeof key !== "symbol") return `${prefix}${key}`;
  return key.description === undefined ? prefix : `${prefix}[${key.description}]`;
}

export function getReturnThisFunction() {
  return returnThis;
}

/** A sloppy parameter is an element of `arguments` while that exists. `list` is undefined if it was not passed. */
export function readMapped(list, index, unmapped) {
  return list !== undefined && index in list ? list[index] : unmapped;
}

/** `readMapped`, after the element may have been redefined. It calls no getter. */
export function readRedefined(list, index, unmapped) {
  const flags = list === undefined ? -1 : ownFlags(list, index);
  return flags < 0 || flags & IS_ACCESSOR ? unmapped : list[index];
}

/** Returns `list`, or undefined if the element is no longer a writable data property, which ends the mapping. */
export function keepMapping(list, index) {
  const flags = list === undefined ? -1 : ownFlags(list, index);
  return flags >= 0 && flags & WRITABLE ? list : undefined;
}

/** Returns what `keepMapping` does. */
export function writeMapped(list, index, value) {
  const mapped = keepMapping(list, index);
  if (mapped !== undefined) mapped[index] = value;
  return mapped;
}

/** @inline */
export function newTemplateObject(cooked, raw) {
  restrict(raw, WRITABLE | CONFIGURABLE);
  define(cooked, "raw", raw, 0);
  restrict(cooked, WRITABLE | CONFIGURABLE);
  return cooked;
}

// Iteration

/** Whether iterating a value is just reading its elements up to its length. */
export function iteratesByIndex(value) {
  // To throw here leaves a constant result for an array that may be missing.
  if (isKind(value, NULLISH)) throw typeError("The value is not iterable");
  if (isKind(value, LIST)) return value[Symbol.iterator] === arrayValues && isArrayIteratorIntact();
  return isKind(value, TYPED_ARRAY) && !mayResizeBuffers() && hasTypedArrayIterator(value) && isArrayIteratorIntact();
}

export function hasOriginalArrayIterator() {
  return iteratesByIndex([]);
}

/** The built-in iterator ignores a `length` property that hides the built-in getter. */
function hasTypedArrayIterator(array) {
  const prototype = prototypeOf(array);
  if (prototype === null || prototypeOf(prototype) !== prototypeOf(Uint8Array.prototype)) return false;
  if (ownFlags(array, "length") >= 0 || ownFlags(prototype, "length") >= 0) return false;
  return array[Symbol.iterator] === Uint8Array.prototype[Symbol.iterator];
}

/** The list to spread for `object`: the keys of an unmodified Set, which needs no iterator; else `object`. @inline */
export function toSpreadable(object) {
  return KEYS in object ? toSpreadableCollection(object) : object;
}

function toSpreadableCollection(table) {
  return table[VALUES] === undefined && table[Symbol.iterator] === Set.prototype.values ? getLiveKeys(table) : table;
}

/** @inline */
export function getIterator(iterable) {
  const method = isKind(iterable, NULLISH) ? undefined : iterable[Symbol.iterator];
  if (typeof method !== "function") throw typeError("The value is not iterable");
  const iterator = call(method, iterable);
  if (!isKind(iterator, OBJECT)) throw typeError("Result of the Symbol.iterator method is not an object");
  return iterator;
}

/** The standard's IteratorClose, for a normal completion. */
export function closeIterator(iterator) {
  const close = iterator.return;
  if (!isKind(close, NULLISH) && !isKind(call(close, iterator), OBJECT)) {
    throw typeError("Iterator result is not an object");
  }
}

/** IteratorClose while an exception is propagating. */
export function closeIteratorAfterError(iterator) {
  try {
    closeIterator(iterator);
  } catch {
    // The propagating exception takes precedence over one from `return`.
  }
}

/** The state of an array pattern that is matched against an iterator. @inline */
export function openCursor(iterable) {
  const iterator = getIterator(iterable);
  return { iterator, next: iterator.next, isDone: false };
}

/** The next result, or undefined. An iterator that throws is not closed, so the caller clears `isDone` last. */
function readNextResult(cursor) {
  if (cursor.isDone) return undefined;
  cursor.isDone = true;
  const result = call(cursor.next, cursor.iterator);
  if (!isKind(result, OBJECT)) throw typeError("Iterator result is not an object");
  return result.done ? undefined : result;
}

export function skipItem(cursor) {
  if (readNextResult(cursor) !== undefined) cursor.isDone = false;
}

export function readNextItem(cursor) {
  const result = readNextResult(cursor);
  if (result === undefined) return undefined;
  const item = result.value;
  cursor.isDone = false;
  return item;
}

/** @inline */
export function readRemainingItems(cursor) {
  const items = [];
  for (let item = readNextItem(cursor); !cursor.isDone; item = readNextItem(cursor)) append(items, item);
  return items;
}

export function closeCursor(cursor) {
  if (!cursor.isDone) closeIterator(cursor.iterator);
}

export function closeCursorAfterError(cursor) {
  if (!cursor.isDone) closeIteratorAfterError(cursor.iterator);
}

/** The first `count` items, for a pattern of plain names. @inline */
export function takeItems(iterable, count) {
  const cursor = openCursor(iterable);
  const items = [];
  for (let i = 0; i < count; i++) append(items, readNextItem(cursor));
  closeCursor(cursor);
  return items;
}
