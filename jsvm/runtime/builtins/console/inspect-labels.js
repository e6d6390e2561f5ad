// The words that introduce an object on the console: its class and tag, and the whole text of a function, error or
// wrapper. A class name of null stands for an object with no prototype.

import {
  ARRAY, ENUMERABLE, FUNCTION, IS_ACCESSOR, IS_BUILTIN, IS_CLASS, NUMBER, OBJECT, STRING, SYMBOL, TYPED_ARRAY, inherits,
  isKind, ownFlags, ownKeys, ownValue, prototypeOf, shapeFlags,
} from "jsvm:intrinsics";
import { isArguments } from "../object/arguments.js";
import { IS_NAMESPACE } from "../object/descriptors.js";
import { isArrayBuffer } from "../typed-array/array-buffer.js";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import { indexOfString } from "../../core/string/string-search.js";
import { sliceString } from "../../core/string/strings.js";
import { formatIsoTime } from "../date/date.js";
import { TIME_VALUE } from "../date/time-value.js";
import { isDataView } from "../typed-array/data-view.js";
import { Error, describeError, isError } from "../object/errors.js";
import { KEYS, SIZE, VALUES, isTableIterator, yieldsPairs } from "../collections/hash-table.js";
import { containsText, indentLines, inspectPrimitive, makeSpaces } from "./inspect-text.js";
import { Iterator } from "../iterator/iterator.js";
import { Symbol } from "../object/symbol.js";
import { getBuiltinClass } from "../typed-array/typed-kinds.js";
import { formatPattern } from "../regexp/escaping.js";
import { PATTERN, isRegExpObject } from "../regexp/state.js";
import { MAP_TABLE, SET_TABLE } from "../collections/weak-collections.js";
import { PRIMITIVE_VALUE } from "../object/wrappers.js";

/** The name of the nearest constructor that the object is an instance of, or else its prototypes. @shared */
export function getConstructorName(object, levelsLeft) {
  const prototype = prototypeOf(object);
  for (let holder = object; holder !== null; holder = prototypeOf(holder)) {
    const flags = ownFlags(holder, "constructor");
    // In Node, the `constructor` of iterators is an accessor too.
    if (flags < 0 || flags & IS_ACCESSOR || holder === Iterator.prototype) continue;
    const constructor = ownValue(holder, "constructor");
    if (!isKind(constructor, FUNCTION)) continue;
    const name = constructor.name;
    const expected = constructor.prototype;
    if (isKind(name, STRING) && name !== "" && isKind(expected, OBJECT) && inherits(object, expected)) return name;
  }
  if (prototype === null) return null;
  if (levelsLeft < 0) return `${getBuiltinName(object)} <Complex prototype>`;
  const inherited = getConstructorName(prototype, levelsLeft - 1);
  return `${getBuiltinName(object)} <${inherited ?? `[Object: null prototype]${hasKeys(prototype) ? "" : " {}"}`}>`;
}

function hasKeys(object) {
  return ownKeys(object, STRING | SYMBOL, true).length > 0;
}

/** `Symbol.toStringTag`, unless it will be listed as a property. @shared */
export function getTag(object, showHidden) {
  const flags = ownFlags(object, Symbol.toStringTag);
  const tag = flags >= 0 && (showHidden || flags & ENUMERABLE) ? "" : object[Symbol.toStringTag];
  return isKind(tag, STRING) ? tag : "";
}

/** @shared */
function getBuiltinName(object) {
  if (isKind(object, ARRAY)) return "Array";
  if (isKind(object, TYPED_ARRAY)) return getBuiltinClass(object).name;
  if (isKind(object, FUNCTION)) return "Function";
  if (KEYS in object) return object[VALUES] === undefined ? "Set" : "Map";
  if (MAP_TABLE in object) return "WeakMap";
  if (SET_TABLE in object) return "WeakSet";
  if (isArrayBuffer(object)) return "ArrayBuffer";
  if (isDataView(object)) return "DataView";
  if (TIME_VALUE in object) return "Date";
  if (isRegExpObject(object)) return "RegExp";
  return isError(object) ? "Error" : "Object";
}

function formatTagSuffix(tag, name) {
  return tag === "" || tag === name ? "" : ` [${tag}]`;
}

/** @shared */
function formatLabel(object, name, tag, size) {
  if (name !== null) return name + size + formatTagSuffix(tag, name);
  const family = IS_NAMESPACE in object ? "Module" : getBuiltinName(object);
  return `[${family}${size}: null prototype]${formatTagSuffix(tag, family)}`;
}

/** The placeholder for an object that is beyond the depth limit. @shared */
export function formatSummary(object, name, tag) {
  const label = formatLabel(object, name, tag, "");
  return name === null ? label : `[${label}]`;
}

