// Keys of every kind, order, and iteration while the table changes.
const attempt = (f) => { try { return f(); } catch (e) { return e.name; } };
const object = {};
const keys = [0, -0, NaN, 0 / 0, 1, 1.5, "1", "a" + "b", "ab", 2 ** 53, null, undefined, true, object, {}, Symbol.iterator];
const map = new Map(keys.map((key, i) => [key, i]));
console.log(map.size, keys.map((key) => map.get(key)).join(), map.has(false), 1 / new Set([-0]).keys().next().value);
console.log(map.delete(NaN), map.delete(NaN), map.set(NaN, "last") === map, [...map.values()].join());

const numbers = new Set();
for (let i = 0; i < 1000; i++) numbers.add(i);
const early = numbers.values();
const late = numbers.values();
for (let i = 0; i < 500; i++) late.next();
for (let i = 0; i < 1000; i++) if (i % 300 !== 299) numbers.delete(i);
for (let i = 0; i < 200; i++) numbers.add(-1).delete(-1);
console.log([...early].join(), late.next().value, numbers.size);
numbers.clear();
numbers.add(7);
console.log(late.next().value, late.next().done, numbers.add(8).size, late.next().done, early.next().done);

const queue = new Map([[0, 0]]);
let visits = 0;
queue.forEach((value, key, self) => {
  visits++;
  self.delete(key);
  if (key < 300) self.set(key + 1, value);
});
const recent = new Map();
for (let i = 0; i < 5000; i++) {
  recent.delete("k" + (i % 7));
  recent.set("k" + (i % 7), i);
  if (recent.size > 3) recent.delete(recent.keys().next().value);
}
console.log(visits, queue.size, [...recent].join(" "), [...new Set("aba").entries()].join(" "));

const a = new Set([3, 1, 2]);
const like = { size: 2, has: (k) => k === 2 || k === 3, keys: () => [2, 3].values() };
for (const other of [new Set([2, 4, 3, 9]), like]) {
  const sets = [a.union(other), a.intersection(other), a.difference(other), a.symmetricDifference(other)];
  console.log(sets.map((s) => [...s].join("")).join(), a.isSubsetOf(other), a.isSupersetOf(other), a.isDisjointFrom(other));
}
console.log([...Map.groupBy("abcd", (c, i) => i % 2)].join(" "), attempt(() => a.union([1])));

class Loud extends Map {
  set(key, value) { return super.set(key, value + "!"); }
}
console.log(new Loud([[1, "a"]]).get(1), attempt(() => new Map([1])), attempt(() => Map()));
console.log(attempt(() => Map.prototype.has.call(a, 1)), attempt(() => Set.prototype.has.call({}, 1)));
console.log(Set.prototype.keys === Set.prototype[Symbol.iterator], String(map.keys()));
