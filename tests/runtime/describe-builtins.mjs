// Prints, as JSON, the standard globals of the Node that runs it: for each object, the description of each property.

import { runInNewContext } from "node:vm";

const NOT_STANDARD = ["globalThis", "console", "WebAssembly"];
const objects = {};

function describe(path, object) {
  const properties = (objects[path] = Object.create(null));
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, set, writable, configurable } = Object.getOwnPropertyDescriptor(object, key);
    const isAccessor = Boolean(get || set);
    const length = typeof value === "function" ? value.length : null;
    properties[key.description ?? key] = { isAccessor, writable: Boolean(writable), configurable, length };
  }
}

for (const name of Object.getOwnPropertyNames(runInNewContext("globalThis"))) {
  const value = globalThis[name];
  if (NOT_STANDARD.includes(name) || Object(value) !== value) continue;
  describe(name, value);
  if (value.prototype) describe(`${name}.prototype`, value.prototype);
}
describe("TypedArray", Object.getPrototypeOf(Int8Array));
describe("TypedArray.prototype", Object.getPrototypeOf(Int8Array.prototype));
console.log(JSON.stringify(objects));
