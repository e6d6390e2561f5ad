// Date.parse: the standard's ISO format, and the free-form dates that V8 accepts.
//
// As much as possible is read as ISO. If that stops before a "T", the rest is read as free-form text, in which each
// number goes to the time, the zone or the date, whichever expects one.

import { makeDate, toTimeValue } from "./calendar.js";
import { MONTH_NAMES } from "./date-format.js";
import {
  DateScanner, END_TOKEN, MAX_SIGNIFICANT_DIGITS, NUMBER_TOKEN, SPACE_TOKEN, WORD_TOKEN, acceptDateNumber,
  acceptDateToken, advanceDateScanner, findDateWord,
} from "./date-scanner.js";

const MERIDIEMS = text("am pm ");
const ZONE_NAMES = text("ut utcz  gmtedtestcdtcstmdtmstpdtpst");
const ZONE_HOURS = table(i8, [0, 0, 0, 0, -4, -5, -5, -6, -6, -7, -7, -8]);
const MAX_ZONE_SECONDS = 0x7fffffff;

const UNSET = -1;
const DATE_PART_COUNT = 3;
const TIME_PART_COUNT = 4;

class DateParser extends DateScanner {
  /** The numbers of the date, in the order of the text. Those that are missing are 1. */
  dateParts = ptr;
  dateCount = i64;
  /** From 1, or 0 if no month is named. */
  namedMonth = i64;
  /** Hours, minutes, seconds and milliseconds. `timeCount` is 4 once the time is complete. */
  timeParts = ptr;
  timeCount = i64;
  /** 0 for AM, 1 for PM, or UNSET. */
  meridiem = i64;
  /** 1 or -1, or 0 for local time. */
  zoneSign = i64;
  zoneHours = i64;
  zoneMinutes = i64;
  /** Words before the first number are ignored, and those after it must be known. */
  hasNumber = i64;
}

/** The time value that `source` describes, or NaN. @type {(string) => f64} @readonly */
export function parseDate(source) {
  const parser = DateParser(stackSlot(sizeOf(DateParser)));
  fill(parser, 0, sizeOf(DateParser));
  parser.source = source;
  parser.dateParts = stackSlot(8 * DATE_PART_COUNT);
  for (let i = 0; i < DATE_PART_COUNT; i++) store(i64, parser.dateParts, i, 1);
  parser.timeParts = stackSlot(8 * TIME_PART_COUNT);
  fill(parser.timeParts, 0, 8 * TIME_PART_COUNT);
  parser.meridiem = parser.zoneHours = parser.zoneMinutes = UNSET;
  advanceDateScanner(parser);

  if (readIsoDate(parser)) {
    if (parser.token === END_TOKEN) {
      setDateZone(parser, 1, 0, 0);
      return composeIsoDate(parser);
    }
    if (acceptDateLetter(parser, char("t"))) return readIsoTime(parser) ? composeIsoDate(parser) : NaN;
  }
  parser.hasNumber = i64(parser.dateCount > 0);
  while (parser.token !== END_TOKEN) {
    if (!readFreeFormToken(parser)) return NaN;
  }
  return composeFreeFormDate(parser);
}

/** @type {(DateParser, i64) => bool} @inline */
function acceptDateLetter(parser, letter) {
  return parser.payload === letter && acceptDateToken(parser, WORD_TOKEN);
}

/** @type {(DateParser) => bool} @inline */
function isAtDateSign(parser) {
  return parser.token === char("+") || parser.token === char("-");
}

/** Consumes a sign, and returns 1 or -1; or returns 0 if none is next. @type {(DateParser) => i64} */
function acceptDateSign(parser) {
  return acceptDateToken(parser, char("+")) ? 1 : acceptDateToken(parser, char("-")) ? -1 : 0;
}

/** @type {(DateParser, i64) => void} @inline */
function addDatePart(parser, number) {
  store(i64, parser.dateParts, parser.dateCount++, number);
}

/** @type {(DateParser, i64) => void} @inline */
function addTimePart(parser, number) {
  store(i64, parser.timeParts, parser.timeCount++, number);
}

/** @type {(DateParser, i64, i64, i64) => void} @inline */
function setDateZone(parser, sign, hours, minutes) {
  parser.zoneSign = sign;
  parser.zoneHours = hours;
  parser.zoneMinutes = minutes;
}

