// A sloppy function's `caller` is the sloppy function that called it, and otherwise null.
const getName = (callee) => (callee === null ? "null" : callee.name);
function own() { return getName(own.caller); }
function grandparent() { return getName(arguments.callee.caller.caller); }
function sloppy(callee) { return callee(); }
function strict() { "use strict"; const name = own(); return name; }
function indirect() { return `${own.call(null)} ${own.bind(null)()} ${[1].map(own)}`; }
function outer() { return sloppy(grandparent); }
function fail() { throw new Error("failed"); }
function recover() { try { sloppy(fail); } catch { return own(); } }
function recurse(depth) { return depth > 0 ? recurse(depth - 1) : getName(recurse.caller); }
function Constructed() { this.name = own(); }
const arrow = () => own();
console.log(`${sloppy(own)} ${sloppy(strict)} ${indirect()} ${outer()} ${recover()} ${recurse(2)}`);
console.log(`${new Constructed().name} ${arrow()} ${own.caller}`);
