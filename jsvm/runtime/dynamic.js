// Values of undeclared type, for a binding: data is copied in the format of core/host/wire.js, and any other object
// becomes a handle. jsvm/python/dynamic.py is the other side, and has the same constants.

import {
  ARRAY, BIGINT, DATA_FLAGS, FUNCTION, IS_ACCESSOR, NULLISH, OBJECT, PLAIN, STRING, UINT8, WRITABLE, append, call,
  define, isConstructor, isKind, ownFlags, ownKeys, ownValue, prototypeOf, toString, typeError,
} from "jsvm:intrinsics";
import { WeakRef } from "./builtins/collections/weak-references.js";
import { Date } from "./builtins/date/date.js";
import { TIME_VALUE, isDate } from "./builtins/date/time-value.js";
import { BigInt } from "./builtins/number/bigint.js";
import { Object } from "./builtins/object/object.js";
import { Uint8Array } from "./builtins/typed-array/typed-array.js";
import { collectGarbage } from "./core/gc/heap.js";
import { readHostElements, readHostNumber } from "./core/host/host-values.js";
import {
  attachWireBuffer, attachWireNumber, attachWireString, newWireBuffer, readWireCount, readWireKey, readWireString,
  readWireTag, writeWireBytes, writeWireHeader, writeWireNumber, writeWireString,
} from "./core/host/wire.js";
import { HandleTable } from "./interface.js";

// The tags of core/host/wire.js, whose constants a built-in can't import.
const NULL_TAG = 0;
const BOOLEAN_TAG = 1;
const NUMBER_TAG = 2;
const LATIN1_TAG = 3;
const BYTES_TAG = 5;
const LIST_TAG = 6;
const DICTIONARY_TAG = 7;
const EXTENSION_TAG = 8;

const BIGINT_EXTENSION = 1;
const DATE_EXTENSION = 2;
const HANDLE_EXTENSION = 3;
const CALLABLE_EXTENSION = 4;

// The operations of `operate`. 2 is a call.
const GET = 0;
const SET = 1;
const CONSTRUCT = 3;
const ITERATE = 4;
const LIST_KEYS = 5;
const TO_STRING = 6;

/** Deeper data stays in JavaScript, behind a handle. */
const MAX_COPY_DEPTH = 200;

// In place of a callable's index: the requests that `callHost` takes.
const RETAIN_CALLABLE = -1;
const RELEASE_CALLABLES = -2;

const MIN_CALLABLES_PER_SWEEP = 64;
/** A sweep starts with a collection, whose cost must be shared by enough callables. */
const HEAP_BYTES_PER_CALLABLE = 4096;

let handles = undefined;
/** For each index that the host has given a callable, a WeakRef to the function that calls it. */
let callables = undefined;
let callablesUntilSweep = MIN_CALLABLES_PER_SWEEP;

/** `callHost(index, arguments)` calls one of the host's callables. */
export function readDynamic(address, callHost) {
  return readValue({ position: address, callHost });
}

function readValue(reader) {
  const tag = readWireTag(reader.position);
  const count = readWireCount(reader.position);
  const contents = (reader.position += 8);
  if (tag === NULL_TAG) return null;
  if (tag === BOOLEAN_TAG) return count !== 0;
  if (tag === NUMBER_TAG) {
    reader.position += 8;
    return readHostNumber(contents, 0);
  }
  if (tag === EXTENSION_TAG) return convertExtension(count, readValue(reader), reader.callHost);
  if (tag === LIST_TAG) {
    const list = [];
    for (let i = 0; i < count; i++) append(list, readValue(reader));
    return list;
  }
  if (tag === DICTIONARY_TAG) {
    const object = {};
    for (let i = 0; i < count; i++) define(object, readKey(reader), readValue(reader), DATA_FLAGS);
    return object;
  }
  reader.position += count + (-count & 7);
  if (tag !== BYTES_TAG) return readWireString(contents - 8);
  const bytes = new Uint8Array(count);
  readHostElements(bytes, contents, 1);
  return bytes;
}

function readKey(reader) {
  const item = reader.position;
  if (readWireTag(item) !== LATIN1_TAG) return toString(readValue(reader));
  const count = readWireCount(item);
  reader.position += 8 + count + (-count & 7);
  return readWireKey(item);
}

function convertExtension(extension, value, callHost) {
  if (typeof value === "string" && extension === BIGINT_EXTENSION) {
    return value[0] === "-" ? -BigInt(value.slice(1)) : BigInt(value);
  }
  if (typeof value !== "number") return value;
  if (extension === DATE_EXTENSION) return new Date(value);
  if (extension === HANDLE_EXTENSION) return handles?.find(value);
  return extension === CALLABLE_EXTENSION ? wrapCallable(value, callHost) : value;
}

/** The same callable gives the same function, for as long as the program holds that. */
function wrapCallable(address, callHost) {
  callables ??= [];
  if (--callablesUntilSweep < 0) releaseDeadCallables(callHost);
  const index = +callHost(RETAIN_CALLABLE, address);
  const known = callables[index]?.deref();
  if (known !== undefined) return known;
  const wrapper = (...given) => callHost(index, given);
  callables[index] = new WeakRef(wrapper);
  return wrapper;
}

