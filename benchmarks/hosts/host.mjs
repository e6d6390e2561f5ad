// host.mjs FILE N CALLS: calls FILE's run(N) that many times, and prints each call's milliseconds and checksum.
const { run } = await import(process.argv[2]);
for (let i = 0; i < Number(process.argv[4]); i++) {
  const start = performance.now(), checksum = run(Number(process.argv[3]));
  console.log(`${performance.now() - start} ${checksum}`);
}
