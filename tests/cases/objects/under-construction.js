// Objects that change while they are being made, and start-up stores that something can see before they happen.
const attempt = (f) => {
  try {
    return f();
  } catch (e) {
    return e.name;
  }
};
const show = (...fs) => console.log(fs.map((f) => JSON.stringify(attempt(f))).join(" "));

function Leaky(fail) {
  this.a = 1;
  Leaky.last = this;
  if (fail) throw new Error("half");
  this.b = 0.5;
}
function Guarded() {
  this.a = 1;
  this.b = 2;
  this.c = 3;
}
const plain = new Guarded();
Object.defineProperty(Guarded.prototype, "a", {
  set() {
    this.saw = [this.b, "c" in this, Object.keys(this)];
  },
});
Object.defineProperty(Guarded.prototype, "c", { value: "inherited" });
show(
  () => new Leaky(false),
  () => new Leaky(true),
  () => [Leaky.last.b, "b" in Leaky.last],
  () => plain,
  () => new Guarded(),
  () => new Guarded().c,
);

function Either(flag) {
  if (flag) {
    this.x = 1;
    this.y = 2;
  } else {
    this.y = 3;
    this.x = 4;
  }
}
function Pooled(n) {
  if (!(this instanceof Pooled)) return new Pooled(n);
  if (n < 2) return (Pooled.pool[n] ??= this);
  this.n = n;
}
Pooled.pool = [];
const reused = { y: "first" };
Either.call(reused, true);
show(
  () => [new Either(true), new Either(false), reused],
  () => [Pooled(1) === Pooled(1), Pooled(1).n, Pooled(5).n],
);

class Returns {
  constructor(o) {
    return o;
  }
}
class Stamp extends Returns {
  #id = 7;
  tag = "t";
  static id(o) {
    return o.#id;
  }
  static has(o) {
    return #id in o;
  }
}
const list = [1],
  fn = () => 1,
  literal = { tag: 0.5, z: 1 };
show(
  () => [Stamp.has(list), Stamp.id(new Stamp(list)), list.tag],
  () => Stamp.id(new Stamp(fn)),
  () => new Stamp(literal),
  () => new Stamp(list),
  () => Stamp.id({}),
  () => Stamp.id(Object.create(literal)),
);

function Late() {}
const before = new Late();
Late.prototype = { kind: "late" };
function Primitive() {}
Primitive.prototype = 3;
var hoisted = peek();
var table = [1, 2];
function peek() {
  return table;
}
const api = {};
const probe = () => api.size;
const early = attempt(probe);
api.size = 8;
show(
  () => [
    before.kind,
    new Late().kind,
    before instanceof Late,
    before.constructor === Late,
    new Late().constructor === Object,
  ],
  () => Object.getPrototypeOf(new Primitive()) === Object.prototype,
  () => [hoisted, peek(), early, probe()],
);

function Rows() {}
Rows.prototype = [10, 20];
function Listish() {}
Listish.prototype = Object.create(Array.prototype);
const rows = new Rows(),
  listish = new Listish();
rows.push(30);
listish.push("a", "b");
listish.length = 1;
show(
  () => [rows.length, rows[0], rows.join(), Rows.prototype, Array.isArray(rows)],
  () => [listish, listish.map((x) => x + x), [].concat(listish).length],
);

const greeter = {
  hello() {
    return "hi " + super.hello?.();
  },
};
const moved = { hello: greeter.hello, __proto__: { hello: () => "wrong" } };
class A {
  static who() {
    return "A";
  }
  m() {
    return "a";
  }
}
class B {
  static who() {
    return "B";
  }
  m() {
    return "b";
  }
  constructor() {
    this.byB = true;
  }
}
class C extends A {
  static who() {
    return super.who() + "C";
  }
  m() {
    return super.m() + "c";
  }
}
show(
  () => moved.hello(),
  () => Object.setPrototypeOf(greeter, { hello: () => "there" }) && moved.hello(),
  () => [C.who(), new C().m(), new C()],
);
Object.setPrototypeOf(C, B);
Object.setPrototypeOf(C.prototype, B.prototype);
show(() => [C.who(), new C().m(), new C(), new C() instanceof B]);

class Two {
  constructor(a, b) {
    this.got = [a, b];
  }
}
class One {
  constructor(a) {
    this.got = [a];
  }
}
class Implied extends One {}
Object.setPrototypeOf(Implied, Two);
show(() => new Implied(1, 2));

const counters = [1, 2].map((start) => {
  function Counter() {
    this.n = start;
  }
  Counter.prototype.next = function () {
    return (this.n += start);
  };
  Counter.start = start;
  return Counter;
});
show(() => counters.map((K) => [new K().next(), K.start, new K() instanceof counters[0]]));
const bound = [
  Math.max.bind(null, 5),
  function () {
    return typeof this;
  }.bind(1),
  Two.bind(null, "x").bind(null, "y"),
  Function.prototype.call.bind([].join),
];
show(
  () => bound[0](1),
  bound[1],
  () => new bound[2](),
  () => bound[3]([1, 2], "-"),
  () => bound.map((f) => f.name + f.length),
  () => new bound[0](),
);
let chain = (...xs) => xs;
for (let i = 0; i < 4; i++) chain = chain.bind.bind(chain, null)(i);
show(chain);
const bytes = new Uint8Array(4),
  views = [bytes, [0, 0], { length: 1 }, new Float32Array(1), "ab"];
for (const view of views) ((view[0] = 300.7), (view[view.length] = 1), (view.extra = 2));
show(() => views.map((view) => [view[0], view.length, view.extra, view[-1], view["0"], view[1.5]]));

// A store that follows the allocation on one path, and on another follows code that has seen the object.
const meddlers = [Object.freeze, (o) => Object.defineProperty(o, "y", { get: () => "got", set() {} }), (o) => delete o.y];
function afterBranch(meddle) {
  const made = { y: 5, z: 0 };
  if (meddle) meddle(made);
  made.y = 6;
  return Object.entries(made).join();
}
function inLoop(meddle) {
  const made = { y: 5 };
  for (let i = 0; i < 2; i++) {
    made.y = i;
    if (meddle) meddle(made);
  }
  return made.y;
}
for (const meddle of [undefined, ...meddlers]) show(() => afterBranch(meddle), () => inLoop(meddle));
