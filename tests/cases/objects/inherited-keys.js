// Objects as dictionaries, with keys that Object.prototype has too.
const attempt = (f) => {
  try {
    return f();
  } catch (e) {
    return e.name;
  }
};
const words = "constructor toString __proto__ valueOf a hasOwnProperty 10 2 -1 a __proto__ length isPrototypeOf".split(
  " ",
);
const counts = {};
for (const w of words) counts[w] = (typeof counts[w] === "number" ? counts[w] : 0) + 1;
console.log(
  JSON.stringify(counts),
  attempt(() => `${counts}`),
  attempt(() => counts.hasOwnProperty("a")),
);
const bare = Object.create(null);
for (const w of words) (bare[w] ??= []).push(w.length);
console.log(
  JSON.stringify(bare),
  "toString" in bare,
  attempt(() => bare + ""),
);
const empty = {};
console.log(words.map((w) => typeof empty[w]).join(), words.map((w) => +(w in empty)).join(""));
const naive = {};
for (const w of words) if (!naive[w]) naive[w] = true;
console.log(Object.keys(naive).join());
const parsed = JSON.parse('{"__proto__":{"admin":true},"constructor":{"prototype":{"x":1}},"toJSON":1}');
console.log(parsed.admin, Object.keys(parsed).join(), { ...parsed }.admin, Object.assign({}, parsed).admin);
function merge(to, from) {
  for (const k in from) {
    if (k === "__proto__" || k === "constructor") continue;
    to[k] =
      from[k] && typeof from[k] === "object" ? merge(to[k] || (Array.isArray(from[k]) ? [] : {}), from[k]) : from[k];
  }
  return to;
}
console.log(JSON.stringify(merge({ a: { b: [1, 2, 3] } }, { a: { b: [9], c: null }, d: [{ e: 1.5 }], ...parsed })));
const keys = [null, undefined, true, 1.5, -0, NaN, 1e21, [1, 2], {}, () => 1, 4294967295, 4294967294, "01"].slice();
keys.splice(9, 1);
const odd = {};
keys.forEach((k, i) => (odd[k] = i));
console.log(JSON.stringify(odd), odd.null, odd.undefined, odd["1,2"], odd[0]);
const byMissing = {},
  indices = [0];
byMissing[indices[3]] = 0.25;
byMissing[indices[0]] = 1;
console.log(byMissing.undefined, byMissing[indices[5]] * 2, JSON.stringify(byMissing));
const list = [1, 2];
list[indices[3]] = -0;
console.log(1 / list[indices[4]], Object.keys(list).join());
const lru = {};
for (let i = 0; i < 3000; i++) {
  lru["k" + (i % 97)] = i;
  delete lru["k" + ((i * 7) % 97)];
}
let seen = "";
for (const k in lru) {
  seen += k;
  delete lru["k" + (Number(k.slice(1)) + 1)];
  lru.added = 1;
}
console.log(seen);
const fixed = { x: 1, y: 2 };
for (const k of ["x", "z"]) fixed[k + ""] = "s" + k;
delete fixed.y;
fixed.y = 0.5;
console.log(fixed.x + 1, fixed.z, JSON.stringify(fixed));
const child = Object.create({
  inherited: 1,
  get both() {
    return this.own;
  },
  set both(v) {
    this.own = v * 2;
  },
});
for (const k of ["inherited", "both"]) child[k] += 1;
let all = "";
for (const k in child) all += `${k}=${child[k]} `;
console.log(all);
const methods = ["floor", "ceil", "abs"];
console.log(
  methods.map((m) => Math[m](-1.5)).join(),
  ["push", "unshift"].map((m) => list[m](0)).join(),
  "ab"["toUpper" + "Case"]?.name,
);
const config = {
  get(k) {
    return k.split(".").reduce((o, p) => o?.[p], this.data);
  },
  data: { a: { b: [10, { c: "deep" }] }, s: "str" },
};
console.log(
  ["a.b.1.c", "a.b.length", "s.length", "s.0", "a.x.y", "a.constructor.name", "a.b.constructor.name"]
    .map((k) => config.get(k))
    .join(),
);
