// Each count of bound arguments, with each way of passing the others.
"use strict";
function show(...items) {
  return `${this}(${items.map((item) => (Object.is(item, -0) ? "-0" : String(item)))})`;
}
const pair = (a, b) => `${a}/${b}`;
class Box {
  constructor(...items) {
    this.text = `${new.target.name}(${items.length}: ${items})`;
  }
}
const many = Array.from({ length: 20 }, (_, i) => i / 2);

console.log(show.bind()(), show.bind("t")(1), show.bind("t", undefined)(), show.bind("t", -0)(1.5, "x"));
console.log(show.bind("t", 1, "b")(), show.bind("t", 1, 2, null)(4), show.bind("t", 1, 2, 3, 4, 5)(6, 7));
console.log(show.bind("t")(...many), show.bind("t", "a")(...many), show.bind("t", "a", "b")(...[]));
console.log(pair.bind(null, 1)(...many), pair.bind(null, 1, 2)(3), pair.bind(null, 1)(), pair.bind(null, 1, 2, 3)());
console.log(show.bind("t", 1).bind("u", 2, 3).bind("v", 4, 5, 6)(7), many.slice(0, 2).map(pair.bind(null, "m")));
console.log(new (Box.bind())().text, new (Box.bind(0, 1))(2).text, new (Box.bind(0, 1, 2, 3).bind(0, 4))(5).text);
console.log(Function.prototype.bind.length, Function.prototype.call.bind(show, "c")(1), Math.max.bind(0, 3)(1, 2));

for (let count = 0; count < 6; count++) {
  const leading = many.slice(0, count);
  const bound = show.bind(...leading);
  console.log(bound(), bound("x", "y"), bound.apply(null, leading), pair.bind(...leading).length);
  console.log(new (Box.bind(...leading))("z").text);
}

let chain = show;
for (let i = 0; i < 25; i++) chain = i % 2 ? chain.bind(i, i) : chain.bind(i, i, `${i}`);
console.log(chain("end"));

// `apply` and spreading copy their lists.
function meddle() {
  many[0] = "changed";
  return arguments[0];
}
console.log(meddle.apply(null, many), show.apply(0, [1, , -0]), show.apply(0, [0.5, , NaN]), show.apply(0, []));
for (const length of [2.9, "2", -1, NaN, undefined, -Infinity]) console.log(show.apply(0, { 0: "a", length }));
console.log(show(...[, 1], ...new Uint8Array(2), ..."ab", ...many.slice(15)), [, ...many.slice(14), , ...[,]]);
