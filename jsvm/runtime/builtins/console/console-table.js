// The text of `console.table`. A column is an array of cells, which may have holes.

import { ARRAY, FUNCTION, OBJECT, STRING, append, isKind, math, newObject, ownFlags, ownKeys } from "jsvm:intrinsics";
import { repeatToLength } from "../../core/string/strings.js";
import {
  FIRST_COLUMN, KEYS, SECOND_COLUMN, VALUES, getRemainingPositions, isTableIterator, newTableIterator, yieldsPairs,
} from "../collections/hash-table.js";
import { getDisplayWidth, makeSpaces } from "./inspect-text.js";
import { inspectWithOptions } from "./inspect.js";

/** An object with more keys than this is only named in its cell. */
const MAX_KEYS_IN_CELL = 2;
const MAX_ITEMS_IN_CELL = 3;

/** `chosenKeys`, if it is given, lists the properties to show. @shared */
export function formatTable(data, chosenKeys) {
  if (KEYS in data) return formatEntries(newTableIterator(null, data, data[KEYS], data[VALUES]));
  if (isTableIterator(data)) return formatEntries(data);
  const rowKeys = ownKeys(data, STRING, true);
  const columnsByKey = newObject(null);
  const primitives = [];
  for (let row = 0; row in rowKeys; row++) {
    const item = data[rowKeys[row]];
    if (chosenKeys === undefined && !isKind(item, OBJECT)) {
      primitives[row] = formatCell(item);
      continue;
    }
    const keys = chosenKeys ?? ownKeys(item, STRING, true);
    for (let i = 0; i < keys.length; i++) {
      const key = `${keys[i]}`;
      (columnsByKey[key] ??= [])[row] = isKind(item, OBJECT) && ownFlags(item, key) >= 0 ? formatCell(item[key]) : "";
    }
  }
  const columns = [{ heading: "(index)", cells: rowKeys }];
  const headings = ownKeys(columnsByKey, STRING, true);
  for (let i = 0; i in headings; i++) append(columns, { heading: headings[i], cells: columnsByKey[headings[i]] });
  if (primitives.length > 0) append(columns, { heading: "Values", cells: primitives });
  return drawTable(columns, rowKeys.length);
}

function formatEntries(iterator) {
  const positions = getRemainingPositions(iterator);
  const indices = [];
  const firsts = [];
  const seconds = [];
  for (let i = 0; i in positions; i++) {
    append(indices, `${i}`);
    append(firsts, formatCell(iterator[FIRST_COLUMN][positions[i]]));
    if (yieldsPairs(iterator)) append(seconds, formatCell(iterator[SECOND_COLUMN][positions[i]]));
  }
  const columns = [{ heading: "(iteration index)", cells: indices }];
  if (yieldsPairs(iterator)) append(columns, { heading: "Key", cells: firsts });
  append(columns, { heading: "Values", cells: yieldsPairs(iterator) ? seconds : firsts });
  return drawTable(columns, positions.length);
}

function formatCell(value) {
  const isRecord = isKind(value, OBJECT) && !isKind(value, ARRAY | FUNCTION);
  const depth = isRecord && ownKeys(value, STRING, true).length > MAX_KEYS_IN_CELL ? -1 : 0;
  return inspectWithOptions(value, { depth, maxArrayLength: MAX_ITEMS_IN_CELL, breakLength: Infinity }, true);
}

/** @shared */
function drawTable(columns, rowCount) {
  let top = "┌";
  let divider = "├";
  let bottom = "└";
  const lines = [];
  for (let column = 0; column in columns; column++) {
    const { heading, cells } = columns[column];
    let width = getDisplayWidth(heading);
    for (let row = 0; row < rowCount; row++) width = math("max", width, getDisplayWidth(cells[row] ?? ""));
    for (let line = 0; line <= rowCount; line++) {
      const text = line === 0 ? heading : (cells[line - 1] ?? "");
      lines[line] = `${lines[line] ?? "│"} ${text}${makeSpaces(width - getDisplayWidth(text))} │`;
    }
    const rule = repeatToLength("─", width + 2);
    const isLast = column === columns.length - 1;
    top += rule + (isLast ? "┐" : "┬");
    divider += rule + (isLast ? "┤" : "┼");
    bottom += rule + (isLast ? "┘" : "┴");
  }
  let text = `${top}\n${lines[0]}\n${divider}\n`;
  for (let line = 1; line in lines; line++) text += `${lines[line]}\n`;
  return text + bottom;
}
