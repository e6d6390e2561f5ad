// A Set is spread straight from its table, which is compacted first.
const set = new Set([1, -0, NaN, "a", undefined, 2.5]);
const paused = set.values();
paused.next();
paused.next();
set.delete(1);
set.delete("a");
const items = [...set];
items.push("mine");
items[0] = "changed";
set.add("late");
console.log(items, [0, ...set, ...set].length, [...paused], Math.max(...new Set([3, 9, 4])), [...new Set()]);

const shrinking = new Set(Array.from({ length: 50 }, (_, i) => i));
let total = 0;
for (const item of shrinking) {
  shrinking.delete(item);
  shrinking.delete(item + 7);
  total += item * [...shrinking].length;
}
console.log(total, shrinking.size);

class Backwards extends Set {
  [Symbol.iterator]() {
    return [...this.values()].reverse().values();
  }
}
class Plain extends Set {}
const own = Object.assign(new Set([1]), { [Symbol.iterator]: () => "xy"[Symbol.iterator]() });
const borrower = Object.assign(new Map([[1, 2]]), { [Symbol.iterator]: Set.prototype.values });
const unusual = [new Backwards([1, 2]), new Plain([1, 2]), own, new Map([[1, 2]]), borrower, Object.create(set), {}];
for (const each of unusual) {
  try {
    console.log([...each]);
  } catch (error) {
    console.log(error.name);
  }
}
