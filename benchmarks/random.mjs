// The seeded generator that the untuned benchmarks share.
let state = 1;

export function resetRandom() {
  state = 1;
}

export function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 4294967296;
}

export function randomInt(limit) {
  return Math.floor(random() * limit);
}
