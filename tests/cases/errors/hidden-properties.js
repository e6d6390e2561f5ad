// Non-enumerable properties of objects whose enumerable keys are listed, and accessors that a constructor defines.
class Coded extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}
const describe = (error) => `${Object.keys(error)} ${JSON.stringify(error)} ${error.message}`;
for (const message of ["first", undefined]) {
  const coded = new Coded(message, 7), late = new RangeError(message);
  late.message = "assigned";
  console.log(`${describe(coded)}|${describe(late)}|${coded.stack.split("\n")[0]}`);
}
const errors = [new TypeError("a"), new TypeError("b")];
errors[0].stack = "replaced";
console.log(errors.map((each) => each.stack.split("\n")[0]).join());
delete errors[0].stack;
Object.defineProperty(errors[1], "stack", { get: () => "redefined", enumerable: true });
console.log(`${errors[0].stack} ${errors[1].stack} ${Object.keys(errors[1])} ${new TypeError("c").stack.slice(0, 12)}`);

function Hidden(value) {
  Object.defineProperty(this, "shadow", { value, writable: true, configurable: true });
  this.shown = value;
}
Hidden.prototype.shadow = "inherited";
const keys = [];
for (const key in new Hidden(1)) keys.push(key);
console.log(keys.join());
