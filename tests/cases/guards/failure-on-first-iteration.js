// `-distance` is -0 at first, so a guard fails. The fallback must hand back values that the optimised loop can take.
function walk(limit, seen) {
  let total = 0;
  for (let distance = 0; distance < limit; distance++) {
    for (let k = -distance; k <= distance; k += 2) {
      seen.push(k);
      total += k * distance + 1;
    }
  }
  return total;
}
const seen = [];
console.log(`${walk(40, seen)} ${seen.length} ${1 / seen[0]} ${seen.at(-1)}`);

// Only the fallback grows the array, and the optimised loop has hoisted its address.
function spread(values, indices) {
  let total = 0;
  for (let round = 0; round < 200; round++) {
    for (let i = 0; i < indices.length; i++) {
      values[indices[i]] += round;
      total += values[i % 4];
    }
    indices[round % indices.length] = round % 7 === 0 ? values.length : round % 4;
  }
  return `${total} ${values.length}`;
}
console.log(spread([1, 2, 3, 4], [0, 1, 2, 3, 0, 1]));

// Triangular nests: the lanes of the joint loop end at different times.
function correlate(signal) {
  const scores = new Float64Array(signal.length);
  for (let lag = 0; lag < signal.length; lag++) {
    let score = 0;
    for (let i = 0; i < signal.length - lag; i++) score += signal[i] * signal[i + lag];
    scores[lag] = score;
  }
  for (let i = 0; i < signal.length; i++) {
    let sum = scores[i];
    for (let j = i + 1; j <= signal.length; j++) sum += signal[j - 1] / (j - i);
    scores[i] = sum;
  }
  return scores.reduce((hash, score) => (hash * 31 + score) % 1e6, 0);
}
for (const length of [0, 1, 7, 8, 9, 17, 100]) console.log(correlate(Float64Array.from({ length }, (_, i) => Math.sin(i))));
