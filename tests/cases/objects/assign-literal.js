// Object.assign of a literal, which is compiled as stores.
const seen = [];
const note = (value) => (seen.push(value), value);

class Point {
  constructor(x, y) {
    Object.assign(this, { x, y: note(this.x), size() { return this.x; }, twice: () => 2 * x });
  }
}
const point = new Point(3, 4);
console.log(Object.keys(point), point.y, point.size(), point.twice.name, point.size.name);

const watched = { set a(value) { note(`set ${value}`); }, get fixed() { return 1; } };
console.log(Object.assign(note(watched), { a: note(1), b: note(2) }) === watched, seen.slice(2));
console.log(Object.assign({}, { a: 1, b: 2, a: 3 }), Object.assign({}, { b: 1, 0: 2, __proto__: { c: 3 } }));
console.log(typeof Object.assign(5, { a: 1 }), Object.assign([1, 2], { length: 1, a: 2 }), Object?.assign?.({}, { a: 1 }));

for (const target of [null, undefined, Object.freeze({}), watched]) {
  try {
    Object.assign(target, { early: note("evaluated"), fixed: 2, late: 3 });
  } catch (error) {
    console.log(error.name, seen.pop(), target?.early, target?.late);
  }
}
{
  const Object = { assign: () => "shadowed" };
  console.log(Object.assign({}, { a: 1 }));
}
