// The 8 by 8 cosine transform and quantisation of JPEG.
import { randomInt, resetRandom } from "../random.mjs";

const COSINES = Array.from({ length: 64 }, (_, i) => Math.cos(((2 * (i % 8) + 1) * (i >> 3) * Math.PI) / 16) / 2);

function transformRows(input, output) {
  for (let row = 0; row < 8; row++) {
    for (let frequency = 0; frequency < 8; frequency++) {
      let sum = 0;
      for (let x = 0; x < 8; x++) sum += input[8 * row + x] * COSINES[8 * frequency + x];
      output[8 * frequency + row] = sum;
    }
  }
}

export function run(n) {
  resetRandom();
  const width = 512;
  const pixels = Uint8ClampedArray.from({ length: width * width }, (_, i) => (i % width) / 3 + randomInt(60));
  const block = new Float64Array(64), transposed = new Float64Array(64);
  let nonZeroCount = 0;
  for (let quality = 1; quality <= n; quality++) {
    for (let top = 0; top < width; top += 8) {
      for (let left = 0; left < width; left += 8) {
        for (let i = 0; i < 64; i++) block[i] = pixels[(top + (i >> 3)) * width + left + (i & 7)] - 128;
        transformRows(block, transposed);
        transformRows(transposed, block);
        for (let i = 0; i < 64; i++) if (Math.round((block[i] * quality) / (40 + 4 * i)) !== 0) nonZeroCount++;
      }
    }
  }
  return nonZeroCount;
}
