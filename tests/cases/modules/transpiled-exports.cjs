"use strict";
var __helper = (this && this.__helper) || function () { return "helper"; };
Object.defineProperty(exports, "__esModule", { value: true });
Object.defineProperty(exports, "late", { enumerable: true, get: function () { return late; } });
Object.defineProperty(exports, "0", { value: "index", writable: true, configurable: true, enumerable: false });
Object.defineProperty(exports, "named", { configurable: true, get: function read() { return __helper(); } });
// Not a first definition: the attributes that it omits stay as they are.
Object.defineProperty(exports, "0", { value: "again" });
exports.plain = 1;
Object.defineProperty(exports, "plain", { value: 2 });
var late = 3;

for (const key of Object.getOwnPropertyNames(exports)) {
  const { get, set, value, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(exports, key);
  console.log(`${key} ${exports[key]} ${get?.name} ${set} ${value} ${writable} ${enumerable} ${configurable}`);
}
