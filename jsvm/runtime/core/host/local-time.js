// The wall clock and the process's time zone, from the C library. Times and offsets are in milliseconds.

import { stringFromUtf8 } from "./c-strings.js";
import { ANDROID } from "./platform.js";

const WINDOWS = OS === "windows";

// POSIX.
const CLOCK_REALTIME = 0;
const MAX_LINK_BYTES = 255;
const clockGettime = extern("clock_gettime", "(i32, ptr) => i32");
const localtime = extern("localtime_r", "(ptr, ptr) => ptr");
const getenv = extern("getenv", "(ptr) => ptr");
const readlink = extern("readlink", "(ptr, ptr, i64) => i64");
const tzset = extern(WINDOWS ? "_tzset" : "tzset", "() => void");

// Android. A property's value has at most 92 bytes.
const readSystemProperty = extern("__system_property_get", "(ptr, ptr) => i32");

// Windows.
const FILETIME_UNITS_PER_MS = 10000;
const MS_FROM_1601_TO_1970 = 11644473600000;
/** The calendar repeats after 28 years. */
const SECONDS_PER_28_YEARS = 883612800;
const getSystemTime = extern("GetSystemTimeAsFileTime", "(ptr) => void");
const windowsLocaltime = extern("_localtime64_s", "(ptr, ptr) => i32");
const windowsTimegm = extern("_mkgmtime64", "(ptr) => i64");
const MAX_ZONE_NAME_BYTES = 128;
const strftime = extern("strftime", "(ptr, i64, ptr, ptr) => i64");

/** C's `struct tm`. Windows has no fields after `isDaylightSaving`. */
class CalendarTime {
  second = i32;
  minute = i32;
  hour = i32;
  day = i32;
  month = i32;
  year = i32;
  weekday = i32;
  dayOfYear = i32;
  isDaylightSaving = i32;
  offsetSeconds = i64;
  abbreviation = ptr;
}

/** Whole milliseconds since 1970. @type {() => f64} */
export function readWallClock() {
  const time = stackSlot(16);
  if (WINDOWS) {
    getSystemTime(time);
    return f64(load(i64, time) / FILETIME_UNITS_PER_MS - MS_FROM_1601_TO_1970);
  }
  clockGettime(CLOCK_REALTIME, time);
  return f64(load(i64, time, 0) * 1000 + load(i64, time, 1) / 1000000);
}

/** Fills `local`, with zeros if the C library can't convert `time`. @type {(i64, CalendarTime) => void} */
function convertToLocalTime(time, local) {
  const seconds = stackSlot(8);
  store(i64, seconds, 0, time / 1000 - i64(time % 1000 < 0));
  fill(local, 0, sizeOf(CalendarTime));
  if (!WINDOWS) {
    localtime(seconds, local);
    return;
  }
  // Windows has today's rules alone, and rejects times before 1970, so it gets an equivalent time after that.
  const equivalent = (load(i64, seconds) % SECONDS_PER_28_YEARS) + 2 * SECONDS_PER_28_YEARS;
  store(i64, seconds, 0, equivalent);
  windowsLocaltime(local, seconds);
  const isDaylightSaving = local.isDaylightSaving;
  local.offsetSeconds = windowsTimegm(local) - equivalent;
  local.isDaylightSaving = isDaylightSaving;
}

let isZoneLoaded = i64(0);

/** What to add to `time` to get local time. @type {(i64) => i64} */
export function readZoneOffset(time) {
  if (isZoneLoaded === 0) tzset(); // localtime_r need not read TZ itself.
  isZoneLoaded = 1;
  const local = CalendarTime(stackSlot(sizeOf(CalendarTime)));
  convertToLocalTime(time, local);
  return local.offsetSeconds * 1000;
}

/** The zone database's flag, which Ireland sets in winter. @type {(i64) => bool} */
export function readDaylightSavingFlag(time) {
  const local = CalendarTime(stackSlot(sizeOf(CalendarTime)));
  convertToLocalTime(time, local);
  return local.isDaylightSaving > 0;
}

/** Such as "CET"; on Windows, the zone's full name. @type {(i64) => string} */
export function readZoneAbbreviation(time) {
  const local = CalendarTime(stackSlot(sizeOf(CalendarTime)));
  convertToLocalTime(time, local);
  if (WINDOWS) {
    const name = stackSlot(MAX_ZONE_NAME_BYTES);
    return strftime(name, MAX_ZONE_NAME_BYTES, text("%Z"), local) === 0 ? "" : stringFromUtf8(name);
  }
  return local.abbreviation === 0 ? "" : stringFromUtf8(local.abbreviation);
}

/** A path that ends with the zone's identifier, such as "Europe/Paris"; or "" if there is none. @type {() => string} */
export function readZonePath() {
  if (WINDOWS) return "";
  const variable = getenv(text("TZ"));
  if (variable !== 0) return stringFromUtf8(variable + i64(load(u8, variable) === 0x3a)); // After any ":".
  const path = stackSlot(MAX_LINK_BYTES + 1);
  if (ANDROID) readSystemProperty(text("persist.sys.timezone"), path);
  else store(u8, path, max(readlink(text("/etc/localtime"), path, MAX_LINK_BYTES), 0), 0);
  return stringFromUtf8(path);
}
