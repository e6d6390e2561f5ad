// console and performance. A call with one string reaches nothing but `writeString`.

import { ARRAY, OBJECT, STRING, forward, isKind, math, newObject, toString, trap, typeError } from "jsvm:intrinsics";
import { appendArguments, formatArgument, formatArguments } from "./console-format.js";
import { formatTable } from "./console-table.js";
import { numberToFixed } from "../../core/number/number-format.js";
import { STANDARD_ERROR, STANDARD_OUTPUT, getMonotonicMilliseconds, writeString } from "../../core/host/output.js";
import { indexOfString } from "../../core/string/string-search.js";
import { indentLines, makeSpaces } from "./inspect-text.js";
import { inspectWithOptions } from "./inspect.js";
import { Symbol } from "../object/symbol.js";

// Each is undefined until it is needed, so that its type shows whether a program needs it at all.
let groupDepth = undefined;
let counts = undefined;
let timers = undefined;

export const console = {
  // `log` and `error` are cloned for each call site, where they fold to one branch and allocate nothing.
  /** @length 0 @inline */
  log(first) {
    if (arguments.length === 1) writeLine(STANDARD_OUTPUT, formatArgument(first));
    else if (isFormat(first)) forward(printFormatted, STANDARD_OUTPUT);
    else forward(printUnformatted, STANDARD_OUTPUT);
  },

  /** @length 0 @inline */
  error(first) {
    if (arguments.length === 1) writeLine(STANDARD_ERROR, formatArgument(first));
    else if (isFormat(first)) forward(printFormatted, STANDARD_ERROR);
    else forward(printUnformatted, STANDARD_ERROR);
  },

  /** @length 0 */
  info(first, ...rest) {
    printArguments(STANDARD_OUTPUT, arguments.length, first, rest);
  },

  /** @length 0 */
  debug(first, ...rest) {
    printArguments(STANDARD_OUTPUT, arguments.length, first, rest);
  },

  /** @length 0 */
  dirxml(first, ...rest) {
    printArguments(STANDARD_OUTPUT, arguments.length, first, rest);
  },

  /** @length 0 */
  warn(first, ...rest) {
    printArguments(STANDARD_ERROR, arguments.length, first, rest);
  },

  /** @length 0 */
  assert(condition, first, ...rest) {
    if (condition) return;
    let text = "Assertion failed";
    if (isKind(first, STRING)) text = formatArguments(`${text}: ${first}`, rest);
    else if (arguments.length > 1) text = appendArguments(`${text} ${formatArgument(first)}`, rest, 0);
    writeLine(STANDARD_ERROR, text);
  },

  /** @length 0 */
  dir(value, options) {
    writeLine(STANDARD_OUTPUT, inspectWithOptions(value, options, false));
  },

  /** @length 0 */
  group(first, ...rest) {
    openGroup(arguments.length, first, rest);
  },

  /** @length 0 */
  groupCollapsed(first, ...rest) {
    openGroup(arguments.length, first, rest);
  },

  groupEnd() {
    if (groupDepth > 0) groupDepth--;
  },

  count(label = "default") {
    const key = toString(label);
    counts ??= newObject(null);
    counts[key] = (counts[key] ?? 0) + 1;
    writeLine(STANDARD_OUTPUT, `${key}: ${counts[key]}`);
  },

  countReset(label = "default") {
    const key = toString(label);
    if (counts?.[key] === undefined) warn(`Count for '${key}' does not exist`);
    else counts[key] = undefined;
  },

  time(label = "default") {
    const key = toString(label);
    timers ??= newObject(null);
    if (timers[key] === undefined) timers[key] = getMonotonicMilliseconds();
    else warn(`Label '${key}' already exists for console.time()`);
  },

  timeLog(label = "default", ...rest) {
    reportTimer(toString(label), rest, "timeLog");
  },

  timeEnd(label = "default") {
    const key = toString(label);
    if (reportTimer(key, [], "timeEnd")) timers[key] = undefined;
  },

  // These act only on a terminal or in a debugger.
  clear() {},
  profile() {},
  profileEnd() {},
  timeStamp() {},

  /** There are no frames to list. @length 0 */
  trace(first, ...rest) {
    const message = arguments.length === 0 ? "" : formatArguments(first, rest);
    writeLine(STANDARD_ERROR, message === "" ? "Trace" : `Trace: ${message}`);
  },

  /** @length 0 */
  table(data, keys) {
    if (keys !== undefined && !isKind(keys, ARRAY)) throw typeError('The "properties" argument must be an array');
    const isTabular = isKind(data, OBJECT) && typeof data !== "function";
    writeLine(STANDARD_OUTPUT, isTabular ? formatTable(data, keys) : formatArgument(data));
  },

  /** @length 1 */
  context() {
    return console;
  },

  /** A task only labels stack traces in a debugger. */
  createTask() {
    return { run: (callback) => callback() };
  },

  /** @length 1 */
  Console() {
    trap("console.Console");
  },

  [Symbol.toStringTag]: "console",
};

export const performance = {
  now() {
    return getMonotonicMilliseconds();
  },

  [Symbol.toStringTag]: "Performance",
};

/** @inline */
function isFormat(first) {
  return isKind(first, STRING) && indexOfString(first, "%", 0) >= 0;
}

/** `this` is the stream. @shared */
function printUnformatted() {
  let text = "";
  for (let i = 0; i < arguments.length; i++) text += (i > 0 ? " " : "") + formatArgument(arguments[i]);
  writeLine(this, text);
}

/** `this` is the stream. @shared */
function printFormatted(first, ...rest) {
  writeLine(this, formatArguments(first, rest));
}

/** @shared */
function printArguments(stream, count, first, rest) {
  if (count > 1) writeLine(stream, formatArguments(first, rest));
  else writeLine(stream, count === 0 ? "" : formatArgument(first));
}

function writeLine(stream, text) {
  writeString(stream, groupDepth === undefined ? text : indentForGroups(text));
  writeString(stream, "\n");
}

function indentForGroups(text) {
  const indentation = makeSpaces(2 * groupDepth);
  return indentation + indentLines(text, indentation);
}

function openGroup(count, first, rest) {
  if (count > 0) printArguments(STANDARD_OUTPUT, count, first, rest);
  groupDepth = (groupDepth ?? 0) + 1;
}

function warn(message) {
  writeLine(STANDARD_ERROR, `Warning: ${message}`);
}

/** Prints the elapsed time of the timer `label`. Returns false if there is no such timer. */
function reportTimer(label, values, method) {
  const start = timers?.[label];
  if (start === undefined) {
    warn(`No such label '${label}' for console.${method}()`);
    return false;
  }
  const elapsed = formatDuration(getMonotonicMilliseconds() - start);
  writeLine(STANDARD_OUTPUT, appendArguments(`${label}: ${elapsed}`, values, 0));
  return true;
}

function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${math("round", milliseconds * 1000) / 1000}ms`;
  const seconds = milliseconds / 1000;
  if (seconds < 60) return `${numberToFixed(seconds, 3)}s`;
  const minutes = math("floor", seconds / 60);
  const tail = (seconds % 60 < 10 ? "0" : "") + numberToFixed(seconds % 60, 3);
  if (minutes < 60) return `${minutes}:${tail} (m:ss.mmm)`;
  return `${math("floor", minutes / 60)}:${minutes % 60 < 10 ? "0" : ""}${minutes % 60}:${tail} (h:mm:ss.mmm)`;
}
