// Array.prototype with an index setter, and with another iterator.
const seen = [];
Object.defineProperty(Array.prototype, "2", {
  get: () => "inherited",
  set(value) { seen[0] = `${seen[0] ?? ""}${value}`; },
  configurable: true,
});
const pushed = [0, 1];
console.log(`push ${pushed.push("a", "b")} ${Object.keys(pushed).length} ${pushed[2]} ${seen[0]}`);
const unshifted = ["c", "d"];
console.log(`unshift ${unshifted.unshift("e")} ${Object.hasOwn(unshifted, 2)} ${seen[0]}`);
const spread = [...new Set([4, 5]), 6, 7];
console.log(`spread ${spread[2]} ${[1, 2, 3, 4].filter(Boolean)[2]} ${[1, 2, 3].map((x) => -x)[2]} ${"ab"[2]} ${seen[0]}`);
delete Array.prototype[2];
String.prototype[3] = "past the end";
console.log("ab"[3]);

let [first, second] = [1, 2];
[first, second] = [second, first];
const original = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = function* () {
  yield this[1] * 10;
};
const [third, fourth] = [3, 4];
Array.prototype[Symbol.iterator] = original;
console.log(`patterns ${first} ${second} ${third} ${fourth}`);
