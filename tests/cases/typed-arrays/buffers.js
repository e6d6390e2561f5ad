function failure(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

const words = Uint32Array.of(0x04030201, 0x08070605, 0x0c0b0a09);
const inner = words.subarray(1).subarray(1);
inner[0] += 1;
console.log(words[2], inner.byteOffset, inner.byteLength, inner.buffer === words.buffer, words.buffer.byteLength);
const bytes = new Uint8Array(words.buffer, 2, 8);
console.log(
  `${bytes}`, bytes.subarray(3).byteOffset, bytes.buffer === words.buffer, bytes.slice().buffer === words.buffer,
);
bytes.set(bytes.subarray(0, 5), 2);
console.log(`${bytes} ${new Uint8Array(words.buffer.slice(-5, -1))}`);
words.set(bytes.subarray(0, 3));
console.log(`${words}`);

const buffer = new ArrayBuffer(16.5);
for (const [offset, length] of [[4], [16], [2], [20], [4, 3], [4, 4], [-1], [0, -1], ["8", 1.5]]) {
  console.log(
    failure(() => new Int32Array(buffer, offset, length).length),
    failure(() => new DataView(buffer, offset, length).byteLength),
  );
}
console.log(
  failure(() => new Int16Array(new ArrayBuffer(3))), failure(() => new ArrayBuffer(-1)),
  failure(() => new DataView(bytes)),
);

const view = new DataView(buffer, 3, 11);
const all = new Uint8Array(buffer);
console.log(
  view.buffer === buffer, view.byteOffset, ArrayBuffer.isView(view), ArrayBuffer.isView(all),
  ArrayBuffer.isView(buffer),
);
view.setFloat64(1, -Math.PI);
console.log(`${all}`, view.getFloat64(1), view.getFloat64(1, true), view.getFloat32(1), view.getFloat32(2, true));
console.log(
  view.getInt8(1), view.getUint8(1.9), view.getInt16(1), view.getUint16(1), view.getInt16(1, true), view.getUint8(),
);
console.log(view.getInt32(1), view.getUint32(1), view.getInt32(5, true), view.getUint32(5, 1));
view.setInt8(0, -1);
view.setUint16(1, 0x12345);
view.setInt16(3, -2, true);
view.setUint32(5, 2 ** 32 - 2);
view.setUint8(10, NaN);
console.log(`${all}`);
view.setFloat32(0, 0.1, true);
view.setInt32(4, "-3", true);
console.log(`${all}`, view.getFloat32(0, true));
console.log(failure(() => view.getUint16(10)), failure(() => view.setFloat64(4, 0)), failure(() => view.getInt8(-1)));
all.fill(255);
console.log(view.getFloat64(0), [view.getFloat64(0), view.getFloat32(0), "boxed"].join());
