// WeakMap and WeakSet, while other keys die.
const attempt = (f) => { try { return f(); } catch (e) { return e.name; } };
const weights = new WeakMap();
const links = new WeakMap();
const kept = [];
for (let i = 0; i < 3000; i++) {
  const key = { i };
  weights.set(key, i + 0.5);
  links.set(key, { key, label: "n" + i });
  if (i % 1000 === 1) kept.push(key);
}
console.log(kept.map((key) => weights.get(key) + links.get(key).label).join());
console.log(weights.delete(kept[0]), weights.delete(kept[0]), weights.has(kept[0]), weights.get(kept[0]), weights.get(1));
console.log(weights.set(kept[1], undefined).has(kept[1]), weights.get(kept[1]), weights.getOrInsert(kept[0], 2));

const symbol = Symbol();
const members = new WeakSet([symbol, Math, Object.freeze(kept)]);
console.log(members.has(symbol), members.has(Math), members.has(kept), members.has({}), members.delete("a"));
console.log([1, "a", null, undefined, Symbol.for("a")].map((key) => attempt(() => members.add(key))).join());
console.log(members.has(undefined), attempt(() => WeakMap.prototype.has.call(members, symbol)));
