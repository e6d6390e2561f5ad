// Hot code whose branches become selects, whose sums lose their guard and whose concatenations are fused.
const show = (x) => (Object.is(x, -0) ? "-0" : `${x}`);
const odd = [NaN, -0, 0, 1.5, -Infinity, 2];
let line = "";
for (const a of odd) for (const b of odd) line += `${show(Math.min(a, b))}/${show(Math.max(a, b))} `;
console.log(line);

function total(terms, start) {
  let sum = start;
  for (let i = 0; i < terms.length; i++) if (terms[i] !== 7) sum += terms[i];
  return sum;
}
const big = new Uint32Array(70).fill(0xffffffff);
for (const start of [0, 2 ** 48, 2 ** 53 - 2 ** 36, -(2 ** 53)]) console.log(total(big, start), total(new Int32Array([7, -3]), start));

const quotients = [];
for (let a = -7; a <= 7; a += 7) for (let b = -2; b <= 2; b++) quotients.push(show(Math.floor(a / b)), show(a % b));
console.log(quotients.join());

function inside(points, low, high) {
  let count = 0;
  for (const p of points) if (p.x >= low && p.x <= high && p.y >= low && p.y <= high) count++;
  return count;
}
const points = odd.flatMap((x) => odd.map((y) => ({ x, y })));
for (const low of odd) console.log(inside(points, low, 1.75));

for (const part of ["", "a", "é€", "x".repeat(40)]) console.log(`${part}<${part}${part}>${part.length}`, `${part}${part}${part}`);
const many = Array.from({ length: 500 }, (_, i) => i);
for (const keep of [0, 1, 250, 500]) console.log(many.filter((x) => x >= 500 - keep).map(String).join("").length);
console.log([1, , 3, undefined].filter(() => true));
