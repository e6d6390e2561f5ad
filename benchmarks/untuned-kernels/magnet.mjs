// The Ising model of a magnet, by the Metropolis method.
import { random, randomInt, resetRandom } from "../random.mjs";

export function run(n) {
  resetRandom();
  const size = 128;
  const spins = Array.from({ length: size }, () => Int8Array.from({ length: size }, () => (random() < 0.5 ? -1 : 1)));
  let total = 0;
  for (let sweep = 0; sweep < n; sweep++) {
    const temperature = 3 - sweep / n;
    for (let trial = 0; trial < size * size; trial++) {
      const x = randomInt(size), y = randomInt(size);
      const neighbours = spins[(y + 1) % size][x] + spins[(y + size - 1) % size][x] + spins[y][(x + 1) % size] + spins[y][(x + size - 1) % size];
      const change = 2 * spins[y][x] * neighbours;
      if (change <= 0 || random() < Math.exp(-change / temperature)) spins[y][x] *= -1;
    }
    for (const row of spins) for (const spin of row) total += spin;
  }
  return total;
}
