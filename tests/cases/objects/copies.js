// Spread and rest, from sources whose keys the compiler knows and from those that only seem so.
const show = (label, ...values) => console.log(label, ...values);
const twice = (f) => { f(0); f(1); };

let point = { x: 0, y: 0.5, name: "p" };
for (let i = 0; i < 3; i++) point = { ...point, x: point.x + 1.5, steps: i };
show("loop", point, Object.keys(point));

const copy = (source) => ({ ...source, tag: 1 });
class Pair { #secret = 1; constructor(a, b) { this.a = a; this.b = b; } sum() { return this.a + this.#secret; } }
for (const source of [{ a: 1 }, { b: 2, a: 1 }, { a: 1, b: 2 }, { tag: 0, z: -0 }, { q: NaN }, { r: undefined }]) {
  show("many", copy(source));
}
const other = (source) => ({ ...source });
for (const source of [new Pair(1, 2), undefined, null, 7, true, Symbol("s"), "ab", [5, , 6], new Map([[1, 2]]),
  new String("cd"), new Error("e"), Math, Pair, Pair.prototype, new Uint8Array(2), new ArrayBuffer(1), Object(1)]) {
  show("kinds", other(source), Object.getPrototypeOf(other(source)) === Object.prototype);
}
twice((i) => show("class", { ...new Pair(i, "b") }, { ...(i > 0 && { on: true }), last: i }));
twice((i) => show("own", { ...new String("xy") }, { ...new RangeError("r") }, { ...new Set([i]) }));

// What changes after the object is made.
twice((i) => { const o = { a: 1, b: 2 }; if (i) o.c = 3; show("added", { ...o, d: 4 }); });
twice((i) => { const o = { a: 1, b: 2 }; if (i) delete o.a; show("deleted", { ...o, a: 5 }); });
twice((i) => { const o = { a: 1, b: 2 }; delete o["ab"[i]]; show("deleted by key", { ...o }); });
twice((i) => { const o = { a: 1 }; o["k" + i] = i; show("computed", { ...o }); });
twice((i) => { const o = { a: 1 }; o[i] = i; show("index", { ...o, 7: 1, b: 2, "3": 4 }); });
twice((i) => { const o = { a: 1, b: 2 }; if (i) Object.defineProperty(o, "a", { enumerable: false }); show("hidden", { ...o }); });
twice((i) => { const o = { a: 1 }; if (i) Object.defineProperty(o, "a", { get: () => "got" }); show("getter", { ...o }); });
twice((i) => { const o = Object.freeze({ a: i }), c = { ...o }; c.a++; show("thawed", c, Object.isFrozen(c)); });
twice((i) => { const c = Object.freeze({ ...point, x: i, more: 2 }); show("frozen", c, Object.isFrozen(c)); });
twice((i) => { const c = { ...point, more: i }; delete c.y; delete c.more; c.y = 1; show("copy changed", c); });
twice((i) => { const o = { a: i }, c = { ...o, b: o.a++, c: o.a }; show("order of effects", c, o); });
twice((i) => { const s = Symbol("s"), o = { [s]: i, a: 1, [Symbol.iterator]: null }; show("symbols", { ...o, b: 2 }); });
twice((i) => show("prototype", { ...Object.create({ inherited: i }) }, { ...{ a: i }, __proto__: null, b: 2 }));
twice((i) => show("accessors", { ...{ a: i, b: 1 }, get a() { return 2; }, c: 3, m() { return super.toString; } }));

function Either(flag) { if (flag) { this.a = 1; this.b = 2; } else { this.b = 3; this.a = 4; } }
twice((i) => show("either order", { ...new Either(i) }));
function First() { this.a = 1; this.b = 2; }
function Second() { this.b = 3; this.a = 4; }
Second.prototype = First.prototype;
show("one prototype", { ...new First() });
show("one prototype", { ...new Second() });
class Early { constructor() { this.a = 1; this.seen = { ...this }; this.b = 2; } }
twice(() => show("unfinished", new Early(), { ...new Early() }));

// Keys that arrive in every order.
const steps = [(s) => ({ ...s, a: 1 }), (s) => ({ ...s, b: 2.5 }), (s) => ({ ...s, c: "c" }), (s) => ({ ...s, d: [] })];
for (let n = 0; n < 24; n += 5) {
  let state = {};
  for (let k = 0; k < 5; k++) state = steps[(n >> k) & 3](state);
  show("orders", state, state.a, state.b);
}

const DEFAULTS = { width: 80, scale: 1.5, mode: "auto" };
for (const options of [undefined, { scale: "big" }, { extra: 1, width: 0.5 }]) {
  const all = { ...DEFAULTS, ...options }, { width, ...rest } = all, { ...whole } = DEFAULTS;
  show("options", all, width, rest, whole, whole !== DEFAULTS);
}
twice((i) => {
  const source = { a: i, true: 2, b: 3, c: 4 }, key = "bc"[i];
  const { a, missing, ...one } = source, { [true]: t, ...two } = source, { [key]: k, ...three } = source;
  show("rest", a, missing, one, t, two, k, three);
});
twice((i) => {
  try { show({ ...point, fine: 1, never: i.no.such }); } catch (error) { show("thrown", error.name); }
});

let assigned = { n: 0, label: "a" };
for (let i = 0; i < 3; i++) assigned = Object.assign({}, assigned, { n: assigned.n + 0.5 });
show("assign", assigned, Object.assign({}, DEFAULTS, assigned, null, { mode: 1, more: 2 }), Object.assign({}, {}));
twice((i) => { const o = { a: i }; show("assign late", Object.assign({}, o, { b: o.a++ }), Object.assign({}, o, o.a++)); });
twice((i) => show("assign primitives", Object.assign({}, undefined, { i }), Object.assign({}, "ab"), Object.assign({}, 1)));
twice((i) => {
  const o = { ["__proto__"]: { set b(value) { show("setter", value); } }, a: i };
  show("assign prototype", Object.assign({}, o, { b: 2 }), Object.keys({ ...o }));
});

// Only own properties are read, whatever comes to be stored in them.
const base = { a: "inherited", get b() { return "getter"; } }, heir = Object.create(base);
for (const later of [1, 2.5, "s", null]) {
  Object.defineProperty(heir, "a", { value: later, enumerable: true, configurable: true });
  heir.undefined = later;
  show("own", { z: 0, ...heir }, Object.assign({ z: 0 }, heir), Object.values(heir), Object.entries(base));
}
show("sole key", Object.values({ undefined: 1 }), Object.entries({}), Object.values({ get undefined() { return 2; } }));
