// A comparison with a short literal tests the length, and then the characters as integers.
function classify(value) {
  switch (value) {
    case "": return 0;
    case "a": return 1;
    case "if": return 2;
    case "for": return 3;
    case "else": return 4;
    case "finally": return 7;
    case "function": return 8;
    case "arguments": return 9;
    case "MemberExpression": return 16;
    case "LogicalExpression": return 17;
    case "é": return 100;
    default: return -1;
  }
}

const words = ["", "a", "if", "for", "else", "finally", "function", "arguments", "MemberExpression", "LogicalExpression", "é"];
const wide = (text) => `\u0100${text}\u0100`.slice(1, -1);
for (const word of words) {
  const changed = Array.from(word, (_, index) => `${word.slice(0, index)}?${word.slice(index + 1)}`);
  const variants = [word, [...word].join(""), wide(word), `${word} `, wide(`${word}\u0100`), ...changed, ...changed.map(wide)];
  console.log(variants.map(classify).join(" "));
}
console.log([undefined, null, 0, true, {}, ["if"], Symbol.iterator, 1n, new String("if")].map(classify).join(" "));
