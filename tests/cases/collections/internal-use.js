// Built-ins keep their own tables, and never call the methods that a program has replaced.
function report(name, compute) {
  try {
    console.log(`${name}: ${compute()}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}

report("Map's next on a Set's iterator", () => new Map().keys().next.call(new Set([1]).keys()).value);
report("Set's next on a Map's iterator", () => new Set().keys().next.call(new Map([[1, 2]]).keys()).value);
report("Iterator.concat", () => {
  const iterator = { next: () => ({ done: true }), get [Symbol.iterator]() { throw new RangeError(); } };
  return Iterator.concat({ [Symbol.iterator]: () => iterator }).next().done;
});

const original = [new Map([[1, 2]]), new Set([3])];
const fail = () => { throw new RangeError(); };
Map.prototype.get = Map.prototype.set = Set.prototype.add = fail;
WeakMap.prototype.get = WeakMap.prototype.delete = WeakMap.prototype.getOrInsert = fail;

report("Symbol.for", () => Symbol.keyFor(Symbol.for("a")) + (Symbol.for("a") === Symbol.for("a")));
report("structuredClone", () => structuredClone(original).map((table) => [...table]).join(";"));
report("FinalizationRegistry", () => {
  const registry = new FinalizationRegistry(() => {});
  registry.register(original, 1, original);
  const results = [registry.unregister(original), registry.unregister(original)];
  registry.register(original, 2, original);
  return [...results, registry.unregister(original)];
});
