// Memoization in a plain object, by joined string keys.
function memoize(f) {
  const cache = {};
  return function (...values) {
    const key = values.join(",");
    return key in cache ? cache[key] : (cache[key] = f.apply(this, values));
  };
}
export function run(n) {
  const distance = memoize((x, y) => Math.hypot(x, y));
  let total = 0;
  for (let i = 0; i < n; i++) total += distance(i % 50, i % 37);
  return Math.round(total);
}
