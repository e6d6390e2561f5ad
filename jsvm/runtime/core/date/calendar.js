// The proleptic Gregorian calendar: between time values (milliseconds since 1970) and their fields.
//
// The conversions count years from March, which puts the leap day last, and from an epoch before any valid time, which
// keeps every division unsigned.

import { getUtcOffset, getUtcOffsetOfLocalTime } from "./time-zone.js";

// The indices of a date's fields, in the order of the Date constructor's parameters.
export const YEAR = 0;
export const MONTH = 1;
export const DAY = 2;
export const HOURS = 3;
export const MINUTES = 4;
export const SECONDS = 5;
export const MILLISECONDS = 6;
export const WEEKDAY = 7;

export const MS_PER_MINUTE = 60000;
const MS_PER_HOUR = 3600000;
const MS_PER_DAY = 86400000;
const MAX_TIME = 8.64e15;
/** As in V8, a year or month past these is invalid even if the day would bring the date back in range. */
const MAX_YEAR = 1e6;
const MAX_MONTH = 1e7;

const DAYS_PER_400_YEARS = 146097;
const DAYS_PER_4_YEARS = 1461;
/** The internal epoch is 1 March of this many years before year 0. It is a Wednesday. */
const EPOCH_YEARS = 2000000;
const EPOCH_WEEKDAY = 3;
const DAYS_FROM_EPOCH_TO_1970 = (EPOCH_YEARS / 400) * DAYS_PER_400_YEARS + 719468;

/** One field of `time`. A constant `field` leaves a few multiplications. @type {(i64, i64) => i64} @inline */
function extractDateField(time, field) {
  const elapsed = time + DAYS_FROM_EPOCH_TO_1970 * MS_PER_DAY;
  if (field === MILLISECONDS) return urem(elapsed, 1000);
  if (field === SECONDS) return urem(udiv(elapsed, 1000), 60);
  if (field === MINUTES) return urem(udiv(elapsed, MS_PER_MINUTE), 60);
  if (field === HOURS) return urem(udiv(elapsed, MS_PER_HOUR), 24);
  const days = udiv(elapsed, MS_PER_DAY);
  if (field === WEEKDAY) return urem(days + EPOCH_WEEKDAY, 7);

  // In quarter days, centuries and years have whole lengths.
  const quarters = 4 * days + 3;
  const quartersInCentury = urem(quarters, DAYS_PER_400_YEARS) | 3;
  const dayOfYear = urem(quartersInCentury, DAYS_PER_4_YEARS) >>> 2;
  const monthsSinceMarch = udiv(5 * dayOfYear + 2, 153);
  if (field === DAY) return dayOfYear - countDaysSinceMarch(monthsSinceMarch) + 1;
  const isNextYear = i64(monthsSinceMarch >= 10);
  if (field === MONTH) return monthsSinceMarch + 2 - 12 * isNextYear;
  const year = 100 * udiv(quarters, DAYS_PER_400_YEARS) + udiv(quartersInCentury, DAYS_PER_4_YEARS);
  return year + isNextYear - EPOCH_YEARS;
}

/** The days in the first `months` months from March. @type {(i64) => i64} @inline @pure */
function countDaysSinceMarch(months) {
  return udiv(153 * months + 2, 5);
}

/** Stores each field of `time` in `fields`, by its index. @type {(i64, ptr) => void} */
export function splitTime(time, fields) {
  store(i64, fields, YEAR, extractDateField(time, YEAR));
  store(i64, fields, MONTH, extractDateField(time, MONTH));
  store(i64, fields, DAY, extractDateField(time, DAY));
  store(i64, fields, HOURS, extractDateField(time, HOURS));
  store(i64, fields, MINUTES, extractDateField(time, MINUTES));
  store(i64, fields, SECONDS, extractDateField(time, SECONDS));
  store(i64, fields, MILLISECONDS, extractDateField(time, MILLISECONDS));
  store(i64, fields, WEEKDAY, extractDateField(time, WEEKDAY));
}

/** A field of a valid time value, in local time or in UTC. @type {(f64, bool, i64) => i64} @inline @readonly */
export function readDateField(time, isLocal, field) {
  return extractDateField(isLocal ? i64(time) + getUtcOffset(i64(time)) : i64(time), field);
}

/** The standard's MakeDay. `month` and `day` may be out of range. @type {(f64, f64, f64) => f64} @pure */
function makeDay(year, month, day) {
  if (!(abs(year) <= MAX_YEAR && abs(month) <= MAX_MONTH)) return NaN;
  const months = (i64(year) + EPOCH_YEARS) * 12 + i64(month) - 2;
  const years = udiv(months, 12);
  const leapDays = udiv(years, 4) - udiv(years, 100) + udiv(years, 400);
  const days = 365 * years + leapDays + countDaysSinceMarch(urem(months, 12));
  return f64(days - DAYS_FROM_EPOCH_TO_1970 - 1) + trunc(day);
}

/** The standard's MakeDate, which is not clipped. @type {(f64, f64, f64, f64, f64, f64, f64) => f64} @pure */
export function makeDate(year, month, day, hours, minutes, seconds, milliseconds) {
  const time = trunc(hours) * MS_PER_HOUR + trunc(minutes) * MS_PER_MINUTE + trunc(seconds) * 1e3 + trunc(milliseconds);
  return makeDay(year, month, day) * MS_PER_DAY + time;
}

/** The standard's TimeClip. @type {(f64) => f64} @pure @inline */
export function clipTime(time) {
  return abs(time) <= MAX_TIME ? f64(i64(time)) : NaN;
}

/** The time value of a result of `makeDate`, which may be local time. @type {(f64, bool) => f64} @readonly @inline */
export function toTimeValue(time, isLocal) {
  if (!isLocal || !(abs(time) <= MAX_TIME + MS_PER_DAY)) return clipTime(time);
  return clipTime(time - f64(getUtcOffsetOfLocalTime(i64(time))));
}

/**
 * Replaces `count` fields of `time`, from the index `first`, with `a`, `b`, `c` and `d`. The result is not clipped.
 * @type {(i64, i64, i64, f64, f64, f64, f64) => f64} @pure
 */
export function replaceDateFields(time, first, count, a, b, c, d) {
  const fields = stackSlot(64);
  splitTime(time, fields);
  for (let i = YEAR; i <= MILLISECONDS; i++) store(f64, fields, i, f64(load(i64, fields, i)));
  store(f64, fields, first, a);
  if (count > 1) store(f64, fields, first + 1, b);
  if (count > 2) store(f64, fields, first + 2, c);
  if (count > 3) store(f64, fields, first + 3, d);
  return makeDate(
    load(f64, fields, YEAR), load(f64, fields, MONTH), load(f64, fields, DAY), load(f64, fields, HOURS),
    load(f64, fields, MINUTES), load(f64, fields, SECONDS), load(f64, fields, MILLISECONDS),
  );
}
