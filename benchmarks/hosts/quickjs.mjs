// As host.mjs, for QuickJS. It has no JIT to warm up, so it calls run(N) once.
const { run } = await import(scriptArgs[1]);
const start = Date.now(), checksum = run(Number(scriptArgs[2]));
console.log(`${Date.now() - start} ${checksum}`);
