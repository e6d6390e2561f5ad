// Calls each generated program with many inputs, and prints what it returns or throws. The inputs come out of tables,
// so that inference knows what sort of value each parameter holds, but never which.
const SMALL = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, -1, -2];
const LIMITS = [0, 2 ** 7, 2 ** 8, 2 ** 15, 2 ** 16, 2 ** 22, 94906266, 2 ** 31, 2 ** 31, 2 ** 32, 2 ** 32, 2 ** 44,
  2 ** 47, 2 ** 48, 2 ** 51, 2 ** 52, 2 ** 52];
const REALS = [0, -0, -0, NaN, Infinity, -Infinity, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 0.49999999999999994, 254.5, 5e-324,
  2147483647.5, -2147483648.5, 2 ** 53, -(2 ** 53), 2 ** 53 + 2, 2 ** 63, -(2 ** 63), 2 ** 64, 1e21, 1e308];
const NON_NUMBERS = [undefined, null, true, false, "", "0", "1", "-0", " 2 ", "1.5", "x", "y", "\u20ac", -0, NaN];
const TEXTS = ["", "a", "a0-a", "0a\xff \xe9-", "\u20aca\0-0"];
const FUEL = 30;

let state = 1;
let trace = "";
let fuel = 0;
const randomBelow = (limit) => (state = (state * 16807) % 2147483647) % limit;
const choose = (values) => values[randomBelow(values.length)];
const small = () => choose(SMALL);
const nearLimit = () => (choose(LIMITS) + randomBelow(9) - 4) * (randomBelow(3) === 0 ? -1 : 1) + 0;

// `edgeCaseRate`, from 0 to 3, is the frequency of edge cases. At 0 every guard passes, so the speculative path runs too.
function integer(edgeCaseRate) {
  if (randomBelow(4) >= edgeCaseRate) return small();
  return randomBelow(5) === 0 ? (2 ** 53 - randomBelow(6)) * (randomBelow(3) === 0 ? -1 : 1) : nearLimit();
}

// Inference estimates the result of Math.trunc to be an integer, though it may be -0, NaN or out of range.
const truncated = (edgeCaseRate) => Math.trunc(randomBelow(5) < edgeCaseRate ? choose(REALS) : integer(edgeCaseRate));
const unknown = (edgeCaseRate) => truncated(edgeCaseRate) / (randomBelow(6) < edgeCaseRate ? 2 : 1);
const real = (edgeCaseRate) => (randomBelow(4) < edgeCaseRate ? choose(REALS) : small());
const anyValue = (edgeCaseRate) => (randomBelow(4) < edgeCaseRate ? choose(NON_NUMBERS) : integer(edgeCaseRate));

function describe(value) {
  if (typeof value === "number") return value === 0 && 1 / value < 0 ? "-0" : `${value}`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return `"${value}"`;
  if (typeof value === "boolean") return value ? "true" : "false";
  if (typeof value !== "object" || value === null) return value === null ? "null" : typeof value;
  let text = "[";
  for (let i = 0; i < value.length && i < 40; i++) text += i in value ? `${describe(value[i])},` : ",";
  if (value.length > 40) {
    text += `(${value.length})`;
    for (let i = value.length - 3; i < value.length; i++) text += i in value ? `${describe(value[i])},` : ",";
  }
  return `${text}]`;
}

function fillPattern(array, phase) {
  for (let i = 0; i < array.length; i++) array[i] = ((i * i * 7 + i + phase + 2) % 11) - 3;
}

function hashElements(array) {
  let hash = 0;
  for (let i = 0; i < array.length; i++) hash = (Math.imul(hash, 31) + ((array[i] * 64) | 0)) | 0;
  return hash;
}

function record(value) {
  if (trace.length < 400) trace += `${describe(value)} `;
  return value;
}

function mayThrow(value) {
  if (randomBelow(4) === 0) throw 13;
  return value;
}

// Ends the recursion of the functions of dynamic programs, at the same call in every engine.
function spendFuel() {
  if (fuel-- <= 0) throw new RangeError("no fuel");
}

function* countTo(limit) {
  try {
    for (let i = 0; i < limit && i < 4; i++) yield i;
    return limit;
  } finally {
    record("closed");
  }
}

async function* countLaterTo(limit) {
  yield* countTo(limit);
}

// Mostly resumes with `next`, and now and then with `throw` or `return`.
function driveGenerator(start) {
  const generator = start();
  let result = generator.next();
  while (!result.done) {
    record(result.value);
    const choice = randomBelow(40);
    result = choice > 1 ? generator.next(small()) : choice === 0 ? generator.throw(7) : generator.return(8);
  }
  return result.value;
}

// All rounds of all programs are in progress together, so the order of their jobs shows in the output.
async function reportLater(suffix, start) {
  const result = await start().then(describe, (error) => (error instanceof Error ? error.name : describe(error)));
  console.log(`${suffix.slice(1)} later: ${trace}${result}`);
  trace = "";
}

function resetState(seed) {
  state = 1 + (seed % 2147483646);
  fuel = FUEL;
  trace = "";
}

function runPrograms(programs, seeds) {
  for (let index = 0; index < seeds.length; index++) {
    resetState(seeds[index]);
    for (let round = 0; round < 64; round++) {
      const w = round & 3;
      let result;
      fuel = FUEL;
      trace = "";
      try {
        const program = programs[index];
        result = describe(
          program(small(), small(), nearLimit(), integer(w), integer(w), truncated(w), unknown(w), real(w), anyValue(w)),
        );
      } catch (error) {
        result = `throws ${error instanceof Error ? error.name : describe(error)}`;
      }
      console.log(`${seeds[index]} ${round}: ${trace}${result}`);
    }
  }
}
