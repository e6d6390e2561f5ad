let seed = 1;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const checksum = (items) => items.reduce((sum, item) => (sum * 31 + item.id) % 1000003, 0);

// Stable at every size. The second comparator never reports a tie, and the third never says "before".
for (const length of [0, 1, 2, 7, 63, 64, 65, 500, 3001]) {
  const items = Array.from({ length }, (_, id) => ({ id, key: random(20) }));
  console.log(
    length,
    checksum(items.toSorted((a, b) => a.key - b.key)),
    checksum(items.toSorted((a, b) => (a.key > b.key ? 1 : -1))),
    checksum(items.toSorted((a, b) => a.key > b.key)),
  );
}

let calls = 0;
const counting = (a, b) => (calls++, a - b);
const rising = Array.from({ length: 1000 }, (_, i) => i);
console.log(rising.sort(counting)[999], calls, rising.reverse().sort(counting)[0], calls);

const asked = [];
console.log([5, 3, 4, 9, 1, 7].sort((a, b) => (asked.push(`${a}${b}`), a - b)).join(), asked.join(" "));
console.log([10, 9, 1, -1, 1e21, 0.5].sort().join(), ["b", undefined, "B", null, "é", "", true].sort().join());
console.log([2, 1, 3].sort(() => NaN).join(), [2, 1, 3].sort((a, b) => `${b - a}`).join());

const victim = [3, 2, 1];
try {
  victim.sort(() => {
    throw new Error("stop");
  });
} catch {
  console.log(victim.join());
}
console.log(victim.sort((a, b) => ((victim.length = 0), a - b)).join());
