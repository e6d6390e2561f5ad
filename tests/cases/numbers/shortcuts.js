// Built-ins that take another way for long lists, single bytes, a few characters or unusual numbers.
for (const tail of [[0, -0], [-0, 0], [NaN, 1], [1, NaN], [undefined, 2], ["3", null], [Infinity, -Infinity]]) {
  console.log(Math.max(...[-9, -8, -7, ...tail]), Math.min(...[9, 8, 7, ...tail]), Math.max(NaN, 1, 2, ...tail));
}

const bytes = Uint8Array.of(1, 2, 3, 4);
const view = new DataView(bytes.buffer, 1, 2);
for (const offset of [0, 1.5, 2, -0.5, -1, 2 ** 32, undefined]) {
  try {
    view.setInt8(offset, { valueOf: () => (bytes[0] += 100) });
    bytes[2]++;
    console.log(view.getUint8(offset), view.getInt8(offset), view.getUint16(0), `${bytes}`);
  } catch (error) {
    console.log(error.name, `${bytes}`);
  }
}

for (let count = 0; count < 6; count++) {
  const text = String.fromCharCode(...[0x10041, "66", 0xd83d, 0xde00, undefined].slice(0, count));
  console.log(text.length, escape(text), text.isWellFormed() && encodeURIComponent(`${text} é→;`));
}

const mixed = [-0, 7, 0.5, NaN, -Infinity, undefined, null, "1", true, Number.MAX_VALUE, 2 ** 53, 2 ** 53 - 1];
for (const test of [Number.isInteger, Number.isSafeInteger, Number.isFinite, isFinite]) {
  console.log(mixed.map((value) => +test(value)).join(""), test([0.5, 1][2]), test([0.5, 1][1]), test());
}
console.log([5e-324, -1e-310, 2.225e-308, 2.3e-308, -0, -27, Infinity, NaN].map((number) => Math.cbrt(number)));
