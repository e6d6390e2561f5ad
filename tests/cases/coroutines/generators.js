// Generators: suspension inside every kind of statement, the three ways to resume, delegation and the prototypes.
const show = (label, ...values) => console.log(`${label}: ${JSON.stringify(values)}`);
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error instanceof Error ? error.name : `thrown ${error}`;
  }
};

function* range(start, end, step = 1) {
  for (let i = start; i < end; i += step) yield i;
  return "end";
}
let sum = 0;
for (const i of range(0, 1000)) sum += i;
const [first, , third, ...others] = range(1, 6);
show("loops", sum, [...range(0, 2, 0.5)], first, third, others, range(0, 9).filter((x) => x % 4 === 0).toArray());

function* conditionalYields(rows) {
  outer: for (const row of rows) {
    let total = 0;
    for (const key in row) {
      if (row[key] < 0) continue outer;
      if (row[key] > 99) break outer;
      if (row[key] % 2) total += yield key;
      else do total++; while (total % 3);
    }
    switch (total) {
      case 0: yield "zero";
      case yield "case": yield "fall"; break;
      default: yield total;
    }
  }
}
const conditional = conditionalYields([{ a: 1, b: 2, c: 3 }, {}, { d: -1 }, { e: 5 }, { f: 100 }, { g: 1 }]);
const seen = [];
for (let result = conditional.next(); !result.done; result = conditional.next(seen.length)) seen.push(result.value);
show("conditional", seen);

function* operands(object) {
  const closures = [];
  for (let i = 0; i < 2; i++) closures.push(() => i + (object.count ?? 0)), yield i;
  object.count = (yield "a") + object.twice(yield "b") + `${yield "c"}`;
  const { [yield "d"]: picked = yield "e" } = { ...object, extra: yield "f" };
  return [closures.map((f) => f()), picked, arguments.length, arguments[1], this.name, [...(yield "g")]];
}
const running = operands.call({ name: "self" }, { twice: (x) => x * 2 }, "second");
show("operands", [0, 0, 0, 1, 2, 3, 4, "missing", 6, "xy"].map((sent) => running.next(sent)));

const counters = [1, 2].map((step) => function* self(total = 0) { yield (total += step); yield [step, self.name, total]; });
show("captured", counters.map((counter) => [...counter()]));

const log = [];
function* guarded() {
  try {
    try {
      yield 1;
    } catch (error) {
      log.push(`caught ${error}`);
      yield 2;
    }
    yield 3;
  } finally {
    log.push(`sent ${yield "cleanup"}`);
  }
  return 4;
}
const drive = (generator, ...steps) => steps.map((step, i) => attempt(() => generator[step](i)));
show("throw", drive(guarded(), "next", "throw", "next", "throw", "next", "next", "throw", "return"));
show("return", drive(guarded(), "next", "return", "next", "next"), drive(guarded(), "next", "return", "return"));
show("unstarted", drive(guarded(), "return", "next"), drive(guarded(), "throw", "next"), log.splice(0));

const tracked = (withMethods) => ({
  [Symbol.iterator]() { return this; },
  next(sent) { log.push(`next ${sent}`); return { value: "item", extra: true }; },
  return(sent) { log.push(`return ${sent}`); return { value: "closed", done: true }; },
  throw: withMethods ? (sent) => ({ value: `recovered ${sent}`, done: true }) : undefined,
});
function* delegating(inner) { yield `after ${yield* inner}`; }
function* walk(tree) {
  if (!Array.isArray(tree)) return yield tree;
  for (const child of tree) yield* walk(child);
}
show("yield*", drive(delegating(tracked(true)), "next", "next", "throw"), [...delegating(range(0, 2))], [...walk([1, [[2], [], "ab"]])]);
show("yield* abrupt", drive(delegating(tracked(false)), "next", "throw"), drive(delegating(tracked(true)), "next", "return"));
function* destructuring() { const [a, b = yield] = { ...tracked(), next: () => ({}) }; }
function* looping() { for (const item of tracked()) yield item; }
show("closing", drive(destructuring(), "next", "return"), drive(looping(), "next", "throw"), log.splice(0));

const reentrant = (function* () { yield attempt(() => reentrant.next()); })();
function* failingDefault(x = null.x) {}
show("errors", reentrant.next(), attempt(failingDefault), attempt(() => new range()), attempt(() => reentrant.next.call({})));

class Tree {
  #items = [1, 2];
  *[Symbol.iterator]() { yield* this.#items; yield (() => this.#items.length)(); }
  static *#hidden() { yield super.name; }
  static reveal() { return [...Tree.#hidden()]; }
}
const GeneratorFunction = Object.getPrototypeOf(range);
range.prototype.label = "inherited";
show(
  "objects", [...new Tree()], Tree.reveal(), range.length, GeneratorFunction.constructor.name, range(0, 1).label,
  Object.getPrototypeOf(range.prototype) === GeneratorFunction.prototype, range(0, 1) instanceof range, `${range(0, 1)}`,
  Object.getOwnPropertyDescriptor(GeneratorFunction, "prototype").writable, Object.getOwnPropertyNames(guarded),
);
