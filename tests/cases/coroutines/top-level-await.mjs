// Top-level await: siblings run while a module waits, importers wait for it, and failures reach `import()`.
import { createdBy, value } from "./support/importer.mjs";
import "./support/sibling.mjs";
import { inCycle } from "./support/cycle-root.mjs";
import requireAsync from "./support/require-async.cjs";

console.log(`entry ${value} ${createdBy} ${inCycle} ${requireAsync()}`);
using resource = { [Symbol.dispose]: () => console.log("disposed") };
let total = 0;
for await (const item of [1, Promise.resolve(2)]) total += item;
console.log(`${total} ${(await import("./support/slow.mjs")).value}`);
for (let attempt = 0; attempt < 2; attempt++) console.log(await import("./support/failing.mjs").catch((error) => error));
