// The global functions that add and remove percent escapes.

import { toString, uriError } from "jsvm:intrinsics";
import {
  appendPercentDecoded, escapeCodeUnits, percentEncode, unescapeCodeUnits,
} from "../../core/string/percent-encoding.js";
import { finishBuilder, newBuilder } from "../../core/string/string-builder.js";
import { indexOfLoneSurrogate } from "../../core/string/string-search.js";

const MARKS = "-_.!~*'()";
const RESERVED = ";/?:@&=+$,#";

function encodeText(text, kept) {
  if (indexOfLoneSurrogate(text, 0) >= 0) throw uriError("URI malformed");
  return percentEncode(text, kept);
}

function decodeText(text, kept) {
  const builder = newBuilder();
  if (!appendPercentDecoded(builder, text, kept)) throw uriError("URI malformed");
  return finishBuilder(builder);
}

export function encodeURI(uri) {
  return encodeText(toString(uri), MARKS + RESERVED);
}

export function encodeURIComponent(component) {
  return encodeText(toString(component), MARKS);
}

export function decodeURI(uri) {
  return decodeText(toString(uri), RESERVED);
}

export function decodeURIComponent(component) {
  return decodeText(toString(component), "");
}

export function escape(text) {
  return escapeCodeUnits(toString(text));
}

export function unescape(text) {
  return unescapeCodeUnits(toString(text));
}
