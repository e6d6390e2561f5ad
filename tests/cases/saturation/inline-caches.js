// One access site sees objects whose layouts and prototypes change under its inline cache.
const log = (...values) => console.log(values.map(String).join(" "));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};
const read = (object) => object.value;
function write(object, value) {
  "use strict";
  object.value = value;
}
const repeat = (action) => [attempt(action), attempt(action), attempt(action)].join();
// A computed store, delete and definition that may reach any object.
const meddle = (object, key, how) => {
  if (how === "delete") delete object[key];
  else if (typeof how === "object") Object.defineProperty(object, key, how);
  else object[key] = how;
};
const key = ["val", "ue"].join("");

function Base() {}
function Derived(size) {
  Base.call(this);
  this.size = size;
}
Derived.prototype = Object.create(Base.prototype);
const make = () => new Derived(1);
const first = make();
log(repeat(() => read(first)));
meddle(Base.prototype, key, "base");
log(repeat(() => read(first)));
meddle(Derived.prototype, key, "derived");
log(repeat(() => read(first)));
const writeFresh = () => {
  const object = make();
  write(object, "own");
  return read(object) + Object.keys(object);
};
log(repeat(writeFresh));
meddle(Derived.prototype, key, { writable: false });
log(repeat(writeFresh));
let setCount = 0;
meddle(Derived.prototype, key, { get() { return "get" + this.size; }, set(value) { setCount++; } });
log(repeat(writeFresh), setCount);
meddle(Derived.prototype, key, "delete");
log(repeat(writeFresh), repeat(() => read(first)));

// An object becomes a prototype after additions to its shape have been cached.
const parents = [make(), make(), make(), make()];
const heir = Object.create(parents[3]);
for (const parent of parents) {
  const before = read(heir);
  write(parent, "parent");
  log(before, read(heir));
}

const literal = () => ({ value: 1.5, other: 2 });
for (const change of ["delete", { get: () => "accessor" }, { writable: false }, { enumerable: false }, "text"]) {
  const object = literal();
  repeat(() => write(object, read(object) + 1));
  meddle(object, key, change);
  log(repeat(() => read(object)), repeat(() => write(object, 7)), read(object), Object.keys(object));
}
log(repeat(() => write(Object.freeze(literal()), 1)), repeat(() => write(Object.preventExtensions(make()), 1)));

// Receivers of every kind at one site.
const receivers = [first, [1, , 3], "text", 5, true, Symbol("s"), new Uint8Array(2), make, null, undefined];
log(receivers.map((each) => repeat(() => each.length)));
log(receivers.map((each) => attempt(() => each[1])), receivers.map((each) => attempt(() => typeof each.valueOf())));
log(receivers.map((each) => attempt(() => write(each, 1))), receivers.map((each) => attempt(() => new each().size)));
log(receivers.map((each) => attempt(() => ((each[1] = { valueOf: () => 9 }), +each[1]))));
try {
  read(receivers[8]);
} catch (error) {
  log(error.message);
}
const endless = { get value() { return read(this); } };
log(attempt(() => read(endless)));
