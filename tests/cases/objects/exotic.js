// The elements and length of arrays, typed arrays and strings, by way of the generic path.
"use strict";
const attempt = (f) => { try { return f(); } catch (e) { return e.name; } };
const keys = (o) => Object.getOwnPropertyNames(o).join();

const far = [1, 2];
far[4e9] = 3;
far[4294967295] = 4;
far.name = "n";
far[2] = 5;
console.log(far.length, keys(far), far[4e9], far["2"]);
far.length = 3;
console.log(far.length, keys(far), far[4e9]);
console.log(attempt(() => { far.length = -1; }), attempt(() => { far.length = 1.5; }));
far["len" + "gth"] = "1";
console.log(keys(far));

const backwards = [];
for (let i = 20000; i >= 0; i--) backwards[i] = i + 0.5;
let sum = 0;
for (let i = 0; i < backwards.length; i++) sum += backwards[i];
const doubling = [];
for (let i = 0; i < 32; i++) doubling[2 ** i] = i;
console.log(sum, doubling.length, Object.keys(doubling).length);

const pinned = [0, 1, 2, 3];
Object.defineProperty(pinned, 1, { configurable: false });
Object.defineProperty(pinned, 2, { get: () => "getter" });
console.log(pinned.join(), attempt(() => { pinned.length = 0; }), pinned.length);
Object.defineProperty(pinned, "length", { writable: false });
console.log(attempt(() => pinned.push(1)), attempt(() => { pinned[5] = 1; }), pinned.length);

const frozen = Object.freeze([1.5, , 3]);
console.log(attempt(() => { frozen[0] = 2; }), attempt(() => { frozen[1] = 2; }), attempt(() => delete frozen[2]));
const sealed = Object.seal([1, 2, ,]);
sealed[0] = 7;
console.log(attempt(() => { sealed.length = 0; }), sealed.join(), Object.isSealed(sealed), Object.isFrozen(sealed));
console.log(Object.isFrozen(frozen), JSON.stringify(Object.getOwnPropertyDescriptors(frozen)));

const bytes = new Uint8ClampedArray(2);
for (const k of ["0", 1, 2, "-0", 1.5, "NaN", "1e3", "tag"]) bytes[k] = "300";
console.log(keys(bytes), bytes[0], bytes["-0"], bytes["1e3"], 2 in bytes, attempt(() => delete bytes[0]));
console.log(attempt(() => Object.freeze(bytes)), attempt(() => Object.defineProperty(bytes, 2, { value: 1 })));

const boxed = Object("ab");
console.log(keys(boxed), boxed[1], attempt(() => { boxed[0] = "c"; }), typeof boxed, Object.entries("ab").join("|"));
