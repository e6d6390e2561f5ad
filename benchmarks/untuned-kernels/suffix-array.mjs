// Sorts the suffixes of a text by prefix doubling.
import { randomInt, resetRandom } from "../random.mjs";

function sortSuffixes(text) {
  const order = Array.from(text, (_, i) => i);
  let ranks = Array.from(text, (character) => character.charCodeAt(0));
  for (let gap = 1; ; gap *= 2) {
    const compare = (a, b) => ranks[a] - ranks[b] || (ranks[a + gap] ?? -1) - (ranks[b + gap] ?? -1);
    order.sort(compare);
    const next = new Array(text.length).fill(0);
    for (let i = 1; i < order.length; i++) next[order[i]] = next[order[i - 1]] + (compare(order[i - 1], order[i]) < 0 ? 1 : 0);
    ranks = next;
    if (ranks[order.at(-1)] === text.length - 1) return order;
  }
}

export function run(n) {
  resetRandom();
  let total = 0;
  for (let round = 0; round < n; round++) {
    const order = sortSuffixes(Array.from({ length: 30000 }, () => "aabc"[randomInt(4)]).join(""));
    total += order[100] + order[20000];
  }
  return total;
}
