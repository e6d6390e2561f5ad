import { time } from "./timer.mjs";

const PRIME = 2n ** 255n - 19n;
const MASK = 2n ** 64n - 1n;

/** A number of `bitCount` bits that are not mostly zeros. */
const makeOperand = (bitCount) => 3n ** BigInt(Math.ceil(bitCount / Math.log2(3)));

time("small sums and remainders", (n) => () => {
  let sum = 0n;
  for (let i = 0n, end = BigInt(n); i < end; i++) sum += (i * i) % 7n;
  return Number(sum);
});

time("hash with a 64-bit mask", (n) => {
  const bytes = Uint8Array.from({ length: n }, (_, i) => i * 7);
  return () => {
    let hash = 0xcbf29ce484222325n;
    for (let i = 0; i < n; i++) hash = ((hash ^ BigInt(bytes[i])) * 0x100000001b3n) & MASK;
    return Number(hash >> 40n);
  };
});

time("asUintN on a BigUint64Array", (n) => {
  const words = BigUint64Array.from({ length: n }, (_, i) => BigInt(i) ** 5n);
  return () => {
    let state = 1n;
    for (let i = 0; i < n; i++) state = BigInt.asUintN(64, (state ^ (state >> 29n)) * 0xbf58476d1ce4e5b9n + words[i]);
    return Number(state >> 40n);
  };
});

time("256-bit modular arithmetic", (n) => () => {
  let x = PRIME / 3n;
  for (let i = 0; i < n; i++) x = (x * x + PRIME - (x >> 3n)) % PRIME;
  return Number(x & 0xffffn);
});

time("256-bit values to and from text", (n) => () => {
  let sum = 0n;
  for (let i = 0; i < n; i++) sum += BigInt(`${PRIME - BigInt(i)}`) - BigInt(`0x${(PRIME + sum).toString(16)}`);
  return Number(sum & 0xffffn);
});

// Each of these does one operation on 50,000-bit values for every 100 elements.
function timeLongOperation(name, compute) {
  time(name, (n) => {
    const x = makeOperand(50000);
    const divisor = makeOperand(25000) + 2n;
    return () => {
      let sum = 0;
      for (let i = 0; i < n; i += 100) sum += compute(x + BigInt(i), divisor);
      return sum;
    };
  });
}

timeLongOperation("long multiplication", (x) => Number((x * (x + 1n)) % 65521n));
timeLongOperation("long division", (x, divisor) => Number((x / divisor) % 65521n));
timeLongOperation("long toString", (x) => x.toString().length);
