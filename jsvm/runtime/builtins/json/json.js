// JSON.

import { OBJECT, isKind, syntaxError, toString } from "jsvm:intrinsics";
import { isPrimitiveJson, parseAndRevive, parseJson } from "./json-parse.js";
import { RAW_JSON, newRawJson, stringifyJson } from "./json-stringify.js";

export const JSON = {
  parse(text, reviver) {
    return typeof reviver === "function" ? parseAndRevive(toString(text), reviver) : parseJson(toString(text), false);
  },

  stringify(value, replacer, space) {
    return stringifyJson(value, replacer, space);
  },

  rawJSON(source) {
    const text = toString(source);
    if (!isPrimitiveJson(text)) throw syntaxError("JSON.rawJSON requires one primitive, without white space");
    return newRawJson(text);
  },

  isRawJSON(value) {
    return isKind(value, OBJECT) && RAW_JSON in value;
  },

  [Symbol.toStringTag]: "JSON",
};
