Error.stackTraceLimit = 0;

class Point {
  static origin = 0;
  #hidden = 1;
  x = 1;
  get length() {
    throw new Error("never run");
  }
}
class Shifted extends Point {}
class Tagged {
  get [Symbol.toStringTag]() {
    return "Tag";
  }
}
function Old() {}

console.log(
  {}, { a: { b: { c: { d: 1 }, e: {} } } }, new Point(), new Shifted(), new Tagged(), new Old(), Point.prototype,
);
console.log({ 2: 0, "a-b": 1, $: 2, _x1: 3, "": 4, "it's": 5, [Symbol("s\n")]: 6, ["__proto__"]: 7 });
console.log({ get a() {}, set b(x) {}, get c() {}, set c(x) {}, [Symbol.toStringTag]: "own" }, Math);
const bare = Object.assign(Object.create(null), { a: 1 });
console.log(bare, Object.create(null), Object.create(bare), [[[bare, new Point(), new Tagged()]]]);
for (let width = 59; width < 63; width++) console.log({ k: "x".repeat(width) }, new Set(["x".repeat(width - 3)]));
console.log({ a: { b: { c: 1 } }, d: 1 }, [{ a: [{ b: 1 }] }, { c: 1 }]);
console.dir({ a: { b: { c: { d: { e: 1 } } } } }, { depth: null });

const loop = { list: [] };
loop.self = loop;
loop.list.push(loop.list, loop, bare, bare);
console.log(loop);

console.log(
  Old, () => {}, { method() {} }, Point, Shifted, class {}, Map, Old.bind(null), Object.assign(() => {}, { a: 1 }),
);
console.log(
  new Number(-0), new String("ab"), new Boolean(false), Object(Symbol("s")), Object.assign(new String("a"), { b: 1 }),
);

const map = new Map([["a", { b: 1 }], [{ c: 2 }, new Set([1, "x"])], [0, 0]]);
map.delete(0);
const started = map.keys();
started.next();
console.log(map, new Map(), new Set(), new (class Registry extends Map {})([[1, 2]]), [[[map]]]);
console.log(
  started, started.next(), map.entries(), new Set([1]).entries(), new Set().values(), new WeakMap(), new WeakSet(),
);
console.log(new Set(Array.from({ length: 102 }, (_, i) => i)));

class ParseError extends Error {}
class Failure extends RangeError {
  name = "Failure";
  code = 7;
}
console.log(
  new Error("plain"), new TypeError(), new ParseError("sub"), new Failure("named"), [new Error("two\nlines")],
);
console.log(new Error("outer", { cause: new Error("inner") }), new AggregateError([1], "all"));

console.log("%s %s %s %s", { a: { b: 1 } }, [1, [2]], new Point(), { toString: () => "custom" });
console.log("%d %i %j %j %O", [5], {}, { a: [1] }, loop, { a: "b" });
console.log("%o", { list: [1], point: new Point(), bytes: new Uint8Array(1), deep: { a: { b: { c: { d: {} } } } } });

// The prototypes of the wrapper classes are wrappers too.
for (const { prototype } of [Number, String, Boolean]) {
  const tag = Object.prototype.toString.call(prototype);
  console.log(prototype, tag, JSON.stringify(prototype), Object.getOwnPropertySymbols(prototype));
}
console.log(Object.setPrototypeOf(new String("ab"), Object.prototype));
