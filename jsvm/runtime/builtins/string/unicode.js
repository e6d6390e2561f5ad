// `normalize` and `localeCompare`: their arguments. The core has the algorithms.

import { rangeError, toString, trap } from "jsvm:intrinsics";
import { computeCodeUnitUnion } from "../../core/string/string-search.js";
import {
  COMPARES_ACCENTS, COMPARES_CASE, COMPARES_VARIANTS, IGNORES_PUNCTUATION, NUMERIC_ORDER, UPPER_CASE_FIRST,
  collateStrings,
} from "../../core/unicode/collation.js";
import {
  getCanonicalDecompositions, getCompatibilityDecompositions, toComposedForm, toDecomposedForm,
} from "../../core/unicode/normalization.js";
import { isUntailored } from "./locale.js";

const DEFAULT_LEVELS = COMPARES_ACCENTS | COMPARES_VARIANTS;

/** A constant `form` links only its own tables. @inline */
export function normalizeText(text, form) {
  const isCanonical = form === "NFC" || form === "NFD";
  if (!isCanonical && form !== "NFKC" && form !== "NFKD") {
    throw rangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  if (computeCodeUnitUnion(text) < (form === "NFC" ? 0x100 : 0x80)) return text;
  const decompositions = isCanonical ? getCanonicalDecompositions() : getCompatibilityDecompositions();
  return form === "NFC" || form === "NFKC"
    ? toComposedForm(text, decompositions)
    : toDecomposedForm(text, decompositions);
}

function readLevels(sensitivity) {
  switch (sensitivity === undefined ? "variant" : toString(sensitivity)) {
    case "base":
      return 0;
    case "accent":
      return COMPARES_ACCENTS;
    case "case":
      return COMPARES_CASE;
    case "variant":
      return DEFAULT_LEVELS;
  }
  throw rangeError("The option sensitivity must be base, accent, case or variant");
}

function readCaseOrder(caseFirst) {
  const order = caseFirst === undefined ? "false" : toString(caseFirst);
  if (order !== "upper" && order !== "lower" && order !== "false") {
    throw rangeError("The option caseFirst must be upper, lower or false");
  }
  return order === "upper" ? UPPER_CASE_FIRST : 0;
}

function readCollationOptions({ numeric, caseFirst, sensitivity, ignorePunctuation }) {
  const flags = (numeric ? NUMERIC_ORDER : 0) | (ignorePunctuation ? IGNORES_PUNCTUATION : 0);
  return flags | readCaseOrder(caseFirst) | readLevels(sensitivity);
}

/** @inline */
export function compareInLocale(a, b, locales, options) {
  if (!isUntailored(locales)) trap("localeCompare with a locale that has its own order");
  return collateStrings(a, b, options === undefined ? DEFAULT_LEVELS : readCollationOptions(options));
}
