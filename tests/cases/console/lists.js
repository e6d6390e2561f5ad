const range = (length, f = (i) => i) => Array.from({ length }, (_, i) => f(i));

console.log([], [[]], [1, "a", null, undefined, -0], [[[[1]]]], [[[[]]]]);
console.log([, 1, , , 2, ,], new Array(5), Object.assign([1], { extra: 2, "-1": 3, [Symbol("s")]: 4 }));
for (const length of [6, 7, 16, 17, 26, 100, 101, 150]) console.log(range(length, (i) => (i * i * 37) % 1009));
console.log(range(30, (i) => i / 7), range(20, (i) => "word".repeat(i % 3)), range(8, (i) => [i, i]));
console.log(range(7, (i) => (i ? i : "x".repeat(30))), range(12, (i) => "漢".repeat(i % 4)));
console.log({ nested: { numbers: Object.assign(range(30), { named: true }) } });

const sparse = [1];
sparse[4e9] = 2;
sparse.length += 2;
const gaps = [];
for (let i = 0; i < 120; i += 2) gaps[i] = i;
console.log(sparse, gaps);

class Stack extends Array {}
class Pixels extends Uint8Array {}
console.log(Stack.of(1, 2), new Stack(), Object.setPrototypeOf([1], null), new Pixels(2));
console.log(new Float64Array(0), Float32Array.of(0.1, -0, NaN), new Int16Array(120).fill(-5));
console.log(
  Uint8Array.of(1, 171).buffer, new ArrayBuffer(0), new ArrayBuffer(101), new DataView(new ArrayBuffer(4), 1, 2),
);
console.log([[[new ArrayBuffer(1), new Int8Array(1), new Int8Array(0), Stack.of(1)]]], [1].keys());
(function () {
  console.log(arguments);
})(1, "two");

console.log(["it's", `'"`, "'\"`", "\\\n\t\v\0\x7f\x9f", "\ud800😀", "line one\n" + "long ".repeat(15) + "\n"]);
console.log(["x".repeat(10001)].map((text) => ({ text })));
