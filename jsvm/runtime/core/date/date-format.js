// Dates as text, from templates in the manner of strftime.

import { charCodeAt, stringFromCharacters } from "../string/strings.js";
import {
  DAY, HOURS, MILLISECONDS, MINUTES, MONTH, MS_PER_MINUTE, SECONDS, WEEKDAY, YEAR, splitTime,
} from "./calendar.js";

export const MONTH_NAMES = text("JanFebMarAprMayJunJulAugSepOctNovDec");
const WEEKDAY_NAMES = text("SunMonTueWedThuFriSat");
const MAX_DATE_LENGTH = 64;

/**
 * Formats `time + offset`. In `template`, "%" and a letter stand for:
 *
 *     a  Thu    b  Jan    m  01    n  1    d  07    e  7     Y  2027, -0001    G  2027, -000001    y  year of the era
 *     H  13     l  1      p  PM    M  05   S  09    L  042   z  +0100
 *
 * @type {(string, f64, i64) => string} @allocates
 */
export function formatDate(template, time, offset) {
  const fields = stackSlot(64);
  splitTime(i64(time) + offset, fields);
  const start = stackSlot(MAX_DATE_LENGTH);
  let out = start;
  for (let i = 0; i < template.length; i++) {
    const code = charCodeAt(template, i);
    if (code === char("%")) out = writeDateField(out, charCodeAt(template, ++i), fields, offset);
    else store(u8, out++, 0, code);
  }
  return stringFromCharacters(start, out - start, 0);
}

/** Returns the end of what it wrote, as do the functions below. @type {(ptr, i64, ptr, i64) => ptr} @inline */
function writeDateField(out, letter, fields, offset) {
  const year = load(i64, fields, YEAR);
  const hours = load(i64, fields, HOURS);
  switch (letter) {
    case char("a"):
      return writeDateName(out, WEEKDAY_NAMES + 3 * load(i64, fields, WEEKDAY), 3);
    case char("b"):
      return writeDateName(out, MONTH_NAMES + 3 * load(i64, fields, MONTH), 3);
    case char("m"):
    case char("n"):
      return writeDateNumber(out, load(i64, fields, MONTH) + 1, letter === char("m") ? 2 : 1);
    case char("d"):
    case char("e"):
      return writeDateNumber(out, load(i64, fields, DAY), letter === char("d") ? 2 : 1);
    case char("Y"):
      return year < 0 ? writeSignedDateNumber(out, year, 4) : writeDateNumber(out, year, 4);
    case char("G"):
      return ule(year, 9999) ? writeDateNumber(out, year, 4) : writeSignedDateNumber(out, year, 6);
    case char("y"):
      return writeDateNumber(out, year > 0 ? year : 1 - year, 1);
    case char("H"):
      return writeDateNumber(out, hours, 2);
    case char("l"):
      return writeDateNumber(out, ((hours + 11) % 12) + 1, 1);
    case char("p"):
      return writeDateName(out, hours < 12 ? text("AM") : text("PM"), 2);
    case char("M"):
      return writeDateNumber(out, load(i64, fields, MINUTES), 2);
    case char("S"):
      return writeDateNumber(out, load(i64, fields, SECONDS), 2);
    case char("L"):
      return writeDateNumber(out, load(i64, fields, MILLISECONDS), 3);
    default: {
      const minutes = offset / MS_PER_MINUTE;
      return writeSignedDateNumber(out, (minutes / 60) * 100 + (minutes % 60), 4);
    }
  }
}

/** @type {(ptr, ptr, i64) => ptr} @inline */
function writeDateName(out, name, length) {
  copy(out, name, length);
  return out + length;
}

/** @type {(ptr, i64, i64) => ptr} */
function writeSignedDateNumber(out, number, minDigits) {
  store(u8, out, 0, number < 0 ? char("-") : char("+"));
  return writeDateNumber(out + 1, max(number, -number), minDigits);
}

/** @type {(ptr, i64, i64) => ptr} */
function writeDateNumber(out, number, minDigits) {
  let count = 1;
  for (let limit = 10; limit <= number; limit *= 10) count++;
  const end = out + max(count, minDigits);
  let rest = number;
  for (let at = end - 1; at >= out; at--, rest = udiv(rest, 10)) store(u8, at, 0, char("0") + urem(rest, 10));
  return end;
}
