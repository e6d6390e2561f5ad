// A trie whose children are plain objects keyed by character.
const words = Array.from({ length: 8000 }, (_, i) => ((i * 2654435761) % 4294967296).toString(26).replaceAll("0", "z"));
export function run(n) {
  let count = 0;
  for (let round = 0; round < n; round++) {
    const root = {};
    for (const word of words) {
      let node = root;
      for (const ch of word) node = node[ch] ?? (node[ch] = {});
      node.$ = true;
    }
    for (const word of words) {
      let node = root;
      for (let i = 0; node && i < word.length - (count & 1); i++) node = node[word[i]];
      if (node?.$) count += 2;
    }
  }
  return count;
}
