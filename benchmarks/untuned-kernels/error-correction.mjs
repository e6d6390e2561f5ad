// Reed-Solomon parity and syndromes, over tables of logarithms.
import { randomInt, resetRandom } from "../random.mjs";

const POWERS = new Uint8Array(510), LOGARITHMS = new Uint8Array(256);
for (let i = 0, value = 1; i < 255; i++) {
  POWERS[i] = POWERS[i + 255] = value;
  LOGARITHMS[value] = i;
  value = value & 128 ? (value << 1) ^ 0x11d : value << 1;
}
const multiply = (a, b) => (a === 0 || b === 0 ? 0 : POWERS[LOGARITHMS[a] + LOGARITHMS[b]]);

function createGenerator(degree) {
  let polynomial = [1];
  for (let i = 0; i < degree; i++) {
    polynomial = [...polynomial, 0].map((coefficient, j) => coefficient ^ (j > 0 ? multiply(polynomial[j - 1], POWERS[i]) : 0));
  }
  return polynomial;
}

function appendParity(message, generator) {
  const remainder = new Uint8Array(message.length + generator.length - 1);
  remainder.set(message);
  for (let i = 0; i < message.length; i++) {
    const factor = remainder[i];
    for (let j = 1; j < generator.length; j++) remainder[i + j] ^= multiply(generator[j], factor);
  }
  remainder.set(message);
  return remainder;
}

export function run(n) {
  resetRandom();
  const generator = createGenerator(32);
  let total = 0;
  for (let i = 0; i < n; i++) {
    const block = appendParity(Uint8Array.from({ length: 223 }, () => randomInt(256)), generator);
    block[randomInt(255)] ^= i % 2;
    for (let root = 0; root < 32; root++) total += block.reduce((value, byte) => multiply(value, POWERS[root]) ^ byte, 0);
  }
  return total;
}
