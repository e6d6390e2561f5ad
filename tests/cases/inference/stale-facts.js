// Facts that hold at one point of a program and that a handler edge, a write or a constructor then invalidates.
const show = (...values) => console.log(values.map((value) => `${value}`).join(" "));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

function validate(result) {
  if (result.data < 0) throw new RangeError("data is negative");
  return result;
}
function parseNumber(text) {
  if (text === "{") throw new SyntaxError("not a number");
  return +text;
}
function parseResult(text) {
  let result = {};
  try {
    result.data = parseNumber(text);
    result.details = { isValid: true };
    result = validate(result);
    validate(result);
  } catch {}
  return result;
}
show("handler edge", parseResult("1").details?.isValid, parseResult("{").details?.isValid);

const usersById = [];
usersById[3000] = "Ann";
const copy = usersById.concat("Bob");
const resized = [1];
resized.length = 2000;
resized.push(7);
show("sparse", copy.length, copy[3000], copy[3001], resized[2000], 2000 in resized, 1999 in resized);

function popAndRead(list, index) {
  const wasPresent = index in list;
  list.pop();
  return wasPresent ? list[index] : -1;
}
show("saved test", popAndRead([10, 20, 30], 2), popAndRead([1], 7), popAndRead([{}, {}], 1));

class Shape {
  constructor() {
    this.sides = 0;
    Object.freeze(this);
  }
}
class Square extends Shape {
  constructor() {
    super();
    this.sides = 4;
  }
}
class Triangle extends Shape {
  sides = 3;
}
show("frozen by base", attempt(() => new Square().sides), attempt(() => new Triangle().sides));

let cached;
class Cached {
  constructor() {
    if (cached) return cached;
    this.count = 0;
  }
}
class Counter extends Cached {
  constructor(count) {
    super();
    this.count = count;
  }
}
cached = Object.freeze(new Counter(1));
show("returned by base", attempt(() => new Counter(2).count), cached.count);

class Base {
  constructor() {
    this.base = 1;
  }
}
class TwoPaths extends Base {
  constructor(isDirect) {
    if (!isDirect) return (() => super())();
    super();
    this.extra = { value: 2 };
  }
}
show("super in an arrow", new TwoPaths(true).extra?.value, new TwoPaths(false).extra?.value);

class Freezing {
  constructor() {
    this.trigger = 1;
  }
  set trigger(value) {
    Object.freeze(this);
  }
}
class Late extends Freezing {
  field = 1;
}
show("frozen by a setter", attempt(() => new Late().field));
show("read-only prototype", attempt(() => typeof class { static { this.prototype = 1; } }.prototype));

let setterCalls = 0;
const withSetter = { set size(value) { setterCalls++; } };
const shadowing = { __proto__: withSetter, size: 1 };
shadowing.size = 2;
const child = { __proto__: { __proto__: { set width(value) { setterCalls++; } }, width: 1 } };
child.width = 5;
show("shadowed setters", setterCalls, child.width);

const tagged = [1];
tagged.label = true;
show("unknown key", "lebal".split("").reverse().join("") in tagged);

const view = Object.create(new Uint8Array(2));
view[5] = 2;
view[1] = 3;
const reparented = Object.setPrototypeOf(new Uint8Array(3), Object.prototype);
show("typed prototypes", view[5], view[1], reparented.length);

const bytes = Object.defineProperty(new Uint8Array(4), "length", { value: 2 });
let byteCount = 0;
for (const byte of bytes) byteCount += 1 + byte;
const [, , third] = bytes;
show("typed length", bytes.length, byteCount, [...bytes].length, [...bytes.keys()].length, third);

show("wrapper prototypes", Number.prototype.valueOf(), Boolean.prototype.valueOf(), String.prototype.valueOf().length);
