import { timeAsync } from "./timer.mjs";

const incrementLater = async (value) => value + 1;

async function failIfOdd(value) {
  if (value % 2 === 1) throw value;
  return value;
}

async function* generateRange(count) {
  for (let i = 0; i < count; i++) yield i;
}

await timeAsync("await a value", (n) => async () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await i;
  return sum;
});

await timeAsync("await a call", (n) => async () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = await incrementLater(sum);
  return sum;
});

await timeAsync("a chain of then", (n) => () => {
  let promise = Promise.resolve(0);
  for (let i = 0; i < n; i++) promise = promise.then((value) => value + 1);
  return promise;
});

await timeAsync("resolve with a promise", (n) => async () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = await new Promise((resolve) => resolve(incrementLater(sum)));
  return sum;
});

await timeAsync("Promise.all", (n) => async () => {
  const values = await Promise.all(Array.from({ length: n }, (_, i) => incrementLater(i)));
  return values[n - 1];
});

await timeAsync("catch a rejection", (n) => async () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await failIfOdd(i).catch((reason) => -reason);
  return sum;
});

await timeAsync("for await", (n) => async () => {
  let sum = 0;
  for await (const value of generateRange(n)) sum += value;
  return sum;
});
