// Converts BigInts to and from strings. A radix that is a power of two takes linear time. For any other, digits are
// grouped in chunks that fit a limb, and a long number is split recursively at a power of the chunk's weight.

import { allocateUninitializedBytes } from "../gc/heap.js";
import { PADDED_DIGIT_COUNT, digitToCharacter, integerToString, writeDigits } from "../number/number-format.js";
import { getDigitValue, getPrefixRadix } from "../number/number-parse.js";
import { findTrimmedEnd, findTrimmedStart } from "../string/string-search.js";
import { MAX_STRING_LENGTH, charCodeAt, stringFromCharacters } from "../string/strings.js";
import { addBigInts, multiplyBigInts } from "./arithmetic.js";
import {
  allocateBigInt, finishBigInt, getBitLength, getLimbs, isSafeBigInt, newSingleLimbBigInt, requireBitLength,
  truncateBigInt,
} from "./bigints.js";
import { divideByLimb, divideLimbs } from "./division.js";
import {
  LIMB_BITS, LIMB_BYTES, countSignificantLimbs, funnelShiftRight, getLimb, multiplyByLimb, setLimb,
} from "./limbs.js";

/** Up to these sizes, the quadratic methods are faster. */
const MAX_UNSPLIT_FORMAT_LIMBS = 24;
const MAX_UNSPLIT_PARSE_CHUNKS = 64;
const MAX_POWER_COUNT = 26;
const MAX_STACK_DIGITS = 256;

/** The first `powerCount` of MAX_POWER_COUNT BigInts follow: `chunkWeight ** 2 ** index`. */
class RadixPowers {
  radix = i64;
  chunkDigitCount = i64;
  chunkWeight = i64;
  powerCount = i64;
}

const RADIX_POWERS_BYTES = sizeOf(RadixPowers) + 8 * MAX_POWER_COUNT;

/** @type {(RadixPowers, i64) => RadixPowers} @inline */
function initializeRadixPowers(powers, radix) {
  let digitCount = radix === 10 ? 19 : 1;
  let weight = radix === 10 ? 10 ** 19 : radix;
  for (; umulh(weight, radix) === 0; weight *= radix) digitCount++;
  powers.radix = radix;
  powers.chunkDigitCount = digitCount;
  powers.chunkWeight = weight;
  powers.powerCount = 0;
  return powers;
}

/** The weight of `2 ** level` chunks. @type {(RadixPowers, i64) => bigint} */
function getRadixPower(powers, level) {
  const entries = powers + sizeOf(RadixPowers);
  for (; powers.powerCount <= level; powers.powerCount++) {
    const index = powers.powerCount;
    if (index === 0) store(i64, entries, 0, newSingleLimbBigInt(powers.chunkWeight, 0));
    else store(i64, entries, index, multiplyBigInts(load(i64, entries, index - 1), load(i64, entries, index - 1)));
  }
  return load(i64, entries, level);
}

/** `radix` is from 2 to 36. @type {(bigint, i64) => string} @allocates */
export function bigIntToString(x, radix) {
  if (radix === 10 && isSafeBigInt(x)) return integerToString(truncateBigInt(x));
  const maxDigitCount = udiv(getBitLength(x), 63 - clz(radix)) + 1;
  if (maxDigitCount > MAX_STRING_LENGTH) throw rangeError("Invalid string length");
  // The padding holds the sign, and the zeros that `writeDigits` puts before a chunk.
  const capacity = maxDigitCount + PADDED_DIGIT_COUNT;
  let start = stackSlot(MAX_STACK_DIGITS);
  if (capacity > MAX_STACK_DIGITS) start = allocateUninitializedBytes(capacity);
  const end = start + capacity;
  fill(start, char("0"), capacity);
  if (popcount(radix) === 1) writeBitGroups(end, x, ctz(radix));
  else writeChunks(end, getLimbs(x), x.length, initializeRadixPowers(stackSlot(RADIX_POWERS_BYTES), radix));
  keepAlive(start);
  let first = end - maxDigitCount;
  while (first < end - 1 && load(u8, first) === char("0")) first++;
  if (x.sign !== 0) store(u8, --first, 0, char("-"));
  const result = stringFromCharacters(first, end - first, 0);
  keepAlive(start);
  return result;
}

/** Writes the digits of `x`, of `digitBits` bits each, to end at `end`. @type {(ptr, bigint, i64) => void} @inline */
function writeBitGroups(end, x, digitBits) {
  const bitCount = getBitLength(x);
  let cursor = end;
  for (let bit = 0; bit < bitCount; bit += digitBits) {
    const index = bit >> 6;
    const high = index + 1 < x.length ? getLimb(getLimbs(x), index + 1) : 0;
    const digit = funnelShiftRight(high, getLimb(getLimbs(x), index), bit & 63) & ((1 << digitBits) - 1);
    store(u8, --cursor, 0, digitToCharacter(digit));
  }
}

/**
 * Writes the digits of a number to end at `end`, in a buffer that is filled with zeros up to there.
 * @type {(ptr, ptr, i64, RadixPowers) => void}
 */
