// Many keys, deletions, integer keys and the order of enumeration.
const show = (o) => console.log(Object.keys(o).map((k) => k + "=" + o[k]).join(" "));
const o = { a: 1.5, b: 2, c: "x" };
delete o.a;
o.d = 4;
o.a = 5.5;
o[10] = "ten";
o["2"] = "two";
o["02"] = "padded";
o[-1] = "negative";
o[-0] = "zero";
o[1.5] = "fraction";
o[4294967294] = "last index";
o[4294967295] = "not an index";
o[null] = o[undefined] = o[true] = "odd";
show(o);
console.log(o["1" + "0"], o[2], o["-1"], o["nu" + "ll"], "b" in o, "z" in o, delete o.z);

const big = {};
for (let i = 0; i < 5000; i++) big["k" + i] = i;
for (let i = 0; i < 5000; i++) if (i % 1000 !== 7) delete big["k" + i];
for (let i = 0; i < 5000; i++) {
  big.toggle = i;
  delete big.toggle;
}
big.k0 = "again";
show(big);

const shuffled = {};
for (let i = 0; i < 23; i++) shuffled[(i * 7) % 23] = i;
console.log(Object.keys(shuffled).join());

let total = 0;
for (let i = 0; i < 3000; i++) {
  const fresh = {};
  fresh["p" + (i % 97)] = i;
  fresh["q" + (i % 89)] = 1;
  total += fresh["p" + (i % 97)] + Object.keys(fresh).length;
}
console.log(total);

const s = Symbol("s");
const mixed = { [s]: 1, z: 2, 1: 3 };
console.log(Object.getOwnPropertyNames(mixed).join(), Object.getOwnPropertySymbols(mixed)[0] === s);

// Each change must reach a site that has already seen the old state.
const read = (x) => x.v;
const write = (x, v) => { x.v = v; };
const top = {};
const middle = Object.create(top);
const leaf = () => Object.create(middle);
const seen = [];
const look = () => seen.push(String(read(leaf())), String(read(leaf())));
const key = ["v"][total & 0];
look();
top[key] = 1;
look();
middle[key] = 2;
look();
delete middle[key];
look();
write(leaf(), 3);
write(leaf(), 3);
Object.defineProperty(top, key, { get: () => "got", set: (v) => seen.push("set " + v) });
write(leaf(), 4);
look();
Object.setPrototypeOf(middle, { v: "other" });
look();
console.log(seen.join());
