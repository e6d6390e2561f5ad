// Object's own methods, descriptors and prototypes.
"use strict";
const attempt = (f) => { try { f(); return "ok"; } catch (e) { return e.name; } };
const describe = (o, k) => JSON.stringify(Object.getOwnPropertyDescriptor(o, k));

const o = Object.defineProperty({}, "x", { value: NaN });
console.log(describe(o, "x"), describe(o, "y"), Object.keys(o).length);
const changes = [{}, { value: NaN }, { value: 1 }, { writable: true }, { enumerable: true }, { get() {} }, { get: 1 }, 3];
console.log(changes.map((d) => attempt(() => Object.defineProperty(o, "x", d))).join());
const p = { n: 1.5 };
Object.defineProperty(p, "n", { get: () => 2 });
Object.defineProperty(p, "n", { set(v) { this.m = v; } });
p.n = 3;
console.log(p.n, p.m, describe(p, "n"), typeof p.__lookupSetter__("n"), p.__lookupGetter__("m"));
Object.defineProperty(p, "n", { writable: true });
p.__defineGetter__("g", () => 9);
console.log(describe(p, "n"), p.g, attempt(() => { p.g = 1; }));
const untouched = {};
console.log(attempt(() => Object.defineProperties(untouched, { a: { value: 1 }, b: null })), "a" in untouched);

class Counter {
  #count = 0;
  open = 1;
  bump() { return ++this.#count; }
}
const counter = Object.freeze(new Counter());
console.log(counter.bump(), Object.isFrozen(counter), attempt(() => { counter.open = 2; }), Object.keys(counter).join());
console.log(attempt(() => { Object.create(counter).open = 2; }), Object.isFrozen(Object.preventExtensions({})));

const a = {};
const b = Object.create(a, { own: { value: 1, enumerable: true } });
console.log(attempt(() => Object.setPrototypeOf(a, b)), attempt(() => { Object.seal({}).__proto__ = a; }));
console.log(a.isPrototypeOf(b), b.__proto__ === a, b.propertyIsEnumerable("own"), Object.hasOwn(b, "toString"));
console.log(Object.getPrototypeOf(Object.prototype), Object.getPrototypeOf(1) === Number.prototype);

const shrinking = { get a() { delete this.b; return 1; }, b: 2, c: 3 };
console.log(JSON.stringify(Object.assign({ z: 0 }, null, shrinking, "h", [, 8])));
console.log(JSON.stringify(Object.fromEntries([["__proto__", 1], [2, 3]])), Object.values({ b: 1, 0: 2 }).join());
console.log(JSON.stringify(Object.groupBy([1, 2, 3], (n, i) => (i ? n % 2 : "first"))));
console.log(Object.is(0, -0), Object.is(NaN, NaN), Object.is("a", "a"), attempt(() => Object.keys(null)));
const regex = new globalThis.RegExp("a");
const tagged = [undefined, null, 1, "", true, Symbol(), [], () => {}, new TypeError(), new Map(), regex, Object(1), {}];
console.log(tagged.map((v) => Object.prototype.toString.call(v).slice(8, -1)).join());
