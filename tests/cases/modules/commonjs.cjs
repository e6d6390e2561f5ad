const attempt = (action) => { try { return action(); } catch (error) { return error.code ?? error.message; } };

require("./support/parent-guard.cjs");
console.log(`${module.parent} ${module.loaded} ${module.id} ${require.main === module} ${Object.keys(module)}`);
const [child] = module.children;
console.log(`${child.parent === module} ${child.loaded} ${child.filename === require.resolve("./support/parent-guard.cjs")}`);
console.log(`${module.require("./support/answer.cjs")} ${require("./support/umd.cjs").answer} ${require.resolve("fs")}`);
console.log(`${attempt(() => require.resolve("./absent"))} ${typeof global} ${global === globalThis}`);
try { require("absent-package"); } catch (error) { console.log(error.code); }

const marked = require("./support/default-value.mjs");
console.log(`${Object.keys(marked)} ${marked.default()} ${marked === require("./support/default-value.mjs")}`);
console.log(`${require("./support/interop-name.mjs")()} ${Object.keys(require("./support/counter.mjs"))}`);

for (let i = 0; i < 4; i++) console.log(`${attempt(() => require("./support/flaky.cjs").attempt)}`);
console.log(globalThis.readers.map((read) => read()).join());
for (let i = 0; i < 2; i++) console.log(attempt(() => require("./support/throws.mjs")));
