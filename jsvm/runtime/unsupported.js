// The globals that are outside the subset. They exist, so that feature tests go as they do in Node, and trap when
// called.

import { newObject, trap } from "jsvm:intrinsics";
import { rejectCodeGeneration } from "./builtins/object/function.js";
import { Symbol } from "./builtins/object/symbol.js";

/** @name eval */
export function evaluate(code) {
  return typeof code === "string" ? rejectCodeGeneration() : code;
}

/** @length 1 */
export class SharedArrayBuffer {
  constructor() { trap("SharedArrayBuffer"); }
  static get [Symbol.species]() { return this; }
  slice() { trap("SharedArrayBuffer"); }
  grow() { trap("SharedArrayBuffer"); }
  get byteLength() { trap("SharedArrayBuffer"); }
  get maxByteLength() { trap("SharedArrayBuffer"); }
  get growable() { trap("SharedArrayBuffer"); }
  /** @prototype */
  static [Symbol.toStringTag] = "SharedArrayBuffer";
}

export const Atomics = {
  load() { trap("Atomics"); },
  store() { trap("Atomics"); },
  add() { trap("Atomics"); },
  sub() { trap("Atomics"); },
  and() { trap("Atomics"); },
  or() { trap("Atomics"); },
  xor() { trap("Atomics"); },
  exchange() { trap("Atomics"); },
  compareExchange() { trap("Atomics"); },
  isLockFree() { trap("Atomics"); },
  wait() { trap("Atomics"); },
  waitAsync() { trap("Atomics"); },
  notify() { trap("Atomics"); },
  pause() { trap("Atomics"); },
  [Symbol.toStringTag]: "Atomics",
};

/** Packages create default formatters at start-up. Arguments are a trap, since Node may reject them. @inline */
function newDefaultFormatter(prototype, locales, options) {
  if (locales !== undefined || options !== undefined) trap("Intl");
  return newObject(prototype);
}

/** @callable @length 0 */
class IntlConstructor {
  constructor(locales, options) { return newDefaultFormatter(IntlConstructor.prototype, locales, options); }
  static supportedLocalesOf() { trap("Intl"); }
  compare() { trap("Intl"); }
  format() { trap("Intl"); }
  formatRange() { trap("Intl"); }
  formatRangeToParts() { trap("Intl"); }
  formatToParts() { trap("Intl"); }
  resolvedOptions() { trap("Intl"); }
  segment() { trap("Intl"); }
  select() { trap("Intl"); }
  selectRange() { trap("Intl"); }
}

/** @callable @length 0 */
class DateTimeFormat {
  constructor(locales, options) { return newDefaultFormatter(DateTimeFormat.prototype, locales, options); }
  static supportedLocalesOf() { trap("Intl"); }
  format() { trap("Intl"); }
  formatRange() { trap("Intl"); }
  formatRangeToParts() { trap("Intl"); }
  formatToParts() { trap("Intl"); }
  /** How a package finds the default locale. */
  resolvedOptions() {
    return {
      locale: "en-US", calendar: "gregory", numberingSystem: "latn", get timeZone() { trap("Intl"); },
      year: "numeric", month: "numeric", day: "numeric",
    };
  }
}

export const Intl = {
  getCanonicalLocales() { trap("Intl"); },
  supportedValuesOf() { trap("Intl"); },
  DateTimeFormat: DateTimeFormat,
  NumberFormat: IntlConstructor,
  Collator: IntlConstructor,
  PluralRules: IntlConstructor,
  RelativeTimeFormat: IntlConstructor,
  ListFormat: IntlConstructor,
  Locale: IntlConstructor,
  DisplayNames: IntlConstructor,
  Segmenter: IntlConstructor,
  DurationFormat: IntlConstructor,
  [Symbol.toStringTag]: "Intl",
};

class TemporalConstructor {
  constructor() { trap("Temporal"); }
  static from() { trap("Temporal"); }
  static compare() { trap("Temporal"); }
}

const Now = {
  instant() { trap("Temporal"); },
  timeZoneId() { trap("Temporal"); },
  plainDateTimeISO() { trap("Temporal"); },
  zonedDateTimeISO() { trap("Temporal"); },
  plainDateISO() { trap("Temporal"); },
  plainTimeISO() { trap("Temporal"); },
  [Symbol.toStringTag]: "Temporal.Now",
};

export const Temporal = {
  PlainDate: TemporalConstructor,
  PlainTime: TemporalConstructor,
  PlainDateTime: TemporalConstructor,
  ZonedDateTime: TemporalConstructor,
  Duration: TemporalConstructor,
  Instant: TemporalConstructor,
  PlainYearMonth: TemporalConstructor,
  PlainMonthDay: TemporalConstructor,
  Now: Now,
  [Symbol.toStringTag]: "Temporal",
};
