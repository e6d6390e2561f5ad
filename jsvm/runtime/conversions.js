// The conversions that built-ins apply to positions and counts.

import { math } from "jsvm:intrinsics";

export const MAX_LIST_LENGTH = 2 ** 53 - 1;

/** The standard's ToIntegerOrInfinity. The result is never NaN or -0. */
export function toInteger(value) {
  return math("integer", +value);
}

export function toLength(value) {
  const length = toInteger(value);
  return length < 0 ? 0 : length < MAX_LIST_LENGTH ? length : MAX_LIST_LENGTH;
}

/** The most parts that `split` may return, given its argument `limit`. */
export function toMaxCount(limit) {
  return limit === undefined ? 0xffffffff : limit >>> 0;
}
