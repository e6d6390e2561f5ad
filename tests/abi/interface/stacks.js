// Recursion on every kind of stack, callbacks that switch stacks, fork and unloading.

const kept = [];

export function measureDepth(n) {
  return n === 0 ? 0 : 1 + measureDepth(n - 1);
}

function nestArrays(n) {
  return n === 0 ? [] : [nestArrays(n - 1)];
}

export function measureDepthWithHeap(n) {
  let depth = 0;
  for (let array = nestArrays(n); array.length > 0; array = array[0]) depth++;
  return depth;
}

export function keepObjects(count) {
  for (let i = 0; i < count; i++) kept.push({ i });
  return kept.length;
}

/** Only this call's frame refers to `boxes` while other calls collect. @param {number} seed @param {() => void} suspend */
export function sumAcrossCallback(seed, suspend) {
  const boxes = [];
  for (let i = 0; i < 1000; i++) boxes.push({ value: seed + i });
  for (let round = 0; round < 3; round++) {
    suspend();
    let garbage = [];
    for (let i = 0; i < 3e5; i++) {
      if (garbage.push({ value: -1 }) > 1000) garbage = [];
    }
  }
  return boxes.reduce((sum, box) => sum + box.value, 0);
}

export const drawRandom = () => Math.random();

/** glibc has a function of this name too. */
export const step = (x) => x + 1;

/** @param {boolean} flag @param {() => boolean} read */
export const countFlags = (flag, read) => +flag + +read();
