// The standard's GetSubstitution: expands the `$` patterns of a replacement template.

import { ARRAY, isKind, toString } from "jsvm:intrinsics";
import { getGroupEnd, getGroupStart } from "../../core/regexp/execution.js";
import { appendSlice, appendString } from "../../core/string/string-builder.js";
import { indexOfString } from "../../core/string/string-search.js";
import { charCodeAt, sliceString } from "../../core/string/strings.js";

const DOLLAR = 0x24;
const AMPERSAND = 0x26;
const APOSTROPHE = 0x27;
const DIGIT_ZERO = 0x30;
const LESS_THAN = 0x3c;
const BACKTICK = 0x60;

function getDigitAt(template, index) {
  const digit = index < template.length ? charCodeAt(template, index) - DIGIT_ZERO : -1;
  return digit <= 9 ? digit : -1;
}

function appendCapture(builder, subject, captures, group) {
  if (isKind(captures, ARRAY)) appendString(builder, captures[group] ?? "");
  else if (captures === undefined) appendSlice(builder, subject, getGroupStart(group), getGroupEnd(group));
  else appendString(builder, captures);
}

/**
 * Appends the replacement for a match at [start, end) of `subject`. `captures` is an array of the match and its
 * `groupCount` groups; or the matched string, if it has no groups; or undefined for the core's current match.
 * `groups` holds the named groups, or is undefined.
 * @noinline
 */
export function appendSubstitution(builder, template, subject, start, end, captures, groupCount, groups) {
  let copied = 0;
  for (let i = 0; i + 1 < template.length; i++) {
    if (charCodeAt(template, i) !== DOLLAR) continue;
    appendSlice(builder, template, copied, i);
    copied = i;
    const code = charCodeAt(template, i + 1);
    let last = i + 1;
    if (code === DOLLAR) {
      appendString(builder, "$");
    } else if (code === AMPERSAND) {
      appendCapture(builder, subject, captures, 0);
    } else if (code === BACKTICK) {
      appendSlice(builder, subject, 0, start);
    } else if (code === APOSTROPHE) {
      appendSlice(builder, subject, end, subject.length);
    } else if (code === LESS_THAN && groups !== undefined) {
      last = indexOfString(template, ">", last);
      if (last < 0) continue;
      const capture = groups[sliceString(template, i + 2, last)];
      if (capture !== undefined) appendString(builder, toString(capture));
    } else {
      let group = getDigitAt(template, last);
      const secondDigit = getDigitAt(template, last + 1);
      if (group >= 0 && secondDigit >= 0 && 10 * group + secondDigit <= groupCount) {
        group = 10 * group + secondDigit;
        last++;
      }
      if (group < 1 || group > groupCount) continue;
      appendCapture(builder, subject, captures, group);
    }
    i = last;
    copied = last + 1;
  }
  appendSlice(builder, template, copied, template.length);
}
