class Point {
  x = 1;
  get inherited() {
    return 2;
  }
}
const shared = { list: [1, , 3], [Symbol("hidden")]: 1 };
shared.list.extra = -0;
const bytes = new Uint8Array([1, 2, 3, 4]);
const original = {
  shared,
  point: new Point(),
  get computed() {
    return shared;
  },
  map: new Map([[shared, new Set([shared, "a"])]]),
  views: [bytes.subarray(1), new DataView(bytes.buffer, 2)],
  others: [new Date(5), Object("text")],
};
original.self = original;
const copy = structuredClone(original);
console.dir(copy, { depth: 3 });
console.log(copy.self === copy, copy.computed === copy.shared, copy.shared !== shared, copy.map.has(copy.shared));
console.log(copy.views[0].buffer === copy.views[1].buffer, copy.views[0].buffer !== bytes.buffer, copy.views[0].byteOffset);

const error = structuredClone(Object.assign(new RangeError("too far", { cause: [1] }), { code: 7 }));
console.log(error instanceof RangeError, error.message, error.cause, error.code);
for (const value of [() => {}, Symbol(), { nested: new WeakMap() }, [][Symbol.iterator](), Object(Symbol())]) {
  try {
    console.log(structuredClone(value));
  } catch (failure) {
    console.log(failure.name, failure.code, failure.constructor.name);
  }
}

const reference = new WeakRef({ alive: true });
for (let i = 0; i < 300; i++) structuredClone(new Array(1000).fill(i));
const registry = new FinalizationRegistry(() => {});
registry.register(shared, "held", bytes);
console.log(reference.deref(), registry.unregister(bytes), registry.unregister(bytes), registry, reference);

const raw = JSON.rawJSON("12345678901234567890");
console.log(raw, JSON.isRawJSON(raw), JSON.isRawJSON({ ...raw }), Object.isFrozen(raw), JSON.stringify({ raw, list: [raw] }));
for (const text of ["", " 1", "1 ", "{}", "1,2", '"a"', "nul"]) {
  try {
    console.log(JSON.stringify(JSON.rawJSON(text)));
  } catch (failure) {
    console.log(failure.name);
  }
}
