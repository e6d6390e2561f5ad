// Promises: the order of jobs, thenables, subclasses and the static methods.
const lines = [];
const log = (text) => lines.push(text);
const describe = (value) => (value instanceof Error ? value.name + (value.errors ?? "") : JSON.stringify(value));
const watch = (label, promise) =>
  promise.then((value) => log(`${label} = ${describe(value)}`), (reason) => log(`${label} ! ${describe(reason)}`));

let tickCount = 0;
(function tick() {
  if (tickCount === 10) return console.log(lines.join("\n"));
  log(`-- ${tickCount++}`);
  queueMicrotask(tick);
})();

watch("chain", Promise.resolve(1).then((x) => x + 1).then().catch(() => 0));
watch("adopt", new Promise((resolve) => resolve(Promise.resolve("inner"))));
watch("returned", Promise.resolve().then(() => Promise.reject("late")));
watch("thenable", Promise.resolve({ then(resolve, reject) { resolve("first"); reject("second"); throw "third"; } }));
watch("getter", Promise.resolve({ get then() { throw "getter"; } }));
watch("executor", new Promise(() => null.x));
const cycle = Promise.resolve().then(() => cycle);
watch("cycle", cycle);
watch("finally", Promise.resolve("kept").finally(() => "ignored"));
watch("finally rejected", Promise.reject("kept").finally(() => {}));
watch("finally throws", Promise.resolve().finally(() => { throw "replaced"; }));

const { promise: shared, resolve } = Promise.withResolvers();
for (const label of ["a", "b", "c"]) watch(label, shared);
queueMicrotask(() => resolve([1]));

watch("all", Promise.all([shared, 2, Promise.resolve(3)]));
watch("all empty", Promise.all([]));
watch("all rejected", Promise.all(new Set([shared, Promise.reject("no")])));
watch("all not iterable", Promise.all(5));
watch("allSettled", Promise.allSettled([Promise.reject("x"), "y"]));
watch("any", Promise.any([Promise.reject(1), shared]));
watch("any rejected", Promise.any([Promise.reject(1), Promise.reject(2)]));
watch("race", Promise.race([shared, "quick"]));
watch("try", Promise.try((a, b) => a * b, 6, 7));

class Counted extends Promise {
  static count = 0;
  id = ++Counted.count;
}
const derived = Counted.resolve(1).then((x) => x * 2);
watch("subclass", derived);
log(`${derived instanceof Counted} ${derived.id} ${Promise.resolve(derived) === derived} ${Promise.resolve(shared) === shared}`);
