// `atob` and `btoa`, whose strings have one character for each byte.

import { UINT8, newTypedArray, toString, typeError } from "jsvm:intrinsics";
import { charCodeAt } from "../../core/string/strings.js";
import { stringFromLatin1Bytes } from "../../core/string/text-codecs.js";
import { decodeBase64, encodeBase64, getBase64Capacity } from "../typed-array/base64.js";
import { newDomException } from "./host-errors.js";

const MISSING_INPUT = typeError('The "input" argument must be specified');

function newInvalidCharacterError() {
  return newDomException("Invalid character", "InvalidCharacterError", 5);
}

export function atob(input) {
  if (arguments.length === 0) throw MISSING_INPUT;
  const text = toString(input);
  const bytes = newTypedArray(UINT8, null, getBase64Capacity(text));
  let count;
  try {
    count = decodeBase64(bytes, text, false, "loose").written;
  } catch {
    throw newInvalidCharacterError();
  }
  return stringFromLatin1Bytes(bytes, count);
}

export function btoa(input) {
  if (arguments.length === 0) throw MISSING_INPUT;
  const text = toString(input);
  const bytes = newTypedArray(UINT8, null, text.length);
  for (let i = 0; i < text.length; i++) {
    const code = charCodeAt(text, i);
    if (code > 0xff) throw newInvalidCharacterError();
    bytes[i] = code;
  }
  return encodeBase64(bytes, false, false);
}
