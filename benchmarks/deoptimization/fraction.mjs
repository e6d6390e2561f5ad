// A parameter that looks like an integer and holds a fraction.
function wrapAll(values, step, period) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i] + step * i) % period;
  return total;
}
export function run(n) {
  const values = new Int32Array(4096);
  for (let i = 0; i < values.length; i++) values[i] = (i * 7919) % 1000;
  let sum = 0;
  for (let round = 0; round < 1000; round++) sum += wrapAll(values, n / 8, 360);
  return sum;
}
