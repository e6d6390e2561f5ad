// Observable properties that Object.defineProperty makes in a loop.
function observe(data, onChange) {
  const model = {};
  Object.keys(data).forEach((key) => {
    let value = data[key];
    Object.defineProperty(model, key, {
      enumerable: true,
      get: () => value,
      set(next) {
        if (next !== value) {
          value = next;
          onChange(key);
        }
      },
    });
  });
  return model;
}
export function run(n) {
  let changes = 0;
  const models = [0, 1, 2, 3].map((i) => observe({ x: i, y: 0, label: "m" }, () => changes++));
  for (let i = 0; i < n; i++) {
    const m = models[i & 3];
    m.y = (m.x + i) & 15;
    m.x = m.y >> 1;
  }
  return changes;
}
