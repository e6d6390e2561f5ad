// A product of integers that passes 2**53.
function hash(bytes, factor) {
  let h = 7;
  for (let i = 0; i < bytes.length; i++) h = (h * factor + bytes[i]) >>> 0;
  return h;
}
export function run(n) {
  const bytes = new Uint8Array(4096);
  for (let i = 0; i < bytes.length; i++) bytes[i] = i * 31;
  let sum = 0;
  for (let round = 0; round < n; round++) sum = (sum + hash(bytes, 16777619 + 2 * round)) % 1000003;
  return sum;
}
