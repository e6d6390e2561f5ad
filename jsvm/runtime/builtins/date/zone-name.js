// The zone name that ends `Date.prototype.toString`. As in Node, it is one of the two names that the zone has today.

import { WEEKDAY, YEAR, makeDate, readDateField, replaceDateFields } from "../../core/date/calendar.js";
import { formatDate } from "../../core/date/date-format.js";
import { getUtcOffset } from "../../core/date/time-zone.js";
import {
  readDaylightSavingFlag, readWallClock, readZoneAbbreviation, readZonePath,
} from "../../core/host/local-time.js";
import { indexOfString, lastIndexOfString } from "../../core/string/string-search.js";
import { sliceString } from "../../core/string/strings.js";
import { ZONE_NAME_TABLE } from "./zone-name-table.js";

const HOUR = 3600000;
const HALF_YEAR = 182 * 24 * HOUR;
const MAX_INT32_TIME = (2 ** 31 - 1) * 1000;
const FIRST_EQUIVALENT_YEAR = 2008;
const YEARS_PER_CALENDAR_CYCLE = 28;

let standardName = "";
let daylightName = "";

export function getZoneName(time) {
  if (standardName === "") {
    daylightName = findZoneName(true);
    standardName = findZoneName(false);
  }
  const isInRange = time >= 0 && time <= MAX_INT32_TIME;
  return isDaylightSaving(isInRange ? time : toEquivalentTime(time)) ? daylightName : standardName;
}

/** Where the zone database flags winter as saving minus one hour, Node takes summer to be the daylight saving time. */
function isDaylightSaving(time) {
  const flag = readDaylightSavingFlag(time);
  for (let other = time + HALF_YEAR / 2; other < time + 2 * HALF_YEAR; other += HALF_YEAR / 2) {
    if (readDaylightSavingFlag(other) === flag) continue;
    const isNegative = getUtcOffset(time) - getUtcOffset(other) === (flag ? -HOUR : HOUR);
    return flag ? !isNegative : isNegative && readDaylightSavingFlag(other - 2 * HALF_YEAR);
  }
  return flag;
}

/** The same moment in the year from 2008 to 2035 that V8 takes to have the same calendar. */
function toEquivalentTime(time) {
  const year = readDateField(time, false, YEAR);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const firstWeekday = readDateField(makeDate(year, 0, 1, 0, 0, 0, 0), false, WEEKDAY);
  // 2012 and 2023 start on a Sunday, and a year twelve years later starts one weekday later.
  const sinceFirst = (isLeap ? 2012 : 2023) + 12 * firstWeekday - FIRST_EQUIVALENT_YEAR;
  return replaceDateFields(time, YEAR, 1, FIRST_EQUIVALENT_YEAR + (sinceFirst % YEARS_PER_CALENDAR_CYCLE), 0, 0, 0);
}

/** @shared */
function findZoneName(isDaylight) {
  const now = readWallClock();
  const time = isDaylightSaving(now) !== isDaylight ? now + HALF_YEAR : now;
  const path = readZonePath() || readZoneAbbreviation(time);
  const city = lastIndexOfString(path, "/", path.length) + 1;
  const region = city < 2 ? 0 : lastIndexOfString(path, "/", city - 2) + 1;
  const row = findRow(sliceString(path, region, path.length)) || findRow(sliceString(path, city, path.length));
  const start = isDaylight ? indexOfString(row, "|", 0) + 1 : 0;
  const end = indexOfString(row, "|", start);
  if (end > start) return sliceString(row, start, end);
  if (indexOfString(path, " ", 0) >= 0) return path; // Windows gives the full name.
  const offset = formatDate("%z", 0, getUtcOffset(time));
  return `GMT${sliceString(offset, 0, 3)}:${sliceString(offset, 3, 5)}`;
}

/** The row of the table that has `key`, or "". */
function findRow(key) {
  const pattern = ` ${key} `;
  for (let i = 0; i in ZONE_NAME_TABLE; i++) {
    const row = ZONE_NAME_TABLE[i];
    if (indexOfString(row, pattern, lastIndexOfString(row, "|", row.length)) >= 0) return row;
  }
  return "";
}