/** Consumes the number after a decimal point, and returns it as milliseconds. @type {(DateParser) => i64} */
function readDateFraction(parser) {
  let digits = min(parser.tokenLength, MAX_SIGNIFICANT_DIGITS);
  let number = advanceDateScanner(parser);
  for (; digits < 3; digits++) number *= 10;
  for (; digits > 3; digits--) number /= 10;
  return number;
}

/** Reads YYYY[-MM[-DD]], as far as it matches. False if it stops inside a part. @type {(DateParser) => bool} */
function readIsoDate(parser) {
  const sign = acceptDateSign(parser);
  const year = acceptDateNumber(parser, sign === 0 ? 4 : 6, 0, 999999);
  if (year < 0 || (year === 0 && sign < 0)) return false;
  addDatePart(parser, sign < 0 ? -year : year);
  while (parser.dateCount < DATE_PART_COUNT && acceptDateToken(parser, char("-"))) {
    const part = acceptDateNumber(parser, 2, 1, parser.dateCount === 1 ? 12 : 31);
    if (part < 0) return false;
    addDatePart(parser, part);
  }
  return true;
}

/** Reads HH:mm[:ss[.sss]] and any zone. Returns whether that is all of the text. @type {(DateParser) => bool} */
function readIsoTime(parser) {
  do {
    const part = acceptDateNumber(parser, 2, 0, 59);
    if (part < 0) return false;
    addTimePart(parser, part);
  } while (parser.timeCount < 3 && acceptDateToken(parser, char(":")));
  if (parser.timeCount < 2) return false;
  if (parser.timeCount === 3 && acceptDateToken(parser, char("."))) {
    if (parser.token !== NUMBER_TOKEN || (load(i64, parser.timeParts) === 24 && parser.payload > 0)) return false;
    addTimePart(parser, readDateFraction(parser));
  }
  const sign = acceptDateSign(parser);
  if (sign !== 0) {
    const joined = acceptDateNumber(parser, 4, 0, 2359);
    const hours = joined >= 0 ? joined / 100 : acceptDateNumber(parser, 2, 0, 23);
    if (joined < 0 && !acceptDateToken(parser, char(":"))) return false;
    const minutes = joined >= 0 ? joined % 100 : acceptDateNumber(parser, 2, 0, 59);
    if (hours < 0 || !ule(minutes, 59)) return false;
    setDateZone(parser, sign, hours, minutes);
  } else if (acceptDateLetter(parser, char("z"))) {
    setDateZone(parser, 1, 0, 0);
  }
  return parser.token === END_TOKEN;
}

/** Returns false if the text is invalid, as do the three functions below. @type {(DateParser) => bool} */
function readFreeFormToken(parser) {
  if (parser.token === NUMBER_TOKEN) return readFreeFormNumber(parser);
  if (parser.token === WORD_TOKEN) return readFreeFormWord(parser);
  const isUtc = parser.zoneHours === 0 && parser.zoneMinutes === 0;
  if (isAtDateSign(parser) && (isUtc || parser.timeCount > 0)) return readFreeFormOffset(parser);
  if (parser.hasNumber !== 0 && (isAtDateSign(parser) || parser.token === char(")"))) return false;
  advanceDateScanner(parser);
  return true;
}

/** @type {(DateParser) => bool} */
function readFreeFormNumber(parser) {
  const number = advanceDateScanner(parser);
  const count = parser.timeCount;
  const continuesTime = count > 0 && count < TIME_PART_COUNT && number < (count === 3 ? 1000 : 60);
  parser.hasNumber = 1;
  if (acceptDateToken(parser, char(":"))) {
    const omitsMinutes = acceptDateToken(parser, char(":"));
    if (count >= (omitsMinutes ? 1 : TIME_PART_COUNT)) return false;
    addTimePart(parser, number);
    if (omitsMinutes) addTimePart(parser, 0);
    else acceptDateToken(parser, char("."));
  } else if (acceptDateToken(parser, char(".")) && continuesTime) {
    if (parser.token !== NUMBER_TOKEN) return false;
    addTimePart(parser, number);
    const fraction = readDateFraction(parser);
    if (parser.timeCount < TIME_PART_COUNT) addTimePart(parser, fraction);
    parser.timeCount = TIME_PART_COUNT;
  } else if (parser.zoneHours !== UNSET && parser.zoneMinutes === UNSET && number < 60) {
    parser.zoneMinutes = number;
  } else if (continuesTime) {
    addTimePart(parser, number);
    parser.timeCount = TIME_PART_COUNT;
    const isAtZ = parser.token === WORD_TOKEN && parser.payload === char("z");
    return parser.token === END_TOKEN || parser.token === SPACE_TOKEN || isAtZ || isAtDateSign(parser);
  } else {
    if (parser.dateCount === DATE_PART_COUNT) return false;
    addDatePart(parser, number);
    acceptDateToken(parser, char("-"));
  }
  return true;
}

