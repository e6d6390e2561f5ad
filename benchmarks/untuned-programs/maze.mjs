// Carves mazes out of linked cells, solves them, and draws them as text.
import { randomInt, resetRandom } from "../random.mjs";

function carveMaze(size) {
  const cells = Array.from({ length: size * size }, (_, i) => ({ x: i % size, y: Math.floor(i / size), links: [] }));
  const getCell = (x, y) => (x >= 0 && y >= 0 && x < size && y < size ? cells[y * size + x] : null);
  const stack = [cells[0]];
  while (stack.length > 0) {
    const cell = stack[stack.length - 1], { x, y } = cell;
    const fresh = [getCell(x + 1, y), getCell(x - 1, y), getCell(x, y + 1), getCell(x, y - 1)].filter((each) => each?.links.length === 0);
    if (fresh.length === 0) {
      stack.pop();
      continue;
    }
    const next = fresh[randomInt(fresh.length)];
    cell.links.push(next);
    next.links.push(cell);
    stack.push(next);
  }
  return cells;
}

function findPath(start, goal) {
  const previous = new Map([[start, null]]), queue = [start];
  for (const cell of queue) {
    for (const next of cell.links) {
      if (previous.has(next)) continue;
      previous.set(next, cell);
      queue.push(next);
    }
  }
  const path = new Set();
  for (let cell = goal; cell; cell = previous.get(cell)) path.add(cell);
  return path;
}

export function run(n) {
  resetRandom();
  let total = 0;
  for (let round = 0; round < n; round++) {
    const cells = carveMaze(120), path = findPath(cells[0], cells.at(-1));
    let picture = "";
    cells.forEach((cell, i) => {
      picture += (path.has(cell) ? "*" : " ") + (cell.links.includes(cells[i + 1]) ? " " : "|") + (cell.x === 119 ? "\n" : "");
    });
    total += path.size + picture.split("|").length;
  }
  return total;
}
