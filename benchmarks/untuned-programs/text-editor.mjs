// An editor's buffer, with commands, an undo history and search.
import { randomInt, resetRandom } from "../random.mjs";

class Editor {
  history = [];

  constructor(text) {
    this.lines = text.split("\n");
  }

  replaceLines(row, count, replacement) {
    const removed = this.lines.splice(row, count, ...replacement);
    this.history.push(() => this.lines.splice(row, replacement.length, ...removed));
  }

  insert(row, column, text) {
    const line = this.lines[row];
    this.replaceLines(row, 1, (line.slice(0, column) + text + line.slice(column)).split("\n"));
  }

  joinWithNext(row) {
    if (row + 1 < this.lines.length) this.replaceLines(row, 2, [`${this.lines[row].trimEnd()} ${this.lines[row + 1].trimStart()}`]);
  }

  undo() {
    this.history.pop()?.();
  }

  findAll(word) {
    return this.lines.flatMap((line, row) => (line.includes(word) ? [{ row, column: line.indexOf(word) }] : []));
  }
}

export function run(n) {
  resetRandom();
  const words = ["const", "value", "return", "if", "else", "index", "\n  ", "total", "\n"];
  let total = 0;
  for (let round = 0; round < n; round++) {
    const editor = new Editor(Array.from({ length: 1200 }, () => words[randomInt(9)]).join(" "));
    for (let i = 0; i < 3000; i++) {
      const row = randomInt(editor.lines.length), choice = randomInt(100);
      if (choice < 55) editor.insert(row, randomInt(editor.lines[row].length + 1), words[randomInt(9)]);
      else if (choice < 67) editor.joinWithNext(row);
      else if (choice < 99) editor.undo();
      else total += editor.findAll("return").length;
    }
    total += editor.lines.join("\n").length;
  }
  return total;
}
