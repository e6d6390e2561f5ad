// An in-memory file system, with paths, sizes and a recursive search.
import { randomInt, resetRandom } from "../random.mjs";

class File {
  constructor(content) {
    this.content = content;
  }

  get size() {
    return this.content.length;
  }
}

class Directory {
  entries = new Map();

  get size() {
    let size = 0;
    for (const entry of this.entries.values()) size += entry.size;
    return size;
  }

  *walk(prefix = "") {
    for (const [name, entry] of this.entries) {
      if (entry instanceof Directory) yield* entry.walk(`${prefix}/${name}`);
      else yield `${prefix}/${name}`;
    }
  }
}

function splitPath(path) {
  const names = [];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names;
}

function appendToFile(root, path, text) {
  const names = splitPath(path), fileName = names.pop();
  let directory = root;
  for (const name of names) {
    if (!directory.entries.has(name)) directory.entries.set(name, new Directory());
    directory = directory.entries.get(name);
  }
  directory.entries.set(fileName, new File((directory.entries.get(fileName)?.content ?? "") + text));
}

export function run(n) {
  resetRandom();
  const names = ["src", "lib", "docs", "test", ".", "..", "assets"], extensions = ["js", "md", "json"];
  const root = new Directory();
  let total = 0;
  for (let round = 0; round < n; round++) {
    for (let i = 0; i < 1000; i++) {
      const directories = Array.from({ length: 1 + randomInt(4) }, () => names[randomInt(names.length)]);
      appendToFile(root, `/${directories.join("/")}/file${randomInt(4)}.${extensions[randomInt(3)]}`, `line ${i}\n`);
    }
    total += root.size + [...root.walk()].filter((path) => path.endsWith(".md") && path.includes("/docs/")).length;
  }
  return total;
}
