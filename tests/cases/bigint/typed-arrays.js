// BigInt64Array, BigUint64Array and DataView's 64-bit accessors, alone and sharing code with arrays of numbers.
function attempt(compute) {
  try {
    return compute();
  } catch (error) {
    return error.name;
  }
}

const signed = new BigInt64Array([5n, -1n, 2n ** 63n, 2n ** 64n + 3n]);
const unsigned = new BigUint64Array(signed.buffer);
console.log(signed, unsigned, unsigned[4], new Uint8Array(signed.buffer, 6, 4).join());
signed[0]++;
unsigned[1] >>= 4n;
console.log(`${signed.toSorted()} ${unsigned.slice(1).sort()} ${signed.map((x) => x * 2n)} ${signed.subarray(2).with(0, "7")}`);
console.log(signed.includes(3n), signed.indexOf(3), unsigned.reduce((a, b) => a + b), [...BigUint64Array.of(-2n, true)]);
console.log(new BigUint64Array(2).fill(-1n).join(), new BigInt64Array(unsigned).at(2), signed[Symbol.toStringTag]);

const stored = [1n, 2, "3", "x", true, undefined, { valueOf: () => 4n }, { valueOf: () => 5 }];
for (const array of [new BigInt64Array(1), new Int32Array(1), [0]]) {
  for (const key of [0, JSON.parse('"0"'), 9]) {
    console.log(stored.map((value) => attempt(() => ((array[key] = value), `${array[0]}`))).join());
  }
  console.log(stored.map((value) => attempt(() => `${Object.defineProperty(array, 0, { value })[0]}`)).join());
}
console.log(attempt(() => signed.set(new Int8Array(0))), attempt(() => new Float64Array(signed)), attempt(() => signed.fill(1)));

function mixInPlace(words) {
  for (let i = 1; i < words.length; i++) words[i] = words[i - 1] * 6364136223846793005n + (words[i - 1] >> 33n) + 1n;
  return words.at(-1);
}
console.log(mixInPlace(new BigUint64Array(100)), mixInPlace(new BigInt64Array(100)));

const view = new DataView(new ArrayBuffer(12));
view.setBigInt64(1, -0x0102030405060708n);
view.setBigUint64(4, view.getBigUint64(0, true) + 2n ** 64n, true);
console.log(view.getBigInt64(1), view.getBigUint64(1), attempt(() => view.getBigInt64(5)), attempt(() => view.setBigInt64(0, 1)));
