// Objects, closures and pairs that die young are never made, and fields need no lookup.

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Vector(this.x + other.x, this.y + other.y);
  }
  get norm() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}

export function wander(steps, turn) {
  let total = 0;
  for (let i = 0; i < steps; i++) total += new Vector(i * 0.5, turn).plus(new Vector(turn, 1.5)).norm; // => scalar
  return total;
}

const scaledBy = (factor) => (x) => x * factor;
const bounds = (x) => [x - 0.5, x + 0.5];

export function spread(steps) {
  let total = 0;
  for (let i = 0; i < steps; i++) { // => scalar
    const [low, high] = bounds(scaledBy(i / 10)(total));
    total = low * high;
  }
  return total;
}

export function chain(count) {
  let head = null;
  for (let i = 0; i < count; i++) head = { weight: i / 10, next: head }; // => allocated scalar
  let total = 0;
  for (let node = head; node !== null; node = node.next) total += node.weight; // => scalar
  return total;
}

/** @param {Float64Array} pulls */
export function resultant(pulls) {
  let force = { x: 0, y: 0 };
  for (let i = 1; i < pulls.length; i += 2) force = { x: force.x + pulls[i - 1], y: force.y + pulls[i] }; // => vectorised
  return force.x * force.y;
}

const START = { x: 0.5, y: 1.5, speed: 2 };

export function glide(steps) {
  let total = 0;
  for (let i = 0; i < steps; i++) { // => scalar
    const { speed, ...place } = { ...START, x: total / 3 };
    total = place.x * speed + place.y;
  }
  return total;
}

export function zigzag(steps) {
  const point = { x: 0.5, y: 1.5 };
  for (let i = 0; i < steps; i++) point[i % 3 ? "x" : "y"] *= 1.5; // => scalar
  return point.x - point.y;
}
