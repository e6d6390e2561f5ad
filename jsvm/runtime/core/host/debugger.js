// Under -g -O0, a variable that may hold several kinds of value has a decoded copy for the debugger.

import { BIGINT, FUNCTION, LIST, STRING, SYMBOL, TYPED_ARRAY } from "jsvm:intrinsics";
import { Cell, StringCell } from "../cells.js";
import { MAX_UTF8_BYTES_PER_UNIT, encodeCodeUnits } from "../string/utf8.js";
import { boxBoolean, boxFloat, isCell, isNumber, unboxNumber } from "../values.js";

/** jsvm/codegen/debug.py describes it as a variant record, and lists the variants in this order. */
export class DebugValue {
  variant = i64;
  payload = i64;
  tagged = value;
}

const MAX_SHOWN_UNITS = 40;
/** For a string, `payload` points to the first of its characters, which follow the fields as a C string. */
export const DEBUG_VALUE_BYTES = sizeOf(DebugValue) + MAX_SHOWN_UNITS * MAX_UTF8_BYTES_PER_UNIT + 8;

const CONSTANT_VARIANT = 0;
const NUMBER_VARIANT = 1;
const STRING_VARIANT = 2;
const ROPE_VARIANT = 3;
const SYMBOL_VARIANT = 4;
const BIGINT_VARIANT = 5;
const ARRAY_VARIANT = 6;
const FUNCTION_VARIANT = 7;
const OBJECT_VARIANT = 8;

/** @type {(i64) => i64} @inline */
function getCellVariant(kind) {
  if (kind === STRING) return ROPE_VARIANT;
  if (kind === SYMBOL) return SYMBOL_VARIANT;
  if (kind === BIGINT) return BIGINT_VARIANT;
  if ((kind & (LIST | TYPED_ARRAY)) !== 0) return ARRAY_VARIANT;
  return kind === FUNCTION ? FUNCTION_VARIANT : OBJECT_VARIANT;
}

/** @type {(DebugValue, value) => void} @cold */
export function showValue(shown, tagged) {
  shown.tagged = tagged;
  shown.payload = isNumber(tagged) ? floatToBits(unboxNumber(tagged)) : tagged;
  shown.variant = isNumber(tagged) ? NUMBER_VARIANT : CONSTANT_VARIANT;
  if (!isCell(tagged)) return;
  shown.variant = getCellVariant(Cell(tagged).shape.kind);
  if (shown.variant === ROPE_VARIANT && peek(StringCell(tagged).data) !== 0) showFlatString(shown, tagged);
}

/** @type {(DebugValue, string) => void} @inline */
function showFlatString(shown, source) {
  shown.variant = STRING_VARIANT;
  shown.payload = shown + sizeOf(DebugValue);
  const count = min(source.length, MAX_SHOWN_UNITS);
  const end = encodeCodeUnits(peek(source.data), source.wide !== 0, 0, count, shown.payload);
  copy(end, count < source.length ? text("...") : text("\0\0\0"), 4);
}

/** @type {(DebugValue, f64) => void} @cold */
export function showNumber(shown, number) {
  showValue(shown, boxFloat(number));
}

/** @type {(DebugValue, bool) => void} @cold */
export function showBoolean(shown, truth) {
  showValue(shown, boxBoolean(truth));
}