/** A callable may hold much of the host's memory, so this doesn't wait for the heap to need a collection. */
function releaseDeadCallables(callHost) {
  const liveBytes = collectGarbage();
  const dead = [];
  for (let i = 0; i < callables.length; i++) {
    if (callables[i] === undefined || callables[i].deref() !== undefined) continue;
    callables[i] = undefined;
    append(dead, i);
  }
  callablesUntilSweep = MIN_CALLABLES_PER_SWEEP + liveBytes / HEAP_BYTES_PER_CALLABLE + callables.length / 2;
  callHost(RELEASE_CALLABLES, dead);
}

export function writeDynamic(address, offset, value, isLent) {
  if (typeof value === "number") return attachWireNumber(address, offset, value, isLent);
  if (typeof value === "string") return attachWireString(address, offset, value, isLent);
  const buffer = newWireBuffer();
  writeValue(buffer, value, []);
  attachWireBuffer(address, offset, buffer, isLent);
}

function writeValue(buffer, value, ancestors) {
  if (isKind(value, NULLISH)) writeWireHeader(buffer, NULL_TAG, 0);
  else if (typeof value === "boolean") writeWireHeader(buffer, BOOLEAN_TAG, +value);
  else if (typeof value === "number") writeWireNumber(buffer, value);
  else if (typeof value === "string") writeWireString(buffer, value);
  else if (isKind(value, UINT8)) writeWireBytes(buffer, value);
  else if (isKind(value, BIGINT)) {
    writeWireHeader(buffer, EXTENSION_TAG, BIGINT_EXTENSION);
    writeWireString(buffer, value.toString(16));
  } else if (isDate(value)) {
    writeWireHeader(buffer, EXTENSION_TAG, DATE_EXTENSION);
    writeWireNumber(buffer, value[TIME_VALUE]);
  } else if (!isKind(value, ARRAY | PLAIN) || !writeContainer(buffer, value, ancestors)) {
    writeWireHeader(buffer, EXTENSION_TAG, HANDLE_EXTENSION);
    writeWireNumber(buffer, (handles ??= new HandleTable()).add(value));
  }
}

/** Writes nothing, and returns false, for an object that has behaviour or that contains itself. */
function writeContainer(buffer, object, ancestors) {
  const depth = ancestors.length;
  for (let i = 0; i < depth; i++) if (ancestors[i] === object) return false;
  const keys = isKind(object, ARRAY) ? null : listDataKeys(object);
  if (keys === undefined || depth === MAX_COPY_DEPTH) return false;
  append(ancestors, object);
  const count = keys === null ? object.length : keys.length;
  writeWireHeader(buffer, keys === null ? LIST_TAG : DICTIONARY_TAG, count);
  for (let i = 0; i < count; i++) {
    if (keys !== null) writeWireString(buffer, keys[i]);
    writeValue(buffer, keys === null ? object[i] : ownValue(object, keys[i]), ancestors);
  }
  ancestors.length = depth;
  return true;
}

/** Undefined unless the object is plain data: no class, accessors or methods. */
function listDataKeys(object) {
  const prototype = prototypeOf(object);
  if (prototype !== null && prototype !== Object.prototype) return undefined;
  const keys = ownKeys(object, STRING, true);
  for (let i = 0; i < keys.length; i++) {
    if (ownFlags(object, keys[i]) & IS_ACCESSOR || isKind(ownValue(object, keys[i]), FUNCTION)) return undefined;
  }
  return keys;
}

/**
 * The host's operations. `operands` is a key for GET, a key and a value for SET, and otherwise a call's arguments. GET
 * gives a list of the value, if any. `receiverHandle` may be 0.
 */
export function operate(operation, handle, receiverHandle, operands) {
  const target = handles?.find(handle);
  if (!isKind(target, OBJECT)) {
    if (operation === TO_STRING) return target.toString();
    if (operation === GET || operation === LIST_KEYS) return [];
    throw typeError("A symbol is not an object");
  }
  if (operation === GET) return operands in target ? [target[operands]] : [];
  if (operation === SET && isKind(operands, ARRAY)) return void (target[operands[0]] = operands[1]);
  if (operation === ITERATE) return [...target];
  if (operation === LIST_KEYS) return ownKeys(target, STRING, true);
  if (operation === TO_STRING) return toString(target);
  if (!isKind(target, FUNCTION) || !isKind(operands, ARRAY)) throw typeError("The object is not a function");
  // A class, which only `new` can call, has a read-only prototype.
  const needsNew = operation === CONSTRUCT || (isConstructor(target) && !(ownFlags(target, "prototype") & WRITABLE));
  const receiver = receiverHandle === 0 ? undefined : handles.find(receiverHandle);
  return needsNew ? new target(...operands) : call(target, receiver, ...operands);
}

export function releaseHandle(handle) {
  if (handles?.find(handle) !== undefined) handles.remove(handle);
}
