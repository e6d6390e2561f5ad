// Each lookup has a key of 10,000 characters that equals, but is not, the stored one.
export function run(n) {
  const source = "x".repeat(10000);
  const cache = {};
  const keys = [];
  for (let i = 0; i < 8; i++) {
    cache[source + i] = i;
    keys.push(source + i);
  }
  let total = 0;
  for (let i = 0; i < n; i++) total += cache[keys[i & 7]];
  return total;
}
