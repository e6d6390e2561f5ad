// Async functions and generators, `for await` and `Array.fromAsync`, with the job at which each step happens.
const lines = [];
const log = (text) => lines.push(text);
const describe = (value) => (value instanceof Error ? value.name : JSON.stringify(value));
async function watch(label, promise) {
  try {
    log(`${label} = ${describe(await promise)}`);
  } catch (error) {
    log(`${label} ! ${describe(error)}`);
  }
}
(async () => {
  for (let i = 0; i < 20; i++) await log(`-- ${i}`);
  console.log(lines.join("\n"));
})();

const identity = async (value) => value;
watch("plain", identity(1));
watch("returns promise", identity(identity(2)));
watch("parameter", (async (x = null.x) => await x)());
watch("thenable", (async () => (await { then: (resolve) => resolve(3) }) + (await 0.5))());
watch("finally", (async function () {
  for (const item of [1, 2]) {
    try {
      if (item === 1) continue;
      return await Promise.reject(arguments[0] + this.suffix);
    } finally {
      log(`cleanup ${await item}`);
    }
  }
}).call({ suffix: "!" }, "reason"));

async function* produce() {
  try {
    log(`received ${yield 1}`);
    yield identity(2);
    yield* [3, identity(4)];
    return identity("end");
  } finally {
    await log("closing");
  }
}
const queued = produce();
for (const step of ["next", "next", "return", "next", "throw", "return"]) watch(step, queued[step](step));
watch("unstarted", produce().return(identity("early")));
watch("receiver", queued.next.call({}));

async function* delegate() { return yield* produce(); }
const outer = delegate();
for (const step of ["next", "throw"]) watch(`delegate ${step}`, outer[step]("sent"));
const returning = delegate();
for (const step of ["next", "return"]) watch(`delegate ${step}`, returning[step]("sent"));

async function collect(source, limit) {
  const items = [];
  for await (const item of source) {
    if (item === "bad") throw item;
    if (items.push(item) === limit) break;
  }
  return items;
}
watch("for await", collect(produce()));
watch("break", collect(produce(), 1));
watch("sync source", collect((function* () { try { yield identity("bad"); } finally { log("sync closed"); } })()));
watch("not iterable", collect(5));
watch("fromAsync", Array.fromAsync([identity(1), 2], async (x, i) => x + i));
watch("fromAsync array-like", Array.fromAsync({ length: 1, 0: identity("a") }));
log(`${identity.constructor.name} ${produce.constructor.name} ${queued} ${"prototype" in identity}`);
