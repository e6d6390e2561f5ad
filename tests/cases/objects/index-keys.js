// Index keys of plain objects move between dense and sparse storage, and keep their order and attributes.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));

const table = { name: "t" };
for (const id of [900, 3, 40, 7, 0, 5000, 2]) table[id] = id * 2;
show(Object.keys(table), Object.values(table), table[1], 1 in table, 3 in table, table["3"], table[-1], table[2.5]);
for (let id = 999; id >= 0; id--) table[id] = id + 0.5;
delete table[500];
show(Object.keys(table).length, Object.keys(table).slice(-3), table[900], table[500], Object.hasOwn(table, 500));

const counts = {};
for (let i = 0; i < 100; i++) counts[(i * 7) % 10] = (counts[(i * 7) % 10] || 0) + 1;
show(counts, Object.values(counts), Object.entries(counts)[9], { ...counts }[4]);
const visited = [];
for (const key in counts) {
  delete counts[+key + 1];
  visited.push(key);
}
counts[1] = "again";
show(visited, Object.keys(counts));

const heir = Object.create(counts);
heir[2] = "own";
show(heir[1], heir[2], counts[2], Object.values(heir));
Object.defineProperty(counts, 4, { get: () => "getter", enumerable: false });
Object.defineProperty(counts, 6, { writable: false });
heir[6] = counts[6] = "ignored";
counts[3] = "late";
show(counts, counts[4], heir[6], Object.getOwnPropertyNames(counts));

for (const restrict of [Object.preventExtensions, Object.seal, Object.freeze]) {
  const object = restrict({ 0: "a", 1: "b", 3: "d" });
  object[0] = "changed";
  object[2] = object[100] = "added";
  show(delete object[1], object, Object.isSealed(object), Object.getOwnPropertyDescriptor(object, 3));
}
function callable() {}
callable[1] = 1;
callable[0] = 0;
show(Object.keys(callable), Array.prototype.join.call({ length: 3, 0: "x", 2: "z" }), JSON.parse('{"2":1,"1":2,"a":3}'));

const long = "k".repeat(300);
const byLongKey = { [long + 1]: 1, [long + 2]: 2 };
const probes = [long + 1, long + 2, long + 3];
show([...probes, ...probes].map((key) => byLongKey[key]));
