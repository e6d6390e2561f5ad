// Function.prototype, Symbol, Boolean, and the globals that only exist.
"use strict";
const attempt = (f) => { try { return f(); } catch (e) { return e.name; } };
function list(a, b, c) { return [this, a, b, c, arguments.length].join(); }
console.log(list.apply("t", { length: 2.5, 0: "a" }), list.apply(1), attempt(() => list.apply(0, "ab")));
console.log(list.call.call(list, "t", 1), list.apply(2, [1, , 3]));
const bound = list.bind("t", 1).bind("ignored", 2);
console.log(bound(3, 4), bound.name, bound.length, bound.prototype);
class Point { constructor(x, y) { this.sum = x + y; this.target = new.target.name; } }
const Bound = Point.bind(null, 1);
const point = new Bound(2);
console.log(point.sum, point.target, point instanceof Bound, attempt(() => Bound()));
console.log(attempt(() => new ((() => {}).bind())()), Function.prototype[Symbol.hasInstance].call(Point, point));

console.log(Symbol().description, Symbol("").description === "", Symbol(1).toString(), Symbol.iterator.description);
console.log(Symbol.for("a") === Symbol.for("a"), Symbol.keyFor(Symbol.for("a")), Symbol.keyFor(Symbol("a")));
console.log(attempt(() => new Symbol()), attempt(() => Symbol() + ""), Object(Symbol.iterator) == Symbol.iterator);
console.log(Boolean(""), typeof new Boolean(0), new Boolean(0).valueOf(), true.toString(), new Boolean([]) + 1);

const { BigInt, Date, Intl, Promise, Proxy, Reflect } = globalThis;
console.log(typeof Promise.all, typeof Proxy, typeof Reflect.get, typeof Date.now, typeof BigInt, typeof Intl.Collator);
