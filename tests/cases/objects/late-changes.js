// Prototypes, accessors and types that change after the code that uses them has run.
"use strict";
const attempt = (f) => {
  try {
    return f();
  } catch (e) {
    return e.name;
  }
};
function P(x) {
  this.x = x;
}
P.prototype.get = function () {
  return this.x;
};
const a = new P(1),
  read = (o) => o.get();
let out = [read(a)];
P.prototype.get = function () {
  return "v" + this.x;
};
out.push(read(a));
P.prototype = {
  get() {
    return -this.x;
  },
  set x(v) {
    this._x = v;
  },
  get x() {
    return this._x * 2;
  },
};
const b = new P(2);
out.push(read(a), read(b), a instanceof P, Object.keys(b).join());
Object.setPrototypeOf(a, P.prototype);
out.push(read(a));
delete a.x;
out.push(read(a));
a.x = 4;
out.push(read(a));
a.get = () => "own";
out.push(read(a));
delete a.get;
out.push(read(a));
console.log(out.join());
class Lazy {
  get value() {
    Object.defineProperty(this, "value", { value: ++Lazy.n });
    return this.value;
  }
  static n = 0.5;
}
const lazy = new Lazy();
console.log(
  lazy.value,
  lazy.value,
  new Lazy().value,
  attempt(() => (lazy.value = 1)),
);
function observe(o, log) {
  for (const k of Object.keys(o)) {
    let v = o[k];
    Object.defineProperty(o, k, {
      get: () => (log.push("r" + k), v),
      set(n) {
        log.push("w" + k);
        v = n;
      },
    });
  }
  return o;
}
const log = [],
  point = { x: 1.5, y: 2 },
  move = (p) => {
    p.x += p.y;
    p.y++;
  };
move(point);
observe(point, log);
move(point);
console.log(log.join(), JSON.stringify(point));
class Early {
  constructor() {
    this.init();
    this.a = 1;
  }
  init() {
    this.seen = this.a;
  }
}
class Later extends Early {
  b = 2;
  init() {
    super.init();
    this.b = "gone";
    this.c = this.b;
  }
}
console.log(JSON.stringify(new Later()), JSON.stringify(new Early()));
const Mixin = (Base) =>
  class extends Base {
    #n = 0;
    bump() {
      return ++this.#n + (super.bump?.() ?? 0);
    }
    static kind = Base.name;
  };
class M extends Mixin(Early) {}
console.log(new M().bump(), M.kind, new (Mixin(Map))([[1, 2]]).get(1));
const fns = [];
for (let i = 0, j = () => i; i < 3; i++) {
  fns.push(() => i++ + j());
  if (i === 1) continue;
}
for (var v = 0; v < 2; v++) fns.push(() => v);
for (const k in { p: 1, q: 2 }) fns.push(() => k);
console.log(fns.map((f) => f()).join(), fns.map((f) => f()).join());
let acc = 0;
for (let i = 0; i < 40; i++) acc = i === 35 ? acc + "" : i === 37 ? [acc] : i < 35 ? acc * 3 + 1 : acc + 1;
console.log(acc);
const nums = [1, 2, 3],
  total = (xs) => {
    let s = 0;
    for (let i = 0; i < xs.length; i++) s += xs[i];
    return s;
  };
out = [total(nums)];
nums[1] = 0.5;
out.push(total(nums));
nums[5] = 1;
out.push(total(nums));
nums.fill(null, 3, 5);
out.push(total(nums));
nums.push("x");
out.push(total(nums));
Object.defineProperty(nums, 0, {
  get() {
    nums.length = 2;
    return 7;
  },
});
out.push(total(nums));
console.log(out.join());
const frozen = Object.freeze([3, 1, 2]),
  sealed = Object.seal([1, 2]);
console.log(
  [
    () => frozen.sort(),
    () => frozen.push(1),
    () => frozen.pop(),
    () => frozen.reverse(),
    () => (frozen.length = 0),
    () => frozen.toSorted().join(""),
    () => frozen.concat(4).length,
    () => (sealed[0] = 5),
    () => sealed.shift(),
    () => sealed.join(""),
    () => (sealed[2] = 1),
    () => delete sealed[0],
    () => frozen.splice(0, 0).length,
  ]
    .map(attempt)
    .join(),
);
const sparse = [];
sparse[4e9] = 1;
sparse[7] = 2;
sparse[-1] = 3;
console.log(
  sparse.length,
  Object.keys(sparse).join(),
  ((sparse.length = 8), sparse.indexOf(2)),
  sparse[4e9],
  JSON.stringify(sparse),
  attempt(() => (sparse.length = -1)),
);
const holey = [1, , 3];
Object.setPrototypeOf(holey, Object.create(Array.prototype, { 1: { value: "inherited" } }));
console.log(holey[1], holey.join(), [...holey].join(), holey.map((x) => x).hasOwnProperty(1));
class Stack extends Array {
  top() {
    return this[this.length - 1];
  }
}
class Defaults extends Map {
  get(k) {
    if (!this.has(k)) this.set(k, []);
    return super.get(k);
  }
  set(k, v) {
    this.sets = (this.sets ?? 0) + 1;
    return super.set(k, v);
  }
}
class Bytes extends Uint8Array {
  hex() {
    return Array.from(this, (b) => b.toString(16)).join("");
  }
}
const d = new Defaults([["a", [0]]]);
d.get("b").push(1);
console.log(
  Stack.from([1, 2, 3])
    .filter((x) => x < 3)
    .top(),
  Stack.of(7).concat([8]).top(),
  d.sets,
  JSON.stringify([...d]),
  new Bytes([255, 16, 1]).subarray(1).hex(),
  new Bytes(2).map((_, i) => i + 10).hex(),
);
function memo(f) {
  const g = function (n) {
    return (g.cache[n] ??= f.call(g, n));
  };
  g.cache = {};
  return g;
}
console.log(
  memo(function (n) {
    return n < 2 ? n : this(n - 1) + this(n - 2);
  })(80),
);
class Even {
  static [Symbol.hasInstance](n) {
    return n % 2 === 0;
  }
}
const money = { [Symbol.toPrimitive]: (hint) => (hint === "number" ? 5 : hint) };
console.log(
  2 instanceof Even,
  [] instanceof Even,
  +money,
  `${money}`,
  money + 1,
  money > 4,
  money == "default",
  { [money]: 1 }.string,
);
