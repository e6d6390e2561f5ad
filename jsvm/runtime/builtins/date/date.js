// Date. The calendar, the time zone, parsing and formatting are in core/date/.

import {
  OBJECT, WRITABLE, define, isKind, math, newObject, rangeError, toNumber, toString, trap, typeError,
} from "jsvm:intrinsics";
import {
  DAY, HOURS, MILLISECONDS, MINUTES, MONTH, MS_PER_MINUTE, SECONDS, WEEKDAY, YEAR, clipTime, makeDate, readDateField,
  replaceDateFields, toTimeValue,
} from "../../core/date/calendar.js";
import { formatDate } from "../../core/date/date-format.js";
import { parseDate } from "../../core/date/date-parse.js";
import { getUtcOffset } from "../../core/date/time-zone.js";
import { readWallClock } from "../../core/host/local-time.js";
import { callToStringFirst, callValueOfFirst, toObject, toPrimitive } from "../../operators.js";
import { Symbol } from "../object/symbol.js";
import { isEnglish } from "../string/locale.js";
import { TIME_VALUE, isDate } from "./time-value.js";
import { getZoneName } from "./zone-name.js";

const LOCAL = true;
const UTC = false;
const INVALID_DATE = "Invalid Date";

/** @callable @length 7 */
export class Date {
  constructor(year, month, day, hours, minutes, seconds, milliseconds) {
    if (new.target === undefined) return formatWithZone("%a %b %d %Y %H:%M:%S GMT%z", readWallClock());
    let time;
    if (arguments.length === 0) time = readWallClock();
    else if (arguments.length === 1) time = convertToTime(year);
    else time = composeTime(LOCAL, arguments.length, year, month, day, hours, minutes, seconds, milliseconds);
    const date = newObject(new.target.prototype);
    define(date, TIME_VALUE, time, WRITABLE);
    return date;
  }

  static now() {
    return readWallClock();
  }

  static parse(text) {
    return parseDate(toString(text));
  }

  static UTC(year, month, day, hours, minutes, seconds, milliseconds) {
    return composeTime(UTC, arguments.length, year, month, day, hours, minutes, seconds, milliseconds);
  }

  toString() {
    return formatWithZone("%a %b %d %Y %H:%M:%S GMT%z", this[TIME_VALUE]);
  }

  toDateString() {
    return formatLocalTime("%a %b %d %Y", this[TIME_VALUE]);
  }

  toTimeString() {
    return formatWithZone("%H:%M:%S GMT%z", this[TIME_VALUE]);
  }

  toISOString() {
    const time = this[TIME_VALUE];
    if (time !== time) throw rangeError("Invalid time value");
    return formatIsoTime(time);
  }

  /** @prototype */
  static toUTCString = toUTCString;
  /** @prototype */
  static toGMTString = toUTCString;

  getDate() {
    return getField(this, LOCAL, DAY);
  }

  setDate(day) {
    return setFields(this, LOCAL, DAY, arguments.length, day);
  }

  getDay() {
    return getField(this, LOCAL, WEEKDAY);
  }

  getFullYear() {
    return getField(this, LOCAL, YEAR);
  }

  setFullYear(year, month, day) {
    return setFields(this, LOCAL, YEAR, arguments.length, year, month, day);
  }

  getHours() {
    return getField(this, LOCAL, HOURS);
  }

  setHours(hours, minutes, seconds, milliseconds) {
    return setFields(this, LOCAL, HOURS, arguments.length, hours, minutes, seconds, milliseconds);
  }

  getMilliseconds() {
    return getField(this, LOCAL, MILLISECONDS);
  }

  setMilliseconds(milliseconds) {
    return setFields(this, LOCAL, MILLISECONDS, arguments.length, milliseconds);
  }

  getMinutes() {
    return getField(this, LOCAL, MINUTES);
  }

  setMinutes(minutes, seconds, milliseconds) {
    return setFields(this, LOCAL, MINUTES, arguments.length, minutes, seconds, milliseconds);
  }

  getMonth() {
    return getField(this, LOCAL, MONTH);
  }

  setMonth(month, day) {
    return setFields(this, LOCAL, MONTH, arguments.length, month, day);
  }

  getSeconds() {
    return getField(this, LOCAL, SECONDS);
  }

  setSeconds(seconds, milliseconds) {
    return setFields(this, LOCAL, SECONDS, arguments.length, seconds, milliseconds);
  }

  getTime() {
    return this[TIME_VALUE];
  }

  setTime(time) {
    this[TIME_VALUE]; // The receiver is checked before the argument is converted.
    return (this[TIME_VALUE] = clipTime(toNumber(time)));
  }

  getTimezoneOffset() {
    const time = this[TIME_VALUE];
    return time === time ? math("integer", -getUtcOffset(time) / MS_PER_MINUTE) : NaN;
  }

  getUTCDate() {
    return getField(this, UTC, DAY);
  }

  setUTCDate(day) {
    return setFields(this, UTC, DAY, arguments.length, day);
  }

  getUTCDay() {
    return getField(this, UTC, WEEKDAY);
  }

  getUTCFullYear() {
    return getField(this, UTC, YEAR);
  }

  setUTCFullYear(year, month, day) {
    return setFields(this, UTC, YEAR, arguments.length, year, month, day);
  }

  getUTCHours() {
    return getField(this, UTC, HOURS);
  }

  setUTCHours(hours, minutes, seconds, milliseconds) {
    return setFields(this, UTC, HOURS, arguments.length, hours, minutes, seconds, milliseconds);
  }

