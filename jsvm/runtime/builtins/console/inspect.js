// Objects as Node's console shows them.
//
// There is one copy of this code, whatever is printed. It tells classes apart by kind or private brand, so those that
// a program never prints fold away, and it reads own properties directly, so it runs and reaches no getters.

import {
  ARRAY, ENUMERABLE, FUNCTION, IS_ACCESSOR, IS_BUILTIN, NUMERIC, OBJECT, STRING, SYMBOL, TYPED_ARRAY, append, call,
  isKind, isProxy, math, ownFlags, ownGetter, ownKeys, ownSetter, ownValue, prototypeOf, shapeFlags,
} from "jsvm:intrinsics";
import { IS_NAMESPACE, isNamespaceExport } from "../object/descriptors.js";
import { getByteOffset, getBytes, getOwner, isArrayBuffer } from "../typed-array/array-buffer.js";
import { getTypedArrayLength } from "../../core/object/bytes.js";
import { mayHaveEnumerableSlots } from "../../core/object/slots.js";
import { charCodeAt } from "../../core/string/strings.js";
import { isDataView } from "../typed-array/data-view.js";
import {
  FIRST_COLUMN, KEYS, SECOND_COLUMN, SIZE, VALUES, getRemainingPositions, isTableIterator, newTableIterator,
  yieldsPairs,
} from "../collections/hash-table.js";
import { isRegExpObject } from "../regexp/state.js";
import { formatBase, formatOpening, formatSummary, getConstructorName, getTag, isErrorLike } from "./inspect-labels.js";
import {
  HEX_DIGITS, MAX_ITEMS, arrangeInColumns, containsText, encloseEntries, formatCount, formatHexByte, formatKey,
  indentLines, inspectPrimitive, makeSpaces,
} from "./inspect-text.js";
import { Symbol, customInspectSymbol } from "../object/symbol.js";
import { isDetached } from "../typed-array/resizing.js";
import { getByteLength, getElementSize } from "../typed-array/typed-kinds.js";
import { MAP_TABLE, SET_TABLE } from "../collections/weak-collections.js";
import { ENCODING, IGNORES_BOM, IS_FATAL } from "../web/text-encoding.js";
import { getReason, getValue, isPending, isPromise, isRejected } from "../promise/promise-state.js";
import { PRIMITIVE_VALUE } from "../object/wrappers.js";
import { PROXY_HANDLER, PROXY_TARGET } from "../proxy/proxy.js";

export const DEFAULT_DEPTH = 2;
/** An object may go on one line only if its last nested object is fewer than this many levels down. */
const MAX_LEVELS_PER_LINE = 3;
const MAX_UNALIGNED_ENTRIES = 6;
const MAX_PROTOTYPES_SHOWN = 3;
const NO_INDEX = -1;
const INDEX_LIMIT = 2 ** 32 - 1;
const ERROR_DETAILS = ["cause", "errors", "error", "suppressed"];

/** Objects nested more than `depth` deep are only named. @shared */
export function inspect(object, depth, showHidden) {
  return inspectValue(newState(depth, showHidden, true, MAX_ITEMS, 0), object);
}

/** As `util.inspect`. Of the options, it reads those that are named here. */
export function inspectWithOptions(value, options, isCustomByDefault) {
  const { depth = DEFAULT_DEPTH, showHidden, breakLength } = options ?? {};
  const { customInspect = isCustomByDefault, maxArrayLength = MAX_ITEMS } = options ?? {};
  const margin = breakLength === Infinity ? -Infinity : 0;
  const state = newState(depth ?? Infinity, !!showHidden, !!customInspect, maxArrayLength ?? Infinity, margin);
  return inspectValue(state, value);
}

/** `margin` is added to each indentation: it is 0, or -Infinity to make everything fit on a line. */
function newState(depth, showHidden, customInspect, maxItems, margin) {
  // `ancestors` are the objects that are open, and `circular` those that were met again inside themselves.
  return { depth, showHidden, customInspect, maxItems, margin, ancestors: [], circular: [], lastLevel: 0 };
}

function getIndentation(state) {
  return state.margin + 2 * state.ancestors.length;
}

