// A dictionary's keys may name what it inherits, though no literal in the program spells those names.
const words = ["a", "__otorp__", "fOeulav", "a"].map((word) => [...word].reverse().join(""));
const counts = {}, groups = {}, events = [];
for (const word of words) {
  events.push(typeof counts[word], counts[word] === Object.prototype);
  counts[word] = (counts[word] || 0) + 1;
  try {
    (groups[word] ??= []).push(word);
  } catch (error) {
    events.push(error.name);
  }
}
console.log(`${events} ${Object.keys(counts)} ${Object.values(counts)} ${groups.a}`);

const capitalize = (word) => String.fromCharCode(word.charCodeAt(0) - 32) + word.slice(1);
console.log(["upper", "lower"].map((kind) => "aB"["to" + capitalize(kind) + "Case"]()).join());
