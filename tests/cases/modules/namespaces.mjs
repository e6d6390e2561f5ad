import * as counter from "./support/counter.mjs";
import { increment } from "./support/counter.mjs?copy=1";
import { count as first } from "./support/counter.mjs?copy=1";
import { count as second } from "./support/counter.mjs#copy";
import * as compiled from "./support/tsc-index.cjs";
import { answer, isMain, method } from "./support/star.mjs";

const attempt = (action) => { try { return action() && "ok"; } catch (error) { return error.name; } };

increment();
console.log(`${counter.count} ${first} ${second}`);
counter.increment();
console.log(JSON.stringify(Object.getOwnPropertyDescriptor(counter, "count")));
console.log(`${Object.isFrozen(counter)} ${Object.isSealed(counter)} ${attempt(() => Object.freeze(counter))}`);
console.log([1, 2].map((value) => attempt(() => Object.defineProperty(counter, "count", { value }))).join());
console.log(counter);
console.log(`${Object.keys(compiled)} ${answer} ${typeof method}`);
console.log(`${import.meta.main} ${isMain} ${Object.keys(import.meta)} ${import.meta.url.endsWith("/namespaces.mjs")}`);

import("./support/counter.mjs")
  .then((loaded) => console.log(`same namespace: ${loaded === counter}`))
  .then(() => import("./support/answer.cjs"))
  .then((loaded) => console.log(`${loaded.default}`))
  .then(() => import("./support/throws.mjs"))
  .catch(() => import("./support/throws.mjs"))
  .catch(async (error) => {
    console.log(error.message);
    try { await import("./support/absent.mjs"); } catch ({ code }) { console.log(code); }
  });
Promise.resolve().then().then().then().then().then(() => console.log("jobs run before an import"));
