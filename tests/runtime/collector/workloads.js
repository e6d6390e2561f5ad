// Programs in the core dialect that exercise the heap. Each returns a number that test_collector.py knows.

import { HOLE_BITS } from "jsvm:intrinsics";
import { HOST_CALL_BYTES, HostCall, getRunningCall, enterCall, leaveCall } from "./host/boundary.js";
import {
  allocate, allocateBytes, allocateEphemeron, collectGarbage, ephemeronKey, ephemeronValue, getUsableSize,
} from "./gc/heap.js";
import { REGIONS, Region } from "./gc/regions.js";

const setjmp = extern("_setjmp", "(ptr) => i32", "returns_twice");

class Pair {
  left = Pair;
  right = Pair;
  count = i64;
}

/** @type {(i64) => Pair} */
function growTree(depth) {
  const node = Pair(allocate(sizeOf(Pair)));
  node.count = 1;
  if (depth > 0) {
    node.left = growTree(depth - 1);
    node.right = growTree(depth - 1);
  }
  return node;
}

/** @type {(Pair) => i64} */
function countTree(node) {
  return node === 0 ? 0 : node.count + countTree(node.left) + countTree(node.right);
}

/** Counts one old tree and a hundred young ones. @type {(i64) => i64} @cold */
function trees(depth) {
  const old = growTree(depth);
  let total = 0;
  for (let i = 0; i < 100; i++) total += countTree(growTree(depth));
  return total + countTree(old);
}

/** Counts wrong bytes, in cells of every size that only their last byte keeps. @type {(i64) => i64} @cold */
function sizes(rounds) {
  const ends = allocate(64 * 8);
  const lengths = allocateBytes(64 * 8);
  let wrong = 0;
  let seed = 1;
  for (let round = 0; round < rounds; round++) {
    seed = seed * 0x5851f42d4c957f2dn + 1;
    const slot = (seed >>> 20) & 63;
    for (let i = 0; i < load(i64, lengths, slot); i++) wrong += i64(load(u8, load(i64, ends, slot) - i) !== slot + 1);
    const size = getUsableSize(((seed >>> 43) >> ((seed >>> 30) % 21)) + 1);
    const cell = (round & 1) === 0 ? allocate(size) : allocateBytes(size);
    for (let i = 0; i < size; i++) wrong += i64(load(u8, cell, i) !== 0);
    fill(cell, slot + 1, size);
    store(i64, ends, slot, cell + size - 1);
    store(i64, lengths, slot, size);
  }
  return wrong;
}

/** @type {() => i64} */
function mappedMegabytes() {
  let bytes = 0;
  for (let region = Region(REGIONS).next; region !== 0; region = region.next) bytes += region.mappedBytes;
  return bytes >> 20;
}

/** The heap's peak under this many megabytes of cyclic garbage, with 12 MB live. @type {(i64) => i64} @cold */
function cycles(megabytes) {
  const live = growTree(18);
  let peak = 0;
  for (let i = 0; i < (megabytes << 20) / sizeOf(Pair); i++) {
    const garbage = Pair(allocate(sizeOf(Pair)));
    garbage.left = garbage;
    garbage.right = live;
    if ((i & 0xffff) === 0) peak = max(peak, mappedMegabytes());
  }
  return countTree(live) === (1 << 19) - 1 ? peak : -1;
}

/** @type {(i64) => void} @cold */
function spike(megabytes) {
  const list = allocate(megabytes * 8 * 64);
  for (let i = 0; i < megabytes * 64; i++) store(i64, list, i, allocateBytes(16 << 10));
  keepAlive(list);
}

/** What is still mapped some while after a spike. @type {(i64) => i64} @cold */
function shrinks(megabytes) {
  spike(megabytes);
  for (let i = 0; i < 3; i++) collectGarbage();
  return mappedMegabytes();
}

/** Each value is the next key. Returns the first key. @type {(ptr, i64) => ptr} @cold */
function chain(table, length) {
  const first = allocate(16);
  let key = first;
  for (let i = 0; i < length; i++) {
    const next = allocate(16);
    store(i64, table, i, allocateEphemeron(key, next));
    key = next;
  }
  return first;
}

/** Holds a chain by its first key, and counts the links that live. @type {(i64) => i64} @cold */
function weakChains(length) {
  const table = allocate(length * 8);
  const first = chain(table, length);
  collectGarbage();
  keepAlive(first);
  let alive = 0;
  for (let i = 0; i < length; i++) {
    const link = load(i64, table, i);
    alive += i64(ephemeronKey(link) !== HOLE_BITS && ephemeronValue(link) !== HOLE_BITS);
  }
  return alive;
}

/** Counts the ephemerons that live although only their own values lead to their keys. @type {(i64) => i64} @cold */
function weakCycles(count) {
  const table = allocate(count * 8);
  for (let i = 0; i < count; i++) {
    const key = allocate(16);
    store(i64, table, i, allocateEphemeron(key, key));
  }
  collectGarbage();
  let alive = 0;
  for (let i = 0; i < count; i++) alive += i64(ephemeronKey(load(i64, table, i)) !== HOLE_BITS);
  return alive;
}

/** Writes a zero just past a cell. Returns 1 if the next collection ends the call. @type {(i64) => i64} @cold */
function overrun(size) {
  if (setjmp(getRunningCall() + sizeOf(HostCall)) !== 0) return 1;
  store(u8, allocate(size), size, 0);
  collectGarbage();
  return 0;
}

/** @type {(i64, i64) => i64} */
export function runWorkload(which, size) {
  const call = stackSlot(HOST_CALL_BYTES);
  enterCall(call);
  let result = 0;
  if (which === 0) result = trees(size);
  else if (which === 1) result = sizes(size);
  else if (which === 2) result = cycles(size);
  else if (which === 3) result = shrinks(size);
  else if (which === 4) result = weakChains(size);
  else if (which === 5) result = weakCycles(size);
  else result = overrun(size);
  leaveCall(call);
  return result;
}
