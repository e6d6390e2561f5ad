// The standard streams, the clock and entropy. Output goes through stdio, so it keeps its order with the host's.

import { getCurrentThread, fflush, fwrite, readClockMilliseconds, getStandardFile } from "./platform.js";
import { splitsSurrogatePair } from "../string/surrogates.js";
import { MAX_UTF8_BYTES_PER_UNIT, encodeUtf8 } from "../string/utf8.js";

export const STANDARD_OUTPUT = 1;
export const STANDARD_ERROR = 2;
const UNITS_PER_WRITE = 512;

let clockOrigin = f64(0.0);
/** The function that discards the random generator's state, or 0 until it has been seeded. */
let forkHook = ptr(0);
/** A function that replaces stdio, or 0. */
let outputHook = ptr(0);

/** @type {(ptr) => void} @inline */
export function setOutputHook(hook) {
  outputHook = hook;
}

/** @type {() => void} */
export function flushOutput() {
  fflush(getStandardFile(STANDARD_OUTPUT));
}

/** @type {(i64, ptr, i64) => void} */
export function writeBytes(stream, bytes, length) {
  if (outputHook !== 0) {
    callPointer("(i64, ptr, i64) => void", outputHook, stream, bytes, length);
    return;
  }
  if (stream === STANDARD_ERROR) flushOutput(); // The two streams may share a file.
  fwrite(bytes, 1, length, getStandardFile(stream));
}

/** @type {(i64, string) => void} */
export function writeString(stream, source) {
  const buffer = stackSlot(UNITS_PER_WRITE * MAX_UTF8_BYTES_PER_UNIT);
  let start = 0;
  while (start < source.length) {
    let end = min(start + UNITS_PER_WRITE, source.length);
    if (splitsSurrogatePair(source, end)) end--;
    writeBytes(stream, buffer, encodeUtf8(source, start, end, buffer) - buffer);
    start = end;
  }
}

/** Counts from just before its first call, so that a double keeps the clock's precision. @type {() => f64} */
export function getMonotonicMilliseconds() {
  if (clockOrigin === 0.0) clockOrigin = readClockMilliseconds();
  return readClockMilliseconds() - clockOrigin;
}

/** @type {() => void} @inline */
export function runForkHook() {
  if (forkHook !== 0) callPointer("() => void", forkHook);
}

/** From the clock and the thread's identity, so not for secrets. A forked child calls `reset`. @type {(ptr) => i64} */
export function createRandomSeed(reset) {
  forkHook = reset;
  return floatToBits(readClockMilliseconds()) ^ (getCurrentThread() * 0x9e3779b97f4a7c15n);
}
