// Built-ins that are changed by shared helpers, under computed keys, as polyfill libraries do.
const show = (...values) => console.log(values.map((value) => `${value}`).join(" "));
const decode = (text) => text.split("_").join("");

function requireObject(value) {
  if (Object(value) !== value) throw new TypeError("not an object");
  return value;
}
function install(target, methods) {
  const holder = requireObject(target);
  Object.keys(methods).forEach((name) => {
    Object.defineProperty(holder, decode(name), { value: methods[name], writable: true, configurable: true });
  });
}
function assign(target, name, value) {
  target[decode(name)] = value;
}
function remove(target, name) {
  return delete target[decode(name)];
}
const getPrototype = (className) => globalThis[className].prototype;

const plain = {};
for (const target of [plain, [], () => {}]) install(target, { own: 1 });
install(Set.prototype, { first() { return this.values().next().value; } });
for (const name of ["Boolean", "WeakSet"]) install(getPrototype(name), { describe: () => name });
install(Object.getPrototypeOf(Int8Array).prototype, { second() { return this[1]; } });
show("installed", plain.own, new Set([7]).first(), true.describe(), new WeakSet().describe(), Int8Array.of(4, 5).second());
install(Object.getPrototypeOf([].keys()), { skip() { return this.next(), this; } });
install(new Map().values().__proto__, { first() { return this.next().value; } });
show("iterators", [...[4, 5].keys().skip()], new Map([[1, 6]]).values().first());
[Map, WeakMap].forEach((constructor) => assign(constructor.prototype, "is_keyed", true));
for (const prototype of [Number.prototype, Symbol.prototype]) assign(prototype, "is_atom", true);
const getOwnPrototype = (constructor) => constructor.prototype;
assign(getOwnPrototype(Object.keys({ a: 1 }).length ? RangeError : function () {}), "is_range", true);
show("returned member", new RangeError().isrange);
const { get } = Object.getOwnPropertyDescriptor(Map.prototype, "size");
show("accessor", remove(get, "na_me"), Object.hasOwn(get, "name"));
show("listed", new Map().iskeyed, new WeakMap().iskeyed, (1).isatom, Symbol().isatom);

assign(plain, "x", 1);
assign(Math, "si_gn", () => "replaced");
assign(Math, "P_I", 3);
show("assigned", plain.x, Math.sign(1), Math.PI, Math.abs(-2));
show("removed", remove(plain, "x"), remove(Math.sqrt, "len_gth"), remove(Math, "E"), Object.hasOwn(Math.sqrt, "length"));

// A method that is installed late in the analysis still runs before the store below.
var lateValue;
assign(Number, "peek", () => lateValue);
const early = Number.peek();
lateValue = 5;
show("early read", early, lateValue);

const polyfills = { escape: (text) => `<${text}>` };
show("global", escape("a b"), typeof unescape);
for (const name in polyfills) assign(globalThis, name, polyfills[name]);
remove(globalThis, "unescape");
show("replaced global", escape("a b"), typeof unescape, typeof parseInt);
try {
  unescape("x");
} catch (error) {
  show(error.name, error.message);
}

const root = typeof globalThis === "object" ? globalThis : {};
if (root.JSON === undefined) root.JSON = {};
assign(root.JSON, "ver_sion", 2);
show("through a choice", JSON.version);
