// Nests whose inner loops run for several outer iterations at once: remainders, aliasing, failed guards and early exits.
function makeSignal(length) {
  const signal = new Float64Array(length);
  for (let i = 0; i < length; i++) signal[i] = 1 / (i + 3) - (i % 5) * 0.1;
  return signal;
}

function summarize(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum = sum * 0.99 + (values[i] === values[i] ? values[i] : 1e3);
  return sum;
}

function convolve(signal, taps, output, count) {
  for (let i = 0; i < count; i++) {
    let sum = 0;
    for (let k = 0; k < taps.length; k++) sum += signal[i + k] * taps[k];
    output[i] = sum;
  }
  return summarize(output);
}

function multiply(left, right, product) {
  for (let i = 0; i < left.length; i++) {
    for (let j = 0; j < right[0].length; j++) {
      let sum = 0;
      for (let k = 0; k < right.length; k++) sum += left[i][k] * right[k][j];
      product[i][j] = sum;
    }
  }
  return summarize(product.map(summarize));
}

function makeMatrix(size) {
  const rows = [];
  for (let i = 0; i < size; i++) {
    rows.push([]);
    for (let j = 0; j < size; j++) rows[i].push(1 / (i + 2 * j + 1));
  }
  return rows;
}

function sumPotentials(positions) {
  let total = 0;
  for (let i = positions.length - 1; i >= 0; i--) {
    let potential = 0;
    for (let j = 0; j < positions.length; j++) {
      if (i === j) continue;
      const distance = positions[i] - positions[j];
      if (distance > 0.1) potential += 1 / distance;
    }
    total += potential * i;
  }
  return total;
}

function countEscapes(width, imaginary, limit) {
  let total = 0;
  for (let x = 0; x < width; x++) {
    const real = (3 * x) / width - 2;
    let a = 0, b = 0, count = 0;
    while (count < limit && a * a + b * b <= 4) {
      const next = a * a - b * b + real;
      b = 2 * a * b + imaginary;
      a = next;
      count++;
    }
    total = total * 0.9 + count + a;
  }
  return total;
}

for (const count of [0, 1, 7, 8, 9, 21]) {
  const results = [];
  for (const tapCount of [0, 3, 20]) {
    const taps = makeSignal(tapCount), signal = makeSignal(count + tapCount + 2);
    results.push(convolve(signal, taps, new Float64Array(count), count));
    results.push(convolve(makeSignal(count + (tapCount >> 1)), taps, new Float64Array(count), count));
    results.push(convolve(signal, taps, signal.subarray(2), count), convolve(signal, taps, taps, count));
  }
  const matrix = makeMatrix(count), ragged = makeMatrix(count), empty = makeMatrix(count).map(() => []);
  if (count > 8) ragged[count - 2].length = 5;
  results.push(multiply(matrix, matrix, empty), multiply(matrix, ragged, makeMatrix(count)));
  results.push(multiply(matrix, empty, matrix), multiply(matrix, empty, empty), sumPotentials(makeSignal(count)));
  for (const imaginary of [0, 0.6, NaN]) results.push(countEscapes(count, imaginary, 50), countEscapes(count, imaginary, 0));
  console.log(results.join(" "));
}
