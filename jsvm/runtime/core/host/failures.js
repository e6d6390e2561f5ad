// How a failed call reaches the host: as the thread's last error, and through the handler or on stderr.
// Nothing here needs the lock or the heap, so a module of pure functions carries only this.
//
// A failure is a block from `malloc` with two C strings: the text, and then the JSON.

import { INTERRUPT_ERROR, RANGE_ERROR, REFERENCE_ERROR, SYNTAX_ERROR, TYPE_ERROR } from "jsvm:intrinsics";
import { StaticErrorCell, StringCell } from "../cells.js";
import { STANDARD_ERROR, writeBytes } from "./output.js";
import { free, malloc, strlen } from "./platform.js";
import { ThreadState, findThreadState, resizeThreadState } from "./threads.js";
import { MAX_UTF8_BYTES_PER_UNIT, encodeCodeUnits } from "../string/utf8.js";

/** Replaces a failure when `malloc` fails. */
export const NO_MEMORY_FAILURE = text(
  'RangeError: Out of memory\0{"name":"RangeError","message":"Out of memory","stack":"RangeError: Out of memory"}',
);
const MAX_ESCAPE_BYTES = 6;
const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;

/** A spin lock, so that the handler and its context change together. */
const HANDLER_LOCK = zeros(8);
let errorHandler = ptr(0);
let errorContext = ptr(0);
let printsTraces = i64(0);

/** For a program that is run, and has no host to ask for the JSON. @type {() => void} @inline */
export function enablePrintedTraces() {
  printsTraces = 1;
}

/** @type {() => bool} @inline */
export function arePrintedTracesEnabled() {
  return printsTraces !== 0;
}

/** @type {() => void} @inline */
function lockErrorHandler() {
  while (compareExchange(HANDLER_LOCK, 0, 1) !== 0) continue;
}

/** For a forked child, in which the lock's owner may not exist. @type {() => void} @inline */
export function resetHandlerLock() {
  storeRelease(HANDLER_LOCK, 0);
}

/** @type {(ptr, ptr) => void} */
export function setErrorHandler(handler, context) {
  lockErrorHandler();
  errorHandler = handler;
  errorContext = context;
  storeRelease(HANDLER_LOCK, 0);
}

/** Returns and clears this thread's last error, or 0. @type {() => ptr} */
export function takeLastError() {
  const state = findThreadState();
  if (state === 0 || state.hasError === 0) return 0;
  state.hasError = 0;
  return state + sizeOf(ThreadState);
}

/** This thread's last error as JSON, or 0. @type {() => ptr} */
export function getLastErrorJson() {
  const state = findThreadState();
  return state === 0 || state.hasErrorJson === 0 ? 0 : getFailureJson(state + sizeOf(ThreadState));
}

/** @type {(ptr) => ptr} @inline */
function getFailureJson(failure) {
  return failure + strlen(failure) + 1;
}

/** @type {(ptr) => i64} @cold */
export function measureFailure(failure) {
  return getFailureJson(getFailureJson(failure)) - failure;
}

// Each `put` function writes at `end`, adds a NUL, and returns the address of that NUL.

/** @type {(ptr, ptr) => ptr} @cold */
function putText(end, source) {
  copy(end, source, strlen(source) + 1);
  return end + strlen(source);
}

/** `source` is flat, or 0. Reading its `data` would bring in the heap. @type {(ptr, string) => ptr} @cold */
function putString(end, source) {
  const data = source === 0 ? 0 : load(i64, source + offsetOf(StringCell, "data"));
  const stop = source === 0 ? end : encodeCodeUnits(data, source.wide !== 0, 0, source.length, end);
  store(u8, stop, 0, 0);
  return end + strlen(end);
}

/** `label`, then `source` up to `stop` or a NUL, escaped. @type {(ptr, ptr, ptr, ptr) => ptr} @cold */
function putEscaped(end, label, source, stop) {
  let cursor = putText(end, label);
  for (let at = source; at !== stop && load(u8, at) !== 0; at++) {
    const byte = load(u8, at);
    if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) {
      cursor = putText(cursor, text("\\u00"));
      store(u8, cursor++, 0, 0x30 + (byte >> 4));
      store(u8, cursor++, 0, load(u8, text("0123456789abcdef"), byte & 15));
    } else {
      store(u8, cursor++, 0, byte);
    }
  }
  store(u8, cursor, 0, 0);
  return cursor;
}

