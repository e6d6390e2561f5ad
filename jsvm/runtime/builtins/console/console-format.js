// The text of one console call: format specifiers, then the remaining arguments.
//
// Each conversion tests kinds before anything else, so that a call with no objects reaches no code for objects.

import {
  BIGINT, FUNCTION, IS_BUILTIN, NUMBER, OBJECT, STRING, SYMBOL, TYPED_ARRAY, isKind, isProxy, ownFlags, prototypeOf,
  shapeFlags, toString,
} from "jsvm:intrinsics";
import { PROXY_HANDLER, PROXY_TARGET } from "../proxy/proxy.js";
import { parseFloatPrefix, parseIntegerPrefix } from "../../core/number/number-parse.js";
import { sliceString } from "../../core/string/strings.js";
import { containsText, formatPrimitive, inspectPrimitive } from "./inspect-text.js";
import { DEFAULT_DEPTH, inspect } from "./inspect.js";
import { JSON } from "../json/json.js";
import { Symbol } from "../object/symbol.js";

const DETAILED_DEPTH = 4;

/** Formats a console argument. A string is not quoted. @shared */
export function formatArgument(value) {
  return isKind(value, OBJECT) ? inspect(value, DEFAULT_DEPTH, false) : formatPrimitive(value);
}

/** Formats a value as `util.inspect` does. A string is quoted. */
function inspectArgument(value, depth = DEFAULT_DEPTH, showHidden = false) {
  return isKind(value, OBJECT) ? inspect(value, depth, showHidden) : inspectPrimitive(value, 0);
}

export function formatArguments(first, rest) {
  if (isKind(first, STRING) && rest.length > 0) return substituteSpecifiers(first, rest);
  return appendArguments(formatArgument(first), rest, 0);
}

/** @shared */
export function appendArguments(text, values, start) {
  for (let i = start; i in values; i++) text += ` ${formatArgument(values[i])}`;
  return text;
}

/** @shared */
function substituteSpecifiers(template, values) {
  let text = "";
  let copied = 0;
  let next = 0;
  for (let i = 0; i < template.length - 1; i++) {
    if (template[i] !== "%") continue;
    const letter = template[++i];
    let replacement = "%";
    if (letter !== "%") {
      replacement = next in values ? convertSpecifier(letter, values[next]) : undefined;
      if (replacement === undefined) continue;
      next++;
    }
    text += sliceString(template, copied, i - 1) + replacement;
    copied = i + 1;
  }
  return appendArguments(text + sliceString(template, copied, template.length), values, next);
}

/** Formats `value` for the specifier `%letter`. Returns undefined if there is no such specifier. @shared */
function convertSpecifier(letter, value) {
  switch (letter) {
    case "s":
      return isKind(value, OBJECT) ? formatObjectAsString(value) : formatPrimitive(value);
    case "d":
      return formatPrimitive(isKind(value, BIGINT) ? value : isKind(value, SYMBOL) ? NaN : Number(value));
    case "i":
      return formatPrimitive(isKind(value, BIGINT) ? value : parseIntegerPrefix(toNumericText(value), 0));
    case "f":
      return isKind(value, NUMBER) ? toString(value) : formatPrimitive(parseFloatPrefix(toNumericText(value)));
    case "j":
      return formatJson(value);
    case "o":
      return inspectArgument(value, DETAILED_DEPTH, true);
    case "O":
      return inspectArgument(value);
    case "c":
      return "";
    default:
      return undefined;
  }
}

function toNumericText(value) {
  return isKind(value, SYMBOL) ? "" : toString(value);
}

function formatObjectAsString(object) {
  return isKind(object, FUNCTION) || hasCustomToString(object) ? toString(object) : inspect(object, 0, false);
}

/** Whether the nearest `toString` or `Symbol.toPrimitive` is the program's own. Node takes a typed array's to be. */
function hasCustomToString(object) {
  if (isProxy(object)) return object[PROXY_HANDLER] !== null && hasCustomToString(object[PROXY_TARGET]);
  for (let holder = object; holder !== null; holder = prototypeOf(holder)) {
    if (ownFlags(holder, "toString") >= 0 || ownFlags(holder, Symbol.toPrimitive) >= 0) {
      const isCallable = isKind(object.toString, FUNCTION) || isKind(object[Symbol.toPrimitive], FUNCTION);
      return isCallable && ((shapeFlags(holder) & IS_BUILTIN) === 0 || isKind(object, TYPED_ARRAY));
    }
  }
  return false;
}

function formatJson(value) {
  if (isKind(value, NUMBER)) return value - value === 0 ? toString(value) : "null";
  if (isKind(value, SYMBOL)) return "undefined";
  if (isKind(value, OBJECT)) return formatObjectAsJson(value);
  return isKind(value, STRING | BIGINT) ? JSON.stringify(value) : toString(value);
}

function formatObjectAsJson(object) {
  try {
    return toString(JSON.stringify(object));
  } catch (error) {
    if (isKind(error, OBJECT) && isKind(error.message, STRING) && containsText(error.message, "circular structure")) {
      return "[Circular]";
    }
    throw error;
  }
}
