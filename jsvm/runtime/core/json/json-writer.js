// The fast path of JSON.stringify, which reads plain data directly from shapes and elements. It bails out, having
// modified only the builder, on any value that could run user code or throw; json-stringify.js then restarts.

import { ARRAY, ENUMERABLE, FALSE_BITS, IS_BUILTIN, IS_PROXY, PLAIN, STRING, TRUE_BITS } from "jsvm:intrinsics";
import { ArrayCell, Cell, ObjectCell, Shape, StringCell } from "../cells.js";
import { readDenseElement } from "../object/elements.js";
import { mixBits } from "../hashing.js";
import { appendJsonString } from "./json-text.js";
import { isStringKey } from "../object/keys.js";
import { appendNumber } from "../number/number-format.js";
import { findProperty, getPropertyAt, readSlot } from "../object/shapes.js";
import { appendCodeUnit, appendString, appendWord } from "../string/string-builder.js";
import { isCell, isInteger, isNumber, unboxNumber } from "../values.js";

/** Bounds stack use, and makes a cyclic structure bail out. */
const MAX_PLAIN_DEPTH = 48;
const PLAIN_SHAPE_COUNT = 16;

/** PLAIN_SHAPE_COUNT shapes follow, which are known to be those of plain data. */
class JsonWriter {
  builder = StringCell;
  gap = StringCell;
  wrapperKey = value;
}

/**
 * Returns false on a bailout. `wrapperKey` is the private key of objects that wrap primitives.
 * @type {(string, value, string, value) => bool}
 */
export function appendPlainJson(builder, content, gap, wrapperKey) {
  const writer = JsonWriter(stackSlot(sizeOf(JsonWriter) + PLAIN_SHAPE_COUNT * 8));
  fill(writer + sizeOf(JsonWriter), 0, PLAIN_SHAPE_COUNT * 8);
  writer.builder = builder;
  writer.gap = gap;
  writer.wrapperKey = wrapperKey;
  return writeJsonValue(writer, content, 0);
}

/** @type {(JsonWriter, value, i64) => bool} @inline */
function writeJsonValue(writer, content, depth) {
  if (isCell(content)) return writeJsonCell(writer, content, depth);
  if (isNumber(content) && unboxNumber(content) - unboxNumber(content) === 0) appendNumber(writer.builder, content);
  else appendString(writer.builder, content === TRUE_BITS ? "true" : content === FALSE_BITS ? "false" : "null");
  return content !== hole;
}

/** @type {(JsonWriter, value, i64) => bool} */
function writeJsonCell(writer, content, depth) {
  const shape = Cell(content).shape;
  if (shape.kind === STRING) {
    appendJsonString(writer.builder, content);
    return true;
  }
  const known = writer + sizeOf(JsonWriter) + (mixBits(shape) & (PLAIN_SHAPE_COUNT - 1)) * 8;
  if (depth === MAX_PLAIN_DEPTH || (load(i64, known) !== shape && !isPlainJsonShape(writer, shape))) return false;
  store(i64, known, 0, shape);
  return shape.kind === ARRAY ? writeJsonArray(writer, content, depth) : writeJsonObject(writer, content, depth);
}

/** @type {(JsonWriter, Shape) => bool} */
function isPlainJsonShape(writer, shape) {
  if ((shape.kind & (PLAIN | ARRAY)) === 0 || (shape.flags & IS_BUILTIN) !== 0) return false;
  if (findProperty(shape, writer.wrapperKey) !== 0) return false;
  for (let link = shape; findProperty(link, "toJSON") === 0; link = Cell(link.prototype).shape) {
    if (link.prototype === null) return (link.flags & IS_PROXY) === 0; // No proxy has a prototype of its own.
  }
  return false;
}

/**
 * Writes `punctuator`, followed by a line break and indentation if `gap` is not empty.
 * @type {(JsonWriter, i64, i64) => void} @inline
 */
function writeJsonPunctuator(writer, punctuator, depth) {
  appendWord(writer.builder, punctuator, 1);
  if (writer.gap.length !== 0) startJsonLine(writer, depth);
}

/** @type {(JsonWriter, i64, i64) => void} @inline */
function closeJsonContainer(writer, punctuator, depth) {
  if (writer.gap.length !== 0) startJsonLine(writer, depth);
  appendCodeUnit(writer.builder, punctuator);
}

/** @type {(JsonWriter, i64) => void} */
function startJsonLine(writer, depth) {
  appendCodeUnit(writer.builder, char("\n"));
  for (let i = 0; i < depth; i++) appendString(writer.builder, writer.gap);
}

/** @type {(JsonWriter, ArrayCell, i64) => bool} */
function writeJsonArray(writer, array, depth) {
  if (array.used !== array.length) return false;
  for (let i = 0; i < array.used; i++) {
    writeJsonPunctuator(writer, i === 0 ? char("[") : char(","), depth + 1);
    if (!writeJsonValue(writer, readDenseElement(array, i), depth + 1)) return false;
  }
  if (array.used === 0) appendString(writer.builder, "[]");
  else closeJsonContainer(writer, char("]"), depth);
  return true;
}

/** @type {(JsonWriter, ObjectCell, i64) => bool} */
function writeJsonObject(writer, object, depth) {
  const shape = object.shape;
  if (shape.indexedCount !== 0) return false;
  let punctuator = char("{");
  for (let i = 0; i < shape.count; i++) {
    const property = getPropertyAt(shape, i);
    // Index keys would have to be sorted before the others.
    if (isInteger(property.key)) return false;
    if (!isStringKey(property.key) || (property.flags & ENUMERABLE) === 0) continue;
    const content = readSlot(object, property);
    if (content === hole || content === undefined) continue;
    writeJsonPunctuator(writer, punctuator, depth + 1);
    punctuator = char(",");
    appendJsonString(writer.builder, property.key);
    appendCodeUnit(writer.builder, char(":"));
    if (writer.gap.length !== 0) appendCodeUnit(writer.builder, char(" "));
    if (!writeJsonValue(writer, content, depth + 1)) return false;
  }
  if (punctuator === char("{")) appendString(writer.builder, "{}");
  else closeJsonContainer(writer, char("}"), depth);
  return true;
}
