// JSON.parse, by recursive descent over the core's tokens.

import { ARRAY, CONFIGURABLE, DATA_FLAGS, OBJECT, STRING } from "jsvm:intrinsics";
import { append, call, define, isKind, newArray, newObject, ownFlags, sharedKeys, toString } from "jsvm:intrinsics";
import { isIndirectArray } from "../../operators.js";
import { getLength } from "../array/lists.js";
import {
  acceptJson, getJsonPosition, getLastJsonNumber, getLastJsonSource, getLastJsonString, newJsonReader, readJsonKey,
  readJsonValue,
} from "../../core/json/json-reader.js";
import { characterAt } from "../../core/string/strings.js";
import { SyntaxError } from "../object/errors.js";
import { Object } from "../object/object.js";

const END = -1;
const INVALID = -1;
const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const LETTER_N = 0x6e;
const LETTER_T = 0x74;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** With `returnsSource`, each primitive in the result is replaced by its source text. */
export function parseJson(text, returnsSource) {
  const reader = newJsonReader(text);
  const value = parseValue(reader, returnsSource);
  if (value === undefined || !acceptJson(reader, END)) throw newSyntaxError(text, getJsonPosition(reader));
  return value;
}

/** Whether `text` is one primitive, with no white space around it. */
export function isPrimitiveJson(text) {
  const reader = newJsonReader(text);
  const token = readJsonValue(reader) | 0;
  return token !== OPEN_BRACE && token !== OPEN_BRACKET && finishValue(reader, token, true) === text;
}

/** @shared */
function newSyntaxError(text, position) {
  if (position >= text.length) return new SyntaxError("Unexpected end of JSON input");
  return new SyntaxError(`Unexpected token '${characterAt(text, position)}' in JSON at position ${position}`);
}

/** Parses the next value. Returns undefined on a syntax error. */
function parseValue(reader, returnsSource) {
  return finishValue(reader, readJsonValue(reader) | 0, returnsSource);
}

function finishValue(reader, token, returnsSource) {
  if (token === OPEN_BRACE) return parseObject(reader, returnsSource);
  if (token === OPEN_BRACKET) return parseArray(reader, returnsSource);
  if (token === INVALID) return undefined;
  if (returnsSource) return getLastJsonSource(reader);
  if (token === QUOTE) return getLastJsonString(reader);
  if (token === ZERO) return getLastJsonNumber(reader);
  return token === LETTER_N ? null : token === LETTER_T;
}

function parseObject(reader, returnsSource) {
  const object = {};
  if (acceptJson(reader, CLOSE_BRACE)) return object;
  do {
    if (!readJsonKey(reader)) return undefined;
    const key = getLastJsonString(reader);
    const value = parseValue(reader, returnsSource);
    if (value === undefined) return undefined;
    define(object, key, value, DATA_FLAGS);
  } while (acceptJson(reader, COMMA));
  return acceptJson(reader, CLOSE_BRACE) ? object : undefined;
}

function parseArray(reader, returnsSource) {
  const array = [];
  if (acceptJson(reader, CLOSE_BRACKET)) return array;
  do {
    // Long arrays are mostly of numbers, so those are parsed without a recursive call.
    const token = readJsonValue(reader) | 0;
    const value =
      token === ZERO && !returnsSource ? getLastJsonNumber(reader) : finishValue(reader, token, returnsSource);
    if (value === undefined) return undefined;
    append(array, value);
  } while (acceptJson(reader, COMMA));
  return acceptJson(reader, CLOSE_BRACKET) ? array : undefined;
}

export function parseAndRevive(text, reviver) {
  const value = parseJson(text, false);
  return reviveValue({ "": value }, "", reviver, takeSnapshot(value, parseJson(text, true)));
}

/** A tree of each parsed value and each primitive's source text, taken before the reviver can change them. */
function takeSnapshot(value, source) {
  if (!isKind(value, OBJECT)) return { value, source, parts: undefined };
  const parts = isKind(value, ARRAY) ? newArray(null, 0) : newObject(null);
  if (isKind(value, ARRAY)) {
    for (let i = 0; i < value.length; i++) parts[i] = takeSnapshot(value[i], source[i]);
  } else {
    const keys = sharedKeys(value, STRING, true);
    for (let i = 0; i < keys.length; i++) parts[keys[i]] = takeSnapshot(value[keys[i]], source[keys[i]]);
  }
  return { value, source, parts };
}

function reviveValue(holder, key, reviver, original) {
  const value = holder[key];
  const isUnchanged = original !== undefined && Object.is(original.value, value);
  if (!isKind(value, OBJECT)) return call(reviver, holder, key, value, isUnchanged ? { source: original.source } : {});

  const keys = isKind(value, ARRAY) || isIndirectArray(value) ? undefined : sharedKeys(value, STRING, true);
  const count = keys === undefined ? getLength(value) : keys.length;
  for (let i = 0; i < count; i++) {
    const name = keys === undefined ? toString(i) : keys[i];
    replaceIfAllowed(value, name, reviveValue(value, name, reviver, isUnchanged ? original.parts[name] : undefined));
  }
  return call(reviver, holder, key, value, {});
}

/** The reviver may have frozen the object, and that is not an error. */
function replaceIfAllowed(object, key, value) {
  const flags = ownFlags(object, key);
  if (flags < 0 ? !Object.isExtensible(object) : (flags & CONFIGURABLE) === 0) return;
  if (value === undefined) delete object[key];
  else define(object, key, value, DATA_FLAGS);
}
