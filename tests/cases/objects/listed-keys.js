// Lists of keys are kept with a shape, and a key's index in one is a hint of its slot.
const names = (count) => Array.from({ length: count }, (_, i) => `k${i}`);
const tableOf = (count) => Object.fromEntries(names(count).map((key, i) => [key, i + 0.5]));

function walk(object, step = () => {}) {
  const seen = [];
  for (const key in object) {
    step(object, key);
    seen.push(`${key}=${object[key]}`);
  }
  return seen.length > 8 ? `${seen.length}: ${seen.slice(0, 4)} ... ${seen.slice(-3)}` : `${seen}`;
}

const changes = {
  nothing() {},
  add: (o) => (o.late = 1),
  addIndex: (o) => (o[7] = 1),
  removeNext: (o) => delete o.k1,
  removeCurrent: (o, key) => key !== "k2" && delete o[key],
  removeAndAdd: (o, key) => key === "k0" && delete o.k1 && (o.k1 = "again"),
  overwrite: (o) => (o.k2 = "text"),
  hide: (o) => Object.defineProperty(o, "k0", { enumerable: false }),
  makeAccessor: (o) => Object.defineProperty(o, "k1", { get: () => "got" }),
  freeze: (o) => Object.freeze(o),
  inherit: (o) => Object.setPrototypeOf(o, { k1: "hidden", above: 1 }),
  uncover: (o) => Object.setPrototypeOf(o, { k1: "inherited" }) && delete o.k1,
  nest: (o) => walk(o),
};
for (const [name, change] of Object.entries(changes)) {
  for (const make of [() => ({ k0: 0.5, k1: -0, k2: NaN }), () => tableOf(3), () => tableOf(70)]) {
    const object = make();
    walk(object);
    console.log(name, walk(object, change), "|", walk(object), "|", walk(make()), "|", Object.keys(object).length);
  }
}

// The program's own lists are its to change, and no more than a hint.
for (let round = 0; round < 2; round++) {
  const point = { x: round, y: 2.5, z: undefined };
  const other = { z: "z", y: "y" };
  const keys = Object.keys(point);
  console.log(keys, walk(point));
  keys.reverse().push("w");
  for (let i = -1; i <= keys.length; i += 0.5) console.log(point[keys[i]], other[keys[i]], keys[i] in other);
  for (const key of Object.keys(other)) console.log(key, point[key], other[key]);
}

// Getters that change what is yet to be copied.
const tag = Symbol("tag");
function shifty(count, reveals) {
  const object = {
    get first() {
      delete this.k0;
      Object.defineProperty(this, "k1", { enumerable: false });
      if (reveals) Object.defineProperty(this, "hidden", { enumerable: true });
      this.late = 1;
      return 1;
    },
    ...tableOf(count),
    [tag]: 2,
  };
  return Object.defineProperty(object, "hidden", { value: 3, configurable: true });
}
for (const count of [3, 3, 70]) {
  const { k2, ...rest } = shifty(count, true);
  for (const copy of [{ ...shifty(count, true) }, rest]) console.log(walk(copy), copy[tag]);
  console.log(Object.values(shifty(count)).slice(0, 3), Object.entries(shifty(count)).slice(0, 3));
  const revealed = [Object.values, Object.entries].map((list) => list(shifty(count, true)).at(-1));
  console.log(revealed, Object.assign({}, shifty(count, true)).hidden);
}

// A setter of the target changes the source.
for (const count of [4, 70]) {
  const source = tableOf(count);
  const target = { set k0(value) { delete source.k1; source.k2 = "changed"; source.late = value; } };
  console.log(walk(Object.assign(target, source)), walk(Object.assign({}, source, source)));
}

// One shape serves several questions, and elements are not in a shape.
class Base {
  #secret = 1;
  a = this.#secret;
  [tag] = 2;
  method() {}
}
class Derived extends Base { b = 3; }
const list = Object.assign([1, , 3], { extra: 4 });
function described() {}
for (let round = 0; round < 3; round++) {
  for (const each of [new Base(), new Derived(), list, described, new Uint8Array(round), "ab"]) {
    console.log(walk(each), Object.values(each), { ...each }, Object.assign({}, each));
  }
  Base.prototype[`shared${round}`] = described[`own${round}`] = round;
  Derived.prototype.a = Derived.prototype.shared0 = "nearer";
  list.push(round);
}

// A dictionary that grows and shrinks between visits.
const table = {};
let total = 0;
for (let i = 0; i < 300; i++) {
  table[`k${i}`] = i;
  if (i % 3 === 0 || i > 200) delete table[`k${i >> 1}`];
  for (const key in table) total += table[key];
  for (const value of Object.values(table)) total += value;
}
console.log(total, walk(table));

// Symbols that are made at run time.
for (const key of [Symbol("a"), Symbol("a"), tag]) {
  const object = { __proto__: { [tag]: "inherited" }, [key]: "own" };
  console.log(object[key], object[tag], object[Symbol("a")], delete object[key], object[key]);
}
