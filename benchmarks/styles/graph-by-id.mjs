// Breadth-first search over adjacency lists that are kept in plain objects by id.
export function run(n) {
  const edges = {};
  for (let i = 0; i < 20000; i++) edges[i] = [(i * 7 + 1) % 20000, (i * 13 + 5) % 20000, (i + 1) % 20000];
  let total = 0;
  for (let round = 0; round < n; round++) {
    const depth = { [round]: 0 },
      queue = [round];
    for (let head = 0; head < queue.length; head++)
      for (const next of edges[queue[head]])
        if (depth[next] === undefined) {
          depth[next] = depth[queue[head]] + 1;
          total += depth[next];
          queue.push(next);
        }
  }
  return total;
}
