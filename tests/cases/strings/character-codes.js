// Tests of one-character strings, which hot code makes on code units: past the ends, wide, empty and surrogate pairs.
const TEXTS = ["", "a", "-0 9:/\t\0", "\xff\u0100\u0120\u3000z", "x\u{1f600}\ud83d-"];

function classifyIndexed(text, index) {
  const c = text[index];
  if (c === undefined) return "u";
  if (c === "-" || c === "\u3000") return "m";
  if (c >= "0" && c <= "9") return `d${c.charCodeAt(0) - 48}`;
  return " \t\0\xfe".includes(c) ? `s${" \t\0".indexOf(c)}` : c < "\u0100" ? `n${c.length}` : "w";
}

function classifyUnchecked(text, index) {
  const c = text[index], d = text.charAt(index + 1);
  const tests = [c === d, c === text[index + 1], d === "", c === "", c === "ab", !c, !d, c > d, d < "a", c <= "z"];
  tests.push("undefined-".includes(c), "a-".includes(d), "a-".indexOf(c) === 1, typeof c === "string", d.length === 1);
  return tests.map(Number).join("");
}

function classifyIterated(text, other) {
  let result = "", previous = other;
  for (const c of text) {
    switch (c) {
      case "x": case "a": result += "L"; break;
      case "\ud83d": result += "H"; break;
      case "\u{1f600}": result += "P"; break;
      default: result += c === previous ? "=" : c > "z" ? ">" : "xz\0".includes(c) ? "i" : c.length;
    }
    if (previous === "-") result += "!";
    previous = c;
  }
  return result;
}

for (const text of TEXTS) {
  const results = [];
  for (let i = -1; i <= text.length; i++) results.push(classifyIndexed(text, i), classifyUnchecked(text, i));
  for (const other of ["-", "--", "\xff", null, undefined]) results.push(classifyIterated(text, other));
  for (const value of [0, -0, "0", "", null, false, NaN, 0.5]) results.push(value === 0 ? "z" : "n");
  console.log(results.join(" "));
}

// Appends in a loop: earlier values stay intact across each change of representation.
for (const part of ["", "a", "1234567", "123456789", "seventeen letters", "\u0100"]) {
  const box = { text: "" }, snapshots = [];
  let text = "", longCount = 0;
  for (let i = 0; i < 40; i++) {
    if ((text + " " + part).length > 20) longCount++;
    text += i === 30 ? "\u3000" : part;
    box.text += i % 7;
    snapshots.push(i % 3 === 0 ? text + "|" : text, box.text);
  }
  console.log(`${longCount} ${snapshots.join("").length} ${snapshots.slice(0, 14)} ${snapshots[63]} ${snapshots[62].slice(-30)}`);
}

// A variable that only merges constants must have the same codes as a character.
function compareWithDefault(text, index) {
  const missing = index % 2 ? undefined : "-", empty = index % 3 ? "" : "a";
  const c = index > 4 ? missing : text[index];
  return `${+(text[index] === missing)}${+(text.charAt(index) === empty)}${+(c === undefined)}${+(text.charAt(index) > empty)}`;
}
for (let i = 0; i < 8; i++) console.log(compareWithDefault("a-", i));
