// The JavaScript frames that the latest exception has passed through. Compiled code records them on its exceptional
// edges (see jsvm/opt/late/stack_traces.py), so nothing is done until something is thrown.

import { getLastCallSerial } from "./boundary.js";
import { malloc, strlen } from "./platform.js";

/** A line of a function, in a table that the compiler writes. The other fields are offsets from this record. */
class SourceFrame {
  line = i32;
  /** To the C string "name (file:". */
  prefix = i32;
  /** To the frame that this one was inlined into, or 0. */
  caller = i32;
}

// A site is the address of a SourceFrame, with these flags in its low bits.
/** The exception is a static error that starts here, even if it was also the last to be thrown. */
export const ORIGIN_SITE = 1;
/** A `throw` statement. If it rethrows, the trace already has its function. */
export const THROW_SITE = 2;

const MAX_TRACE_FRAMES = 32;
const TRACE = zeros(MAX_TRACE_FRAMES * 8);
let traceLength = i64(0);
/** A root, so that no other exception gets its address. */
let tracedException = value(0);
let tracedCallSerial = i64(0);

/** @type {(value, ptr) => void} @cold */
export function recordFrame(exception, site) {
  if (exception !== tracedException || tracedCallSerial !== getLastCallSerial() || (site & ORIGIN_SITE) !== 0) {
    tracedException = exception;
    tracedCallSerial = getLastCallSerial();
    traceLength = 0;
  } else if ((site & THROW_SITE) !== 0) {
    return;
  }
  let frame = SourceFrame(site & ~(ORIGIN_SITE | THROW_SITE));
  while (traceLength < MAX_TRACE_FRAMES) {
    store(i64, TRACE, traceLength++, frame);
    if (frame.caller === 0) return;
    frame = SourceFrame(frame + frame.caller);
  }
}

/** @type {(value) => i64} @inline */
export function countTracedFrames(exception) {
  return exception === tracedException ? traceLength : 0;
}

/** A line for each frame, each after a newline, as a C string to free; or 0. @type {(value) => ptr} @cold */
export function formatTrace(exception) {
  const count = countTracedFrames(exception);
  let size = 1;
  for (let i = 0; i < count; i++) size += strlen(load(i64, TRACE, i) + SourceFrame(load(i64, TRACE, i)).prefix) + 20;
  const lines = count === 0 ? 0 : malloc(size);
  if (lines === 0) return 0;
  let end = lines;
  for (let i = 0; i < count; i++) {
    const frame = SourceFrame(load(i64, TRACE, i));
    const length = strlen(frame + frame.prefix);
    copy(end, text("\n    at "), 8);
    copy(end + 8, frame + frame.prefix, length);
    end += 8 + length;
    for (let rest = frame.line; rest > 0; rest /= 10) end++;
    let digit = end;
    for (let rest = frame.line; rest > 0; rest /= 10) store(u8, --digit, 0, 0x30 + (rest % 10));
    store(u8, end++, 0, 0x29);
  }
  store(u8, end, 0, 0);
  return lines;
}