/** Everything up to the opening bracket or brace, for an object that has no base text. @shared */
export function formatOpening(object, name, tag, isList) {
  if (isKind(object, ARRAY) && isList) {
    return name === "Array" && tag === "" ? "[" : `${formatLabel(object, name, tag, `(${object.length})`)} [`;
  }
  if (isKind(object, TYPED_ARRAY) && isList) {
    return `${formatLabel(object, name, tag, `(${getTypedArrayLength(object)})`)} [`;
  }
  if (KEYS in object) return `${formatLabel(object, name, tag, `(${object[SIZE]})`)} {`;
  if (isTableIterator(object)) return yieldsPairs(object) ? `[${sliceString(tag, 0, 3)} Entries] {` : `[${tag}] {`;
  if (isArguments(object) && name === "Object") return "[Arguments] {";
  return name === "Object" && tag === "" ? "{" : `${formatLabel(object, name, tag, "")} {`;
}

/** The text that stands for the object itself, before any properties; "" for most. @shared */
export function formatBase(object, name, tag, indentation) {
  if (isKind(object, FUNCTION)) {
    const isClass = (shapeFlags(object) & (IS_CLASS | IS_BUILTIN)) === IS_CLASS;
    return isClass ? formatClass(object, name, tag) : formatFunction(object, name, tag);
  }
  if (isErrorLike(object)) return indentLines(formatError(object, name, tag), makeSpaces(indentation));
  if (name === "Object") return "";
  if (TIME_VALUE in object) return formatDate(object, name, tag);
  if (PRIMITIVE_VALUE in object) return formatWrapper(object[PRIMITIVE_VALUE], name, tag, indentation);
  return isRegExpObject(object) ? formatRegExp(object, name, tag) : "";
}

export function isErrorLike(object) {
  return isError(object) || inherits(object, Error.prototype);
}

function getFunctionName(f) {
  const name = f.name;
  return isKind(name, STRING) ? name : "";
}

function formatFunction(f, name, tag) {
  const own = getFunctionName(f);
  const isCoroutine = name === "GeneratorFunction" || name === "AsyncFunction" || name === "AsyncGeneratorFunction";
  const type = isCoroutine ? name : "Function";
  const text = `[${type}${name === null ? " (null prototype)" : ""}${own === "" ? " (anonymous)" : `: ${own}`}]`;
  return text + (name === null || name === type ? "" : ` ${name}`) + formatTagSuffix(tag, name);
}

function formatClass(f, name, tag) {
  const parent = prototypeOf(f);
  const parentName = parent === null ? "[null prototype]" : getFunctionName(parent);
  const kind = formatTagSuffix(name ?? "", "Function") + formatTagSuffix(tag, name);
  return `[class ${getFunctionName(f) || "(anonymous)"}${kind}${parentName === "" ? "" : ` extends ${parentName}`}]`;
}

function formatRegExp(regexp, name, tag) {
  const label = formatLabel(regexp, name, tag, "");
  return (label === "RegExp" ? "" : `${label} `) + formatPattern(regexp[PATTERN]);
}

function formatDate(date, name, tag) {
  const label = formatLabel(date, name, tag, "");
  return (label === "Date" ? "" : `${label} `) + formatIsoTime(date[TIME_VALUE]);
}

function formatWrapper(primitive, name, tag, indentation) {
  let type = "Boolean";
  if (isKind(primitive, NUMBER)) type = "Number";
  else if (typeof primitive === "bigint") type = "BigInt";
  else if (isKind(primitive, STRING)) type = "String";
  else if (isKind(primitive, SYMBOL)) type = "Symbol";
  const subclass = name === type ? "" : ` (${name ?? "null prototype"})`;
  return `[${type}${subclass}: ${inspectPrimitive(primitive, indentation)}]${formatTagSuffix(tag, name)}`;
}

/** Node puts an error in brackets when its stack has no frames, and here only an assigned stack has any. */
function formatError(error, name, tag) {
  const stack = error.stack;
  let text = isKind(stack, STRING) && stack !== "" ? stack : describeError(error);
  const given = error.name ?? "Error";
  if (isKind(given, STRING) && startsWithErrorName(text, given)) {
    const label = formatLabel(error, name, tag, "");
    text = (containsText(label, given) ? label : `${label} [${given}]`) + sliceString(text, given.length, text.length);
  }
  return containsText(text, "\n    at") ? text : `[${text}]`;
}

/** Whether the stack opens with a name such as "TypeError", which the name of a subclass may improve on. */
function startsWithErrorName(stack, name) {
  const next = name.length < stack.length ? stack[name.length] : ":";
  const hasErrorSuffix = name.length >= 5 && sliceString(name, name.length - 5, name.length) === "Error";
  return hasErrorSuffix && indexOfString(stack, name, 0) === 0 && (next === ":" || next === "\n");
}
