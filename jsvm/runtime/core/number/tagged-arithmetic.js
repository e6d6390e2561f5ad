// Arithmetic on tagged numbers that are probably integers; see opt/scalar/tagged_arithmetic.py. An integer's tag is all
// ones, so one test of a bitwise and covers several values.

import { INTEGER_BIAS } from "jsvm:intrinsics";
import {
  boxFloat, isInteger, isNumber, mathInteger, mathMax, mathMin, simpleToNumber, toInt32, unboxInteger, unboxNumber,
} from "../values.js";

const TWO_TO_53 = 9007199254740992.0;

/** As the op `as_number`. @type {(value) => value} @hot @pure */
export function toTaggedNumber(v) {
  return isInteger(v) ? v : toTaggedNumberSlowly(v);
}

/** @type {(value) => value} @cold @pure */
function toTaggedNumberSlowly(v) {
  if (isNumber(v)) return v;
  return boxFloat(v === hole ? unboxNumber(v) : simpleToNumber(v));
}

/** @type {(value, value) => value} @hot @pure */
export function addTagged(a, b) {
  const sum = a + b - INTEGER_BIAS;
  return isInteger(a & b & sum) ? sum : addTaggedSlowly(a, b);
}

/** @type {(value, value) => value} @cold @pure */
function addTaggedSlowly(a, b) {
  return boxFloat(unboxNumber(a) + unboxNumber(b));
}

/** @type {(value, value) => value} @hot @pure */
export function subtractTagged(a, b) {
  const difference = a - b + INTEGER_BIAS;
  return isInteger(a & b & difference) ? difference : subtractTaggedSlowly(a, b);
}

/** @type {(value, value) => value} @cold @pure */
function subtractTaggedSlowly(a, b) {
  return boxFloat(unboxNumber(a) - unboxNumber(b));
}

/** @type {(value, value) => bool} @hot @pure */
export function isTaggedLess(a, b) {
  return isInteger(a & b) ? a < b : compareTaggedSlowly(a, b) < 0;
}

/** @type {(value, value) => bool} @hot @pure */
export function isTaggedLessOrEqual(a, b) {
  return isInteger(a & b) ? a <= b : compareTaggedSlowly(a, b) <= 0;
}

/** @type {(value, value) => bool} @hot @pure */
export function isTaggedEqual(a, b) {
  return isInteger(a & b) ? a === b : compareTaggedSlowly(a, b) === 0;
}

/** The sign of `a - b`, or 1 if either is NaN. @type {(value, value) => i64} @cold @pure */
function compareTaggedSlowly(a, b) {
  const x = unboxNumber(a);
  const y = unboxNumber(b);
  return x < y ? -1 : i64(x !== y);
}

/** @type {(value, value) => value} @hot @pure */
export function minTagged(a, b) {
  return isInteger(a & b) ? min(a, b) : selectTaggedSlowly(a, b, false);
}

/** @type {(value, value) => value} @hot @pure */
export function maxTagged(a, b) {
  return isInteger(a & b) ? max(a, b) : selectTaggedSlowly(a, b, true);
}

/** @type {(value, value, bool) => value} @cold @pure */
function selectTaggedSlowly(a, b, isMax) {
  return boxFloat(isMax ? mathMax(unboxNumber(a), unboxNumber(b)) : mathMin(unboxNumber(a), unboxNumber(b)));
}

/** ToIntegerOrInfinity. @type {(value) => value} @hot @pure */
export function truncateTagged(v) {
  return isInteger(v) ? v : truncateTaggedSlowly(v);
}

/** @type {(value) => value} @cold @pure */
function truncateTaggedSlowly(v) {
  return boxFloat(mathInteger(unboxNumber(v)));
}

/** ToIntegerOrInfinity, limited to the range of safe integers. @type {(value) => i64} @hot @pure */
export function clampTagged(v) {
  return isInteger(v) ? unboxInteger(v) : clampTaggedSlowly(v);
}

/** @type {(value) => i64} @cold @pure */
function clampTaggedSlowly(v) {
  return i64(mathMax(-TWO_TO_53, mathMin(mathInteger(unboxNumber(v)), TWO_TO_53)));
}

/** As the op `float_to_int`. @type {(value) => i64} @hot @pure */
export function taggedToInteger(v) {
  return unlikely(!isInteger(v)) ? i64(unboxNumber(v)) : unboxInteger(v);
}

/** As the op `to_index`. @type {(value) => i64} @hot @pure */
export function taggedToIndex(v) {
  return isInteger(v) ? unboxInteger(v) : taggedToIndexSlowly(v);
}

/** @type {(value) => i64} @cold @pure */
function taggedToIndexSlowly(v) {
  const number = unboxNumber(v);
  return f64(i64(number)) === number ? i64(number) : -1;
}

/** @type {(value) => i64} @hot @pure */
export function taggedToInt32(v) {
  return i32(isInteger(v) ? v : taggedToInt32Slowly(v));
}

/** @type {(value) => i64} @cold @pure */
function taggedToInt32Slowly(v) {
  return toInt32(unboxNumber(toTaggedNumber(v)));
}

/** ToInt32 of what `as_number` accepts. A missing entry of a table is common. @type {(value) => i64} @hot @pure */
export function optionalToInt32(v) {
  return taggedToInt32(select(v === undefined, INTEGER_BIAS, v));
}
