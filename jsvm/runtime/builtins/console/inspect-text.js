// How the console shows primitives and keys, and how it lays out the entries of an object in lines and columns.

import { BIGINT, NUMBER, STRING, SYMBOL, append, isKind, math, toString } from "jsvm:intrinsics";
import { appendCodePoint, appendString, finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { codePointAt, indexOfString } from "../../core/string/string-search.js";
import { charCodeAt, repeatToLength, sliceString } from "../../core/string/strings.js";
import { describeSymbol } from "../object/symbol.js";

export const MAX_ITEMS = 100;
export const HEX_DIGITS = "0123456789abcdef";
const MAX_CHARACTERS = 10000;
const LINE_WIDTH = 80;
/** The maximum width of an object on one line, which allows for its closing bracket and a preceding key. */
const SHARED_LINE_WIDTH = 68;
const MIN_SPLIT_LENGTH = 17;
const MAX_COLUMNS = 12;
/** The width of ", ". */
const GAP = 2;

/** Pairs of first and last code points that take no column of a terminal, and that take two. */
const ZERO_WIDTH = [
  0x0, 0x1f, 0x7f, 0x9f, 0x300, 0x36f, 0x200b, 0x200f, 0x20d0, 0x20f0, 0x3099, 0x309a, 0xfe00, 0xfe0f, 0xfe20, 0xfe2f,
];
const DOUBLE_WIDTH = [
  0x1100, 0x115f, 0x231a, 0x231b, 0x2329, 0x232a, 0x23e9, 0x23ec, 0x23f0, 0x23f0, 0x23f3, 0x23f3, 0x25fd, 0x25fe,
  0x2614, 0x2615, 0x2648, 0x2653, 0x267f, 0x267f, 0x2693, 0x2693, 0x26a1, 0x26a1, 0x26aa, 0x26ab, 0x26bd, 0x26be,
  0x26c4, 0x26c5, 0x26ce, 0x26ce, 0x26d4, 0x26d4, 0x26ea, 0x26ea, 0x26f2, 0x26f3, 0x26f5, 0x26f5, 0x26fa, 0x26fa,
  0x26fd, 0x26fd, 0x2705, 0x2705, 0x270a, 0x270b, 0x2728, 0x2728, 0x274c, 0x274c, 0x274e, 0x274e, 0x2753, 0x2755,
  0x2757, 0x2757, 0x2795, 0x2797, 0x27b0, 0x27b0, 0x27bf, 0x27bf, 0x2b1b, 0x2b1c, 0x2b50, 0x2b50, 0x2b55, 0x2b55,
  0x2e80, 0x303e, 0x3041, 0xa4c6, 0xac00, 0xd7a3, 0xf900, 0xfaff, 0xfe30, 0xfe6b, 0xff01, 0xff60, 0xffe0, 0xffe6,
  0x1f1e6, 0x1f265, 0x1f300, 0x1f64f, 0x1f680, 0x1f6c5, 0x1f7e0, 0x1f7eb, 0x1f90c, 0x1faff, 0x20000, 0x3fffd,
];

export function containsText(text, part) {
  return indexOfString(text, part, 0) >= 0;
}

export function makeSpaces(count) {
  return count > 0 ? repeatToLength(" ", count) : "";
}

export function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Puts `indentation` after each line break. @shared */
export function indentLines(text, indentation) {
  let result = "";
  let start = 0;
  for (let end = indexOfString(text, "\n", 0); end >= 0; end = indexOfString(text, "\n", start)) {
    result += sliceString(text, start, end + 1) + indentation;
    start = end + 1;
  }
  return result + sliceString(text, start, text.length);
}

export function formatHexByte(byte, digits) {
  return digits[byte >> 4] + digits[byte & 15];
}

/** Formats a primitive. A string is not quoted. */
export function formatPrimitive(value) {
  if (isKind(value, STRING)) return value;
  if (isKind(value, NUMBER)) return value === 0 && 1 / value < 0 ? "-0" : toString(value);
  if (isKind(value, BIGINT)) return `${value}n`;
  return isKind(value, SYMBOL) ? describeSymbol(value) : toString(value);
}

export function inspectPrimitive(value, indentation) {
  return isKind(value, STRING) ? inspectString(value, indentation) : formatPrimitive(value);
}

/** Quotes `string`. If it is too long for its line, it is split after each line break. @shared */
function inspectString(string, indentation) {
  const length = math("min", string.length, MAX_CHARACTERS);
  const splits = length >= MIN_SPLIT_LENGTH && length > LINE_WIDTH - indentation - 4;
  let text = "";
  let start = 0;
  for (let end = 1; splits && end < length; end++) {
    if (string[end - 1] !== "\n") continue;
    text += `${quoteString(sliceString(string, start, end))} +\n${makeSpaces(indentation + 2)}`;
    start = end;
  }
  text += quoteString(sliceString(string, start, length));
  return length < string.length ? `${text}... ${formatCount(string.length - length, "more character")}` : text;
}

/** @shared */
function quoteString(string) {
  let mark = "'";
  if (containsText(string, "'")) {
    if (!containsText(string, '"')) mark = '"';
    else if (!containsText(string, "`") && !containsText(string, "${")) mark = "`";
  }
  return mark + escapeString(string, mark === "'") + mark;
}

/** @shared */
function escapeString(string, escapesQuotes) {
  const text = newBuilder();
  for (let i = 0; i < string.length; i++) {
    const code = codePointAt(string, i);
    const named = indexOfString("\b\t\n\f\r\\'", string[i], 0);
    if (named >= 0 && (escapesQuotes || string[i] !== "'")) {
      appendString(text, `\\${"btnfr\\'"[named]}`);
    } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      appendString(text, `\\x${formatHexByte(code, "0123456789ABCDEF")}`);
    } else if (code >= 0xd800 && code < 0xe000) {
      appendString(text, `\\u${formatHexByte(code >> 8, HEX_DIGITS)}${formatHexByte(code & 0xff, HEX_DIGITS)}`);
    } else {
      appendCodePoint(text, code);
      if (code > 0xffff) i++;
    }
  }
  return finishBuilder(text);
}