  getUTCMilliseconds() {
    return getField(this, UTC, MILLISECONDS);
  }

  setUTCMilliseconds(milliseconds) {
    return setFields(this, UTC, MILLISECONDS, arguments.length, milliseconds);
  }

  getUTCMinutes() {
    return getField(this, UTC, MINUTES);
  }

  setUTCMinutes(minutes, seconds, milliseconds) {
    return setFields(this, UTC, MINUTES, arguments.length, minutes, seconds, milliseconds);
  }

  getUTCMonth() {
    return getField(this, UTC, MONTH);
  }

  setUTCMonth(month, day) {
    return setFields(this, UTC, MONTH, arguments.length, month, day);
  }

  getUTCSeconds() {
    return getField(this, UTC, SECONDS);
  }

  setUTCSeconds(seconds, milliseconds) {
    return setFields(this, UTC, SECONDS, arguments.length, seconds, milliseconds);
  }

  valueOf() {
    return this[TIME_VALUE];
  }

  getYear() {
    return getField(this, LOCAL, YEAR) - 1900;
  }

  setYear(year) {
    return storeFields(this, this[TIME_VALUE], LOCAL, YEAR, 1, toFullYear(toNumber(year)), 0, 0, 0);
  }

  /** @length 1 */
  toJSON() {
    const object = toObject(this);
    const time = toPrimitive(object, "number");
    return typeof time === "number" && time - time !== 0 ? null : object.toISOString();
  }

  toTemporalInstant() {
    trap("Temporal");
  }

  /** @inline @length 0 */
  toLocaleString(locales, options) {
    return formatInEnglish("%n/%e/%y, %l:%M:%S %p", this[TIME_VALUE], locales, options);
  }

  /** @inline @length 0 */
  toLocaleDateString(locales, options) {
    return formatInEnglish("%n/%e/%y", this[TIME_VALUE], locales, options);
  }

  /** @inline @length 0 */
  toLocaleTimeString(locales, options) {
    return formatInEnglish("%l:%M:%S %p", this[TIME_VALUE], locales, options);
  }

  /** @inline */
  [Symbol.toPrimitive](hint) {
    if (!isKind(this, OBJECT)) throw typeError("Date.prototype[Symbol.toPrimitive] requires that 'this' be an object");
    if (hint === "number") return callValueOfFirst(this);
    if (hint !== "string" && hint !== "default") throw typeError("Invalid hint");
    return callToStringFirst(this);
  }
}

function toUTCString() {
  const time = this[TIME_VALUE];
  return time === time ? formatDate("%a, %d %b %Y %H:%M:%S GMT", time, 0) : INVALID_DATE;
}

/** The time value for the constructor's only argument. */
function convertToTime(value) {
  if (isDate(value)) return value[TIME_VALUE];
  const primitive = toPrimitive(value, "default");
  return typeof primitive === "string" ? parseDate(primitive) : clipTime(toNumber(primitive));
}

/** Years 0 to 99 mean 1900 to 1999. */
function toFullYear(year) {
  return year > -1 && year < 100 ? 1900 + math("trunc", year) : year;
}

/** The time value for the first `count` fields. The others have their lowest values. */
function composeTime(isLocal, count, year, month, day, hours, minutes, seconds, milliseconds) {
  const time = makeDate(
    toFullYear(toNumber(year)),
    count > MONTH ? toNumber(month) : 0,
    count > DAY ? toNumber(day) : 1,
    count > HOURS ? toNumber(hours) : 0,
    count > MINUTES ? toNumber(minutes) : 0,
    count > SECONDS ? toNumber(seconds) : 0,
    count > MILLISECONDS ? toNumber(milliseconds) : 0,
  );
  return toTimeValue(time, isLocal);
}

/** @inline */
function getField(date, isLocal, field) {
  const time = date[TIME_VALUE];
  // This way of writing NaN doesn't make inference expect a fraction.
  return time === time ? readDateField(time, isLocal, field) : toNumber(undefined);
}

/** Sets the fields from the index `first`: one for each of the setter's arguments, and at least one. */
function setFields(date, isLocal, first, argumentCount, a, b, c, d) {
  const count = math("min", argumentCount, (first <= DAY ? DAY : MILLISECONDS) - first + 1);
  return storeFields(date, date[TIME_VALUE], isLocal, first, count, toNumber(a), toNumber(b), toNumber(c), toNumber(d));
}

/** `time` was read from `date` before the arguments were converted. Only setting the year repairs an invalid one. */
function storeFields(date, time, isLocal, first, count, a, b, c, d) {
  if (time !== time && first !== YEAR) return NaN;
  const zoned = time !== time ? 0 : isLocal ? time + getUtcOffset(time) : time;
  return (date[TIME_VALUE] = toTimeValue(replaceDateFields(zoned, first, count, a, b, c, d), isLocal));
}

export function formatIsoTime(time) {
  return time === time ? formatDate("%G-%m-%dT%H:%M:%S.%LZ", time, 0) : INVALID_DATE;
}

function formatLocalTime(template, time) {
  return time === time ? formatDate(template, time, getUtcOffset(time)) : INVALID_DATE;
}

/** @shared */
function formatWithZone(template, time) {
  return time === time ? `${formatLocalTime(template, time)} (${getZoneName(time)})` : INVALID_DATE;
}

/** @inline */
function formatInEnglish(template, time, locales, options) {
  if (time === time && (!isEnglish(locales) || options !== undefined)) trap("Intl");
  return formatLocalTime(template, time);
}
