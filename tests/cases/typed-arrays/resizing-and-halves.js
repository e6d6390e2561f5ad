const log = (...values) => console.log(values.join(" | "));
function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

// Every half decodes and encodes again; a midpoint between two rounds to the even one.
const halves = new Float16Array(Uint16Array.from({ length: 65536 }, (_, bits) => bits).buffer);
const probe = new Float16Array(2);
const probeBits = new Uint16Array(probe.buffer);
let checksum = 0;
for (let bits = 0; bits < 65535; bits++) {
  probe[0] = halves[bits];
  probe[1] = (halves[bits] + halves[bits + 1]) / 2;
  if (probe[1] === probe[1]) checksum = (Math.imul(checksum, 31) + probeBits[0] + 7 * probeBits[1]) | 0;
}
log(checksum, halves[1], halves[0x3555], halves[0xfc00], halves[65536], Float16Array.of(65520, 1e-8, -0, NaN, 0.1).sort());
const halfView = new DataView(probe.buffer);
halfView.setFloat16(1, 1.337);
log(halfView.getFloat16(1), halfView.getUint16(1), halfView.getFloat16(1, true), probe.subarray(1).byteOffset);

const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
const tracking = new Uint16Array(buffer, 2).fill(7);
const fixed = new Uint8Array(buffer, 2, 4);
const tail = tracking.subarray(1);
const view = new DataView(buffer, 1);
for (const length of [16, 5, 1, 9]) {
  buffer.resize(length);
  log(tracking.length, tracking.byteOffset, tracking[1], fixed.length, tail.length, view.byteLength, attempt(() => fixed.join()));
}
log(buffer.resizable, buffer.maxByteLength, attempt(() => buffer.resize(17)), attempt(() => new ArrayBuffer(1).resize(1)));

// A loop sees a length that changes under it.
let iterationCount = 0;
for (let i = 0; i < tracking.length; i++, iterationCount++) if (i === 1) buffer.resize(12);
log(iterationCount, tracking.map((x, i) => (buffer.resize(4), x + i)), attempt(() => [...fixed]));
for (const name of ["forEach", "every", "some", "filter", "reduce", "reduceRight"]) {
  buffer.resize(8);
  const seen = [];
  log(name, tracking[name]((...values) => (buffer.resize(4), seen.push(values.slice(0, 2).join(":")), name !== "some")), seen);
}
log(1 / new Uint8Array(buffer, -0).byteOffset);

const numbers = new Float64Array(4);
numbers[3] = 1.5;
const early = numbers.subarray(2);
const read = () => `${numbers[3]} ${numbers.length} ${early.length}`;
const before = read();
const moved = numbers.buffer.transfer(40);
log(before, read(), new Float64Array(moved), numbers.buffer.detached, attempt(() => numbers.at(0)), attempt(() => numbers.buffer.slice()));
const copy = structuredClone({ buffer, tracking }, { transfer: [buffer] });
copy.buffer.resize(10);
log(copy.tracking.length, buffer.byteLength, attempt(() => view.getInt8(0)), copy.buffer.transferToFixedLength().resizable);
console.log(buffer);

const unconvertible = { value: { valueOf() { throw new RangeError(); } } };
const definitions = [["1", unconvertible], ["0", { ...unconvertible, writable: false }], ["0", { value: "7" }]];
const defined = new Uint8Array(1);
console.log(definitions.map(([key, descriptor]) => Reflect.defineProperty(defined, key, descriptor)) + " " + defined[0]);

const shrinking = new ArrayBuffer(3, { maxByteLength: 3 });
const shrinker = Object.defineProperty(function () {}.bind(), "prototype", { get: () => shrinking.resize(2) });
log(attempt(() => Reflect.construct(ArrayBuffer, [2, { maxByteLength: 1 }], shrinker)), shrinking.byteLength);
log(attempt(() => Reflect.construct(DataView, [shrinking, 1, 2], shrinker)), shrinking.byteLength);
log(attempt(() => Object.freeze(new Uint8Array(shrinking, 0, 0))), Reflect.preventExtensions(new Uint8Array(shrinking)));
