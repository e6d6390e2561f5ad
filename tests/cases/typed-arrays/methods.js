function failure(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const awkward = [1.5, 2.5, -1.5, 300, -129, 2 ** 31, 2 ** 32 + 1, NaN, Infinity, 0.1, "7", undefined];
for (const Type of [
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array,
  Float64Array,
]) {
  const array = new Type(awkward);
  console.log(Type.name, Type.BYTES_PER_ELEMENT, array.BYTES_PER_ELEMENT, array.byteLength, array[Symbol.toStringTag]);
  console.log(array.join(), "/", array.subarray(2, -5).toSorted().join());
}

console.log(
  [undefined, null, NaN, -0.5, 2.9, "3", true, -1, 2 ** 53].map((n) => failure(() => new Int8Array(n).length)).join(),
);
console.log(
  `${new Int16Array(new Set([1, 2]))}`, `${new Int16Array({ length: 2, 1: 4 })}`,
  `${new Int16Array(Float64Array.of(-1.9))}`,
);
console.log(
  `${Uint8Array.from("123")}`, `${Uint8Array.from([1, 2], (x, i) => x * 200 + i)}`, `${Uint8Array.from({ length: 2 })}`,
);

const fresh = () => Int32Array.of(5, -3, 10, 2, 5);
console.log(
  `${fresh().map((x) => x / 2)}`, `${fresh().filter((x) => x > 2)}`, `${fresh().slice(-3, 4.9)}`,
  `${fresh().slice(3, 1)}`,
);
console.log(`${fresh().reverse()} ${fresh().toReversed()} ${fresh().with(-1, "8")} ${fresh().fill(1.9, 1, -1)}`);
console.log(
  `${fresh().copyWithin(1, 0)}`, `${fresh().copyWithin(0, -2)}`, `${fresh().sort()}`,
  `${fresh().sort((a, b) => b - a)}`,
);
console.log(fresh().at(-2), fresh().at(5), fresh().indexOf(5, 1), fresh().lastIndexOf(5, -2), fresh().includes("5"));
console.log(
  fresh().find((x) => x < 0), fresh().findLastIndex((x) => x < 5), fresh().some((x) => !x), fresh().every(Boolean),
);
console.log(
  fresh().reduce((a, b) => a - b), fresh().reduceRight((a, b) => a + b, ""), [...fresh().entries()].join(";"),
);
console.log(
  failure(() => fresh().with(5, 0)), failure(() => fresh().set([1, 2], 4)), failure(() => fresh().set([], -1)),
);
console.log(failure(() => Int8Array.prototype.fill.call([], 0)), failure(() => Int8Array(1)), Array.isArray(fresh()));

const floats = Float64Array.of(NaN, 0, -0, Infinity, NaN, -1, 0, -0, -Infinity);
console.log(floats.includes(NaN), floats.indexOf(NaN), Array.from(floats.sort(), (x) => `${x}:${1 / x}`).join());
const long = Float32Array.from({ length: 999 }, (_, i) => (i % 50 === 0 ? NaN : ((i * 7919) % 1013) - 500)).sort();
console.log(long.findIndex((x) => x !== x), long.every((x, i) => !(x < long[i - 1])), long[0], long[500]);

class Vector extends Float32Array {}
const vector = Vector.of(1, 2, 3);
for (const made of [
  vector.map((x) => x), vector.slice(1), vector.subarray(2), vector.filter(Boolean), vector.toSorted(),
]) {
  console.log(made instanceof Vector, made.length, made[0]);
}
