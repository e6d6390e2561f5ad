// UTF-16 surrogate pairs.

/** @type {(i64) => bool} @inline */
export function isLeadSurrogate(unit) {
  return unit >> 10 === 0xd800 >> 10;
}

/** @type {(i64) => bool} @inline */
export function isTrailSurrogate(unit) {
  return unit >> 10 === 0xdc00 >> 10;
}

/** @type {(i64, i64) => i64} @inline */
export function combineSurrogates(lead, trail) {
  return 0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff);
}

/** Whether `index` is between the halves of a surrogate pair. @type {(string, i64) => bool} @pure */
export function splitsSurrogatePair(subject, index) {
  if (subject.wide === 0 || index <= 0 || index >= subject.length) return false;
  return isTrailSurrogate(load(u16, subject.data, index)) && isLeadSurrogate(load(u16, subject.data, index - 1));
}
