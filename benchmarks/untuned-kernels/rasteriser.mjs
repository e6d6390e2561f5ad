// Fills triangles into a depth buffer, by barycentric coordinates.
import { random, resetRandom } from "../random.mjs";

const SIZE = 256;
const computeArea = (a, b, x, y) => (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);

function fillTriangle(depths, colours, [a, b, c], colour) {
  const area = computeArea(a, b, c.x, c.y);
  const left = Math.max(0, Math.floor(Math.min(a.x, b.x, c.x))), right = Math.min(SIZE - 1, Math.ceil(Math.max(a.x, b.x, c.x)));
  const top = Math.max(0, Math.floor(Math.min(a.y, b.y, c.y))), bottom = Math.min(SIZE - 1, Math.ceil(Math.max(a.y, b.y, c.y)));
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const u = computeArea(b, c, x, y) / area, v = computeArea(c, a, x, y) / area;
      if (u < 0 || v < 0 || u + v > 1) continue;
      const depth = u * a.z + v * b.z + (1 - u - v) * c.z;
      if (depth < depths[y * SIZE + x]) {
        depths[y * SIZE + x] = depth;
        colours[y * SIZE + x] = colour;
      }
    }
  }
}

export function run(n) {
  resetRandom();
  const depths = new Float32Array(SIZE * SIZE), colours = new Uint32Array(SIZE * SIZE);
  let total = 0;
  for (let frame = 0; frame < n; frame++) {
    depths.fill(1);
    for (let i = 0; i < 300; i++) {
      const x = SIZE * random(), y = SIZE * random();
      fillTriangle(depths, colours, [0, 1, 2].map(() => ({ x: x + 60 * random() - 30, y: y + 60 * random() - 30, z: random() })), i);
    }
    total += colours.reduce((sum, colour) => sum + colour, 0);
  }
  return total;
}
