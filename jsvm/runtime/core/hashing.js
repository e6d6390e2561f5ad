// Hash functions for property tables, maps and sets. Each result is below 2**31.

import { INTEGER_BIAS } from "jsvm:intrinsics";
import { hashString } from "./string/strings.js";
import { NEGATIVE_ZERO } from "./values.js";

const GOLDEN_RATIO = 0x9e3779b97f4a7c15n;
const HASH_BITS = 31;
const HASH_MASK = (1 << HASH_BITS) - 1;
const STRING_HASH_BITS = 24;

/** A multiplicative hash whose low bits are well distributed. @type {(i64) => i64} @inline @pure */
export function mixBits(bits) {
  return ((bits * GOLDEN_RATIO) >>> 32) & HASH_MASK;
}

/**
 * A Fibonacci hash, whose high bits are well distributed and map consecutive integers to distinct buckets. Permuting
 * each block of 256 integers preserves that, and prevents clustering of keys with a constant stride.
 * @type {(i64) => i64} @inline @pure
 */
function spreadBits(bits) {
  const noise = (bits >>> 8) * GOLDEN_RATIO;
  const shuffle = ((noise >>> 56) ^ (noise >>> 40)) & 0xff; // A single byte of the product would keep the stride.
  return ((bits ^ shuffle) * GOLDEN_RATIO) >>> (64 - HASH_BITS);
}

/** Tagged numbers are canonical, so only -0 needs normalizing. @type {(value) => value} @inline @pure */
export function getNumberKeyBits(number) {
  return select(number === NEGATIVE_ZERO, INTEGER_BIAS, number);
}

/** @type {(value) => i64} @inline @pure */
export function hashNumberKey(number) {
  return spreadBits(getNumberKeyBits(number));
}

/** @type {(string) => i64} @inline @pure */
export function hashStringKey(key) {
  return hashString(key) << (HASH_BITS - STRING_HASH_BITS);
}

/**
 * For any value except a number or a string. Addresses are stable because the collector doesn't move cells.
 * @type {(value) => i64} @inline @pure
 */
export function hashIdentityKey(key) {
  return spreadBits(key >>> 3);
}

/** The first bucket to probe, of `mask + 1`, from the high bits of `hash`. @type {(i64, i64) => i64} @inline @pure */
export function getHomeBucket(hash, mask) {
  return (hash * (mask + 1)) >>> HASH_BITS;
}

/**
 * The bits of `hash` that `getHomeBucket` doesn't use, shifted above those of `mask`.
 * @type {(i64, i64) => i64} @inline @pure
 */
export function getHashTag(hash, mask) {
  return (hash * (mask + 1)) & HASH_MASK;
}

/** A number that no other object has while this one lives. @type {(value) => f64} @inline @pure */
export function getIdentity(object) {
  return f64(object);
}

/** Until this call, the identity of `object` is its own. @type {(value) => void} @inline */
export function releaseIdentity(object) {
  keepAlive(object);
}
