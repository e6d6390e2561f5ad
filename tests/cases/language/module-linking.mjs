// Live bindings, cycles, namespaces, CommonJS and JSON.
import anonymous, { count, increment, early } from "./modules/counter.mjs";
import * as all from "./modules/index.mjs";
import common, { version, bump } from "./modules/common.cjs";
import data from "./modules/data.json" with { type: "json" };

increment();
all.counter.increment();
console.log(count, all.count, all.counter.count, all.missing, anonymous.name, early, all.whoAmI() === all);
const namespace = [all][0];
increment();
console.log(
  Object.keys(namespace).join(), namespace.count, namespace.counter === all.counter, namespace[Symbol.toStringTag],
);
try { namespace.count = 1; } catch (error) { console.log(error.name); }
bump();
console.log(version, common.version, common.report, Object.keys(data).join(), data === common.data, typeof this);
