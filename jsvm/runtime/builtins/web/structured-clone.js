// structuredClone: a deep copy of data, which keeps cycles and shared references.

import {
  ARRAY, DATA_FLAGS, FUNCTION, IS_ACCESSOR, IS_BUILTIN, METHOD_FLAGS, NULLISH, OBJECT, STRING, SYMBOL, TYPED_ARRAY,
  append, define, isKind, isProxy, newArray, ownFlags, ownKeys, ownValue, prototypeOf, shapeFlags, toString, typeError,
} from "jsvm:intrinsics";
import { isArguments } from "../object/arguments.js";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import { RegExp } from "../regexp/regexp.js";
import { isRegExpObject } from "../regexp/state.js";
import { Array } from "../array/array.js";
import { indexOf } from "../array/lists.js";
import { KEYS, VALUES, getLiveKeys } from "../collections/hash-table.js";
import { Map, getMapValue, setMapValue } from "../collections/map.js";
import { Set, addSetKey } from "../collections/set.js";
import { Date } from "../date/date.js";
import { TIME_VALUE } from "../date/time-value.js";
import {
  Error, EvalError, IS_ERROR, RangeError, ReferenceError, SyntaxError, TypeError, URIError,
} from "../object/errors.js";
import { Symbol } from "../object/symbol.js";
import { PRIMITIVE_VALUE, wrapPrimitive } from "../object/wrappers.js";
import {
  copyBuffer, detachBuffer, getBuffer, getByteOffset, getBytes, isArrayBuffer,
} from "../typed-array/array-buffer.js";
import { DataView, isDataView } from "../typed-array/data-view.js";
import { isDetached, isLengthTracking } from "../typed-array/resizing.js";
import { getBuiltinClass } from "../typed-array/typed-kinds.js";
import { newDomException } from "./host-errors.js";

/** @length 1 */
export function structuredClone(value, options) {
  if (arguments.length === 0) throw typeError('The "value" argument must be specified');
  if (!isKind(options, OBJECT | NULLISH)) throw typeError('The "options" argument must be an object');
  const transfer = options?.transfer;
  return transfer === undefined ? cloneValue(value, new Map()) : cloneAndDetach(value, [...transfer]);
}

function cloneAndDetach(value, buffers) {
  for (let i = 0; i in buffers; i++) {
    const buffer = buffers[i];
    if (!isArrayBuffer(buffer) || isDetached(getBytes(buffer)) || indexOf(buffers, i, buffer, 0) >= 0) {
      throw newCloneError("A value in the transfer list");
    }
  }
  const copy = cloneValue(value, new Map());
  for (let i = 0; i in buffers; i++) detachBuffer(buffers[i]);
  return copy;
}

function newCloneError(description) {
  return newDomException(`${description} could not be cloned.`, "DataCloneError", 25);
}

/** `copies` maps each object that has been reached to its copy. @shared */
function cloneValue(value, copies) {
  if (isKind(value, SYMBOL)) throw newCloneError("A symbol");
  if (isKind(value, FUNCTION)) throw newCloneError("A function");
  if (!isKind(value, OBJECT)) return value;
  if (isProxy(value)) throw newCloneError("A proxy");
  const known = getMapValue(copies, value);
  if (known !== undefined) return known;
  if (KEYS in value) return cloneCollection(value, copies);
  if (IS_ERROR in value) return cloneError(value, copies);
  const leaf = cloneLeaf(value, copies);
  if (leaf !== undefined) {
    setMapValue(copies, value, leaf);
    return leaf;
  }
  if (hasInternalState(value)) throw newCloneError(`#<${value[Symbol.toStringTag] ?? "Object"}>`);

  const copy = isKind(value, ARRAY) ? newArray(Array.prototype, value.length) : {};
  setMapValue(copies, value, copy);
  const keys = ownKeys(value, STRING, true);
  for (let i = 0; i in keys; i++) {
    const key = keys[i];
    if (ownFlags(value, key) >= 0) define(copy, key, cloneValue(value[key], copies), DATA_FLAGS);
  }
  return copy;
}

/** Whether `object` is `arguments`, or an instance of a built-in class such as WeakMap, Promise or an iterator. */
function hasInternalState(object) {
  if (isArguments(object)) return true;
  for (let holder = prototypeOf(object); holder !== null; holder = prototypeOf(holder)) {
    if (!(shapeFlags(holder) & IS_BUILTIN)) continue;
    const flags = ownFlags(holder, Symbol.toStringTag);
    return flags >= 0 && !(flags & IS_ACCESSOR);
  }
  return false;
}

/** The copy of an object whose properties are not copied; undefined for any other. */
function cloneLeaf(object, copies) {
  if (isKind(object, TYPED_ARRAY)) {
    const buffer = cloneValue(getBuffer(object), copies);
    const length = isLengthTracking(object) ? undefined : getTypedArrayLength(object);
    return new (getBuiltinClass(object))(buffer, getByteOffset(object), length);
  }
  if (isDataView(object)) return new DataView(cloneValue(object.buffer, copies), object.byteOffset, object.byteLength);
  if (isArrayBuffer(object)) {
    if (isDetached(getBytes(object))) throw newCloneError("A detached ArrayBuffer");
    return copyBuffer(object, getTypedArrayLength(getBytes(object)), true);
  }
  if (TIME_VALUE in object) return new Date(object[TIME_VALUE]);
  if (isRegExpObject(object)) return new RegExp(object);
  return PRIMITIVE_VALUE in object ? wrapPrimitive(cloneValue(object[PRIMITIVE_VALUE], copies)) : undefined;
}

function cloneCollection(table, copies) {
  // Getters that run during the copy may change the table, so its entries are listed first.
  const keys = getLiveKeys(table);
  const values = table[VALUES];
  const entries = [];
  for (let i = 0; i in keys; i++) append(entries, { key: keys[i], value: values?.[i] });
  if (values === undefined) {
    const set = new Set();
    setMapValue(copies, table, set);
    for (let i = 0; i in entries; i++) addSetKey(set, cloneValue(entries[i].key, copies));
    return set;
  }
  const map = new Map();
  setMapValue(copies, table, map);
  for (let i = 0; i in entries; i++) {
    setMapValue(map, cloneValue(entries[i].key, copies), cloneValue(entries[i].value, copies));
  }
  return map;
}

function newErrorNamed(name) {
  if (name === "EvalError") return new EvalError();
  if (name === "RangeError") return new RangeError();
  if (name === "ReferenceError") return new ReferenceError();
  if (name === "SyntaxError") return new SyntaxError();
  if (name === "TypeError") return new TypeError();
  return name === "URIError" ? new URIError() : new Error();
}

function hasOwnData(object, key) {
  const flags = ownFlags(object, key);
  return flags >= 0 && !(flags & IS_ACCESSOR);
}

/** Only the type, the message, the stack and the cause are copied. */
function cloneError(error, copies) {
  const copy = newErrorNamed(toString(error.name));
  setMapValue(copies, error, copy);
  if (hasOwnData(error, "message")) define(copy, "message", toString(ownValue(error, "message")), METHOD_FLAGS);
  const stack = error.stack;
  copy.stack = typeof stack === "string" ? stack : undefined;
  if (hasOwnData(error, "cause")) define(copy, "cause", cloneValue(ownValue(error, "cause"), copies), METHOD_FLAGS);
  return copy;
}
