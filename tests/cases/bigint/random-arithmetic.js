// Hashes the results of every operator on seeded operands, with lengths on both sides of each algorithm's threshold.
const ROUND_COUNT = 1;

let state = 7;

function generateInteger(limit) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % limit;
}

// Limbs of all zeros or all ones provoke long carries and the corrections of a quotient estimate.
const EXTREME_WORDS = ["00000000", "ffffffff", "00000000", "ffffffff", "80000000", "7fffffff", "00000001", "fffffffe"];

function generateBigInt(maxWordCount) {
  const style = generateInteger(4);
  let digits = "0x0";
  let word = "00000000";
  for (let count = generateInteger(maxWordCount + 1); count > 0; count--) {
    if (style < 2) word = generateInteger(2 ** 32).toString(16).padStart(8, "0");
    else if (style === 2 || generateInteger(40) === 0) word = EXTREME_WORDS[generateInteger(8)];
    digits += word;
  }
  const magnitude = (BigInt(digits) >> BigInt(generateInteger(2) * generateInteger(32))) + BigInt(generateInteger(3));
  return generateInteger(3) === 0 ? -magnitude : magnitude;
}

const OPERATIONS = {
  add: (a, b) => [a + b, a - b, -a, a - a],
  multiply: (a, b) => [a * b, a * a],
  divide: (a, b) => (b ? [a / b, a % b, (a * b - 1n) / b, (a * b + a) % b, ((b << 6400n) - 1n) / b] : []),
  bitwise: (a, b) => [a & b, a | b, a ^ b, ~a],
  shift: (a, b) => [a << (b % 200n), a >> (b % 200n), a >> 64n, a << 128n],
  wrap: (a, b) => [0, 1, 63, 64, 65, 128, generateInteger(300)].flatMap((n) => [BigInt.asIntN(n, a), BigInt.asUintN(n, b)]),
  compare: (a, b) => [a < b, a <= b, a === b, a + 1n - 1n === a, a > Number(a), a == Number(a), a >= Number(b) + 0.5],
  power: (a, b) => [(a % 2n ** 130n) ** (b & 15n)],
  number: (a) => [Number(a), Number.isFinite(Number(a)) && BigInt(Number(a))],
  text: (a) => [`${a}`, BigInt(`${a}`), a.toString(2 + generateInteger(35)), BigInt("0o" + (a < 0 ? -a : a).toString(8))],
  // Divisors just below a power of two.
  fold: (a, b) => {
    const bitCount = BigInt(generateInteger(2) ? 65 + generateInteger(470) : 128 + 64 * generateInteger(3) - generateInteger(2));
    const divisor = (1n << bitCount) - (BigInt.asUintN(generateInteger(65), b) || 1n);
    const allOnes = (1n << (2n * bitCount)) - 1n;
    const dividends = [a, (a % divisor) * (b % divisor), allOnes, allOnes - (a & allOnes), divisor * (a % divisor) - 1n];
    return [...dividends, divisor, 2n * divisor - 1n, 2n * divisor, divisor * divisor].map((each) => each % divisor);
  },
};

for (const [name, compute] of Object.entries(OPERATIONS)) {
  let line = name;
  for (const [maxWordCount, sampleCount] of [[2, 1500], [5, 1500], [18, 800], [150, 120], [700, 25], [16000, 4]]) {
    let hash = 0;
    for (let i = 0; i < sampleCount * ROUND_COUNT; i++) {
      for (const result of compute(generateBigInt(maxWordCount), generateBigInt(maxWordCount))) {
        const text = typeof result === "bigint" ? result.toString(16) : String(result);
        for (let j = 0; j < text.length; j++) hash = Math.imul(hash ^ (hash >>> 15) ^ text.charCodeAt(j), 0x9e3779b1);
      }
    }
    line += ` ${(hash >>> 0).toString(16)}`;
  }
  console.log(line);
}
