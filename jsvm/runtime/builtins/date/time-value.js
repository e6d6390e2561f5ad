// The internal slot of a Date. Code that only asks whether a value is a Date imports this file, and not the class.

import { OBJECT, isKind, privateName } from "jsvm:intrinsics";

/** Milliseconds since 1970 in UTC, or NaN. Reading it from anything but a Date throws a TypeError. */
export const TIME_VALUE = privateName("timeValue");

export function isDate(value) {
  return isKind(value, OBJECT) && TIME_VALUE in value;
}