/** @shared */
function inspectValue(state, value) {
  if (!isKind(value, OBJECT)) return inspectPrimitive(value, getIndentation(state));
  if (customInspectSymbol !== undefined && state.customInspect) {
    const custom = callCustomInspect(state, value);
    if (typeof custom === "string") return indentLines(custom, makeSpaces(getIndentation(state)));
    if (custom !== value) return inspectValue(state, custom);
  }
  if (isProxy(value)) return inspectProxy(state, value);
  if (findLastIndex(state.ancestors, value) < 0) return inspectObject(state, value);
  if (findLastIndex(state.circular, value) < 0) append(state.circular, value);
  return `[Circular *${findLastIndex(state.circular, value) + 1}]`;
}

/** The text or the value that `object` asks to be shown as; or `object` itself. A class's prototype is not asked. */
function callCustomInspect(state, object) {
  const method = object[customInspectSymbol];
  if (typeof method !== "function") return object;
  if (ownFlags(object, "constructor") >= 0 && object.constructor?.prototype === object) return object;
  const { depth, showHidden, maxItems } = state;
  const stylize = (text) => text;
  const options = { showHidden, depth, colors: false, customInspect: true, maxArrayLength: maxItems, stylize };
  const inspectNested = (value, nestedOptions) => inspectWithOptions(value, nestedOptions, true);
  return call(method, object, depth - state.ancestors.length, options, inspectNested);
}

/** Shows the target, and runs no trap. @shared */
function inspectProxy(state, proxy) {
  if (proxy[PROXY_HANDLER] === null) return "<Revoked Proxy>";
  const target = proxy[PROXY_TARGET];
  const text = inspectValue(state, target);
  if (state.showHidden) return `Proxy [ ${text}, ${inspectValue(state, proxy[PROXY_HANDLER])} ]`;
  return findLastIndex(state.ancestors, target) < 0 ? `Proxy(${text})` : text;
}

/** @shared */
function findLastIndex(list, value) {
  let position = list.length - 1;
  while (position >= 0 && list[position] !== value) position--;
  return position;
}

/** @shared */
function inspectObject(state, object) {
  const level = state.ancestors.length;
  const name = getConstructorName(object, state.depth - level);
  const tag = getTag(object, state.showHidden);
  const isList = isKind(object, ARRAY | TYPED_ARRAY) && (name === null || Symbol.iterator in object);
  const indentation = getIndentation(state);
  let base = formatBase(object, name, tag, indentation);
  const opening = base === "" ? formatOpening(object, name, tag, isList) : "{";
  const closing = isList ? "]" : "}";
  const keys = getShownKeys(state, object, isList, base);
  const inherited = [];
  if (state.showHidden && level <= state.depth) addInherited(state, inherited, object);
  if (IS_NAMESPACE in object && level > state.depth) return "[Object: null prototype] [Module]";
  if (IS_NAMESPACE in object && keys.length === 0) return `${opening}  }`;
  if (keys.length + inherited.length === 0 && !hasContents(state, object, isList)) return base || opening + closing;
  if (level > state.depth) return isRegExpObject(object) ? base : formatSummary(object, name, tag);

  const entries = [];
  append(state.ancestors, object);
  state.lastLevel = level;
  addContents(state, entries, object, isList);
  for (let i = 0; i in keys; i++) append(entries, formatProperty(state, object, keys[i]));
  for (let i = 0; i in inherited; i++) append(entries, inherited[i]);
  state.ancestors.length = level;

  const reference = findLastIndex(state.circular, object) + 1;
  if (reference > 0) base = `<ref *${reference}>${base === "" ? "" : " "}${base}`;
  const isLong = isList && entries.length > MAX_UNALIGNED_ENTRIES;
  const alignsRight = isLong && startsWithNumbers(object, entries.length);
  const rows = isLong ? arrangeInColumns(entries, 2 * level, alignsRight, state.maxItems) : entries;
  const mayShareLine = rows.length === entries.length && state.lastLevel - level < MAX_LEVELS_PER_LINE;
  return encloseEntries(base, opening, rows, closing, indentation, mayShareLine);
}

/** @shared */
function getOwnKeys(object, showHidden) {
  return showHidden ? ownKeys(object, STRING | SYMBOL, false) : ownKeys(object, STRING | SYMBOL, true);
}

