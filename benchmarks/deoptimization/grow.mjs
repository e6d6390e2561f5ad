// A store just past the end of an array, inside a loop nest.
function partitions(n) {
  const ways = [1, 1, 2];
  for (let i = 3; i <= n; i++) {
    let total = 0;
    for (let j = 0; j < i; j++) total = (total + ways[j] * (ways[i - 1 - j] % 1000)) % 1000003;
    ways[i] = total;
  }
  return ways[n];
}
export function run(n) {
  let sum = 0;
  for (let round = 0; round < 8; round++) sum += partitions(n + round);
  return sum;
}
