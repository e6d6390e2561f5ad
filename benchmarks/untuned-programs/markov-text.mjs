// Learns the trigrams of a text, generates sentences from them, and wraps the lines.
import { random, randomInt, resetRandom } from "../random.mjs";

function learnModel(words) {
  const model = new Map();
  for (let i = 2; i < words.length; i++) {
    const context = `${words[i - 2]} ${words[i - 1]}`;
    if (!model.has(context)) model.set(context, []);
    model.get(context).push(words[i]);
  }
  return model;
}

function wrapLines(words, width) {
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1).length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines.map((line) => line.trim().replace(/^./, (letter) => letter.toUpperCase())).join("\n");
}

export function run(n) {
  resetRandom();
  const syllables = ["ka", "lo", "mi", "ren", "tu", "sha", "vo", "ne"];
  const vocabulary = Array.from({ length: 120 }, () => Array.from({ length: 1 + randomInt(3) }, () => syllables[randomInt(8)]).join(""));
  let total = 0;
  for (let round = 0; round < n; round++) {
    const corpus = Array.from({ length: 20000 }, () => vocabulary[Math.floor(120 * random() ** 2)]).join(" ").split(" ");
    const model = learnModel(corpus), words = corpus.slice(0, 2);
    while (words.length < 20000) {
      const choices = model.get(words.slice(-2).join(" ")) ?? corpus;
      words.push(choices[randomInt(choices.length)]);
    }
    total += wrapLines(words, 72).length;
  }
  return total;
}
