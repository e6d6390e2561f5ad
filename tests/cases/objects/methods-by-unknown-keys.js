// A read under a key that inference doesn't know may find a built-in method, which then flows with the data.
const names = "push toUpperCase valueOf constructor call indexOf size missing".split(" ");
const subjects = [[1, 2], "ab", { own: 1 }, Math.abs, new Map([[1, 2]])];
const read = (subject, name) => subject[name];
const list = [];
list.push("a".toUpperCase(), [0].indexOf(0), Math.abs.call(null, -1), {}.valueOf() === null);

for (const subject of subjects) {
  const found = names.map((name) => read(subject, name));
  console.log(found.map((each) => (typeof each === "function" ? `${each.name}/${each.length}` : each)).join(" "));
}

// Identity.
const push = read(subjects[0], names[0]);
console.log(push === Array.prototype.push, push === [].indexOf, push !== read(subjects[0], names[5]));
console.log(read(subjects[1], names[2]) === read(subjects[2], names[2]), read(subjects[0], names[2]) === {}.valueOf);
console.log(new Set([push, Array.prototype.push]).size, String(push));

// Calls: directly, through `call`, `apply` and `bind`, as a callback, and as a getter.
console.log(subjects[1][names[1]](), subjects[0][names[0]](3), push.call(list, 4), push.apply(list, [5, 6]));
console.log(read(subjects[1], names[1]).bind("cd")(), ["x"].map(read(subjects[0], names[5]), ["y", "x"]).join());
const holder = Object.defineProperty({}, "self", { get: read(subjects[2], names[2]) });
console.log(holder.self === holder);

// A copy under the same name is still a method.
const copy = { length: 0 };
const keep = (target, name, value) => (target[name] = value);
keep(copy, names[0], push);
for (const target of [copy, list]) console.log(target.push(7), target[target.length - 1]);

// A method that the program has changed keeps its properties.
String.prototype.toUpperCase.note = "changed";
console.log(read(subjects[1], names[1]).note, push.note);

// A method that is stored under another name.
class Predicate {
  constructor(owner, name) {
    this.test = owner[name];
  }
}
const [isInteger, isArray] = "isInteger isArray".split(" ");
console.log(new Predicate(Number, isInteger).test(2), new Predicate(Array, isArray).test(2));
