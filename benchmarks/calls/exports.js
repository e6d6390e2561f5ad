// The exports that run.py times. reference.c has the same functions in C.

let total = 0;

export const add = (a, b) => a + b;

export const accumulate = (amount) => (total += amount);

export function fibo(n) {
  return n < 2 ? n : fibo(n - 1) + fibo(n - 2);
}

/** @param {Readonly<Float64Array>} a @param {Readonly<Float64Array>} b */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
