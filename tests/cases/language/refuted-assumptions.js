// What lowering assumes of a program is checked, however indirectly the program breaks it.
const events = [];
const join = (...parts) => parts.join("");

function defineField(object, key, value) {
  "use strict";
  if (key in object) Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
  else object[key] = value;
}
function initialize() {
  defineField(this, "size", 1);
}
const Interceptor = globalThis[join("Pro", "xy")];
initialize.call(new Interceptor({}, { has: () => !events.push("has"), set: () => events.push("set") }));

Object[join("ass", "ign")] = () => "replaced";
events.push(Object.assign({}, { size: 2 }));

const { iterator } = Symbol;
const arrays = Object.getPrototypeOf([]);
const original = arrays[iterator];
arrays[iterator] = function* () { yield this.length; };
const [first, second] = [7, 8, 9];
arrays[iterator] = original;
console.log(`${events} ${first} ${second}`);
