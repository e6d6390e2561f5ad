// Data on either side of the line between what the core writes by itself and what needs the full writer.
const show = (value, gap) => console.log(JSON.stringify(value, null, gap));

class Money {
  constructor(cents) { this.cents = cents; }
  toJSON() { return `$${this.cents / 100}`; }
}
class Coin extends Money {}
class Point {
  #secret = 1;
  constructor(x) { this.x = x; this.y = x / 4; if (x > 1) this.late = 0.5; }
  get secret() { return this.#secret; }
}
const FIXED = { name: "fixed", ratio: 1.5, none: undefined, list: [1.5, NaN, -0, 1e21, 1e-7, undefined] };
const sparse = { a: 1, b: 2, c: 3 };
delete sparse.b;
Object.defineProperty(sparse, "hidden", { value: 1 });

show([FIXED, new Point(1), new Point(2), sparse, {}, [], [[]], { a: undefined }, { [Symbol("s")]: 1 }], 1);
show([FIXED, { price: new Coin(250) }]);
show([{ b: 1, 2: 2, 1: 1 }]);
show([[1, , 3]]);
show([{ get a() { return 1; } }]);
show([{ f() {}, s: Symbol("s"), n: null }]);
show([Object(1), Object("a"), Object(false)]);
show([new Uint8Array(2), Math, new Map([[1, 2]]), Object.create({ inherited: 1 }), Object.create(null)]);
show([Object.assign([1], { toJSON: () => "own" })]);
show({ 'k"\n': ["1234567\"", "12345678\\", "\x00\x1f\x7f\xff", "é€😀\ud800 \udc00\t", "after the wide one"] }, "→");
show([123456789, -123456789.125, 0.000001234567890123456, -0.1234567890123456, 2 ** 53, -(2 ** 48), 1 / 3]);

let deep = [];
for (let i = 0; i < 60; i++) deep = [deep, i];
console.log(JSON.stringify(deep).length);
const cycle = { list: [] };
cycle.list.push(cycle);
try { show(cycle); } catch (error) { console.log(error.name); }

const numbers = "0,-0,0.0,9007199254740993,9999999999999999999,0.14285714285714285,1844674407370955.1617,1E+2,-2e-1";
console.log(JSON.parse(`[${numbers}]`).map((x) => (Object.is(x, -0) ? "-0" : x)).join());
show(JSON.parse('[{"abcdefgh1jklmnop":1,"":2,"a":3,"a":4},{"abcdefgh2jklmnop":1,"7":0,"a\\u0062":5,"ab":6}]'));
show(JSON.parse('[{"€":1,"¬ ":2},{"€":3}]'));
const broken = ["", "-", "01", "1.", "1.e1", "1e", "1e+", ".5", "+1", "nul", "x", "[1,]", "[1 2]", '{"a"}', '{"a":}',
  '{"a":1,}', "{a:1}", '"abcdefghij', '"\\x"', '"\\', '"\\u12"', '"\t"', '"\\n\n"', "[", "{", "]", "1 1", '"\\v"'];
console.log(broken.filter((text) => {
  try { JSON.parse(text); } catch (error) { return !(error instanceof SyntaxError); }
  return true;
}).length);