function writeChunks(end, limbs, paddedLength, powers) {
  const length = countSignificantLimbs(limbs, paddedLength);
  if (length <= MAX_UNSPLIT_FORMAT_LIMBS) return writeUnsplitChunks(end, limbs, length, powers);
  // The divisor has between a third and two thirds of the limbs.
  const level = 63 - clz((2 * length) / 3);
  const divisor = getRadixPower(powers, level);
  const quotientLength = length - divisor.length + 1;
  const quotient = allocateUninitializedBytes(quotientLength * LIMB_BYTES);
  const remainder = allocateUninitializedBytes(divisor.length * LIMB_BYTES);
  divideLimbs(quotient, remainder, limbs, length, getLimbs(divisor), divisor.length);
  writeChunks(end, remainder, divisor.length, powers);
  writeChunks(end - (powers.chunkDigitCount << level), quotient, quotientLength, powers);
}

/** @type {(ptr, ptr, i64, RadixPowers) => void} */
function writeUnsplitChunks(end, limbs, length, powers) {
  const rest = stackSlot(MAX_UNSPLIT_FORMAT_LIMBS * LIMB_BYTES);
  copy(rest, limbs, length * LIMB_BYTES);
  let chunkEnd = end;
  for (let restLength = length; restLength > 0; restLength = countSignificantLimbs(rest, restLength)) {
    let chunk = divideByLimb(rest, rest, restLength, powers.chunkWeight);
    if (powers.radix === 10) {
      writeDigits(chunkEnd, chunk);
    } else {
      for (let cursor = chunkEnd; chunk !== 0; chunk = udiv(chunk, powers.radix)) {
        store(u8, --cursor, 0, digitToCharacter(urem(chunk, powers.radix)));
      }
    }
    chunkEnd -= powers.chunkDigitCount;
  }
}

/** The index of the first digit of the trimmed literal in [start, end). @type {(string, i64, i64) => i64} @inline */
function skipBigIntPrefix(s, start, end) {
  if (getPrefixRadix(s, start, end) !== 10) return start + 2;
  return start + i64(charCodeAt(s, start) === char("+") || charCodeAt(s, start) === char("-"));
}

/** Whether ECMAScript's StringToBigInt accepts `s`. @type {(string) => bool} @pure */
export function isBigIntString(s) {
  const start = findTrimmedStart(s);
  if (start === s.length) return true;
  const end = findTrimmedEnd(s);
  const radix = getPrefixRadix(s, start, end);
  const first = skipBigIntPrefix(s, start, end);
  for (let i = first; i < end; i++) if (getDigitValue(charCodeAt(s, i)) >= radix) return false;
  return first < end;
}

/** `isBigIntString(s)` must be true. @type {(string) => bigint} @allocates */
export function stringToBigInt(s) {
  const start = findTrimmedStart(s);
  if (start === s.length) return newSingleLimbBigInt(0, 0);
  const end = findTrimmedEnd(s);
  const radix = getPrefixRadix(s, start, end);
  let first = skipBigIntPrefix(s, start, end);
  while (first + 1 < end && charCodeAt(s, first) === char("0")) first++;
  requireBitLength((end - first - 1) * (63 - clz(radix)));
  if (radix !== 10) return parseBitGroups(s, first, end, ctz(radix));
  const result = parseChunks(s, first, end, initializeRadixPowers(stackSlot(RADIX_POWERS_BYTES), 10));
  return finishBigInt(result, result.length, -i64(charCodeAt(s, start) === char("-")));
}

/** Parses digits of `digitBits` bits each. @type {(string, i64, i64, i64) => bigint} @inline */
function parseBitGroups(s, start, end, digitBits) {
  const result = allocateBigInt((((end - start) * digitBits) >> 6) + 1);
  let length = 0;
  let limb = 0;
  let bitCount = 0;
  for (let i = end - 1; i >= start; i--) {
    const digit = getDigitValue(charCodeAt(s, i));
    limb |= digit << bitCount;
    bitCount += digitBits;
    if (bitCount < LIMB_BITS) continue;
    setLimb(getLimbs(result), length++, limb);
    bitCount -= LIMB_BITS;
    limb = digit >>> (digitBits - bitCount);
  }
  setLimb(getLimbs(result), length, limb);
  return finishBigInt(result, length + 1, 0);
}

/** Parses decimal digits into a new cell. @type {(string, i64, i64, RadixPowers) => bigint} */
function parseChunks(s, start, end, powers) {
  const digitCount = powers.chunkDigitCount;
  const chunkCount = (end - start + digitCount - 1) / digitCount;
  if (chunkCount > MAX_UNSPLIT_PARSE_CHUNKS) {
    const level = 63 - clz((2 * chunkCount) / 3);
    const middle = end - (digitCount << level);
    const high = multiplyBigInts(parseChunks(s, start, middle, powers), getRadixPower(powers, level));
    return addBigInts(high, parseChunks(s, middle, end, powers));
  }
  const result = allocateBigInt(chunkCount);
  const limbs = getLimbs(result);
  let cursor = start;
  for (let length = 0; length < chunkCount; length++) {
    const chunkEnd = end - (chunkCount - length - 1) * digitCount;
    let chunk = 0;
    while (cursor < chunkEnd) chunk = 10 * chunk + (charCodeAt(s, cursor++) - char("0"));
    setLimb(limbs, length, multiplyByLimb(limbs, limbs, length, powers.chunkWeight, chunk));
  }
  return finishBigInt(result, chunkCount, 0);
}
