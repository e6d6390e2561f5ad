// Each call of a factory at start-up has its own closures and captured variables.
const log = (...values) => console.log(values.join(" "));

function makeCounter(start, step) {
  let count = start;
  return function outer(scale) {
    const offset = count;
    return () => (count += step) + scale + offset;
  };
}
const numbers = makeCounter(1, 2), texts = makeCounter("a", "b");
const one = numbers(10), two = numbers(0.5), three = texts("c");
log(one(), two(), three(), one(), three());

const Tagged = (tag) => (Base) =>
  class extends Base {
    static instances = 0;
    constructor(...values) {
      super(...values);
      new.target.instances++;
    }
    describe() {
      return tag + ":" + super.describe();
    }
  };
class Root {
  constructor(value) {
    this.value = value;
  }
  describe() {
    return this.value;
  }
}
const red = Tagged("red"), Red = red(Root), Twice = red(Tagged(2)(Red));
const others = [1, 2].map((n) => Tagged(n)(Root));
log(new Red(1).describe(), new Twice("x").describe(), new Twice() instanceof Red, Red.instances, Twice.instances);
log(others.map((Class) => new Class(0.5).describe()), new others[0]() instanceof others[1]);

function extend(Derived, Base, methods) {
  function Link() {
    this.constructor = Derived;
  }
  Link.prototype = Base.prototype;
  Derived.prototype = new Link();
  for (var name in methods) Derived.prototype[name] = methods[name];
  return Derived;
}
var Shape = extend(function () {}, Object, { area() { return 0; }, double() { return 2 * this.area(); } });
var Square = extend(function (side) { this.side = side; }, Shape, { area() { return this.side ** 2; } });
var Label = extend(function () {}, Square, { area() { return "3"; }, ["dynamic" + one()]: 1 });
log(new Shape().double(), new Square(3).double(), new Label().double(), new Label().constructor === Label);
log(Object.keys(Label.prototype));
