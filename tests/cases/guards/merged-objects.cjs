// Objects that meet in a variable. Those that are only values lose their cells; the others must keep their identity.
const table = require("./support/table.cjs");

class Vec {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  plus(other) {
    return new Vec(this.x + other.x, this.y + other.y);
  }
}

let kept;
const kernels = [
  (count, step) => {
    let sum = new Vec(0, -0);
    for (let i = 0; i < count; i++) if (i !== 1) sum = sum.plus(new Vec(step, i / 2));
    kept = sum;
    return [kept.x, kept.y, kept instanceof Vec];
  },
  (count, step) => {
    let older = { value: 0.5 }, newer = { value: step };
    for (let i = 0; i < count; i++) [older, newer] = [newer, { value: i & 1 ? undefined : older.value + 1 }];
    return [older.value, newer.value];
  },
  (count, step) => {
    const first = new Vec(step, 1);
    let last = first;
    for (let i = 0; i < count; i++) last = last.plus(first);
    kept = last;
    kept.x = 100;
    return [first.x, last.x];
  },
  (count, step) => {
    const first = new Vec(step, 1);
    let last = new Vec(0, 0), sum = 0;
    for (let i = 0; i < count; i++) {
      first.x += 1;
      sum += last.x;
      last = i === 0 ? first : last;
    }
    return sum;
  },
  (count, step) => {
    const shared = new Vec(step, 1), all = [];
    for (let i = 0; i < count; i++) all.push(i % 2 === 0 ? shared : new Vec(i, i));
    return [all[0] === all[2], all[1] === all[3]];
  },
  (count, step) => {
    const left = count > 1 ? new Vec(1, step) : new Vec(2, step), right = count > 2 ? left : new Vec(1, step);
    return left === right;
  },
];

table(kernels, [0, 1, 2, 3, 4], [0, 1.5, NaN, undefined]);
