// BigInts among other types: conversions, mixed operators, keys, wrappers and console output.
function attempt(compute) {
  try {
    return compute();
  } catch (error) {
    return error.name;
  }
}

const wrapped = Object(5n);
const values = [
  0n, -3n, 5n, 2n ** 64n, 0, 5, 5.5, NaN, -Infinity, 2 ** 64, "5", " 0x10 ", "", "1.5", "-", "1n", true, null, undefined,
  Symbol.iterator, wrapped, { valueOf: () => 2n }, [7],
];
const binaryOperators = [
  (a, b) => a + b, (a, b) => a - b, (a, b) => a * b, (a, b) => a / b, (a, b) => a % b, (a, b) => a ** b, (a, b) => a & b,
  (a, b) => a << b, (a, b) => a >> b, (a, b) => a >>> b, (a, b) => a < b, (a, b) => a >= b, (a, b) => a == b,
  (a, b) => a === b, (a, b) => Object.is(a, b),
];
const describe = (value) => String(value).slice(0, 9) + (typeof value === "bigint" ? "n" : "");
for (const operator of binaryOperators) {
  console.log(values.map((value) => describe(attempt(() => operator(5n, value)))).join(" "));
  console.log(values.map((value) => describe(attempt(() => operator(value, 0n)))).join(" "));
}
const unaryOperators = [
  (a) => -a, (a) => +a, (a) => ~a, (a) => !a, (a) => ++a, (a) => a--, (a) => a * 2, (a) => typeof a, (a) => a || "falsy",
  (a) => BigInt(a), (a) => Number(a), (a) => BigInt.asIntN(2, a), (a) => Math.abs(a), (a) => JSON.stringify([a]),
];
for (const operator of unaryOperators) console.log(values.map((value) => describe(attempt(() => operator(value)))).join(" "));

const big = 2n ** 100n;
const counts = new Map([[big, "big"], [1n, "one"], [1, "number"]]);
console.log(counts.get(4n ** 50n), counts.get(2n - 1n), counts, new Set([0n, -0n, 0, big, big * 1n]));
console.log([1n, big].includes(1n << 100n), [3n, 2n].indexOf(1n + 1n), [10n, 9n, -1n].sort(), [10n, 9n].join());
const record = { 10n: "ten", [big]: "big" };
record[-1n] = ["a", "b"][1n];
console.log(record, 10n in record, record[5n + 5n], delete record[big], "abc"[2n]);
switch (big / big) {
  case 1: console.log("number"); break;
  case 1n: console.log("bigint");
}

const counter = { value: 0xffff_ffff_ffff_ffffn };
console.log(counter.value++, ++counter.value, (counter.value **= 2n), 0b101n, 0o17n, -7n / 2n, -7n % 2n, -7n >> 1n);
console.log(wrapped, wrapped + 1n, Object.prototype.toString.call(1n), 1n.constructor === BigInt, wrapped instanceof BigInt);
console.log((-1234567n).toLocaleString(), (255n).toString(2), attempt(() => 1n.toString(37)), attempt(() => new BigInt(1)));
console.log("%d %i %s %f %o", 1n, 2n, 3n, 4n, 5n, Array.from({ length: 12 }, (_, i) => BigInt(i * i * 9)));
console.log(JSON.stringify({ big }, (key, value) => (typeof value === "bigint" ? `${value}` : value)));
console.log(attempt(() => 1n << 2n ** 30n), attempt(() => 3n ** 2n ** 31n), 0n << big, -1n >> big, (-1n) ** (big + 1n));
console.log(BigInt.asIntN(2 ** 53 - 1, -5n), attempt(() => BigInt.asUintN(-1, 0n)), attempt(() => BigInt.asUintN(2 ** 40, -1n)));
console.log(Number(2n ** 53n + 1n), Number(2n ** 53n + 3n), Number((2n ** 53n + 1n) * big + 1n), Number(-(2n ** 1024n)));

const order = [];
const traced = (value) => ({ valueOf: () => (order.push(value), value) });
console.log(attempt(() => traced(1n) - traced(2)), attempt(() => traced(3n) >>> traced(4n)), order);
