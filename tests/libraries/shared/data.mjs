// Repeatable inputs and short summaries, for the drivers.

/** A source of fractions in (0, 1). */
export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

export function checksum(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum = (sum * 31 + values[i]) >>> 0;
  return sum;
}
