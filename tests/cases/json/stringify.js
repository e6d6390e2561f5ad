const show = (value, replacer, space) => console.log(JSON.stringify(value, replacer, space));
for (const value of [
  undefined,
  null,
  true,
  -0,
  1e21,
  NaN,
  () => 1,
  Symbol(),
  '"\\/\b\f\n\r\t\0\x1f\x7fé😀\ud83d \ude00',
])
  show(value);
show([undefined, () => 1, Symbol(), , Infinity]);
show({
  b: undefined,
  f() {},
  [Symbol()]: 1,
  2: 0,
  1: [],
  'k"': {},
  get g() {
    return 7;
  },
});
show([new Number(1), new String("s"), new Boolean(false), Object(Symbol()), new Map([[1, 2]]), new Uint8Array(2)]);
show({
  a: { toJSON: (key) => `${typeof key} ${key}` },
  b: [{ toJSON: (key) => typeof key }],
  c: { toJSON() {} },
  toJSON: 1,
});
show(Object.create({ inherited: 1 }, { hidden: { value: 1 } }));

const nested = { a: [1, { b: [] }, {}], c: { d: undefined }, 1: "one" };
for (const space of [2, "--", 0, -1, 1.9, 20, "0123456789ab", new Number(1), true]) show(nested, null, space);
show(nested, ["c", 1, "c", new String("a"), null]);
show(nested, function (key, value) {
  return key === "c" ? undefined : typeof value === "number" ? [key, Array.isArray(this)] : value;
});
show(1, function (key) {
  return `${key.length} ${this[key]}`;
});

const shared = {};
const cycle = [shared, shared];
show(cycle);
shared.back = cycle;
try {
  show(cycle);
} catch (error) {
  console.log(error.name);
}
