import { time } from "./timer.mjs";

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const makeBytes = (n) => Uint8Array.from({ length: n }, (_, i) => i * 7);

for (const [name, unit] of [["ASCII", "plain text"], ["mixed", "café 漢字 ok"]]) {
  time(`encode ${name}`, (n) => {
    const text = unit.repeat(n / 10);
    return () => encoder.encode(text).length;
  });

  time(`decode ${name}`, (n) => {
    const bytes = encoder.encode(unit.repeat(n / 10));
    return () => decoder.decode(bytes).length;
  });
}

time("toBase64", (n) => {
  const bytes = makeBytes(n);
  return () => bytes.toBase64().length;
});

time("fromBase64", (n) => {
  const text = makeBytes(n).toBase64();
  return () => Uint8Array.fromBase64(text).length;
});

time("structuredClone", (n) => {
  const records = Array.from({ length: n }, (_, id) => ({ id, tags: ["a", "b"] }));
  return () => structuredClone(records).length;
});
