const attempt = (globalThis.attempts = (globalThis.attempts ?? 0) + 1);
(globalThis.readers ??= []).push(() => attempt);
class Box { static attempt = attempt; }
require("./flaky-check.cjs")(attempt);
module.exports = Box;
