// Loops whose BigInts are computed in 64-bit registers, with operands at the edges of the signed and unsigned ranges.
const MASK = (1n << 64n) - 1n;
const EDGES = [0n, 1n, -1n, 255n, 2n ** 63n - 1n, 2n ** 63n, -(2n ** 63n), MASK, MASK + 1n, -MASK, 3n ** 90n, -(7n ** 50n)];

function hashBytes(bytes) {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < bytes.length; i++) hash = ((hash ^ BigInt(bytes[i])) * 0x100000001b3n) & MASK;
  return hash;
}

function mixSigned(seed, count) {
  let state = BigInt.asIntN(64, seed);
  let total = 0;
  for (let i = 0; i < count; i++) {
    state = BigInt.asIntN(64, (state * 6364136223846793005n + BigInt(-i)) ^ (state >> 7n) ^ -(state / 10n) ^ ~(state % 7n));
    if (state < -5n || state === 3n) total += Number(state) + Number(BigInt.asIntN(9, state));
  }
  return `${state} ${total}`;
}

function mixUnsigned(seed, count) {
  let state = seed & MASK;
  const outputs = [];
  for (let i = 0; i < count; i++) {
    state = ((state << 13n) | (state >> 51n)) & MASK;
    state = BigInt.asUintN(64, state - state / 3n + (state % 1000n) + 2n ** 70n);
    if (state > 2n ** 63n && state & 1n) outputs.push(state * state, Number(state), state >> 64n, state < -1n);
  }
  return `${state} ${outputs.length} ${outputs.slice(-4)}`;
}

function multiplyModulo(seed, count) {
  let residue = BigInt.asUintN(20, seed);
  let growing = 1n;
  for (let i = 0; i < count; i++) {
    residue = (residue * residue - 12345n) % 1000000007n;
    growing = growing * 3n + (residue & 7n);
    try {
      residue = (residue * 5n) / BigInt(i & 3);
    } catch {
      residue = -residue;
    }
  }
  return `${residue} ${growing}`;
}

console.log(`${hashBytes(new Uint8Array(300).map((_, i) => i * 7))}`);
for (const seed of EDGES) console.log(`${mixSigned(seed, 50)}\n${mixUnsigned(seed, 50)}\n${multiplyModulo(seed, 50)}`);
