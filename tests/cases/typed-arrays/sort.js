// Sorting numbers, on inputs that take each way through the quicksort.
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);
const SPECIAL = [NaN, -0, 0, Infinity, -Infinity, 5e-324, -1.5];
const patterns = {
  random: () => random() - 2 ** 30,
  fewValues: () => random() % 3,
  special: () => SPECIAL[random() % SPECIAL.length],
  equal: () => 7,
  falling: (i, n) => n - i,
  fallingInPairs: (i, n) => (n - i) >> 1,
  oneOut: (i, n) => (i + 1) % n,
  // Its median of three is poor at every level, so it ends in the merge sort.
  organPipe: (i, n) => Math.min(i, n - i),
  saw: (i) => i % 17,
};
const order = (a, b) => (a !== a) - (b !== b) || a - b || Object.is(b, -0) - Object.is(a, -0);

for (const [name, pattern] of Object.entries(patterns)) {
  let wrong = 0;
  let digest = 0;
  for (const Kind of [Float64Array, Int32Array, Uint8Array]) {
    for (const n of [0, 1, 2, 16, 17, 18, 63, 64, 65, 300, 3000]) {
      const whole = Kind.from({ length: n + 2 }, (_, i) => pattern(i, n + 2));
      const expected = [whole[0], ...Array.from(whole.subarray(1, -1)).sort(order), whole[n + 1]];
      whole.subarray(1, -1).sort();
      wrong += expected.some((number, i) => !Object.is(number, whole[i]));
      for (const number of whole) digest = (digest * 31 + (number | 0)) | 0;
    }
  }
  console.log(name, wrong, digest);
}
