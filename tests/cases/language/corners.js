// Corners where a shortcut in a compiler would show.
const attempt = (f) => {
  try {
    return f();
  } catch (e) {
    return e.name;
  }
};
const header = (e) => String(e.stack).split("\n")[0];

class Frozen {
  constructor(lock) {
    this.a = 1;
    lock(this);
  }
}
class Adds extends Frozen {
  b = 2;
}
class Redefines extends Frozen {
  a = 3;
}
class Hides extends Frozen {
  #c = 4;
  c() {
    return this.#c;
  }
}
class Locks {
  a = Object.freeze(this);
}
const pin = (o) => Object.defineProperty(o, "a", { configurable: false });
for (const lock of [Object.freeze, Object.preventExtensions, pin, () => {}]) {
  console.log(
    attempt(() => new Adds(lock).b),
    attempt(() => new Redefines(lock).a),
    new Hides(lock).c(),
  );
}
console.log(
  attempt(() => new Locks()),
  attempt(
    () =>
      class {
        static a = Object.seal(this);
      },
  ),
);

const steps = (next) => ({
  [Symbol.iterator]: () => ({
    next,
    return() {
      seen.push("closed");
      return {};
    },
  }),
});
const seen = [];
let first = 0,
  second = 0,
  count = 0;
[first, second] = steps(() => ({ value: first + 1 }));
try {
  var [kept, lost] = steps(() => (count++ ? null : { value: "kept" }));
} catch {}
const [early, later] = steps(() => ({ value: attempt(() => early) + "!" }));
console.log(first, second, kept, lost, early, later, seen.join());

const error = new RangeError("old");
error.message = "new";
console.log(Object.getOwnPropertyNames(error).join(), header(error), "stack" in Error.prototype);
error.message = "too late";
const heir = Object.create(Object.freeze(error));
console.log(header(heir), header({ ...error }), ((heir.stack = "set"), error.stack), Object.keys(heir).length);
const plain = { name: "Plain" };
Error.captureStackTrace(plain);
console.log(
  header(plain),
  delete plain.stack,
  plain.stack,
  attempt(() => Error.captureStackTrace(error)),
);

const map = new Map();
function Old() {}
map[Symbol.toStringTag] = "Mine";
Old[Symbol.hasInstance] = () => true;
const iterator = Object.create(Iterator.prototype);
iterator[Symbol.toStringTag] = "Mine";
console.log(`${map}`, 1 instanceof Old, `${iterator}`);

const Bound = Old.bind(null);
console.log(
  Object.getOwnPropertyNames(Bound).join(),
  new Bound() instanceof Old,
  attempt(() => class extends Bound {}),
);
console.log(Function("return this")() === globalThis, new Function("return this;").call(map) === map);

const bytes = new Uint8Array(2),
  list = [1, 2, 3],
  two = { valueOf: () => 2 };
for (const key of "1 label".split(" ")) bytes[key] = two;
for (const key of ["length", "label"]) list[key] = two;
console.log(bytes.join(), bytes.label === two, list.join(), list.label === two, Array.from.length, [].values.name);

class Gauge extends Frozen {
  get #half() {
    return this.a / 2;
  }
  set #half(half) {
    this.a = half * 2;
  }
  static raise(gauge) {
    return ++gauge.#half + gauge.a;
  }
}
console.log(
  Gauge.raise(new Gauge(() => {})),
  attempt(() => new Gauge(Gauge.raise)),
);
