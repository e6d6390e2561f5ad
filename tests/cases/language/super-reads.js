// What `super.name` finds is called on `this`, however the class came by its parent.
class Base {
  constructor(size) { this.size = size; }
  get twice() { return this.size * 2; }
  get self() { return this; }
  describe() { return `base ${this.size}`; }
  static get kind() { return this.name; }
}
const Loud = (Parent) => class extends Parent {
  get twice() { return super.twice + 0.5; }
  describe() { return `${super.describe()}!`; }
  read(key) { return super[key]; }
  static get kind() { return `loud ${super.kind}`; }
};
class Once extends Loud(Base) {}
class Twice extends Loud(Loud(Base)) {}
for (const each of [new Once(1), new Twice(2)]) {
  console.log(each.twice, each.describe(), each.constructor.kind, each.read("self") === each, each.read("size"));
  console.log(["twice", "missing"].map((key) => each.read(key)), each.read(JSON.parse('"twice"')));
}

class Parent { method() { return "method"; } }
class Child extends Parent { name = "child"; method() { return super.method(); } }
console.log(new Child().method());
Object.defineProperty(Parent.prototype, "method", { get() { return () => this.name; } });
console.log(new Child().method());

class Bytes extends Uint8Array { get half() { return super.length / 2; } }
class List extends Array { get inherited() { return super.length; } }
console.log(new Bytes(6).half, new List(3).inherited);

const strict = { get type() { "use strict"; return typeof this; } };
const heir = { __proto__: strict, type() { "use strict"; return super.type; } };
console.log(heir.type(), heir.type.call(1), heir.type.call(undefined));
try {
  ({ __proto__: null, read() { return super.anything; } }).read();
} catch (error) {
  console.log(error.message);
}
