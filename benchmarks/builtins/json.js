import { time } from "./timer.mjs";

const integersOf = (n) => Array.from({ length: n }, (_, i) => i * 7919);
const fractionsOf = (n) => Array.from({ length: n }, (_, i) => i / 7);
const recordsOf = (n) => Array.from({ length: n }, (_, id) => ({ id, name: `user${id}`, tags: ["a", "b"], ok: true }));
const proseOf = (n) => 'She said "yes".\nThen she left. '.repeat(n);

time("stringify integers", (n) => {
  const value = integersOf(n);
  return () => JSON.stringify(value).length;
});

time("stringify fractions", (n) => {
  const value = fractionsOf(n);
  return () => JSON.stringify(value).length;
});

time("stringify records", (n) => {
  const value = recordsOf(n);
  return () => JSON.stringify(value).length;
});

time("stringify a long string", (n) => {
  const value = proseOf(n);
  return () => JSON.stringify(value).length;
});

time("stringify with indentation", (n) => {
  const value = recordsOf(n);
  return () => JSON.stringify(value, null, 2).length;
});

time("stringify with a replacer", (n) => {
  const value = recordsOf(n);
  return () => JSON.stringify(value, (key, item) => (key === "ok" ? undefined : item)).length;
});

time("parse integers", (n) => {
  const text = JSON.stringify(integersOf(n));
  return () => JSON.parse(text)[n - 1];
});

time("parse fractions", (n) => {
  const text = JSON.stringify(fractionsOf(n));
  return () => JSON.parse(text)[n - 1];
});

time("parse records", (n) => {
  const text = JSON.stringify(recordsOf(n));
  return () => JSON.parse(text)[n - 1].id;
});

time("parse a long string", (n) => {
  const text = JSON.stringify(proseOf(n));
  return () => JSON.parse(text).length;
});

time("parse many keys", (n) => {
  const text = `{${integersOf(n).map((i) => `"k${i}":${i}`)}}`;
  return () => JSON.parse(text).k7919;
});

time("parse with a reviver", (n) => {
  const text = JSON.stringify(recordsOf(n));
  return () => JSON.parse(text, (key, item) => (key === "id" ? item * 2 : item))[n - 1].id;
});

time("round trip of small objects", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += JSON.parse(JSON.stringify({ id: i, ok: true })).id;
  return sum;
});
