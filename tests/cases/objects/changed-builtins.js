// Polyfills and other changes to built-in objects and prototypes.
const show = (...values) => console.log(values.map((value) => `${value}`).join(" "));

show("before", [].last, Math.sign(-3), "abc".trim());
Array.prototype.last = function () {
  return this[this.length - 1];
};
Math.sign = () => 7;
Math.settings = { digits: [1, 2].concat(3) };
show("added and replaced", [1, 2, 3].last(), Math.sign(-3), Math.settings.digits, Math.abs(-1));

function defineMethod(holder, name, value) {
  Object.defineProperty(holder, name, { value, writable: true, configurable: true });
}
defineMethod(String.prototype, "shout", function () {
  return `${this.toUpperCase()}!`;
});
defineMethod(Number.prototype, "double", function () {
  return this * 2;
});
Object.defineProperty(Array.prototype, "first", { get() { return this[0]; }, configurable: true });
Object.assign(Map.prototype, { firstKey() { return this.keys().next().value; } });
show("defined", "hi".shout(), (4).double(), [8].first, new Map([[5, 6]]).firstKey());

const listKeys = (object) => {
  const keys = [];
  for (const key in object) keys.push(key);
  return keys;
};
show("enumerated", listKeys([9]), Object.keys(Math), listKeys({ a: 1 }));

const originalPush = Array.prototype.push;
let pushCount = 0;
Array.prototype.push = function (...items) {
  pushCount++;
  return originalPush.apply(this, items);
};
const list = [];
list.push(1, 2);
Array.prototype.push = originalPush;
list.push(3);
show("wrapped", pushCount, list);

delete String.prototype.padEnd;
const size = Object.getOwnPropertyDescriptor(Set.prototype, "size");
const sizeBefore = new Set([1]).size;
Object.defineProperty(Set.prototype, "size", { get() { return -size.get.call(this); } });
show("deleted and redefined", typeof "".padEnd, "padEnd" in String.prototype, sizeBefore, new Set([1, 2]).size);

Object.defineProperty(Object.prototype, "watched", { set(value) { this.seen = value; }, configurable: true });
function Point() {
  this.watched = 1;
  this.other = 2;
}
show("inherited setter", Object.keys(new Point()));
delete Object.prototype.watched;

const holes = [, 1];
Array.prototype[0] = "inherited";
show("inherited element", holes[0], 0 in holes);
delete Array.prototype[0];

const iteratorPrototype = Object.getPrototypeOf([].values());
const originalNext = iteratorPrototype.next;
iteratorPrototype.next = function () {
  const step = originalNext.call(this);
  return { done: step.done, value: step.value * 10 };
};
let sum = 0;
for (const element of [1, 2]) sum += element;
const [destructured] = new Uint8Array([3]);
iteratorPrototype.next = originalNext;
show("iterator", sum, destructured, [...[4]]);

const originalValues = Set.prototype[Symbol.iterator];
Set.prototype[Symbol.iterator] = Set.prototype.values = () => [0].values();
show("replaced iteration", [...new Set([1, 2])]);
Set.prototype[Symbol.iterator] = originalValues;

Object.assign = (target) => target;
Object.freeze(Math);
Math.sign = () => 8;
show("frozen", Object.assign({}, { a: 1 }).a, Object.isFrozen(Math), Math.sign(1));
