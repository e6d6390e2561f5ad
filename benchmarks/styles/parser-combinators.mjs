// Parser combinators: many small closures and result objects.
const ok = (value, index) => ({ ok: true, value, index }),
  fail = (index) => ({ ok: false, index });
const test = (predicate) => (s, i) => (i < s.length && predicate(s[i]) ? ok(s[i], i + 1) : fail(i));
const char = (c) => test((x) => x === c);
const map = (p, f) => (s, i) => {
  const r = p(s, i);
  return r.ok ? ok(f(r.value), r.index) : r;
};
const seq =
  (...ps) =>
  (s, i) => {
    const values = [];
    for (const p of ps) {
      const r = p(s, i);
      if (!r.ok) return r;
      values.push(r.value);
      i = r.index;
    }
    return ok(values, i);
  };
const alt =
  (...ps) =>
  (s, i) => {
    for (const p of ps) {
      const r = p(s, i);
      if (r.ok) return r;
    }
    return fail(i);
  };
const many = (p) => (s, i) => {
  const values = [];
  for (let r; (r = p(s, i)).ok; i = r.index) values.push(r.value);
  return ok(values, i);
};
const digit = test((c) => c >= "0" && c <= "9");
const number = map(seq(digit, many(digit)), ([d, ds]) => Number(d + ds.join("")));
const atom = alt(
  number,
  map(
    seq(char("("), (s, i) => sum(s, i), char(")")),
    (v) => v[1],
  ),
);
const chain = (p, op, f) =>
  map(seq(p, many(seq(char(op), p))), ([first, rest]) => rest.reduce((a, r) => f(a, r[1]), first));
const sum = chain(
  chain(atom, "*", (a, b) => (a * b) % 1009),
  "+",
  (a, b) => a + b,
);
export function run(n) {
  const text = "12*(3+45)*6+(7*(8+9)+10)+".repeat(40) + "1";
  let total = 0;
  for (let i = 0; i < n; i++) total += sum(text, 0).value;
  return total;
}
