// Counters need no guard, and remainders and halving are done on integers.

export function countOdd(limit) {
  let count = 0;
  for (let i = 0; i < limit; i++) if (i % 2 === 1) count++; // => scalar
  return count;
}

export function digitSum(number) {
  let sum = 0;
  for (let rest = number >>> 0; rest > 0; rest = Math.floor(rest / 10)) sum += rest % 10; // => scalar
  return sum;
}

export function lehmer(steps) {
  let seed = 1;
  for (let i = 0; i < steps; i++) seed = (seed * 48271) % 2147483647; // => scalar
  return seed;
}

export function collatz(start) {
  let steps = 0;
  while (start !== 1) { // => scalar
    start = start % 2 === 0 ? start / 2 : 3 * start + 1; // => checked
    steps++;
  }
  return steps;
}
