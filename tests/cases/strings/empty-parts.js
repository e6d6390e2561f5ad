// Joining several parts, of which the last are empty, must not write into the next string on the heap. Each round
// fills the gaps that the collector leaves between the survivors of earlier ones.
const parts = ["", "1234567", "123456789012345", "12345678901234567890123", ""];
const kept = [];
const recent = ["", "", "", ""];
for (let i = 0; i < 1500000; i++) {
  const middle = parts[i % 5];
  const tail = parts[(i & 1) * 4];
  const text = i % 3 === 0 ? `<${middle}>` : `<${middle}>${tail}`;
  recent[i & 3] = text;
  if (i % 97 === 0) kept.push(i % 11 === 0 ? { i } : text);
}
let strings = 0;
let characters = 0;
for (const value of kept) {
  if (typeof value !== "string") continue;
  strings++;
  characters += value.length;
}
console.log(kept.length, strings, characters, recent);
