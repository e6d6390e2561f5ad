// The source text of functions. The compiler emits a table for the functions that can reach `toString`.

import { Cell } from "../cells.js";
import { sliceString } from "./strings.js";

/** A function's text is a range of `text`, which it shares with the functions around it and inside it. */
export class FunctionSource {
  classId = i64;
  text = string;
  start = i64;
  end = i64;
}

/** Empty unless `callee` is in `table`, which is sorted by class. @type {(value, ptr, i64) => string} @allocates */
export function findFunctionSource(callee, table, count) {
  const classId = Cell(callee).shape.classId;
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    const entry = FunctionSource(table + middle * sizeOf(FunctionSource));
    if (entry.classId === classId) return sliceString(entry.text, entry.start, entry.end);
    if (entry.classId < classId) low = middle + 1;
    else high = middle;
  }
  return "";
}
