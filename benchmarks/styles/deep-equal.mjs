// A generic deep clone and deep comparison of JSON data.
function clone(v) {
  if (Array.isArray(v)) return v.map(clone);
  if (v && typeof v === "object") {
    const o = {};
    for (const k of Object.keys(v)) o[k] = clone(v[k]);
    return o;
  }
  return v;
}
function equal(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length) return false;
  return keys.every((k) => equal(a[k], b[k]));
}
const data = JSON.parse(
  JSON.stringify({
    users: Array.from({ length: 12 }, (_, i) => ({
      id: i,
      name: "user" + i,
      tags: ["a", "b"],
      address: { city: "c" + i, zip: i * 7, geo: [i / 3, i / 7] },
    })),
  }),
);
export function run(n) {
  let count = 0;
  for (let i = 0; i < n; i++) if (equal(data, clone(data))) count++;
  return count;
}
