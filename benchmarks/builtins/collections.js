import { time } from "./timer.mjs";

const integersOf = (n) => Array.from({ length: n }, (_, i) => i * 1024);
const wordsOf = (n) => Array.from({ length: n }, (_, i) => `key${i}`);
const objectsOf = (n) => Array.from({ length: n }, (_, id) => ({ id }));

time("Map set, integers", (n) => {
  const keys = integersOf(n);
  return () => {
    const map = new Map();
    for (let i = 0; i < n; i++) map.set(keys[i], i);
    return map.size;
  };
});

time("Map set, strings", (n) => {
  const keys = wordsOf(n);
  return () => {
    const map = new Map();
    for (let i = 0; i < n; i++) map.set(keys[i], i);
    return map.size;
  };
});

time("Map get, integers", (n) => {
  const keys = integersOf(n);
  const map = new Map(keys.map((key, i) => [key, i]));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += map.get(keys[i]);
    return sum;
  };
});

time("Map get, fresh strings", (n) => {
  const keys = wordsOf(n);
  const map = new Map(keys.map((key, i) => [key, i]));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += map.get("key" + i);
    return sum;
  };
});

time("Map get, objects", (n) => {
  const keys = objectsOf(n);
  const map = new Map(keys.map((key, i) => [key, i]));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += map.get(keys[i]);
    return sum;
  };
});

time("Map delete the oldest", (n) => {
  const keys = integersOf(n);
  const map = new Map(keys.map((key, i) => [key, i]));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const oldest = map.keys().next().value;
      map.delete(oldest);
      map.set(oldest, i);
      sum += oldest;
    }
    return sum;
  };
});

time("Map forEach", (n) => {
  const keys = integersOf(n);
  const map = new Map(keys.map((key, i) => [key, i]));
  return () => {
    let sum = 0;
    map.forEach((value, key) => (sum += key - value));
    return sum;
  };
});

time("Set from an array", (n) => {
  const values = integersOf(n).map((x) => (x % 1000) / 3);
  return () => new Set(values).size;
});

time("Set has", (n) => {
  const set = new Set(integersOf(n));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += set.has(i * 512);
    return sum;
  };
});

time("Set add and delete", (n) => {
  const set = new Set(integersOf(n));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += set.add(-1 - i).delete(-1 - i);
    return sum;
  };
});

time("many small Sets", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Set().add(i).add(i & 7).size;
  return sum;
});

time("WeakMap set and get", (n) => {
  const keys = objectsOf(n);
  return () => {
    const map = new WeakMap();
    for (const key of keys) map.set(key, key.id);
    return keys.reduce((sum, key) => sum + map.get(key), 0);
  };
});

time("WeakSet of short-lived keys", (n) => {
  const seen = new WeakSet();
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      const key = { id: i };
      sum += seen.add(key).has(key);
    }
    return sum;
  };
});
