// Holes, sparse and frozen arrays, and callbacks that change the array under the method.
function show(array) {
  let text = "";
  for (let i = 0; i < array.length; i++) text += `${i in array ? array[i] : "_"} `;
  return `[ ${text}]`;
}
function after(change) {
  const array = holey();
  const result = change(array);
  return `${show(array)} ${result === array ? "same" : result}`;
}
function failure(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}
const holey = () => [3, , undefined, 1, , 2, ,];

console.log(show(holey().map((x) => x * 2)), show(holey().filter(() => true)), show(holey().slice(1)));
console.log(show(holey().concat([, 9], 8, [[7]])), show([holey(), , 4].flat()), show(holey().flatMap((x) => [x, , x])));
console.log(show(holey().toReversed()), show(holey().toSorted()), show(holey().with(0, 0)), show(Array.from(holey())));
console.log(holey().indexOf(undefined), holey().lastIndexOf(undefined), [,].includes(undefined), holey().join("-"));
console.log(holey().findIndex((x) => x === undefined), holey().findLastIndex((x) => !x), holey().findLast((x) => x));
console.log([, ,].every(() => false), [, ,].some(() => true), holey().find((x) => x < 3));
console.log([, 1, , 2].reduce((a, b, i) => `${a}${b}@${i}`), [1, , 2, ,].reduceRight((a, b, i) => `${a}${b}@${i}`));
console.log(failure(() => [, ,].reduce(Math.max)), [].reduce(Math.max, undefined), failure(() => [].map(3)));
console.log(after((a) => a.reverse()), after((a) => a.sort()), after((a) => a.copyWithin(2, 0)));
console.log(after((a) => a.shift()), after((a) => a.unshift(0)), after((a) => a.pop()));
console.log(after((a) => show(a.splice(1, 3))), after((a) => show(a.splice(2, 0, 7, 8))));
console.log([...holey().keys()].join(), [...holey().entries()].join(";"));

console.log(after((a) => a.forEach((x) => a.push(x))));
console.log(after((a) => show(a.map((x, i) => ((a.length = 4), (a[1] = 5), i)))));
console.log(after((a) => show(a.filter((x, i) => ((a[i] = 0), a.shift(), true)))));
console.log(after((a) => a.find((x, i) => ((a[i] = 0), true))));
console.log(after((a) => show(a.splice({ valueOf: () => ((a.length = 2), 1) }, 2, 6))));
console.log(after((a) => a.copyWithin(3, { valueOf: () => ((a.length = 1), 0) })));

const growing = [1];
const iterator = growing.values();
console.log(iterator.next().value, growing.push(2), iterator.next().value, iterator.next().done);
console.log(growing.push(3), iterator.next().done, iterator[Symbol.iterator]() === iterator, `${iterator}`);

const sparse = [];
sparse[4e9] = 1;
console.log(sparse.push(2), sparse.at(-2), sparse.lastIndexOf(1), show(sparse.slice(-3)), sparse.pop(), sparse.length);
console.log(sparse.indexOf(1, -5), show(sparse.splice(-2, 1, 5, 6)), show(sparse.slice(-4)));

const frozen = Object.freeze([2, 1]);
console.log(failure(() => frozen.push(1)), failure(() => frozen.pop()), failure(() => frozen.shift()));
console.log(failure(() => frozen.unshift(0)), failure(() => frozen.sort()), failure(() => frozen.splice(0, 1)));
console.log(failure(() => frozen.copyWithin(0, 1)), failure(() => Object.freeze([]).pop()), show(frozen));

const cyclic = [1, null, [2, undefined]];
cyclic.push(cyclic, [cyclic]);
console.log(cyclic.join(";"), `${cyclic}`, failure(() => [Symbol()].join()), [-0, 1e21].join(undefined));
