// A key that spells a number is stored by the core, which needs room in the object even if nothing reads it.
function inLiteral(i) { const o = { a: 2 ** 40 + i, "1": 1 }; return o.a; }
function negative(i) { const o = { a: [i], b: undefined, "-1": 1 }; return o.a[0]; }
function assigned(i) { const o = { a: [i], b: i }; o["0"] = 1; return o.a[0] + o.b; }
function named(i) { const o = { a: [i], b: i }; o.NaN = 1; return o.a[0] + o.b; }
function accessor(i) { const o = { a: [i], b: i, get "0"() { return 1; } }; return o.a[0] + o.b; }
function copied(i) { const o = { ...{ a: [i] }, "2": i }; return o.a[0]; }
class Bounds { constructor(i) { this.a = [i]; this.Infinity = i; } }
for (let i = 1; i < 3; i++) {
  console.log(inLiteral(i), negative(i), assigned(i), named(i), accessor(i), copied(i), new Bounds(i).a[0]);
}
