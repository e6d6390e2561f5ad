// The little of Intl that can be had without its data. The locale is always en-US, as it is by default in Node.

import { ARRAY, isKind, math, toNumber, toString } from "jsvm:intrinsics";
import { indexOfString } from "../../core/string/string-search.js";
import { repeatToLength, sliceString } from "../../core/string/strings.js";

/** Languages that tailor neither the order of text nor its case. Canadian French tailors the order. */
const UNTAILORED_LANGUAGES = " de en fr id it ms nl pt und ";

// These tests are copied to each call, so that a constant locale that is supported leaves no trap to warn of.

/** @inline */
export function isEnglish(locales) {
  const locale = isKind(locales, ARRAY) ? locales[0] : locales;
  return locale === undefined || locale === "en" || locale === "en-US";
}

/** @inline */
export function isUntailored(locales) {
  const locale = isKind(locales, ARRAY) ? locales[0] : locales;
  if (typeof locale !== "string") return locale === undefined;
  if (locale === "fr-CA" || indexOfString(locale, "-u-", 0) >= 0) return false;
  const separator = indexOfString(locale, "-", 0);
  return indexOfString(UNTAILORED_LANGUAGES, ` ${separator < 0 ? locale : sliceString(locale, 0, separator)} `, 0) >= 0;
}

/** Groups of three digits, and the shortest decimal rounded half up to three places. */
export function formatNumberInEnglish(number) {
  if (number !== number) return "NaN";
  const sign = number < 0 || 1 / number < 0 ? "-" : "";
  const magnitude = math("abs", number);
  if (magnitude === Infinity) return sign + "\u221e";
  if (magnitude >= 1e21) return sign + groupThousands(expandExponent(toString(magnitude)));
  const text = magnitude < 0.0005 ? "0" : toString(magnitude);
  const point = indexOfString(text, ".", 0);
  if (point < 0) return sign + groupThousands(text);

  const thousandths = math("floor", (toNumber(sliceString(text + "000", point + 1, point + 5)) + 5) / 10);
  const whole = groupThousands(toString(math("floor", magnitude) + (thousandths === 1000 ? 1 : 0)));
  const fraction = toString((thousandths % 1000) / 1000);
  return sign + whole + sliceString(fraction, 1, fraction.length);
}

/** The digits of an integer that is written as "1e+21" or "1.5e+21". */
function expandExponent(text) {
  const end = indexOfString(text, "e", 0);
  const digits = sliceString(text, 0, 1) + sliceString(text, 2, end);
  return digits + repeatToLength("0", toNumber(sliceString(text, end + 1, text.length)) + 1 - digits.length);
}

export function groupThousands(digits) {
  let end = digits.length;
  let groups = "";
  for (; end > 3; end -= 3) groups = "," + sliceString(digits, end - 3, end) + groups;
  return sliceString(digits, 0, end) + groups;
}
