// Every trap of Proxy, its invariants, and Reflect.
const show = (...values) => console.log(values.map(String).join(" "));
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

let log = [];
const record = (name, key) => log.push(key === undefined ? name : `${name}:${key.toString()}`);
const tracing = {
  get: (target, key, receiver) => (record("get", key), Reflect.get(target, key, receiver)),
  set: (target, key, value, receiver) => (record("set", key), Reflect.set(target, key, value, receiver)),
  has: (target, key) => (record("has", key), Reflect.has(target, key)),
  deleteProperty: (target, key) => (record("delete", key), Reflect.deleteProperty(target, key)),
  defineProperty: (target, key, fields) => (record("define", key), Reflect.defineProperty(target, key, fields)),
  getOwnPropertyDescriptor: (target, key) => (record("describe", key), Reflect.getOwnPropertyDescriptor(target, key)),
  ownKeys: (target) => (record("ownKeys"), Reflect.ownKeys(target)),
  getPrototypeOf: (target) => (record("getPrototypeOf"), Reflect.getPrototypeOf(target)),
  setPrototypeOf: (target, prototype) => (record("setPrototypeOf"), Reflect.setPrototypeOf(target, prototype)),
  isExtensible: (target) => (record("isExtensible"), Reflect.isExtensible(target)),
  preventExtensions: (target) => (record("preventExtensions"), Reflect.preventExtensions(target)),
  apply: (target, thisValue, list) => (record("apply"), Reflect.apply(target, thisValue, list)),
  construct: (target, list, newTarget) => (record("construct"), Reflect.construct(target, list, newTarget)),
};
function trace(label, action, target = { a: 1, b: 2 }) {
  log = [];
  const result = attempt(() => action(new Proxy(target, tracing)));
  const traps = log.join(",");
  show(label, result, traps);
}

trace("get", (proxy) => proxy.a + proxy[0]);
trace("set", (proxy) => ((proxy.a = 5), (proxy.c = 6)));
trace("has and delete", (proxy) => ["a" in proxy, delete proxy.a, "a" in proxy]);
trace("keys", (proxy) => Object.keys(proxy));
trace("spread", (proxy) => ({ ...proxy }).b);
trace("assign", (proxy) => Object.assign({}, proxy).a);
trace("freeze", (proxy) => Object.isFrozen(Object.freeze(proxy)));
trace("instanceof", (proxy) => Object.create(proxy) instanceof Object);
trace("prototype", (proxy) => Object.setPrototypeOf(proxy, null) === proxy);
trace("inherited", (proxy) => {
  const child = Object.create(proxy);
  child.own = 1;
  return [child.a, child.own, "b" in child, Object.keys(child)];
});
trace("json", (proxy) => JSON.stringify([proxy]), [1, { x: 2 }]);
trace("push", (proxy) => proxy.push(3), [1, 2]);
trace("array", (proxy) => [Array.isArray(proxy), [0].concat(proxy), [proxy].flat(), [...proxy]].join("|"), [7]);
trace("call", (proxy) => [typeof proxy, proxy(1, 2), proxy.call(null, 3, 4)], (a, b) => a + b);
trace("construct", (proxy) => new proxy(4).size, class { constructor(size) { this.size = size; } });
trace("not a constructor", (proxy) => new proxy(), () => 1);
trace("private fields", (proxy) => proxy.read(), new (class { #x = 1; read() { return this.#x; } })());
trace("class fields", (proxy) => new (class extends (function () { return proxy; }) { field = 1; })() === proxy);

const defaults = new Proxy({}, { get: (_, key) => `<${String(key)}>`, has: (_, key) => key.startsWith("x") });
const listed = new Proxy({ a: 1, b: 2 }, { ownKeys: () => ["b", "a", "c"] });
const visited = [];
for (const key in listed) visited.push(key);
show("virtual", defaults.name, defaults[1], "xy" in defaults, "y" in defaults, visited);

const frozen = Object.freeze({ a: 1 });
const lying = new Proxy(frozen, {
  get: () => 2,
  set: () => true,
  has: () => false,
  deleteProperty: () => true,
  ownKeys: () => [],
  getOwnPropertyDescriptor: () => undefined,
  defineProperty: () => true,
  getPrototypeOf: () => null,
  setPrototypeOf: () => true,
  isExtensible: () => true,
});
const violations = [
  () => lying.a,
  () => (lying.a = 2),
  () => "a" in lying,
  () => delete lying.a,
  () => Reflect.ownKeys(lying),
  () => Object.getOwnPropertyDescriptor(lying, "a"),
  () => Object.defineProperty(lying, "b", {}),
  () => Object.getPrototypeOf(lying),
  () => Object.setPrototypeOf(lying, null),
  () => Object.isExtensible(lying),
  () => Object.preventExtensions(new Proxy({}, { preventExtensions: () => true })),
  () => new new Proxy(Object, { construct: () => 1 })(),
  () => new Proxy({}, { get: 1 }).a,
];
show("invariants", violations.map(attempt), lying.other);

const refusing = new Proxy({}, { set: () => false });
show("strict set", attempt(() => (refusing.a = 1)), attempt(function () { "use strict"; refusing.a = 1; }));

const { proxy: revocable, revoke } = Proxy.revocable({ a: 1 }, {});
const before = revocable.a;
revoke();
let caught;
try {
  caught = "a" in revocable;
} catch (error) {
  caught = error.name;
}
show("revoked", before, attempt(() => revocable.a), caught, attempt(() => Array.isArray(revocable)));
console.log(revocable, [new Proxy({ a: 1 }, { get: () => 2 })], new Proxy(new Proxy([1], {}), {}));

// The output of Babel for `class Derived extends Map`.
function Derived() {
  return Reflect.construct(Map, arguments, Object.getPrototypeOf(this).constructor);
}
Derived.prototype = Object.create(Map.prototype, { constructor: { value: Derived } });
class Base {}
class Child extends Base {
  field = { value: 1 };
}
function NoPrototype() {}
NoPrototype.prototype = null;
show("construct", new Derived([[1, 2]]).get(1), new Child().field.value, Reflect.construct(Base, [], Child).field);
show("default prototypes", Reflect.construct(Set, [], NoPrototype) instanceof Set, Reflect.construct(Base, [], NoPrototype) instanceof Base);

const receiver = { value: 9 };
const accessors = { get doubled() { return this.value * 2; }, set doubled(given) { this.value = given / 2; } };
show("receivers", Reflect.get(accessors, "doubled", receiver), Reflect.set(accessors, "doubled", 4, receiver), receiver.value);
show(
  "rejections",
  Reflect.set(frozen, "a", 2),
  Reflect.defineProperty(frozen, "b", {}),
  Reflect.deleteProperty(frozen, "a"),
  Reflect.setPrototypeOf(frozen, null),
  Reflect.set(Object.seal([1, 2]), "length", 0),
  attempt(() => Reflect.get(1, "a")),
);
