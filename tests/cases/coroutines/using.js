// `using` and `await using`: disposal on every exit, suppressed errors, and the two stack classes.
const lines = [];
const log = (text) => lines.push(text);
const describe = (error) =>
  error instanceof SuppressedError ? `(${describe(error.error)} over ${describe(error.suppressed)})` : error.name ?? error;
const open = (name, fails) => ({ [Symbol.dispose]() { log(`dispose ${name}`); if (fails) throw name; } });
const openAsync = (name) => ({ async [Symbol.asyncDispose]() { await null; log(`dispose ${name}`); } });
function attempt(action) {
  try {
    log(`returned ${action()}`);
  } catch (error) {
    log(`threw ${describe(error)}`);
  }
}

attempt(() => { using a = open("a"), none = null, b = open("b"); return "early"; });
attempt(() => { using a = open("a", true); { using b = open("b", true); throw "body"; } });
attempt(() => { using a = open("a"), invalid = {}; });
attempt(() => {
  outer: for (using first = open("for"); ; ) {
    for (using item of [open(1), open(2), open(3)]) if (lines.at(-1) === "dispose 1") break outer;
  }
});
class Derived extends Object {
  constructor() { using a = open("constructor"); super(); this.get = () => typeof this; }
}
attempt(() => new Derived().get());
attempt(() => { for (const x of (function* () { using a = open("generator"); yield; })()) break; });
attempt(() => {
  const stack = new DisposableStack();
  stack.use(open("used", true));
  stack.adopt("adopted", log);
  stack.defer(() => { throw "deferred"; });
  using moved = stack.move();
  log(`${stack.disposed} ${moved.disposed}`);
  stack.use(null);
});

(async () => {
  for (let i = 0; i < 14; i++) await log(`-- ${i}`);
  console.log(lines.join("\n"));
})();
(async () => {
  { await using a = null, b = undefined; }
  log("after nulls");
  {
    using a = open("sync");
    await using b = openAsync("async"), c = open("fallback");
  }
  for (await using item of [openAsync("item")]) log("body");
  await using stack = new AsyncDisposableStack();
  stack.use(openAsync("stacked"));
  stack.defer(() => Promise.reject("rejected"));
  throw "last";
})().catch((error) => log(describe(error)));