/** @type {(DateParser) => bool} */
function readFreeFormWord(parser) {
  const month = findDateWord(parser, MONTH_NAMES, 12);
  const meridiem = findDateWord(parser, MERIDIEMS, 2);
  const zone = parser.tokenLength <= 3 ? findDateWord(parser, ZONE_NAMES, 12) : -1;
  advanceDateScanner(parser);
  if (month >= 0) {
    parser.namedMonth = month + 1;
    acceptDateToken(parser, char("-"));
  } else if (meridiem >= 0 && parser.timeCount > 0) {
    parser.meridiem = meridiem;
  } else if (zone >= 0 && parser.hasNumber !== 0) {
    setDateZone(parser, -1, -load(i8, ZONE_HOURS, zone), 0);
  } else {
    return parser.hasNumber === 0 && parser.token !== NUMBER_TOKEN;
  }
  return true;
}

/** Reads a sign, then H, HH, HMM, HHMM, or the hours of HH:MM. @type {(DateParser) => bool} */
function readFreeFormOffset(parser) {
  const sign = acceptDateSign(parser);
  const digits = parser.token === NUMBER_TOKEN ? parser.tokenLength : 0;
  const number = digits > 0 ? advanceDateScanner(parser) : 0;
  parser.hasNumber = 1;
  if (parser.token === char(":")) setDateZone(parser, sign, number, UNSET);
  else if (digits === 0 || digits > 4) return false;
  else if (digits <= 2) setDateZone(parser, sign, number, 0);
  else setDateZone(parser, sign, number / 100, number % 100);
  return true;
}

/** @type {(DateParser) => f64} */
function composeIsoDate(parser) {
  const parts = parser.dateParts;
  return composeParsedDate(parser, load(i64, parts, 0), load(i64, parts, 1), load(i64, parts, 2));
}

/** The year is the first number if that can't be a day, and otherwise the last. @type {(DateParser) => f64} */
function composeFreeFormDate(parser) {
  if (parser.dateCount === 0) return NaN;
  const parts = parser.dateParts;
  const lastIndex = parser.namedMonth === 0 ? 2 : 1;
  const isYearFirst = !ult(load(i64, parts) - 1, 31);
  const year = load(i64, parts, isYearFirst ? 0 : lastIndex);
  const dayIndex = isYearFirst ? lastIndex : lastIndex - 1;
  const month = parser.namedMonth === 0 ? load(i64, parts, dayIndex - 1) : parser.namedMonth;
  const century = ult(year, 50) ? 2000 : ult(year, 100) ? 1900 : 0;
  return composeParsedDate(parser, century + year, month, load(i64, parts, dayIndex));
}

/** Validates the parts, and returns their time value or NaN. @type {(DateParser, i64, i64, i64) => f64} */
function composeParsedDate(parser, year, month, day) {
  let hours = load(i64, parser.timeParts, 0);
  const minutes = load(i64, parser.timeParts, 1);
  const seconds = load(i64, parser.timeParts, 2);
  const milliseconds = load(i64, parser.timeParts, 3);
  if (parser.meridiem !== UNSET) {
    if (hours > 12) return NaN;
    hours = (hours % 12) + 12 * parser.meridiem;
  }
  const isEndOfDay = hours === 24 && (minutes | seconds | milliseconds) === 0;
  const isValidTime = isEndOfDay || (hours < 24 && minutes < 60 && seconds < 60 && milliseconds < 1000);
  const zoneSeconds = max(parser.zoneHours, 0) * 3600 + max(parser.zoneMinutes, 0) * 60;
  if (!isValidTime || !ult(month - 1, 12) || !ult(day - 1, 31) || zoneSeconds > MAX_ZONE_SECONDS) return NaN;
  const utcSeconds = f64(seconds - parser.zoneSign * zoneSeconds);
  const time = makeDate(f64(year), f64(month - 1), f64(day), f64(hours), f64(minutes), utcSeconds, f64(milliseconds));
  return toTimeValue(time, parser.zoneSign === 0);
}
