// A private accessor that captures a variable is a new function for each evaluation of its class.
function makeCounter(step) {
  let total = 0;
  return class {
    get #value() { return total; }
    set #value(count) { total = count * step; }
    static get #step() { return step; }
    static getStep() { return this.#step; }
    increment() { return ++this.#value, this.#value; }
  };
}
for (const step of [2, 3]) {
  const Counter = makeCounter(step);
  const counter = new Counter();
  console.log(`${counter.increment()} ${counter.increment()} ${Counter.getStep()}`);
}
