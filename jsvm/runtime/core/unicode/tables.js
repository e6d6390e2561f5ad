// Looks up code points in the tables of jsvm/unicode/.

/** Adds `delta` to every `stride`-th code point in [start, start + length). `stride` is 1 or 2. */
export class CaseRule {
  start = i32;
  delta = i32;
  length = u16;
  stride = u16;
}
export const CASE_RULE_BYTES = 12;

/**
 * Among `size` bytes of sorted rows, the last whose first i32 is at most `code`, or else the first.
 * @type {(ptr, i64, i64, i64) => ptr} @pure
 */
export function findRow(rows, size, rowBytes, code) {
  let row = rows;
  for (let remaining = size / rowBytes; remaining > 1; remaining -= remaining >> 1) {
    const middle = row + (remaining >> 1) * rowBytes;
    if (load(i32, middle) <= code) row = middle;
  }
  return row;
}

/** As `findRow`, in a table that has only rows. @type {(string, i64, i64) => ptr} @pure @inline */
export function findTableRow(table, rowBytes, code) {
  return findRow(table.data, table.length, rowBytes, code);
}

/** @type {(string, i64) => i64} @pure */
export function applyCaseRules(rules, code) {
  const rule = CaseRule(code < 0x80 ? rules.data : findTableRow(rules, CASE_RULE_BYTES, code));
  const offset = code - rule.start;
  return ult(offset, rule.length) && (offset & (rule.stride - 1)) === 0 ? code + rule.delta : code;
}
