// Runaway recursion and growth, by every route, is a RangeError that leaves the program able to go on.
const attempt = (f) => {
  try {
    f();
    return "finished";
  } catch (e) {
    return e.name;
  }
};
const nest = (wrap) => {
  let value = [];
  for (let i = 0; i < 3e5; i++) value = wrap(value);
  return value;
};
const deep = nest((v) => [v]);
class Endless {
  constructor() {
    this.next = new Endless();
  }
}
class Field {
  next = new Field();
}
const routes = {
  plain: function f() {
    return f() + 1;
  },
  forEach: function f() {
    [1].forEach(f);
  },
  sort: function f() {
    [2, 1].sort(f);
  },
  getter: () =>
    ({
      get x() {
        return this.x;
      },
    }).x,
  setter: () => {
    ({
      set x(v) {
        this.x = v;
      },
    }).x = 1;
  },
  toString: () =>
    `${{
      toString() {
        return `${this}`;
      },
    }}`,
  valueOf: () =>
    +{
      valueOf() {
        return this + 1;
      },
    },
  toJSON: () =>
    JSON.stringify({
      toJSON() {
        return JSON.stringify(this);
      },
    }),
  replacer: () => JSON.stringify(1, (k, v) => [v]),
  reviver: function f() {
    JSON.parse("1", f);
  },
  join: () => deep.join(),
  flat: () => {
    const a = [1];
    a.push(a);
    a.flat(Infinity);
  },
  apply: function f() {
    f.apply(null, arguments);
  },
  bind: function f() {
    f.bind(null)();
  },
  construct: () => new Endless(),
  field: () => new Field(),
  iterator: () => {
    const o = {
      [Symbol.iterator]() {
        return [...o];
      },
    };
    [...o];
  },
  hasInstance: () => {
    const C = { [Symbol.hasInstance]: (v) => v instanceof C };
    return 1 instanceof C;
  },
  map: function f() {
    new Map([[1, 1]]).forEach(f);
  },
  replace: function f() {
    return "a".replace("a", f);
  },
  defaults: function f(x = f()) {},
  finalizer: function f() {
    try {
      f();
    } finally {
      routes.unwound = true;
    }
  },
  doubling: () => {
    for (let s = "x"; ;) {
      s += s;
      if (s.length < 0) break;
    }
  },
  repeat: () => "ab".repeat(2 ** 30),
  pad: () => "".padEnd(2 ** 31),
  array: () => new Array(2 ** 32),
  typed: () => new Float64Array(2 ** 50),
  buffer: () => new ArrayBuffer(2 ** 53),
  longJoin: () => new Array(1e6).join("x".repeat(1e3)),
  spreadCall: () => Math.max.apply(null, { length: 1e8 }),
};
for (const name of Object.keys(routes)) console.log(name, attempt(routes[name]));
console.log(routes.unwound, [[1, [2]], 3].join());
const cycle = [1];
cycle.push([cycle]);
console.log(
  String(cycle),
  attempt(() => JSON.stringify(cycle)),
);
