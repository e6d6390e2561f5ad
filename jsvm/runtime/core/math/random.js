// Math.random.

import { createRandomSeed } from "../host/output.js";

let randomOlder = i64(0);
let randomNewer = i64(0);

/** In [0, 1), by xorshift128+. @type {() => f64} @hot */
export function mathRandom() {
  if (unlikely((randomOlder | randomNewer) === 0)) seedRandom();
  const newer = randomNewer;
  const mixed = randomOlder ^ (randomOlder << 23);
  const next = mixed ^ (mixed >>> 18) ^ newer ^ (newer >>> 5);
  randomOlder = newer;
  randomNewer = next;
  return f64((next + newer) >>> 11) / 2.0 ** 53;
}

/** @type {() => void} @cold */
function resetRandom() {
  randomOlder = 0;
  randomNewer = 0;
}

/** @type {() => void} @cold */
function seedRandom() {
  randomOlder = mixSeed(mixSeed(createRandomSeed(addressOf(resetRandom))));
  randomNewer = mixSeed(randomOlder) | 1;
}

/** @type {(i64) => i64} @inline */
function mixSeed(seed) {
  return (seed ^ (seed >>> 31)) * 0x9e3779b97f4a7c15n;
}
