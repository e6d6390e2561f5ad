// Times one case and prints a line for run.py. Only numbers pass between a case and this file, so that the cases of a
// family keep their own types.
const SMALL = 100;
const LARGE = 20000;
const BATCH_MILLISECONDS = 2;
const BATCH_COUNT = 8;
const TIMEOUT_MILLISECONDS = 200;

/** Doubles the calls in a batch until it is long enough to time, and keeps the fastest batch. */
class Measurement {
  callCount = 1;
  batchCount = 0;
  bestMilliseconds = Infinity;
  deadline = performance.now() + TIMEOUT_MILLISECONDS;

  constructor(answer) {
    this.answer = answer;
  }

  get isFinished() {
    return this.batchCount === BATCH_COUNT || (this.batchCount > 0 && performance.now() >= this.deadline);
  }

  checkAnswer(answer) {
    if (answer !== this.answer) throw new Error("a case must give the same answer on every call");
  }

  recordBatch(milliseconds) {
    if (milliseconds < BATCH_MILLISECONDS) {
      this.callCount *= 2;
    } else {
      this.bestMilliseconds = Math.min(this.bestMilliseconds, milliseconds / this.callCount);
      this.batchCount++;
    }
  }
}

function measure(work) {
  const measurement = new Measurement(work());
  // Called by a changing index, so that a compiler can't see that every call is the same, and make only one.
  const copies = [work, work];
  while (!measurement.isFinished) {
    const start = performance.now();
    for (let i = 0; i < measurement.callCount; i++) measurement.checkAnswer(copies[i & 1]());
    measurement.recordBatch(performance.now() - start);
  }
  return measurement;
}

async function measureAsync(work) {
  const measurement = new Measurement(await work());
  while (!measurement.isFinished) {
    const start = performance.now();
    for (let i = 0; i < measurement.callCount; i++) measurement.checkAnswer(await work());
    measurement.recordBatch(performance.now() - start);
  }
  return measurement;
}

function printResult(name, small, large) {
  const nanoseconds = `${(small.bestMilliseconds * 1e6) / SMALL}\t${(large.bestMilliseconds * 1e6) / LARGE}`;
  console.log(`${name}\t${nanoseconds}\t${small.answer} ${large.answer}`);
}

// `prepare(n)` builds an input of n elements, untimed. It returns the work to time, which should be about linear in n
// and return a number that depends on its results.
export function time(name, prepare) {
  // Both are made first: Node specialises a closure while it is the only one of its kind, which would favour one size.
  const smallWork = prepare(SMALL);
  const largeWork = prepare(LARGE);
  printResult(name, measure(smallWork), measure(largeWork));
}

/** As `time`, for work that returns a promise. */
export async function timeAsync(name, prepare) {
  const smallWork = prepare(SMALL);
  const largeWork = prepare(LARGE);
  printResult(name, await measureAsync(smallWork), await measureAsync(largeWork));
}