/** The own keys that neither the contents nor the base text cover. */
function getShownKeys(state, object, isList, base) {
  const keys = [];
  if (isList && !state.showHidden && !mayHaveEnumerableSlots(object)) return keys;
  const isError = isErrorLike(object);
  const primitive = base !== "" && PRIMITIVE_VALUE in object ? object[PRIMITIVE_VALUE] : undefined;
  const all = getOwnKeys(object, state.showHidden);
  for (let i = isKind(primitive, STRING) ? primitive.length : 0; i in all; i++) {
    const key = all[i];
    if (isList && parseIndex(key) !== NO_INDEX) continue;
    if (!isError || state.showHidden || !repeatsErrorText(object, key, base)) append(keys, key);
  }
  for (let i = 0; isError && i in ERROR_DETAILS; i++) {
    const key = ERROR_DETAILS[i];
    const isShown = ownFlags(object, key) >= 0 && (key !== "errors" || isKind(object.errors, ARRAY));
    if (isShown && findLastIndex(keys, key) < 0) append(keys, key);
  }
  return keys;
}

function repeatsErrorText(error, key, text) {
  if (key !== "name" && key !== "message") return key === "stack";
  const value = key === "name" ? error.name : error.message;
  return !isKind(value, STRING) || containsText(text, value);
}

/** @shared */
function parseIndex(key) {
  if (!isKind(key, STRING) || key === "" || (key.length > 1 && key[0] === "0")) return NO_INDEX;
  let index = 0;
  for (let i = 0; i < key.length; i++) {
    const digit = charCodeAt(key, i) - 0x30;
    if (digit < 0 || digit > 9) return NO_INDEX;
    index = index * 10 + digit;
  }
  return index < INDEX_LIMIT ? index : NO_INDEX;
}

/** @shared */
function formatProperty(state, object, key) {
  const name = formatKey(key);
  return `${ownFlags(object, key) & ENUMERABLE ? name : `[${name}]`}: ${formatSlot(state, object, key)}`;
}

function formatSlot(state, object, key) {
  if (isNamespaceExport(object, key)) return inspectValue(state, object[key]);
  if ((ownFlags(object, key) & IS_ACCESSOR) === 0) return inspectValue(state, ownValue(object, key));
  if (ownSetter(object, key) === undefined) return ownGetter(object, key) === undefined ? "undefined" : "[Getter]";
  return ownGetter(object, key) === undefined ? "[Setter]" : "[Getter/Setter]";
}

/** For %o: what the program's own prototypes hold, other than methods. */
function addInherited(state, entries, object) {
  const shown = ["constructor"];
  let holder = prototypeOf(object);
  append(state.ancestors, object);
  for (let count = 0; count < MAX_PROTOTYPES_SHOWN && holder !== null && !(shapeFlags(holder) & IS_BUILTIN); count++) {
    const keys = getOwnKeys(holder, true);
    for (let i = 0; i in keys; i++) {
      const key = keys[i];
      if (ownFlags(object, key) >= 0 || findLastIndex(shown, key) >= 0) continue;
      append(shown, key);
      const isMethod = !(ownFlags(holder, key) & IS_ACCESSOR) && isKind(ownValue(holder, key), FUNCTION);
      if (!isMethod) append(entries, formatProperty(state, holder, key));
    }
    holder = prototypeOf(holder);
  }
  state.ancestors.length--;
}

function startsWithNumbers(list, count) {
  for (let i = 0; i < count; i++) {
    const flags = ownFlags(list, i);
    if (flags < 0 || flags & IS_ACCESSOR || !isKind(ownValue(list, i), NUMERIC)) return false;
  }
  return true;
}

function hasContents(state, object, isList) {
  if (isKind(object, ARRAY)) return isList && object.length > 0;
  if (isKind(object, TYPED_ARRAY)) return isList && (getTypedArrayLength(object) > 0 || state.showHidden);
  if (KEYS in object) return object[SIZE] > 0;
  if (ENCODING in object) return true;
  return isPromise(object) || isTableIterator(object) || isWeak(object) || isArrayBuffer(object) || isDataView(object);
}

function formatOutcome(state, promise) {
  if (isPending(promise)) return "<pending>";
  if (isRejected(promise)) return `<rejected> ${inspectValue(state, getReason(promise))}`;
  return inspectValue(state, getValue(promise));
}

function isWeak(object) {
  return MAP_TABLE in object || SET_TABLE in object;
}

