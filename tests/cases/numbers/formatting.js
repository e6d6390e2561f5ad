const VALUES = [
  0,
  -0,
  1,
  -1,
  0.5,
  1.5,
  2.5,
  -2.5,
  0.1,
  1.005,
  1.45,
  9.995,
  99.5,
  1234.5678,
  -1234567,
  12345678,
  0.000001,
  1e-7,
  -1.5e-9,
  0.1 + 0.2,
  1 / 3,
  2 ** 53,
  2 ** 64,
  123456789012345680000,
  1e21,
  1e23,
  5e-324,
  2 ** -1022,
  Number.MAX_VALUE,
  NaN,
  -Infinity,
];
for (const x of VALUES) {
  console.log(
    String(x),
    x.toFixed(),
    x.toFixed(2),
    x.toFixed(25),
    x.toPrecision(1),
    x.toPrecision(3),
    x.toPrecision(22),
  );
  console.log(
    x.toExponential(),
    x.toExponential(0),
    x.toExponential(4),
    x.toString(36).slice(0, 40),
    x.toString(2).length,
  );
}
console.log(
  (0.1).toFixed(100),
  (1e20).toFixed(100).length,
  (5e-324).toExponential(100),
  (0.1).toString(3),
  (255.5).toString(16),
);
console.log(
  [0, -0, 999.9995, 1234567.891, -1.0005, 0.0004, 0.05, 1e20, NaN, -Infinity].map((x) => x.toLocaleString()).join(" "),
);

for (const f of [
  () => (1).toFixed(101),
  () => NaN.toFixed(-1),
  () => (1).toFixed(-0.9),
  () => (1).toPrecision(0),
  () => NaN.toPrecision(0),
  () => (1.5).toPrecision(),
  () => (1).toExponential(101),
  () => (1).toString(1),
  () => (1).toString(37),
  () => Number.prototype.toFixed.call("1"),
  () => new Number(2.5).toFixed(1),
]) {
  try {
    console.log(f());
  } catch (error) {
    console.log(error.name);
  }
}
console.log([1e21, -1.5e21, Number.MAX_VALUE].map((number) => number.toLocaleString()).join(" "));
