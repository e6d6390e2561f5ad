// A long function that mostly makes calls computes on tagged integers, with a slow path for every other number.
const values = [0, -0, 1, -1, 2 ** 31, 2 ** 48 - 1, 2 ** 48, -(2 ** 48), 2 ** 53, 0.5, NaN, Infinity, undefined, null, true];
const holder = { text: "abc", list: [5, 6, , 8] };
const format = (x) => (Object.is(x, -0) ? "-0" : String(x));
function combine(a, b) {
  return [
    format(a + b),
    format(a - b),
    format(a + 1),
    format(b - 1),
    format(a < b),
    format(a <= b),
    format(a >= b),
    format(+a === +b),
    format(a - b === 0),
    format(Math.min(a, b)),
    format(Math.max(a, b)),
    format((a + b) | 0),
    format(holder.list[a - b]),
    format(holder.text.charCodeAt(a + b)),
    format(holder.text.length - a),
  ].join(" ");
}
for (const a of values) {
  let hash = 0;
  for (const b of values) for (const character of combine(a, b)) hash = (hash * 31 + character.charCodeAt(0)) | 0;
  console.log(`${format(a)}: ${hash} ${combine(a, 1)}`);
}
