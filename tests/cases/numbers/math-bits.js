// Hashes the result bits of each Math function over seeded inputs of every magnitude, and around interval bounds.
const INPUT_COUNT = 30000;

const float = new Float64Array(1);
const words = new Uint32Array(float.buffer);
let state = 1;

function generateWord() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return state >>> 0;
}

function generateFraction() {
  return (generateWord() * 2097152 + (generateWord() >>> 11)) / 9007199254740992;
}

const BOUNDS = [
  0, 5e-324, 2 ** -1022, 2 ** -57, 2 ** -55, 2 ** -54, 2 ** -29, 2 ** -28, 2 ** -27, 2 ** -26, 1 - Math.SQRT1_2, 0.3,
  Math.LN2 / 2, Math.SQRT2 - 1, 0.4375, 0.5, 0.67433, 0.6875, Math.SQRT1_2, 0.78125, Math.PI / 4, 0.975, 1, 1.5 * Math.LN2,
  1.1875, 1.38, Math.SQRT2, 1.42, Math.PI / 2, 2, 0.75 * Math.PI, 2.4375, 3, 22, 56 * Math.LN2, 700, 709.7822265625,
  709.782712893384, 710.4758600739439, 745.1332191019411, 2 ** 19 * Math.PI, 2 ** 28, 2 ** 53, 2 ** 60, 2 ** 66, 1e22,
  6381956970095103 * 2 ** 797, Number.MAX_VALUE, Infinity, NaN,
];

/** Moves `x` by up to 2 ** 35 units in the last place; most distances are far smaller. */
function perturb(x) {
  float[0] = x;
  const low = words[0] + Math.trunc((generateFraction() - 0.5) * 2 ** (generateWord() % 37));
  words[0] = low;
  words[1] += Math.floor(low / 4294967296);
  return float[0];
}

function generateMagnitude() {
  switch (generateWord() % 9) {
    case 0:
      words[0] = generateWord();
      words[1] = generateWord();
      return float[0];
    case 1: return generateFraction();
    case 2: return generateFraction() * 8;
    case 3: return generateFraction() * 760;
    case 4: return generateFraction() * 2 ** ((generateWord() % 140) - 70);
    case 5: return perturb((Math.PI / 2) * (1 + generateWord() % 2 ** (generateWord() % 30)));
    case 6: return generateWord() % 2 ? generateWord() % 1000 : Number("1e" + ((generateWord() % 640) - 325));
    default: return perturb(BOUNDS[generateWord() % BOUNDS.length]);
  }
}

const inputs = new Float64Array(INPUT_COUNT + 2).map(() => (generateWord() % 3 ? 1 : -1) * generateMagnitude());

function hashResults(name, compute) {
  let hash = 0;
  function addResult(result) {
    float[0] = result === result ? result : 12345;
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[0], 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[1], 0x85ebca6b);
  }
  for (let i = 0; i < INPUT_COUNT; i++) addResult(compute(inputs[i], inputs[i + 1], inputs[i + 2]));
  for (const x of BOUNDS) {
    for (const y of BOUNDS) for (let signs = 0; signs < 4; signs++) addResult(compute(signs & 1 ? -x : x, signs & 2 ? -y : y, 1));
  }
  console.log(name + " " + (hash >>> 0).toString(16));
}

const { acos, acosh, asin, asinh, atan, atanh, cbrt, cos, cosh, exp, expm1, f16round, fround } = Math;
const { log, log10, log1p, log2, round, sin, sinh, sqrt, tan, tanh } = Math;
const unaryFunctions = [
  acos, acosh, asin, asinh, atan, atanh, cbrt, cos, cosh, exp, expm1, f16round, fround,
  log, log10, log1p, log2, round, sin, sinh, sqrt, tan, tanh,
];
for (const compute of unaryFunctions) hashResults(compute.name, (x) => compute(x));
hashResults("atan2", (y, x) => Math.atan2(y, x));
hashResults("hypot of 2", (x, y) => Math.hypot(x, y));
hashResults("hypot of 3", (x, y, z) => Math.hypot(x, y, z));
hashResults("hypot of 4", (x, y, z) => Math.hypot(x, y, z, x / 3));
hashResults("square", (x) => x ** 2);
hashResults("square root", (x) => x ** 0.5);
// The compiler evaluates these, and must round as the run-time code does.
console.log([Math.sin(1e22), Math.exp(1), Math.log(243) / Math.log(3), Math.tan(0.7), Math.atan2(1, -3), 10 ** 22, 2 ** -1074].join());
