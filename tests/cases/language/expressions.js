// The order of evaluation, conversions, optional chains, destructuring, spread and templates.
let trace = "";
const seen = (label, value) => ((trace += label), value);
const noisy = (label, value) => ({ valueOf: () => seen(label, value), toString: () => seen(label + "$", value) });
function show(f) {
  let result;
  try { result = JSON.stringify(f()); } catch (error) { result = error.name; }
  console.log(result, trace);
  trace = "";
}

show(
  () => [seen("a", noisy("x", 5)) - seen("b", noisy("y", 2)), noisy("p", "b") > noisy("q", "a"), `${noisy("t", 1)}`],
);
show(() => { const o = { k: 1 }; seen("o", o)[seen("k", noisy("K", "k"))] = seen("v", 2); return o; });
show(() => {
  let x = 1; x += (x = 5); let s = "1"; return [x, s++, s, -"2", ~"3", 2 ** -1, 1 / -0 < 0, -7 % 2, -1 >>> 28];
});
show(() => [1 + null, "1" + null, [] + {}, true + 1, null == 0, "1" == 1, [2] == 2, null >= 0, "a" < "B", 1 << 33]);
show(() => Symbol() + "");
show(() => [0, "", null, 1, "a"].map((x) => [x && "and", x || "or", x ?? "nullish", x !== null && x !== 0 && x]));
show(() => {
  const o = { a: 0, set b(v) { seen("set"); }, get b() { return 1; } }; o.a ||= 2; o.b ||= 3; o.c ??= 4; return o;
});
show(
  () => [null, { f() { return this.v; }, v: 1 }, {}]
    .map((o) => [o?.v, o?.f?.(seen("!")), o?.["v"]?.toFixed(1), delete o?.v]),
);
show(() => { const o = { f() { return this === o; } }; return [(o?.f)(), (o.f)(), (0, o.f)()]; });
show(() => ["length" in [], 1 in [0], [] instanceof Object, 1 instanceof { [Symbol.hasInstance]: (x) => x }]);
show(() => "a" in "abc");
show(() => [delete [].length, delete "a".b]);
show(() => { "use strict"; delete [].length; });

function items(...values) {
  let i = 0;
  const next = () => seen("n", { done: i >= values.length, value: values[i++] });
  return { [Symbol.iterator]: () => ({ next, return: () => seen("r", {}) }) };
}
show(() => { const [a, , b] = items(1, 2, 3, 4); const [c, d] = items(1); return [a, b, c, d]; });
show(() => { const [a = seen("d", 9), [b], ...rest] = items(undefined, "xy", 3, 4); return [a, b, rest]; });
show(() => { const o = {}; [seen("t", o).a, , seen("u", o).b = 5] = items(1, 2, undefined, 4); return o; });
show(() => { const [{ a }] = items(null); });
show(() => { let a = 1, b = 2, c; [a, b, c = 3] = [b, a]; const [x, ...y] = [4, , 6]; return [a, b, c, x, y]; });
show(() => {
  const { a, [seen("k", "b")]: { c } = { c: 2 }, 0: zero, ...rest } = { a: 1, 0: 0, d: 4 }; return [a, c, zero, rest];
});
show(() => { const {} = null; });
show(() => { const [a] = 1; });
show(() => {
  const list = [0, ...[1, , 2], , ...items(3), ..."ab", ,]; return [list, 2 in list, 4 in list, Math.max(...[1, 5], 2)];
});
show(() => ({ a: 1, ...{ get b() { return seen("g", 2); }, a: 3 }, c: seen("c", 4), ...null, ..."x" }));
show(() => {
  const base = { greet() { return "hi " + this.name; }, get tag() { return this.name; } };
  const o = { name: "o", __proto__: base, greet() { return super.greet() + super.tag; } };
  return [o.greet(), Object.keys({ ["__proto__"]: 1 }), Object.getPrototypeOf({ __proto__: 1 }) === Object.prototype];
});
const tag = (strings, ...values) => ({ strings, values });
const site = (x) => tag`a${x}\n\u`;
show(() => [site(1), site(1).strings.raw, site(1).strings === site(2).strings, Object.isFrozen(site(1).strings)]);
