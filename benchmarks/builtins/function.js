import { time } from "./timer.mjs";

const scale = { factor: 3 };

function scaled(a, b) {
  return (a + b) * this.factor;
}

function sumOfArguments() {
  let sum = 0;
  for (let i = 0; i < arguments.length; i++) sum += arguments[i];
  return sum;
}

const sumOfRest = (...items) => items.reduce((sum, item) => sum + item, 0);

time("call", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += scaled.call(scale, i, 1);
  return sum;
});

time("apply", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += scaled.apply(scale, [i, 1]);
  return sum;
});

time("apply to a long array", (n) => {
  const items = Array.from({ length: n }, (_, i) => i);
  return () => sumOfArguments.apply(null, items);
});

time("bind", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += scaled.bind(scale, i)(1);
  return sum;
});

time("call a bound function", (n) => {
  const bound = scaled.bind(scale, 1);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += bound(i);
    return sum;
  };
});

time("arguments", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += sumOfArguments(i, 1, 2);
  return sum;
});

time("rest and spread", (n) => {
  const items = [1, 2, 3];
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += sumOfRest(i, ...items);
    return sum;
  };
});

time("borrow a method", (n) => {
  const items = { 0: 1, 1: 2, length: 2 };
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Array.prototype.slice.call(items).length;
    return sum;
  };
});

time("make closures", (n) => {
  const kept = [];
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      kept[i & 15] = (x) => x + i;
      sum += kept[0](1);
    }
    return sum;
  };
});
