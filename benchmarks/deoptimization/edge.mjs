// A stencil that reads past both ends of its array, so a bounds guard fails in every call.
function smooth(source, target, width, height) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = y * width + x;
      target[at] = (source[at - width] + source[at - 1] + source[at] + source[at + 1] + source[at + width]) / 5;
    }
  }
}
export function run(n) {
  const a = new Uint8Array(n * n), b = new Uint8Array(n * n);
  for (let i = 0; i < a.length; i++) a[i] = i * 31;
  for (let round = 0; round < 100; round++) { smooth(a, b, n, n); smooth(b, a, n, n); }
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i];
  return sum;
}
