// Hoisting, the temporal dead zone, parameters, `arguments`, `this`, globals and function names, in sloppy code.
function outcome(f) {
  try { return String(f()); } catch (error) { return error.name; }
}
const show = (...tests) => console.log(tests.map(outcome).join(" | "));

show(
  () => { early; let early; },
  () => { const read = () => late; const first = outcome(read); const late = 1; return first + read(); },
  () => { typeof x; const x = 1; },
  () => { x = 1; let x; },
  () => { const x = 1; x++; },
  () => { for (const x of [x]); },
  () => { switch (1) { case 0: let x; case 1: return x; } },
  () => { let seen = ""; for (let i = 0; i < 2; i++) { let x; seen += x; x = i; } return seen; },
  () => { const before = x; var x = 1; return before; },
  () => ((a = b, b) => a)(),
  () => { class A extends A {} },
);
show(
  () => { const before = typeof f; { function f() {} } return before + typeof f; },
  () => (function self() { self = 1; return typeof self; })(),
  () => (function self() { "use strict"; self = 1; })(),
  () => (function (a, read = () => a) { var a; const copied = a; a = 2; return [copied, a, read()]; })(1),
  () => (function (a, a) { return a; })(1, 2),
  () => (function (f) { function f() {} return typeof f; })(1),
  () => { try { throw 1; } catch (e) { var e = 2; } return e; },
);
show(
  () => (function (a, b) { a = 5; b = 6; return [arguments[0], arguments[1], arguments.length]; })(1),
  () => (function (a) { arguments[0] = 5; return (() => a)(); })(1),
  () => (function (a) { "use strict"; a = 5; return arguments[0]; })(1),
  () => (function (a, b) { [].reverse.call(arguments); return [a, b]; })(1, 2),
  () => (function (a, b) { arguments[1] = 5; return [b, arguments[1], arguments.length, ...arguments]; })(1),
  () => (function () { return arguments[arguments.length - 1]; })(1, 2),
  () => [-1, 0.5, -0, 3, "1", "length"].map((key) => (function (k) { return arguments[k]; })(key, "second")),
  () => (function () { return [...arguments, typeof arguments.callee]; })(1, 2),
  () => ((a, ...rest) => rest.length + ":" + rest)(1, 2, 3),
);
function sloppy() { return this === globalThis ? "global" : typeof this; }
function strict() { "use strict"; return typeof this; }
function Maker() { return (() => new.target === Maker)() ? { made: true } : 1; }
show(sloppy, strict, () => sloppy.call(1), () => strict.call(1), () => new Maker().made, Maker, () => typeof this);
show(
  () => { implicit = 3; return implicit + globalThis.implicit; },
  () => [delete implicit, typeof implicit],
  () => implicit,
  () => { "use strict"; implicit = 1; },
  () => { undefined = 1; return undefined; },
);

const symbol = Symbol("s");
let assigned, logical, parenthesised;
assigned = () => {};
logical ??= class {};
(parenthesised) = function () {};
const { fallback = function () {} } = {};
const holder = {
  plain() {}, [symbol]: () => {}, ["a" + 1]: class {}, 1.5() {}, get size() {}, own: function named() {},
};
const functions = [assigned, logical, parenthesised, fallback, holder.plain, holder[symbol], holder.a1, holder[1.5]];
functions.push(holder.own, Object.getOwnPropertyDescriptor(holder, "size").get);
console.log(functions.map((f) => f.name).join(), ((a, b = 1, c) => {}).length);
