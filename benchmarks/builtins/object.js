import { time } from "./timer.mjs";

const keysOf = (n) => Array.from({ length: n }, (_, i) => `key${i}`);
const dictionaryOf = (n) => Object.fromEntries(keysOf(n).map((key, i) => [key, i]));
const pointsOf = (n) => Array.from({ length: n }, (_, i) => ({ x: i, y: 2, z: 3 }));

time("add string keys", (n) => {
  const keys = keysOf(n);
  return () => {
    const dictionary = {};
    for (let i = 0; i < n; i++) dictionary[keys[i]] = i;
    return dictionary[keys[n - 1]];
  };
});

time("add sparse integer keys", (n) => () => {
  const dictionary = {};
  for (let i = 0; i < n; i++) dictionary[i * 7919] = i;
  return dictionary[7919];
});

time("read string keys", (n) => {
  const keys = keysOf(n);
  const dictionary = dictionaryOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += dictionary[keys[i]];
    return sum;
  };
});

time("in and hasOwn", (n) => {
  const keys = keysOf(n);
  const dictionary = dictionaryOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += (keys[i] in dictionary) + Object.hasOwn(dictionary, keys[i]);
    return sum;
  };
});

time("delete and add again", (n) => {
  const keys = keysOf(n);
  const dictionary = dictionaryOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      sum += delete dictionary[keys[i]];
      dictionary[keys[i]] = i;
    }
    return sum;
  };
});

time("delete a field", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const point = { x: i, y: 2, z: 3 };
    delete point.y;
    sum += point.x + ("y" in point);
  }
  return sum;
});

time("keys, values and entries", (n) => {
  const table = dictionaryOf(n);
  return () => Object.keys(table).length + Object.values(table).length + Object.entries(table).length;
});

time("keys of small objects", (n) => {
  const points = pointsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Object.keys(points[i]).length;
    return sum;
  };
});

time("for-in", (n) => {
  const dictionary = dictionaryOf(n);
  return () => {
    let sum = 0;
    for (const key in dictionary) sum += dictionary[key];
    return sum;
  };
});

time("for-in of small objects", (n) => {
  const points = pointsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      for (const key in points[i]) sum += points[i][key];
    }
    return sum;
  };
});

time("fromEntries", (n) => {
  const entries = Object.entries(dictionaryOf(n));
  return () => Object.fromEntries(entries).key7;
});

time("assign", (n) => {
  const points = pointsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Object.assign({}, points[i], { w: 4 }).x;
    return sum;
  };
});

time("spread and rest", (n) => {
  const points = pointsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const { x, ...rest } = { ...points[i], w: 4 };
      sum += x + rest.w;
    }
    return sum;
  };
});

time("create and getPrototypeOf", (n) => {
  const base = { size: 2 };
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Object.getPrototypeOf(Object.create(base)).size;
    return sum;
  };
});

time("defineProperty", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.defineProperty({}, "id", { value: i }).id;
  return sum;
});

time("freeze", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.freeze({ id: i }).id;
  return sum;
});

time("symbol keys", (n) => {
  const tag = Symbol("tag");
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += { [tag]: i }[tag];
    return sum;
  };
});
