// Property keys. A normalized key is a tagged integer if it is an array index, and otherwise a string or a symbol.
// Strings are not interned, so two equal keys may be different cells.

import { FALSE_BITS, STRING, SYMBOL, TRUE_BITS } from "jsvm:intrinsics";
import { StringCell, SymbolCell } from "../cells.js";
import { allocate } from "../gc/heap.js";
import { mixBits } from "../hashing.js";
import { numberToString } from "../number/number-format.js";
import { charCodeAt, hashString, haveSameCharacters, stringsEqual } from "../string/strings.js";
import { boxInteger, isCell, isInteger, isNumber, unboxInteger, unboxNumber } from "../values.js";

/** Also the smallest integer that is not an array index. */
export const MAX_ARRAY_LENGTH = 0xffffffff;
const MAX_INDEX_DIGITS = 10;
const ZERO_DIGIT = 48;
export const MIN_LONG_KEY_LENGTH = 128;
const EQUAL_KEY_COUNT = 256;

class EqualKeys {
  first = value;
  second = value;
}

let equalKeys = EqualKeys(0);

/** @type {(value) => value} @inline */
export function normalizeKey(key) {
  return isCell(key) && (!isStringKey(key) || startsAboveDigits(key)) ? key : normalizeOtherKey(key);
}

/** @type {(StringCell) => bool} @inline */
function startsAboveDigits(key) {
  return key.length !== 0 && load(u8, key.data) > ZERO_DIGIT + 9;
}

/** @type {(value) => value} */
function normalizeOtherKey(key) {
  if (isInteger(key) && ult(unboxInteger(key), MAX_ARRAY_LENGTH)) return key;
  return isCell(key) ? normalizeStringKey(key) : stringifyPrimitiveKey(key);
}

/** @type {(StringCell) => value} @inline */
function normalizeStringKey(key) {
  if (!ult(key.length - 1, MAX_INDEX_DIGITS)) return key;
  let index = 0;
  for (let i = 0; i < key.length; i++) {
    const digit = charCodeAt(key, i) - ZERO_DIGIT;
    if (!ult(digit, 10) || (i > 0 && index === 0)) return key;
    index = index * 10 + digit;
  }
  if (index >= MAX_ARRAY_LENGTH) return key;
  return boxInteger(index);
}

/** @type {(value) => value} @cold */
function stringifyPrimitiveKey(key) {
  if (isNumber(key)) {
    const number = unboxNumber(key);
    if (number === 0.0) return boxInteger(0);
    return numberToString(number);
  }
  if (key === TRUE_BITS) return "true";
  if (key === FALSE_BITS) return "false";
  return key === null ? "null" : "undefined";
}

/** `a` or `b` may be `hole`. @type {(value, value) => bool} @inline */
export function areKeysEqual(a, b) {
  if (a === b) return true;
  if (!isStringKey(a) || !isStringKey(b)) return false;
  const length = StringCell(a).length;
  if (length !== StringCell(b).length) return false;
  return length < MIN_LONG_KEY_LENGTH ? haveSameCharacters(a, b) : areLongKeysEqual(a, b);
}

/** Remembers recent pairs that were equal, so that a long key is compared once. @type {(string, string) => bool} */
function areLongKeysEqual(a, b) {
  if (equalKeys === 0) equalKeys = allocate(EQUAL_KEY_COUNT * sizeOf(EqualKeys));
  const pair = EqualKeys(equalKeys + (mixBits(b) & (EQUAL_KEY_COUNT - 1)) * sizeOf(EqualKeys));
  if (pair.first === a && pair.second === b) return true;
  if (!stringsEqual(a, b)) return false;
  pair.first = a;
  pair.second = b;
  return true;
}

/** @type {(value) => bool} @inline */
export function isStringKey(key) {
  return key > 0 && StringCell(key).shape.kind === STRING; // A tagged integer is negative.
}

/** @type {(value) => bool} @inline */
export function isPrivateKey(key) {
  return key > 0 && SymbolCell(key).shape.kind === SYMBOL && SymbolCell(key).isPrivate !== 0;
}

/** @type {(value) => bool} */
export function isLengthKey(key) {
  return areKeysEqual(key, "length");
}

/** @type {(value) => i64} @inline */
export function hashPropertyKey(key) {
  return mixBits(isStringKey(key) ? hashString(key) : key);
}
