// A field helper that is replaced, in any way, must be called and not expanded.
const addHundred = (object, key, value) => { object[key] = value + 100; };

function destructured(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}
[destructured] = [addHundred];

function redeclared(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}
var redeclared = addHundred;

function iterated(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}
for (iterated of [addHundred]);

function shadowed(object, key, value) {
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}
{
  function shadowed(object, key, value) { object[key] = value + 100; }
}

function replacesItself(object, key, value) {
  replacesItself = addHundred;
  Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}

function Fields() {
  destructured(this, "a", 1);
  redeclared(this, "b", 2);
  iterated(this, "c", 3);
  shadowed(this, "d", 4);
  replacesItself(this, "e", 5);
  replacesItself(this, "f", 6);
}
const fields = new Fields();
console.log(`${fields.a} ${fields.b} ${fields.c} ${fields.d} ${fields.e} ${fields.f}`);
