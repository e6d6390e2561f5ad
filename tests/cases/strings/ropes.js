// Long concatenations that share a prefix are deferred. Every reader of a string must see the same characters.
const base = "abc, ".repeat(400);
const make = (suffix = "end") => "<" + (base + suffix);
const hash = (text) => {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return sum;
};
const readers = [
  hash,
  (text) => text[2001] + text.at(-1) + text.codePointAt(text.length - 1),
  (text) => text.slice(1000).length + text.slice(-40),
  (text) => [text === make(), text < make("f"), text.indexOf("end"), text.endsWith("d"), text.split(",").length],
  (text) => hash(text.toUpperCase()) + hash(make().replace("end", "x")) + hash((make() + " ").trim()),
  (text) => hash(JSON.stringify([text, { [make()]: 1 }])) + hash([make(), make()].join(make())),
  (text) => [new Set([make()]).has(text), { [make()]: 1 }[text], Number(" ".repeat(2000) + "12")],
  (text) => JSON.parse('"' + text + '"').length + hash(encodeURIComponent(make())),
];
for (const suffix of ["end", "énd", "€nd"]) console.log(readers.map((read) => read(make(suffix))).join(" "));

// Snapshots of a growing text, which is also built from the left, and as a deep tree.
let text = "";
const snapshots = [];
for (let i = 0; i < 20000; i++) {
  text = i % 3 ? text + i : i + text;
  snapshots.push(text + "\n", "\t" + text);
}
console.log([hash(text), hash(snapshots[30001]), hash(snapshots.at(-2)), hash(text + text)].join(" "));
let doubled = base + "x";
try {
  for (;;) doubled += doubled;
} catch (error) {
  console.log(`${error.name} ${doubled.length}`);
}
