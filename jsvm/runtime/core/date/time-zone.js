// The offset of local time from UTC, cached over the C library's answers. Times and offsets are in milliseconds.
//
// The cache is direct-mapped, and each entry describes one period of six days. No time zone has two transitions within
// a week, so the offsets at a period's two ends tell whether it has one.

import { readZoneOffset } from "../host/local-time.js";

const PERIOD_BITS = 29;
const PERIOD_COUNT = 4096;
/** Makes every period's key positive, so that a zeroed entry matches none. */
const KEY_BIAS = 1 << 25;
/** More than any offset, so that a transition that affects a local time is within this distance of it. */
const MAX_OFFSET = 86400000;

class ZonePeriod {
  key = u32;
  /** The milliseconds from the start of the period at which `offsetAfter` takes effect. */
  transition = u32;
  offsetBefore = i32;
  offsetAfter = i32;
}

const ZONE_PERIODS = zeros(PERIOD_COUNT * sizeOf(ZonePeriod));

/** What to add to a time value to get local time. @type {(i64) => i64} @readonly @hot */
export function getUtcOffset(time) {
  const key = (time >> PERIOD_BITS) + KEY_BIAS;
  const period = ZonePeriod(ZONE_PERIODS + (key & (PERIOD_COUNT - 1)) * sizeOf(ZonePeriod));
  if (unlikely(period.key !== key)) loadZonePeriod(period, key);
  return select((time & ((1 << PERIOD_BITS) - 1)) < period.transition, period.offsetBefore, period.offsetAfter);
}

/** @type {(ZonePeriod, i64) => void} @cold */
function loadZonePeriod(period, key) {
  const start = (key - KEY_BIAS) << PERIOD_BITS;
  const before = readZoneOffset(start);
  const after = readZoneOffset(start + (1 << PERIOD_BITS));
  let transition = 0;
  for (let step = 1 << (PERIOD_BITS - 1); before !== after && step > 0; step >>= 1) {
    if (readZoneOffset(start + transition + step) === before) transition += step;
  }
  period.transition = transition + 1;
  period.offsetBefore = before;
  period.offsetAfter = after;
  period.key = key;
}

/**
 * What to subtract from a local time to get a time value. A local time that a transition repeats or skips takes the
 * offset from before the transition.
 * @type {(i64) => i64} @readonly
 */
export function getUtcOffsetOfLocalTime(time) {
  const before = getUtcOffset(time - MAX_OFFSET);
  const after = getUtcOffset(time + MAX_OFFSET);
  if (before === after || getUtcOffset(time - before) === before) return before;
  return getUtcOffset(time - after) === after ? after : before;
}
