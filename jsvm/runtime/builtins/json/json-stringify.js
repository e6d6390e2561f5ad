// JSON.stringify, which writes straight into one builder. The core writes plain data by itself; it may read just what
// the writer here would, since that is what inference keeps.

import { ARRAY, BIGINT, ENUMERABLE, FUNCTION, OBJECT, STRING, SYMBOL, UNDEFINED } from "jsvm:intrinsics";
import {
  append, call, define, isKind, newObject, privateName, restrict, sharedKeys, toNumber, toString, typeError,
} from "jsvm:intrinsics";
import { isIndirectArray } from "../../operators.js";
import { appendJsonString } from "../../core/json/json-text.js";
import { appendPlainJson } from "../../core/json/json-writer.js";
import { appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { repeatToLength, sliceString } from "../../core/string/strings.js";
import { clampCount, includes } from "../array/lists.js";
import { PRIMITIVE_VALUE, unwrapPrimitive } from "../object/wrappers.js";

const MAX_GAP = 10;
const UNWRITABLE = UNDEFINED | SYMBOL | FUNCTION;

/** The text of an object that `JSON.rawJSON` made. */
export const RAW_JSON = privateName("rawJson");
/** The core's writer doesn't know such objects, so it is not used once there is one. */
let hasRawJson = false;

export function newRawJson(text) {
  hasRawJson = true;
  const raw = newObject(null);
  define(raw, RAW_JSON, text, 0);
  define(raw, "rawJSON", text, ENUMERABLE);
  restrict(raw, 0);
  return raw;
}

class Writer {
  constructor(replacer, space) {
    this.builder = newBuilder();
    this.replacer = typeof replacer === "function" ? replacer : undefined;
    this.allowedKeys = isKind(replacer, ARRAY) || isIndirectArray(replacer) ? readAllowedKeys(replacer) : undefined;
    this.gap = space === undefined ? "" : computeGap(unwrapJsonValue(space));
    /** The objects that are being written. */
    this.ancestors = [];
  }

  /** The value to serialise for `original`, after calling its `toJSON` and the replacer. */
  prepare(holder, key, original) {
    let value = original;
    if (isKind(value, OBJECT | BIGINT)) {
      const toJSON = value.toJSON;
      if (typeof toJSON === "function") value = call(toJSON, value, toString(key));
    }
    const replacer = this.replacer;
    if (replacer !== undefined) value = call(replacer, holder, toString(key), value);
    return unwrapJsonValue(value);
  }

  /** @shared */
  write(value, indent) {
    if (typeof value === "string") appendJsonString(this.builder, value);
    else if (typeof value === "number") appendString(this.builder, value - value === 0 ? toString(value) : "null");
    else if (typeof value === "boolean") appendString(this.builder, value ? "true" : "false");
    else if (typeof value === "bigint") throw typeError("Do not know how to serialize a BigInt");
    else if (value === null || isKind(value, UNWRITABLE)) appendString(this.builder, "null");
    else if (hasRawJson && RAW_JSON in value) appendString(this.builder, value[RAW_JSON]);
    else this.writeContainer(value, indent);
  }

  writeContainer(container, indent) {
    const ancestors = this.ancestors;
    const depth = ancestors.length;
    if (includes(ancestors, depth, container, undefined)) throw typeError("Converting circular structure to JSON");
    append(ancestors, container);
    if (isKind(container, ARRAY) || isIndirectArray(container)) this.writeArray(container, indent);
    else this.writeObject(container, indent);
    ancestors.length = depth;
  }

  writeArray(array, indent) {
    const inner = indent + this.gap;
    const length = array.length;
    appendString(this.builder, "[");
    for (let i = 0; i < length; i++) {
      if (i > 0) appendString(this.builder, ",");
      appendString(this.builder, inner);
      this.write(this.prepare(array, i, array[i]), inner);
    }
    if (length > 0) appendString(this.builder, indent);
    appendString(this.builder, "]");
  }

  writeObject(object, indent) {
    const inner = indent + this.gap;
    const keys = this.allowedKeys ?? sharedKeys(object, STRING, true);
    let isEmpty = true;
    appendString(this.builder, "{");
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      const value = this.prepare(object, key, object[key]);
      if (isKind(value, UNWRITABLE)) continue;
      if (!isEmpty) appendString(this.builder, ",");
      isEmpty = false;
      appendString(this.builder, inner);
      appendJsonString(this.builder, key);
      appendString(this.builder, inner.length === 0 ? ":" : ": ");
      this.write(value, inner);
    }
    if (!isEmpty) appendString(this.builder, indent);
    appendString(this.builder, "}");
  }
}

export function stringifyJson(original, replacer, space) {
  const writer = new Writer(replacer, space);
  if (isKind(original, OBJECT) && !isKind(replacer, OBJECT) && !hasRawJson) {
    if (appendPlainJson(writer.builder, original, writer.gap, PRIMITIVE_VALUE)) return finishBuilder(writer.builder);
    writer.builder = newBuilder();
  }
  const value = writer.prepare(typeof replacer === "function" ? { "": original } : undefined, "", original);
  if (isKind(value, UNWRITABLE)) return undefined;
  // An indent includes the line break before it.
  writer.write(value, writer.gap.length === 0 ? "" : "\n");
  return finishBuilder(writer.builder);
}

function unwrapJsonValue(value) {
  if (!isKind(value, OBJECT)) return value;
  const wrapped = unwrapPrimitive(value);
  if (typeof wrapped === "number") return toNumber(value);
  if (typeof wrapped === "string") return toString(value);
  return typeof wrapped === "boolean" || typeof wrapped === "bigint" ? wrapped : value;
}

function readAllowedKeys(list) {
  const keys = [];
  const seen = { __proto__: null };
  for (let i = 0, length = list.length; i < length; i++) {
    const item = list[i];
    const primitive = unwrapPrimitive(item);
    if (typeof primitive !== "string" && typeof primitive !== "number") continue;
    const key = toString(item);
    if (!(key in seen)) append(keys, key);
    seen[key] = true;
  }
  return keys;
}

function computeGap(space) {
  if (typeof space === "number") return repeatToLength(" ", clampCount(space, MAX_GAP));
  return typeof space === "string" ? sliceString(space, 0, clampCount(space.length, MAX_GAP)) : "";
}
