// Rules that few programs meet: evaluation order, web compatibility, and what built-ins must not observe.
function attempt(label, action) {
  try {
    console.log(`${label}: ${action()}`);
  } catch (error) {
    console.log(`${label}: ${error.name}`);
  }
}

let log = "";
const note = (text) => (log += text);
attempt("call as a target", () => (note("a") = note("b")));
attempt("call as an updated target", () => note("c")++);
attempt("call as a loop target", () => { for (note("d") of [1]); });
attempt("evaluated", () => log);

const key = { toString() { throw new RangeError(); } };
for (const base of [undefined, {}]) {
  attempt("read", () => base[key]);
  attempt("update", () => base[key]++);
  attempt("assign", () => (base[key] = 1));
}

var ゛name = 1;
attempt("letters", () => ゛name);

(function (a, b, c, d) {
  Object.defineProperty(arguments, "0", { value: 10, writable: false });
  Object.defineProperty(arguments, "0", { value: 11 });
  Object.defineProperty(arguments, "1", { get: () => "getter" });
  delete arguments[2];
  arguments[2] = 12;
  Object.defineProperty(arguments, "3", { value: 13 });
  const before = d;
  d = 14;
  attempt("mapped", () => [a, b, c, before, arguments[0], arguments[1], arguments[2], arguments[3]]);
})(1, 2, 3, 4);
const returned = (function () { return arguments; })(1, 2);
returned[5] = 1;
returned.length = 1;
attempt("returned arguments", () => [returned.length, returned[1], returned[5]]);

class Base {
  constructor() {
    return new Proxy({}, { defineProperty() { throw new SyntaxError(); } });
  }
}
class Derived extends Base {
  field = 1;
  constructor() {
    try {
      super();
    } catch (error) {
      return { caught: error.name };
    }
  }
}
attempt("field on a proxy", () => new Derived().caught);

attempt("large numbers", () => `${(1e21).toLocaleString()} ${(-1.2345e25).toLocaleString(["en-US"])}`);
attempt("locales", () => "äß".toLocaleUpperCase("de-DE"));

attempt("names in text", () => "at toSorted".split(" ").map((name) => [2, 1][name]()).join("|"));
attempt("parenthesized default", () => {
  let target;
  [(target) = function () {}] = [];
  return target.name;
});
attempt("Array.prototype", () => [Array.prototype.concat([1], [2]).length, Array.isArray(Array.prototype)]);
attempt("keys that are not indices", () => {
  const bytes = new Int8Array(101);
  bytes["1e+2"] = 5;
  bytes["9007199254740993"] = 6;
  bytes["1e+21"] = 7;
  return [bytes["1e+2"], bytes[100], bytes["9007199254740993"], bytes["1e+21"]];
});
attempt("setter of a primitive", () => {
  "use strict";
  Object.defineProperty(Number.prototype, "unit", { set(value) { log = typeof this + value; } });
  (1).unit = "px";
  return log;
});

Map.prototype.get = Map.prototype.set = Set.prototype.add = () => { throw new EvalError(); };
attempt("registry", () => Symbol.for("a") === Symbol.for("a"));

class WriteOnly {
  set #value(value) {}
  static read = (object) => object.#value;
}
attempt("private setter alone", () => WriteOnly.read(new WriteOnly()));
