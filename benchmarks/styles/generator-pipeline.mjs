// Lazy pipelines of generators.
function* range(n) {
  for (let i = 0; i < n; i++) yield i;
}
function* map(items, f) {
  for (const item of items) yield f(item);
}
function* filter(items, f) {
  for (const item of items) if (f(item)) yield item;
}
function* chunks(items, size) {
  let chunk = [];
  for (const item of items)
    if (chunk.push(item) === size) {
      yield chunk;
      chunk = [];
    }
}
export function run(n) {
  let total = 0;
  for (const [a, b] of chunks(
    filter(
      map(range(n), (x) => x * 3),
      (x) => x % 2,
    ),
    2,
  ))
    total += b - a;
  return total;
}
