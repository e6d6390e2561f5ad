import { time } from "./timer.mjs";

const viewOf = (length) => new DataView(new ArrayBuffer(length));

time("Uint8", (n) => {
  const view = viewOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      view.setUint8(i, i);
      sum += view.getUint8(i >> 1);
    }
    return sum;
  };
});

time("Int16, big-endian", (n) => {
  const view = viewOf(n * 2);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      view.setInt16(i * 2, i * 5);
      sum += view.getInt16(i & ~1);
    }
    return sum;
  };
});

time("Uint32, little-endian", (n) => {
  const view = viewOf(n * 4);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      view.setUint32(i * 4, -i, true);
      sum += view.getUint32((i >> 1) * 4, true);
    }
    return sum;
  };
});

time("Float32, unaligned", (n) => {
  const view = viewOf(n * 5);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      view.setFloat32(i * 5, i / 3, true);
      sum += view.getFloat32((i >> 1) * 5, true);
    }
    return sum;
  };
});

time("Float64, big-endian", (n) => {
  const view = viewOf(n * 8);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      view.setFloat64(i * 8, i / 3);
      sum += view.getFloat64((i >> 1) * 8);
    }
    return sum;
  };
});

time("construct", (n) => {
  const buffer = new Uint8Array(n).fill(9).buffer;
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += new DataView(buffer, i, 1).getInt8(0);
    return sum;
  };
});
