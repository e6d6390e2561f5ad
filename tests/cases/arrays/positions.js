// Negative, fractional, missing and out-of-range positions.
const positions = [undefined, NaN, -0, 1.9, -1.9, 2, -7, 7, Infinity, -Infinity, "3", null];
const fresh = () => [1, 2, 3, 2, 5];
const row = (name, f) => console.log(name, positions.map((p) => `${f(p)}`).join(" | "));

row("at", (p) => fresh().at(p));
row("slice from", (p) => fresh().slice(p));
row("slice to", (p) => fresh().slice(1, p));
row("indexOf", (p) => fresh().indexOf(2, p));
row("lastIndexOf", (p) => fresh().lastIndexOf(2, p));
row("includes", (p) => fresh().includes(1, p));
row("fill", (p) => fresh().fill(0, p, 4));
row("copyWithin to", (p) => fresh().copyWithin(p, 1));
row("copyWithin from", (p) => fresh().copyWithin(1, p, 4));
row("toSpliced", (p) => fresh().toSpliced(1, p, 8, 9));
row("splice", (p) => {
  const array = fresh();
  return `${array.splice(p)}/${array}`;
});
row("splice count", (p) => {
  const array = fresh();
  return `${array.splice(1, p, 8, 9)}/${array}`;
});
row("with", (p) => {
  try {
    return fresh().with(p, 0);
  } catch (error) {
    return error.name;
  }
});
row("flat", (p) => [1, [2, [3, [4, [5]]], 6]].flat(p).length);
row("new", (p) => {
  try {
    return new Array(p).length;
  } catch (error) {
    return error.name;
  }
});

console.log(`${fresh().splice()}/${fresh().toSpliced()}`, fresh().lastIndexOf(2), 1 / [1].indexOf(1, -0));
console.log([NaN].includes(NaN), [NaN].indexOf(NaN), [-0].includes(0), [0].indexOf(-0), ["1"].indexOf(1));
console.log([].pop(), [].shift(), [].push(), [].unshift(), [].at(0), [].lastIndexOf(undefined), [].join() === "");
console.log(Array(2).length, Array("2").length, Array(1, 2).length, Array.of(7).length, Array.isArray(fresh()));

const queue = [];
let total = 0;
for (let i = 0; i < 3000; i++) {
  queue.push(i + 0.5, i);
  total += queue.shift();
  if (i % 500 === 0) while (queue.length > 0) total += queue.shift();
  if (i % 700 === 0) queue.unshift(-1, -2);
}
console.log(total, queue.length, queue[0], queue.at(-1));
