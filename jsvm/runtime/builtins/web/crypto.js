// `crypto`: only its random numbers.

import { FLOAT_ARRAY, TYPED_ARRAY, UINT8, isKind, newTypedArray } from "jsvm:intrinsics";
import { fillWithEntropy } from "../../core/host/entropy.js";
import { sliceString } from "../../core/string/strings.js";
import { Symbol } from "../object/symbol.js";
import { encodeHex } from "../typed-array/base64.js";
import { getByteLength } from "../typed-array/typed-kinds.js";
import { newDomException } from "./host-errors.js";

const MAX_RANDOM_BYTES = 65536;

function fillRandomly(array) {
  if (fillWithEntropy(array, getByteLength(array))) return array;
  throw newDomException("The system's random number generator failed", "OperationError", 0);
}

export const crypto = {
  getRandomValues(array) {
    if (!isKind(array, TYPED_ARRAY) || isKind(array, FLOAT_ARRAY)) {
      throw newDomException("The data argument must be an integer-type TypedArray", "TypeMismatchError", 17);
    }
    if (getByteLength(array) > MAX_RANDOM_BYTES) {
      throw newDomException("The requested length exceeds 65,536 bytes", "QuotaExceededError", 22);
    }
    return fillRandomly(array);
  },

  randomUUID() {
    const bytes = fillRandomly(newTypedArray(UINT8, null, 16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40; // Version 4.
    bytes[8] = (bytes[8] & 0x3f) | 0x80; // The variant of RFC 9562.
    const digits = encodeHex(bytes);
    let text = sliceString(digits, 0, 8);
    for (let start = 8; start < 20; start += 4) text += `-${sliceString(digits, start, start + 4)}`;
    return `${text}-${sliceString(digits, 20, 32)}`;
  },

  [Symbol.toStringTag]: "Crypto",
};