/** The entries that are not properties. */
function addContents(state, entries, object, isList) {
  if (isKind(object, ARRAY)) {
    if (isList) addElements(state, entries, object);
  } else if (isKind(object, TYPED_ARRAY)) {
    if (isList) addNumbers(state, entries, object);
  } else if (KEYS in object) {
    addTableEntries(state, entries, newTableIterator(null, object, object[KEYS], object[VALUES]), true);
  } else if (isTableIterator(object)) {
    addTableEntries(state, entries, object, false);
  } else if (isPromise(object)) {
    append(entries, formatOutcome(state, object));
  } else if (isWeak(object)) {
    append(entries, "<items unknown>");
  } else if (ENCODING in object) {
    append(entries, `encoding: '${object[ENCODING]}'`);
    if (IS_FATAL in object) append(entries, `fatal: ${object[IS_FATAL]}, ignoreBOM: ${object[IGNORES_BOM]}`);
  } else if (isArrayBuffer(object)) {
    addBytes(entries, getBytes(object));
  } else if (isDataView(object)) {
    addViewExtent(entries, object.byteLength, object.byteOffset, inspectValue(state, object.buffer));
  }
}

/** @shared */
function addRemainder(entries, count) {
  if (count > 0) append(entries, `... ${formatCount(count, "more item")}`);
}

function addElements(state, entries, array) {
  let index = 0;
  let keys;
  let position = 0;
  while (index < array.length && entries.length < state.maxItems) {
    if (ownFlags(array, index) >= 0) {
      append(entries, formatSlot(state, array, index++));
      continue;
    }
    // A gap may be billions long, so its end is found among the keys.
    keys ??= getOwnKeys(array, false);
    let end = NO_INDEX;
    while (end < index && position in keys) end = parseIndex(keys[position++]);
    if (end < index) end = array.length;
    append(entries, `<${formatCount(end - index, "empty item")}>`);
    index = end;
  }
  addRemainder(entries, array.length - index);
}

function addNumbers(state, entries, array) {
  const length = getTypedArrayLength(array);
  for (let i = 0; i < state.maxItems && i in array; i++) append(entries, inspectPrimitive(array[i], 0));
  addRemainder(entries, length - state.maxItems);
  if (!state.showHidden) return;
  append(entries, `[BYTES_PER_ELEMENT]: ${getElementSize(array)}`);
  append(entries, `[length]: ${length}`);
  // The buffer is described but not made, as making it would mark the array as aliased.
  const buffer = `ArrayBuffer { [byteLength]: ${getByteLength(getOwner(array))} }`;
  addViewExtent(entries, getByteLength(array), getByteOffset(array), buffer);
}

function addViewExtent(entries, byteLength, byteOffset, buffer) {
  append(entries, `[byteLength]: ${byteLength}`);
  append(entries, `[byteOffset]: ${byteOffset}`);
  append(entries, `[buffer]: ${buffer}`);
}

function addBytes(entries, bytes) {
  const length = getTypedArrayLength(bytes);
  let text = "";
  for (let i = 0; i < MAX_ITEMS && i in bytes; i++) text += (i > 0 ? " " : "") + formatHexByte(bytes[i], HEX_DIGITS);
  if (length > MAX_ITEMS) text += ` ... ${formatCount(length - MAX_ITEMS, "more byte")}`;
  append(entries, isDetached(bytes) ? "(detached)" : `[Uint8Contents]: <${text}>`);
  append(entries, `[byteLength]: ${length}`);
}

/** What the iterator has yet to give. A pair is shown with an arrow, or else as an array. */
function addTableEntries(state, entries, iterator, usesArrows) {
  const positions = getRemainingPositions(iterator);
  for (let i = 0; i < math("min", positions.length, state.maxItems); i++) {
    const first = inspectValue(state, iterator[FIRST_COLUMN][positions[i]]);
    if (!yieldsPairs(iterator)) {
      append(entries, first);
      continue;
    }
    const second = inspectValue(state, iterator[SECOND_COLUMN][positions[i]]);
    append(entries, usesArrows ? `${first} => ${second}` : formatPair(state, first, second));
  }
  addRemainder(entries, positions.length - state.maxItems);
}

function formatPair(state, first, second) {
  const level = state.ancestors.length;
  const mayShareLine = state.lastLevel - level < MAX_LEVELS_PER_LINE;
  return encloseEntries("", "[", [first, second], "]", getIndentation(state), mayShareLine);
}
