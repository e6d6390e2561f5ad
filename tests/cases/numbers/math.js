const EDGES = [
  NaN,
  0,
  -0,
  0.49999999999999994,
  -0.5,
  1,
  -1,
  2.5,
  -2.5,
  27,
  1e-310,
  65519.9,
  2 ** 52 + 1,
  Infinity,
  -Infinity,
  "8",
];
const spell = (x) => (Object.is(x, -0) ? "-0" : String(x));
for (const name of ["abs", "cbrt", "ceil", "clz32", "f16round", "floor", "fround", "round", "sign", "sqrt", "trunc"]) {
  console.log(name, EDGES.map((x) => spell(Math[name](x))).join(" "));
}
// The C library may differ in the last bit.
const roughly = (x) => (x === 0 ? spell(x) : x.toPrecision(10));
for (const name of "acos acosh asin asinh atan atanh cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh".split(
  " ",
)) {
  console.log(name, EDGES.map((x) => roughly(Math[name](x))).join(" "));
}
for (const x of [NaN, 0, -0, 1, -1, -3, Infinity]) {
  for (const y of [NaN, 0, -0, 4, -Infinity]) {
    console.log(
      Math.min(x, y),
      Math.max(x, y),
      Math.hypot(x, y),
      Math.hypot(y, 0, x),
      Math.pow(x, y),
      roughly(Math.atan2(x, y)),
    );
  }
}
console.log(
  Math.min(),
  Math.max(),
  Math.max("2"),
  Math.max(1, 5, 3),
  Math.min(4, 3, 2, 1, 5),
  Math.max(...[1, NaN, 9]),
);
console.log(
  Math.hypot(),
  Math.hypot(-2),
  Math.hypot(1e200, 1e200),
  Math.hypot(0.1, 0.2, 0.3),
  Math.hypot(1, 2, 3, 4, 5.5),
);
console.log(Math.imul(0xffffffff, 5), Math.max.length, Math.hypot.length, Math.PI, Math.SQRT1_2, String(Math));

let digest = 0;
let total = 0;
for (let i = 1; i <= 2000; i++) {
  for (const x of [
    Math.cbrt(i / 7),
    Math.hypot(i / 3, 50),
    Math.hypot(i / 3, 50, 7.7),
    Math.hypot(i, 0.3, 70, i / 9),
  ]) {
    digest = (digest * 31 + ((x * 2 ** 54) % 1000003)) % 1000003;
  }
  const r = Math.random();
  total += r >= 0 && r < 1 ? r : NaN;
}
console.log(digest, Math.abs(total - 1000) < 150);
