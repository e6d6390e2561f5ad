// `count` may be read before its initialisation, so its type includes the hole. What a getter returns is never one.
function readEarly() {
  try {
    return count;
  } catch (error) {
    return error.name;
  }
}

const early = readEarly();
let count = 1;

function createCounter() {
  return { get current() { return count; } };
}

const counters = [createCounter(), createCounter(), {}];
count++;
console.log(`${early} ${counters.map((counter) => counter.current + "!")}`);
