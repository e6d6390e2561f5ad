// Values that reach code by side doors, which an analysis of types could overlook.
const attempt = (f) => {
  try {
    return f();
  } catch (e) {
    return e.name;
  }
};
const show = (...fs) =>
  console.log(
    fs
      .map((f) =>
        JSON.stringify(attempt(f), (k, v) => (Object.is(v, -0) ? "-0" : v === undefined ? "u" : v !== v ? "NaN" : v)),
      )
      .join(" "),
  );
function aliased(a, b) {
  change(arguments);
  return [a, b, arguments.length];
}
function change(list) {
  list[0] = "changed";
  list[1] = 0.5;
}
function shifted(a, b) {
  [].shift.call(arguments);
  return [a, b, arguments.length];
}
function grown() {
  [].push.call(arguments, 9);
  arguments[5] = 1;
  return [arguments.length, [].slice.call(arguments)];
}
show(
  () => aliased(1, 2),
  () => shifted(1, 2),
  () => grown(1),
);

const point = { x: 1, y: 2 },
  key = ["x"].join("");
const sum = () => point.x + point.y;
show(
  sum,
  () => Object.assign(point, JSON.parse('{"x":"s"}')) && sum(),
  () => {
    ({ a: point[key] } = { a: null });
    return sum();
  },
  () => {
    for (point.y in { k: 1 });
    return sum();
  },
  () => {
    delete point[{ toString: () => "y" }];
    return sum();
  },
);
const ints = [1, 2, 3];
show(
  () => {
    ints["1"] = "one";
    return ints[1] + 1;
  },
  () => {
    ints[String(2)] = 0.5;
    return ints[2] * 2;
  },
  () => {
    Object.assign(ints, { 0: true, length: 2 });
    return [ints[0], ints[2]];
  },
  () => {
    ints[-0] = -0;
    return ints;
  },
);
const floats = [0.5, 1.5];
show(
  () => {
    floats.length = 3;
    return [floats[2], floats.includes(undefined), floats.indexOf(undefined)];
  },
  () => floats.concat([NaN]).map((x) => x),
  () => floats.sort().reverse().pop(),
  () => {
    delete floats[1];
    return [1 in floats, floats.join()];
  },
);
const buffer = new ArrayBuffer(8),
  bits = new Uint32Array(buffer),
  doubles = new Float64Array(buffer);
show(
  ...[0xffffffff, 0xfffe0000, 0x7ff40000, 0xfffc0000].map((high) => () => {
    bits[1] = high;
    bits[0] = 0x10;
    const box = [doubles[0]],
      mixed = [doubles[0], "s"],
      o = { v: new DataView(buffer).getFloat64(0, true) };
    return [0 in box, box[0], typeof mixed[0], o.v, -doubles[0], new Set([mixed[0], NaN]).size];
  }),
);

globalThis.shared = 1;
function sloppyThis() {
  this.shared = "by this";
}
implicit = 2;
show(
  () => shared + 1,
  () => {
    sloppyThis();
    return shared + 1;
  },
  () => {
    globalThis["impli" + "cit"] = [1];
    return implicit;
  },
  () => [delete implicit, typeof implicit],
  () => implicit,
);
function named() {}
show(
  () => {
    named.name = "x";
    return named.name;
  },
  () => Object.defineProperty(named, "name", { value: 5 }).name,
  () => {
    delete named.length;
    return named.length;
  },
  () => {
    named.call = () => "own";
    return named.call();
  },
  () => named.apply(),
);
const custom = [1, 2];
show(
  () => [...custom],
  () => {
    custom[Symbol.iterator] = () => ["swapped"].values();
    const [a] = custom;
    return [a, ...custom, Math.max(...custom), new Set(custom).size];
  },
  () => {
    custom.join = () => "joined";
    return custom + "";
  },
  () => {
    custom.constructor = {
      [Symbol.species]: function (n) {
        this.n = n;
      },
    };
    return custom.map((x) => x * 2);
  },
);
let counter = 0,
  late;
const bump = {
  valueOf() {
    counter = "reset";
    late = [counter];
    return 1;
  },
};
show(
  () => {
    counter = 1;
    const r = counter + bump + counter;
    return [r, late];
  },
  () => {
    let x = 1;
    const f = () => (x = "s");
    return x + f() + x;
  },
  () => {
    let x = 1;
    try {
      x = "s";
      x = null.y;
    } catch {
      return x + 1;
    }
  },
  () => {
    let x = 0;
    for (const v of [1, "a"])
      try {
        continue;
      } finally {
        x += v;
      }
    return x;
  },
);
const symbols = [Symbol("a"), Symbol("a"), Symbol.for("k")],
  bySymbol = { [symbols[0]]: 1 };
bySymbol[symbols[1]] = "two";
show(
  () => symbols.map((s) => bySymbol[s]),
  () => ({ [Symbol.for("k")]: 3 })[symbols[2]],
  () => [][Object.getOwnPropertySymbols({ [Symbol.iterator]: 0 })[0]].name,
);
const proto = { 0: "inherited", length: 1 },
  heir = Object.create(proto),
  text = Object.create(new String("ab"));
show(
  () => [].map.call(heir, (x) => x),
  () => [text[1], text.length, ((text[0] = "z"), text[0])],
  () => {
    const t = Object.create(new Uint8Array([7]));
    return [t[0], attempt(() => t.length)];
  },
);