/** @type {(string) => i64} @inline */
function countUnits(source) {
  return source === 0 ? 0 : source.length;
}

/**
 * The failure whose text is "location: kind message". Without `members`, its JSON takes the name and the message from
 * that text. `trace` is the stack's lines. All but `kind` may be 0.
 * @type {(ptr, string, string, string, ptr) => ptr} @cold
 */
export function describeFailure(kind, message, location, members, trace) {
  const lines = trace === 0 ? text("") : trace;
  const unitCount = countUnits(message) + countUnits(location) + countUnits(members) + strlen(kind) + strlen(lines);
  const failure = malloc(unitCount * (MAX_UTF8_BYTES_PER_UNIT + 2 * MAX_ESCAPE_BYTES) + 80);
  if (failure === 0) return NO_MEMORY_FAILURE;
  const locationEnd = putString(failure, location);
  const body = putText(locationEnd, location === 0 ? text("") : text(": "));
  const bodyEnd = putString(putText(body, kind), message);
  let end = putText(putText(bodyEnd, printsTraces === 0 ? text("") : lines) + 1, text("{"));
  if (members === 0) {
    let colon = body;
    while (load(u8, colon) > COLON) colon++; // Past the letters of a name.
    const isNamed = load(u8, colon) === COLON && colon + 1 < bodyEnd;
    end = putEscaped(end, text('"name":"'), isNamed ? body : text("Error"), colon);
    end = putText(putEscaped(end, text('","message":"'), isNamed ? colon + 2 : body, bodyEnd), text('"'));
  }
  end = putEscaped(putString(end, members), text(',"stack":"'), body, bodyEnd);
  if (trace === 0 && location !== 0) end = putEscaped(end, text("\\n    at "), failure, locationEnd);
  putText(putEscaped(end, text(""), lines, 0), text('"}'));
  return failure;
}

/** @type {(i64) => ptr} @inline */
function getErrorPrefix(error) {
  if (error === INTERRUPT_ERROR) return text("InterruptError: ");
  if (error === TYPE_ERROR) return text("TypeError: ");
  if (error === RANGE_ERROR) return text("RangeError: ");
  if (error === REFERENCE_ERROR) return text("ReferenceError: ");
  return error === SYNTAX_ERROR ? text("SyntaxError: ") : text("URIError: ");
}

/** @type {(StaticErrorCell, ptr) => ptr} @cold */
export function describeStaticError(error, trace) {
  return describeFailure(getErrorPrefix(error.error), error.message, error.location, 0, trace);
}

/** @type {(ptr) => ptr} @cold */
export function copyFailure(failure) {
  const duplicate = malloc(measureFailure(failure));
  if (duplicate === 0) return NO_MEMORY_FAILURE;
  copy(duplicate, failure, measureFailure(failure));
  return duplicate;
}

/** @type {(ptr) => void} @cold */
function storeLastError(failure) {
  const state = resizeThreadState(measureFailure(failure));
  if (state === 0) return;
  copy(state + sizeOf(ThreadState), failure, measureFailure(failure));
  state.hasError = 1;
  state.hasErrorJson = 1;
}

/** @type {(ptr) => void} @inline */
export function freeFailure(failure) {
  if (failure !== NO_MEMORY_FAILURE) free(failure);
}

/** Tells the host, and frees the failure. @type {(ptr) => void} @cold */
export function reportFailure(failure) {
  deliverFailure(failure);
  freeFailure(failure);
}

/** The handler may call back in, and fail again. @type {(ptr) => void} @cold */
export function deliverFailure(failure) {
  lockErrorHandler();
  const handler = errorHandler;
  const context = errorContext;
  storeRelease(HANDLER_LOCK, 0);
  if (handler !== 0) {
    storeLastError(failure);
    callPointer("(ptr, ptr) => void", handler, failure, context);
  } else {
    writeBytes(STANDARD_ERROR, failure, strlen(failure));
    writeBytes(STANDARD_ERROR, text("\n"), 1);
  }
  storeLastError(failure);
}
