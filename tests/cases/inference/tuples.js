// Each index of a short array literal has its own type, until something may move or remove an element.
const describe = (pair) => `${typeof pair[0]} ${typeof pair[1]} ${pair.length}`;
const zero = Number("0");

console.log(describe(["a", 1]), ["a", 1][2], ["a", 1][-1], ["a", 1][0.5]);
const assigned = ["a", 1];
assigned[1] = null;
console.log(`${typeof assigned[0]} ${assigned[1]} ${assigned.length}`);

const reversed = ["a", 1];
reversed.reverse();
const sorted = ["a", 1];
sorted.sort();
const shifted = ["a", 1];
shifted.shift();
const popped = ["a", 1];
popped.pop();
const unshifted = ["a", 1];
unshifted.unshift(true);
const spliced = ["a", 1];
spliced.splice(0, 1);
const copied = ["a", 1];
copied.copyWithin(0, 1);
const filled = ["a", 1];
filled.fill(null);
console.log([reversed, sorted, shifted, popped, unshifted, spliced, copied, filled].map(describe).join());

const truncated = ["a", 1];
truncated.length = 1;
const deleted = ["a", 1];
delete deleted[0];
const computed = ["a", 1];
computed[zero] = 2;
const spelled = ["a", 1];
spelled["1"] = "b";
const extended = ["a", 1];
extended[2] = true;
const defined = ["a", 1];
Object.defineProperty(defined, 0, { get: () => 3 });
const merged = ["a", 1];
Object.assign(merged, [4]);
const proxied = ["a", 1];
new Proxy(proxied, {})[0] = 5;
console.log([truncated, deleted, computed, spelled, extended, defined, merged, proxied, ["a", , 1]].map(describe).join());

let total = 0;
for (const [name, count] of new Map([["ab", 1], ["c", 2.5]])) total += name.length * count;
for (const [name, count] of Object.entries({ def: 3 })) total += name.length * count;
console.log(total);

// Tagged sums at the edges of the tagged integers.
const values = JSON.parse('[1, -1, 0.5, 281474976710655, -281474976710656, -0.0, "x"]');
const sums = [];
for (const a of values) for (const b of values) if (typeof a === "number" && typeof b === "number") sums.push(a + b, a - b, a + 1, "");
console.log(sums.map((each) => (Object.is(each, -0) ? "-0" : each)).join());

// One item is the unknown function, and the other is called as a method.
const constants = [
  () => 0, () => 1, () => 2, () => 3, () => 4, () => 5, () => 6, () => 7, () => 8, () => 9, () => 10,
  () => 11, () => 12, () => 13, () => 14, () => 15, () => 16, () => 17, () => 18, () => 19, () => 20, () => 21,
  () => 22, () => 23, () => 24, () => 25, () => 26, () => 27, () => 28, () => 29, () => 30, () => 31, () => 32,
  () => 33, () => 34, () => 35, () => 36, () => 37, () => 38, () => 39, () => 40, () => 41, () => 42, () => 43,
  () => 44, () => 45, () => 46, () => 47, () => 48, () => 49, () => 50, () => 51, () => 52, () => 53, () => 54,
  () => 55, () => 56, () => 57, () => 58, () => 59, () => 60, () => 61, () => 62, () => 63, () => 64, () => 65,
];
const makeEntry = (index) => [constants[index], index & 1 ? function () { return this.length; } : () => "even"];
for (let index = 0; index < 2; index++) console.log(`${makeEntry(index)[1]()}`);
