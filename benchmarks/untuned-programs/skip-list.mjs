// A sorted map as a skip list, with a comparator and range queries.
import { random, randomInt, resetRandom } from "../random.mjs";

class SkipList {
  #head = { next: [] };
  #compare;

  constructor(compare) {
    this.#compare = compare;
  }

  #findPredecessors(key) {
    const predecessors = [];
    let node = this.#head;
    for (let level = Math.max(node.next.length - 1, 0); level >= 0; level--) {
      while (node.next[level] && this.#compare(node.next[level].key, key) < 0) node = node.next[level];
      predecessors[level] = node;
    }
    return predecessors;
  }

  set(key, value) {
    const predecessors = this.#findPredecessors(key), found = predecessors[0].next[0];
    if (found && this.#compare(found.key, key) === 0) {
      found.value = value;
      return;
    }
    const node = { key, value, next: [] };
    for (let level = 0; level === 0 || (level < 16 && random() < 0.5); level++) {
      const previous = predecessors[level] ?? this.#head;
      node.next.push(previous.next[level]);
      previous.next[level] = node;
    }
  }

  *range(from, to) {
    for (let node = this.#findPredecessors(from)[0].next[0]; node && this.#compare(node.key, to) < 0; node = node.next[0]) yield node.value;
  }
}

export function run(n) {
  resetRandom();
  const list = new SkipList((a, b) => a - b);
  let total = 0;
  for (let i = 0; i < 1000 * n; i++) {
    const key = randomInt(8000);
    list.set(key, i);
    if (i % 4 === 0) for (const value of list.range(key - 10, key + 10)) total += value;
  }
  return total;
}
