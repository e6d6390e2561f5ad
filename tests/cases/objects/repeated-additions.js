// An addition by a computed key is remembered, and must be forgotten when a prototype comes to intercept it.
"use strict";
const root = {};
const base = Object.create(root);
const add = (key, value) => {
  const object = Object.create(base);
  try { object[key] = value; } catch (error) { return error.name; }
  return JSON.stringify(object);
};
for (const key of ["a", "b"]) {
  console.log(add(key, 1), add(key, 2), add(key, 3));
  const intercept = key === "a" ? { set(value) { console.log("set", value); } } : { value: 0 };
  Object.defineProperty(root, key, intercept);
  console.log(add(key, 4));
}
console.log(add("c", 1), add("c", 2));
Object.setPrototypeOf(base, { set c(value) { console.log("new prototype", value); } });
console.log(add("c", 3));

// A Map's write tries the position of its last read, which may have gone since.
const map = new Map([[0, "zero"], [NaN, "nan"], [0.5, "half"], [2 ** 50, "large"]]);
console.log(map.get(-0), map.get(0 / 0), map.get(2 ** 25 * 2 ** 25), map.get(1 / 2));
map.delete(0.5);
map.set(0.5, "again").get(0.5);
console.log([...map].join(" "));
map.clear();
console.log([...map.set(0.5, "cleared").set(-0, "zero")].join(" "));
