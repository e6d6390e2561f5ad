// What a program can learn of its functions: source text, `arguments`, `caller`; and globals that it replaces.
const show = (...values) => console.log(JSON.stringify(values));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

const cache = {};
const applyCached = (callback, value) => (cache[callback + ":" + value] ??= callback(value));
show(applyCached((x) => x + 1, 5), applyCached((x) => x * 10, 5));
function outer(/* 😀 é */ a) { return [async (b) => "😀", function* inner() {}]; }
class Point { static /* skipped */ async *make() {} get x() { return 1; } #hidden() {} static read = new Point().#hidden; }
const literal = { ["com" + "puted"](a,  b) {}, arrow: () => {} };
const getter = Object.getOwnPropertyDescriptor(Point.prototype, "x").get;
show([outer, ...outer(), Point, Point.make, Point.read, getter, literal.computed, literal.arrow, outer.bind(), Math.max].map(String));

function getFarArgument() { return arguments[100000000]; }
function strict() { "use strict"; return arguments; }
function written() { arguments[3] = 1; return arguments; }
function aliased() { const args = arguments; args[args.length] = 1; return args; }
const getCallee = (args) => args.callee;
show(getFarArgument(1), attempt(() => getCallee(strict())), getCallee(written()) === written, aliased(1).length);
show(written(1).length, Object.prototype.toString.call(written()), Symbol.toStringTag in written());
function unmapped(a) { Object.defineProperty(arguments, 0, { value: 2, writable: false }); return [a, (a = 3, a), arguments[0]]; }
show(unmapped(1), Object.keys({ [{ key() {} }.key]() {} }));
function sloppy(a) { return [...sloppy.arguments]; }
show(sloppy.caller, sloppy.arguments, sloppy(1, 2), attempt(() => strict.caller), attempt(() => getCallee.arguments));

show(escape("a b"));
(function (root) {
  root.escape = (text) => "custom:" + text;
  delete root.unescape;
})(globalThis);
show(escape("a b"), typeof unescape);

show(Object.keys({ ...cache, get x() {}, y: 1, z: 2, x: 3, set w(v) {}, y() {}, ["k"]: 1, get q() {}, r: 1 }));
for (const name of "isFinite isNaN".split(" ")) globalThis[name] = () => "replaced";
show(isNaN(1));

class Callable extends Function {
  constructor(result) {
    super();
    return new Proxy(this, { apply: () => result });
  }
  twice() { return this() * 2; }
}
show(new Callable(4).twice(), new Callable(4) instanceof Callable, new Function()(), Function().name);
