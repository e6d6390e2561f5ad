// Accessors of symbols and static errors, for the built-ins.

import { StaticErrorCell, SYMBOL_SHAPE, SymbolCell } from "../cells.js";
import { allocate } from "../gc/heap.js";

/** `description` is a string or undefined. @type {(value) => symbol} */
export function allocateSymbol(description) {
  const cell = SymbolCell(allocate(sizeOf(SymbolCell)));
  cell.shape = SYMBOL_SHAPE;
  cell.description = description;
  return cell;
}

/** @type {(symbol) => bool} @inline @pure */
export function hasSymbolDescription(cell) {
  return cell.description !== undefined;
}

/** @type {(symbol) => string} @inline @pure */
export function getSymbolDescription(cell) {
  return cell.description === undefined ? "" : cell.description;
}

/** @type {(StaticErrorCell) => i64} @inline @pure */
export function getStaticErrorType(staticError) {
  return staticError.error;
}

/** @type {(StaticErrorCell) => string} @inline @pure */
export function getStaticErrorMessage(staticError) {
  return staticError.message;
}
