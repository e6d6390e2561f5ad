// What inference concludes from copies, tests and constant labels must hold at run time.
function extend(target, ...sources) {
  for (const source of sources) for (const key in source) target[key] = source[key];
  return target;
}
const defaults = { level: 6, name: "zip", table: new Uint8Array(2), get twice() { return 2 * this.level; } };
const options = extend({}, defaults, { level: 1.5, raw: true });
const assigned = Object.assign({ size: 1 }, { size: "large" }, null, { more: [1] }, "ab");
console.log(options.level + 1, options.name + 1, options.table.length, options.raw, options.twice, assigned);
const swapped = {};
for (const [from, to] of [["level", "name"], ["name", "level"]]) swapped[to] = defaults[from];
console.log(swapped.level + 1, swapped.name + 1, { ...defaults, name: 0 }.table[0]);

function sumAfterFirst(label) {
  let sum = 0;
  for (let i = 1; i < arguments.length; i++) sum += arguments[i];
  for (let i = 2; i >= 0; i--) if (i < arguments.length) label += arguments[i];
  for (let i = 0; i <= arguments.length; i++) label += typeof arguments[i];
  return label + sum;
}
console.log(sumAfterFirst("a"), sumAfterFirst("b", 1, 2.5), ((first, ...rest) => rest)({}, 1, 2));

const points = [{ x: 1 }, , { x: 3 }];
let total = 0;
for (let i = 0; i < 5; i++) if (i in points) total += points[i].x;
for (let i = 0; i < 3; i++) {
  if (i in points) {
    points.length = 1;
    total += points[i] === undefined ? 100 : 10;
  }
}
const key = { toString: () => (points.pop(), "0") };
points.push({ x: 4 });
console.log(total, key in points ? points[key] : "absent");

for (const label of ["plain", "%d%%", "100%"]) console.log(label, 7.5, "end");
console.log(Number.NaN, Number["Na" + "N"], globalThis.NaN, globalThis.Infinity, Number[0 / 0], Number[1]);

// A table that is indexed by unknown strings, and may hold a string, must not bring in every built-in method.
const models = { rgb: { labels: "rgb", hex: (c) => c.toString(16) }, hex: { labels: ["hex"], rgb: (t) => +t } };
const name = (text) => text.split("").reverse().join("");
console.log(models[name("bgr")][name("xeh")](255), models[name("bgr")][name("slebal")][name("htgnel")]);
