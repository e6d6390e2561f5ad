"use strict";
// The getter receives `exports` as `this`, so the next definition finds an existing property.
Object.defineProperty(exports, "first", { get: function () { this.second = 1; return "first"; } });
var first = this && this.first;
Object.defineProperty(exports, "second", { value: 2 });

const { value, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(exports, "second");
console.log(`${first} ${value} ${writable} ${enumerable} ${configurable}`);
