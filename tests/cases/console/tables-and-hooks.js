console.table([{ a: 1, b: "x" }, 5, { c: { p: 1, q: 2, r: 3 }, a: [1, 2, 3, 4, 5], b: { 漢字: { deep: 1 } } }]);
console.table({ first: { a: 1, b: 2 }, second: [7], third: null }, ["b", 0]);
console.table(new Map([["key", { v: 1 }]]));
console.table(new Set(["only"]));
console.table([]);
console.table("plain");
console.createTask("task").run(() => console.log("ran"));

function Decimal() {
  this.constructor = Decimal;
}
Decimal.prototype = {};
console.log(new Decimal(), Decimal.prototype, class Empty {}.prototype, new TextDecoder());

const custom = Symbol.for("nodejs.util.inspect.custom");
class Money {
  cents = 150;
  [custom](depth, options, inspect) {
    return `Money<${depth}\n${options.stylize(inspect({ cents: [this.cents] }, { depth: 0 }), "special")}>`;
  }
}
console.log(new Money(), { nested: [new Money()] }, { [custom]: () => ({ other: 1 }) }, { [custom]: () => 5 });
console.log(Object.keys(Money.prototype), Money.prototype);
console.dir(new Money());
console.dir([1, 2, 3, "x".repeat(90)], { maxArrayLength: 2 });
console.dir({ text: "x".repeat(90) }, { breakLength: Infinity });
