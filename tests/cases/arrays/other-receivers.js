// Array-likes, subclasses and species.
const methods = Array.prototype;
const like = () => ({ 0: "a", 1: "b", 3: "d", length: "4.5" });
function after(change) {
  const object = like();
  const result = change(object);
  console.log(JSON.stringify(result), JSON.stringify(object));
}

after((o) => methods.push.call(o, 1, 2));
after((o) => methods.pop.call(o));
after((o) => methods.shift.call(o));
after((o) => methods.unshift.call(o, 1, 2));
after((o) => methods.splice.call(o, 0, 2, "x"));
after((o) => methods.reverse.call(o) === o);
after((o) => methods.sort.call(o, (a, b) => (a < b ? 1 : -1)) === o);
after((o) => methods.copyWithin.call(o, 1, 0) === o);
after((o) => Array.from(o, (x, i) => x + i));
after((o) => [0].concat(Object.assign(o, { [Symbol.isConcatSpreadable]: true })));
console.log(methods.map.call("abc", (c) => c + c).join(), methods.join.call({ length: -1 }), methods.toString.call({}));
console.log(methods.lastIndexOf.call({ length: Infinity, [2 ** 53 - 2]: 1 }, 1), Array.from("a😀").length);
console.log(Array.from(new Set([1, 2]), function (x, i) { return x * this.by + i; }, { by: 10 }).join());
(function () {
  console.log(methods.slice.call(arguments, 1).join(), methods.shift.call(arguments), arguments.length);
})(1, 2, 3);

class Stack extends Array {
  get top() {
    return this.at(-1);
  }
}
const stack = Stack.of(1, 2, 3);
for (const made of [
  stack.map((x) => x * 2), stack.filter((x) => x < 3), stack.slice(1), stack.concat(4), stack.flat(),
  stack.flatMap((x) => [x, x]), stack.toReversed(), Stack.from([5]), Stack.from({ length: 1 }), stack.splice(0, 1),
]) {
  console.log(made instanceof Stack, made.length, made.top);
}

class Plain extends Array {
  static get [Symbol.species]() {
    return null;
  }
}
console.log(new Plain(1, 2).slice() instanceof Plain, new Plain(3).length);

const odd = [1, 2];
odd.constructor = { [Symbol.species]: function (length) { this.asked = length; } };
console.log(JSON.stringify([odd.map((x) => x), odd.filter((x) => x > 1), odd.slice(1)]));

for (const action of [
  () => methods.pop.call(null),
  () => methods.map.call({ length: 2 ** 32 }, (x) => x),
  () => methods.push.call({ length: 2 ** 53 - 1 }, 1),
  () => Object.assign([], { constructor: 1 }).slice(),
  () => Array.from([], null),
  () => [].sort(null),
]) {
  try {
    action();
  } catch (error) {
    console.log(error.name);
  }
}
console.log(
  methods.values === methods[Symbol.iterator], methods.values.name, methods.map.length, methods.splice.length,
);
