// Only array indices are listed first. Other keys that look like numbers keep their place among the names.
console.log({ a: 1, "-1": 2, b: 3 }, { a: 1, 1.5: 2, b: 3 }, { NaN: 1, x: 2 }, { Infinity: 1, x: 2 });
console.log({ x: 1, 4294967295: 2, y: 3 }, { x: 1, 4294967294: 2, y: 3 }, { x: 1, "4294967295": 2, y: 3 });
console.log({ x: 1, [-0]: 2, y: 3 }, { x: 1, "-0": 2, y: 3 }, { x: 1, "7": 2, y: 3 }, { x: 1, 1e21: 2, y: 3 });

function Sparse() { this.a = 1; this[-1] = 2; this.b = 3; }
function Sometimes(flag) { this.a = 1; if (flag) this[0.5] = 2; this.b = 3; }
console.log(new Sparse(), { ...new Sparse() }, new Sometimes(false), new Sometimes(true));

class Base { x = 1; 0.5 = 2; }
class Derived extends Base { y = 3; }
class Members { static 1.5 = 1; static z = 2; 2.5() {} m() {} }
console.log(new Derived(), Object.keys(Members), Object.getOwnPropertyNames(Members.prototype));
console.log(JSON.stringify({ ...{ a: 1 }, "-1": 2, b: 3 }), Object.assign({}, { a: 1 }, { NaN: 1, b: 2 }));
