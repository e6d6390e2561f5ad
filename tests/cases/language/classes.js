// Class definitions: order, fields, private names, `super`, and what constructors may return.
function outcome(f) {
  try { return String(f()); } catch (error) { return error.name; }
}
const show = (...tests) => console.log(tests.map(outcome).join(" | "));
let trace = "";
const seen = (label, value) => ((trace += label + " "), value);

class Base {
  first = seen("base-field", 1);
  constructor(a = seen("base-default", 2), b) { this.sum = a + (b ?? 0); this.target = new.target.name; }
  describe() { return "base" + this.first; }
  get twice() { return this.sum * 2; }
  set twice(value) { this.sum = value / 2; }
  static create() { return new this(); }
}
class Derived extends seen("heritage", Base) {
  [seen("key", "second")] = this.first + 1;
  arrow = () => this.second;
  static count = seen("static", Derived.name);
  static { var local = this.count; this.read = () => local + this.name; }
  constructor() { seen("before"); super(undefined, 3); seen("after"); }
  describe() { return (() => super.describe())() + "derived"; }
  get twice() { return super.twice + 1; }
  set twice(value) { super.twice = value; super.extra = value; }
  static create() { return super.create(); }
}
const derived = Derived.create();
derived.twice = 8;
console.log(
  trace, Object.keys(derived).join(), derived.describe(), derived.twice, derived.arrow.call(null), Derived.read(),
);
class Implied extends Base {}
class Counting { constructor() { this.count = arguments.length; } }
show(() => new Implied(1, 2).sum, () => new Implied(1).target, () => new (class extends Counting {})(1, 2, 3).count);

class Secret {
  #value = this.#start();
  static #made = 0;
  #start() { return ++Secret.#made; }
  get #double() { return this.#value * 2; }
  set #double(value) { this.#value = value / 2; }
  static #peek(other) { return other?.#value; }
  static has(other) { return #value in other; }
  static read(other) { return Secret.#peek(other); }
  bump() { this.#double += 2; [this.#value] = [this.#value + 1]; return this.#value++; }
  overwrite() { this.#start = 1; }
  name() { return this.#start.name; }
}
const secret = new Secret();
show(
  () => secret.bump(), () => Secret.read(secret), () => Secret.read(null), () => Secret.read({}), () => Secret.has({}),
);
show(() => Secret.has(1), () => secret.overwrite(), () => secret.name(), () => Object.keys(secret).length);

class Identity { constructor(object) { return object; } }
class Stamp extends Identity { #mark = 1; static has(object) { return #mark in object; } }
const stamped = {};
const build = (body) => new (class extends Base { constructor() { return body(() => super(1), () => this); } })();
show(
  () => Stamp.has(new Stamp(stamped)),
  () => new Stamp(stamped),
  () => build((init) => void init()).sum,
  () => build((init, self) => self()),
  () => build((init) => { init(); init(); }),
  () => build(() => {}),
  () => build((init) => (init(), 1)),
  () => build(() => ({ sum: "own" })).sum,
  () => new (class extends Base {
    constructor(x) { const self = () => this; if (x) super(x); else super(); self().x = x; }
  })(4).x,
  () => new (class extends Base { constructor() { this.x = 1; super(); } })(),
  () => new (class extends Base { constructor() { super(); super(); } })(),
);
show(
  () => Base(),
  () => new (class extends null {})(),
  () => Object.getPrototypeOf(class extends null {}.prototype),
  () => class extends (() => {}) {},
  () => class { static ["proto" + "type"]() {} },
  () => (class Inner { static rename() { Inner = 1; } }).rename(),
  () => new derived.describe(),
  () => Object.keys(Base.prototype).length,
);
const mixin = (Parent, key) => class extends Parent { [key] = key; };
const withOwn = (Parent, value) => class extends Parent { #own() { return value; } own() { return this.#own(); } };
const mixed = new (withOwn(mixin(mixin(Base, "a"), "b"), "c"))(1);
console.log(mixed.a, mixed.b, mixed.own(), mixed instanceof Base);
