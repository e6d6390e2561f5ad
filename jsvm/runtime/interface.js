// What the adapters that jsvm/abi generates have in common: handles, JSON and uncaught exceptions.

import {
  BIGINT, BOOLEAN, FUNCTION, IS_ACCESSOR, NULL, NUMBER, OBJECT, STATIC_ERROR, STRING, SYMBOL, isKind, ownFlags, ownKeys,
  ownValue, toString,
} from "jsvm:intrinsics";
import { appendJsonString } from "./core/json/json-text.js";
import { appendString, finishBuilder, newBuilder } from "./core/string/string-builder.js";
import { failCallWithThrown } from "./core/host/boundary.js";
import { parseJson } from "./builtins/json/json-parse.js";
import { stringifyJson } from "./builtins/json/json-stringify.js";
import { describeError, isError } from "./builtins/object/errors.js";

export { settleResult } from "./builtins/promise/checkpoint.js";

const INDEX_COUNT = 2 ** 28;
const SERIAL_COUNT = 2 ** 18;

/**
 * The objects of one type that the host holds. A handle is a serial number and an index, and no address, so one that
 * was released is an error and not a wild pointer. Free slots are chained through `handles`, as negative numbers.
 */
export class HandleTable {
  constructor() {
    this.objects = [];
    this.handles = [];
    this.firstFree = 0;
    this.serial = 0;
  }

  /** @inline */
  add(object) {
    const index = this.firstFree;
    this.serial = (this.serial % SERIAL_COUNT) + 1;
    const handle = this.serial * INDEX_COUNT + index;
    const nextFree = index === this.handles.length ? index + 1 : -1 - this.handles[index];
    this.objects[index] = object;
    this.handles[index] = handle;
    this.firstFree = nextFree;
    return handle;
  }

  /** Undefined unless the handle is live. @inline */
  find(handle) {
    const index = handle & (INDEX_COUNT - 1);
    return this.handles[index] === handle ? this.objects[index] : undefined;
  }

  /** For a live handle. @inline */
  remove(handle) {
    const index = handle & (INDEX_COUNT - 1);
    this.objects[index] = undefined;
    this.handles[index] = -1 - this.firstFree;
    this.firstFree = index;
  }
}

/** Undefined if the text is not JSON. Nesting that overflows the stack is a RangeError. */
export function decodeJson(text) {
  try {
    return parseJson(text, false);
  } catch (error) {
    if (error.name !== "SyntaxError") throw error;
    return undefined;
  }
}

export function encodeJson(value) {
  return stringifyJson(value, undefined, undefined) ?? "null";
}

function describeThrown(thrown) {
  if (isKind(thrown, SYMBOL)) return `Uncaught ${thrown.toString()}`;
  if (isKind(thrown, OBJECT) && (isError(thrown) || isKind(thrown.message, STRING))) return describeError(thrown);
  return `Uncaught ${toString(thrown)}`;
}

/** Fails the running call. The wrapper handles static errors. */
export function failWithUncaught(thrown) {
  if (!isKind(thrown, STATIC_ERROR)) failCallWithThrown(thrown, describeThrown(thrown), "");
}

/** As `failWithUncaught`, for a host that can ask for the error's JSON. */
export function failWithUncaughtDetails(thrown) {
  if (isKind(thrown, STATIC_ERROR)) return;
  const text = describeThrown(thrown);
  failCallWithThrown(thrown, text, isKind(thrown, OBJECT) ? formatErrorMembers(thrown, text) : "");
}

function formatErrorMembers(error, text) {
  const { name, message } = error;
  const builder = newBuilder();
  appendString(builder, '"name":');
  appendJsonString(builder, isKind(name, STRING) ? name : "Error");
  appendString(builder, ',"message":');
  appendJsonString(builder, isKind(message, STRING) ? message : text);
  const keys = ownKeys(error, STRING, true);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (key === "name" || key === "message" || key === "stack" || ownFlags(error, key) & IS_ACCESSOR) continue;
    appendErrorMember(builder, key, ownValue(error, key));
  }
  return finishBuilder(builder);
}

/** Omits a value that JSON can't hold. Only a program whose errors hold objects gets all of JSON.stringify. */
function appendErrorMember(builder, key, value) {
  let json = undefined;
  if (isKind(value, NUMBER)) json = value - value === 0 ? toString(value) : "null";
  else if (isKind(value, BOOLEAN | NULL | BIGINT)) json = toString(value);
  else if (isKind(value, OBJECT & ~FUNCTION)) json = tryStringify(value);
  if (json === undefined && !isKind(value, STRING)) return;
  appendString(builder, ",");
  appendJsonString(builder, key);
  appendString(builder, ":");
  if (isKind(value, STRING)) appendJsonString(builder, value);
  else if (json !== undefined) appendString(builder, json);
}

function tryStringify(value) {
  try {
    return stringifyJson(value, undefined, undefined);
  } catch {
    return undefined;
  }
}
