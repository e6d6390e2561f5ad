// Computed keys that can only be one of a few strings.
"use strict";
const AXES = ["x", "y", "z"];
const attempt = (f) => { try { return f(); } catch (error) { return error.name; } };

const point = { x: 1, y: 2.5, z: "far" };
for (let i = 0; i < 5; i++) {
  point[AXES[i]] += 1;
  console.log(point[AXES[i]], point.x, point.y, point.z);
}

const late = {};
for (const axis of ["z", "x"]) {
  late[axis] = axis === "x" ? 0.5 : 1;
  console.log(AXES.map((each) => late[each]), AXES.map((each) => each in late));
}
const listed = {};
for (const axis of ["z", "x", "z"]) listed[axis] = axis;
console.log(listed);

class Body {
  x = 0.5;
  get y() { return this.x * 2; }
  set y(value) { this.x = value / 2; }
  z() { return this.x; }
}
for (const axis of AXES) {
  const body = new Body();
  console.log(body[axis]);
  body[axis] = 7;
  console.log(body[axis], body.x, new Body().z());
}

const shapes = [{ x: 1, y: 2 }, { y: 3.5, x: 4 }, Object.freeze({ x: 5 }), Object.create({ z: 6 }), [7], null];
for (const shape of shapes) {
  console.log(AXES.map((axis) => attempt(() => shape[axis])), AXES.map((axis) => attempt(() => (shape[axis] = 0.25))));
}

const list = [1, 2, 3], typed = new Int8Array(2);
for (const key of ["length", "0", "name"]) {
  list[key] = 2;
  console.log(list[key], list, typed[key], "abc"[key]);
}

// Each property keeps its own type when they are copied by key.
const from = { count: 1, label: "one", share: 0.5 }, to = { count: 0, label: "", share: 0 };
for (const key of ["count", "label", "share"]) to[key] = from[key];
console.log(to.count + 1, to.label + 1, to.share + 1);

// The same text in another cell.
const parsed = JSON.parse('["x", "y"]');
for (const key of parsed) if (key === "x" || key === "y") console.log(point[key]);

const bytes = new Uint8Array(3);
for (const holder of [bytes, {}]) console.log("length" in holder);
for (const key of ["length", "byteLength", "size"]) console.log(key in bytes, bytes[key]);
