// Every kind of position, for each method that takes one.
const POSITIONS = [undefined, null, NaN, -0, -0.5, 0.9, 1, 2.7, "3", 5, 6, -1, -2.5, -9, 2 ** 32, Infinity, -Infinity];
const row = (name, f) => console.log(name, POSITIONS.map((p) => String(f(p))).join("|"));

for (const s of ["abcab", "aβcaβ", ""]) {
  row("at", (p) => s.at(p));
  row("charAt", (p) => s.charAt(p));
  row("charCodeAt", (p) => s.charCodeAt(p));
  row("codePointAt", (p) => s.codePointAt(p));
  row("slice", (p) => `${s.slice(p)},${s.slice(1, p)}`);
  row("substring", (p) => `${s.substring(p)},${s.substring(3, p)}`);
  row("substr", (p) => `${s.substr(p)},${s.substr(1, p)},${s.substr(p, 2)}`);
  row("indexOf", (p) => [s.indexOf("a", p), s.indexOf("ab", p), s.indexOf("", p), s.indexOf("β", p)]);
  row("lastIndexOf", (p) => [s.lastIndexOf("a", p), s.lastIndexOf("aβ", p), s.lastIndexOf("", p)]);
  row("tests", (p) => [s.includes("c", p), s.startsWith("a", p), s.endsWith("c", p), s.endsWith("", p)].map(Number));
  row("split", (p) => s.split("a", p).length + ":" + s.split("", p).length + ":" + s.split(undefined, p).length);
}

// A frequent first character makes the search go by words. Each part is found at every alignment, and at the end.
for (const part of ["ab", "aab", "a".repeat(20) + "ba"]) {
  const texts = Array.from({ length: 40 }, (_, i) => "a".repeat(60 + i) + "b" + "a".repeat(i % 11));
  console.log(texts.map((text) => `${text.indexOf(part)},${text.lastIndexOf("b" + part[0])}`).join(" "));
}