export function formatKey(key) {
  if (isKind(key, SYMBOL)) return escapeString(formatPrimitive(key), true);
  if (key === "__proto__") return "['__proto__']";
  return isPlainName(key) ? key : quoteString(key);
}

/** @shared */
function isPlainName(key) {
  for (let i = 0; i < key.length; i++) {
    const code = charCodeAt(key, i);
    const isLetter = ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || code === 0x5f;
    if (!isLetter && (i === 0 || code < 0x30 || code > 0x39)) return false;
  }
  return key !== "";
}

/** `base` is any text that goes before the opening. With `mayShareLine`, entries that fit go on one line. @shared */
export function encloseEntries(base, opening, entries, closing, indentation, mayShareLine) {
  const head = base === "" ? opening : `${base} ${opening}`;
  if (mayShareLine) {
    const line = joinTexts(entries, ", ");
    const fits = indentation + base.length + opening.length + line.length <= SHARED_LINE_WIDTH;
    if (fits && !containsText(line, "\n") && !containsText(base, "\n")) return `${head} ${line} ${closing}`;
  }
  const newLine = `\n${makeSpaces(indentation)}`;
  return `${head}${newLine}  ${joinTexts(entries, `,${newLine}  `)}${newLine}${closing}`;
}

/** @shared */
function joinTexts(texts, separator) {
  const text = newBuilder();
  for (let i = 0; i in texts; i++) {
    if (i > 0) appendString(text, separator);
    appendString(text, texts[i]);
  }
  return finishBuilder(text);
}

/** Rows of aligned columns, or `entries` itself if they are too wide or too uneven for that. @shared */
export function arrangeInColumns(entries, indentation, alignsRight, maxItems) {
  // An entry past the limit says how many are left out, and gets a row to itself.
  const count = entries.length > maxItems ? entries.length - 1 : entries.length;
  const widths = [];
  for (let i = 0; i < count; i++) append(widths, getDisplayWidth(entries[i]));
  const columns = chooseColumnCount(widths, entries.length, indentation);
  if (columns <= 1) return entries;
  const rows = [];
  for (let column = 0; column < columns; column++) {
    let widest = 0;
    for (let i = column; i < count; i += columns) widest = math("max", widest, widths[i]);
    for (let i = column, row = 0; i < count; i += columns, row++) {
      const padding = makeSpaces(widest - widths[i]);
      let cell = alignsRight ? padding + entries[i] : entries[i];
      if (column < columns - 1 && i < count - 1) cell += alignsRight ? ", " : `, ${padding}`;
      rows[row] = column === 0 ? cell : rows[row] + cell;
    }
  }
  if (count < entries.length) append(rows, entries[count]);
  return rows;
}

/** Aims at a square block, taking a character to be 2.5 times as tall as it is wide. */
function chooseColumnCount(widths, entryCount, indentation) {
  let total = 0;
  let cell = 0;
  for (let i = 0; i in widths; i++) {
    total += widths[i] + GAP;
    cell = math("max", cell, widths[i] + GAP);
  }
  const available = LINE_WIDTH - indentation;
  if (cell * 3 >= available || (total / cell <= 5 && cell > 6 + GAP)) return 1;
  const typical = math("max", cell - 3 - math("sqrt", cell - total / entryCount), 1);
  const square = math("round", math("sqrt", 2.5 * typical * widths.length) / typical);
  return math("min", math("min", square, math("floor", available / cell)), MAX_COLUMNS);
}

export function getDisplayWidth(text) {
  let width = 0;
  for (let i = 0; i < text.length; i++) {
    const code = codePointAt(text, i);
    if (code > 0xffff) i++;
    if (!isInRanges(code, ZERO_WIDTH)) width += isInRanges(code, DOUBLE_WIDTH) ? 2 : 1;
  }
  return width;
}

/** @shared */
function isInRanges(code, ranges) {
  for (let i = 0; i < ranges.length && code >= ranges[i]; i += 2) {
    if (code <= ranges[i + 1]) return true;
  }
  return false;
}
