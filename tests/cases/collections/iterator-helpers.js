// Iterator's helpers: what they give, and when they close their source.
const attempt = (f) => { try { return f(); } catch (e) { return e.name; } };
let closed = 0;
class Naturals extends Iterator {
  n = 0;
  next() { return { value: this.n++, done: false }; }
  return() { closed++; return {}; }
}
const from = () => new Naturals();
console.log(from().filter((n) => n % 2).map((n, i) => n * 10 + i).drop(1).take(3).toArray().join(), closed);
console.log(from().take(3).flatMap((n) => [n, [n]]).reduce((text, n) => text + n, ">"), closed);
console.log(from().some((n) => n > 2), from().every((n) => n < 2), from().find((n) => n > 4), closed);
console.log(attempt(() => from().take(-1)), attempt(() => from().map(1)), attempt(() => from().flatMap(String).next()));
console.log(attempt(() => from().forEach(() => { throw new URIError(); })), closed);
const helper = from().map(() => helper.next());
console.log(attempt(() => helper.next()), helper.next().done, String(helper), attempt(() => new Iterator()));
const unused = from().map(String);
console.log(unused.return().done, unused.next().done, closed);
let left = 2;
console.log([...Iterator.from({ next: () => ({ value: left, done: left-- === 0 }) })].join(), [...Iterator.from("ab")].join());
console.log([...Iterator.concat([1], new Set([2, 3]))].join(), attempt(() => [].values().reduce(Math.max)));
