// Counts the ways to pay each amount, and the fewest coins that do.
export function run(n) {
  const limit = 20000;
  let total = 0;
  for (let round = 0; round < n; round++) {
    const coins = [1, 2, 5, 10, 20, 50, 100, 200, 7 + round];
    const ways = new Array(limit + 1).fill(0);
    const fewest = new Array(limit + 1).fill(limit);
    ways[0] = 1;
    fewest[0] = 0;
    for (const coin of coins) {
      for (let amount = coin; amount <= limit; amount++) {
        ways[amount] = (ways[amount] + ways[amount - coin]) % 1000000007;
        fewest[amount] = Math.min(fewest[amount], fewest[amount - coin] + 1);
      }
    }
    total += ways[limit] + fewest[limit - 1];
  }
  return total;
}
