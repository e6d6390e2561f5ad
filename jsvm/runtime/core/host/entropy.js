// Random bytes from the operating system's generator, fit for secrets.

import { TypedArrayCell } from "../cells.js";
import { ANDROID } from "./platform.js";

/** Android has no `getentropy` before API level 28. */
const HAS_ARC4RANDOM = ANDROID || OS === "darwin";
const MAX_GETENTROPY_BYTES = 256;
const getentropy = extern("getentropy", "(ptr, i64) => i32");
const arc4randomBuf = extern("arc4random_buf", "(ptr, i64) => void");
const windowsRandom = extern("rand_s", "(ptr) => i32");

/** Fills the first `count` bytes of `array`. Returns whether that succeeded. @type {(TypedArrayCell, i64) => bool} */
export function fillWithEntropy(array, count) {
  if (HAS_ARC4RANDOM) {
    arc4randomBuf(array.data, count);
  } else if (OS === "windows") {
    const word = stackSlot(4);
    for (let i = 0; i < count; i += 4) {
      if (windowsRandom(word) !== 0) return false;
      copy(array.data + i, word, min(count - i, 4));
    }
  } else {
    for (let i = 0; i < count; i += MAX_GETENTROPY_BYTES) {
      if (getentropy(array.data + i, min(count - i, MAX_GETENTROPY_BYTES)) !== 0) return false;
    }
  }
  return true;
}
