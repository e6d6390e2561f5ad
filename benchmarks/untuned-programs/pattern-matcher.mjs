// Compiles patterns to automata, and runs them on all paths at once.
import { randomInt, resetRandom } from "../random.mjs";

function parsePattern(source) {
  let position = 0;
  const parseAlternatives = () => {
    const items = [];
    while (position < source.length && !"|)".includes(source[position])) {
      let item = source[position++] === "(" ? parseAlternatives() : { type: "character", character: source[position - 1] };
      if (item.type !== "character") position++;
      if (source[position] === "*" && ++position) item = { type: "repeat", item };
      items.push(item);
    }
    const sequence = { type: "sequence", items };
    return source[position] === "|" && ++position ? { type: "either", left: sequence, right: parseAlternatives() } : sequence;
  };
  return parseAlternatives();
}

function compileNode(node, next) {
  if (node.type === "character") return { character: node.character, next };
  if (node.type === "sequence") return node.items.reduceRight((following, item) => compileNode(item, following), next);
  if (node.type === "either") return { branches: [compileNode(node.left, next), compileNode(node.right, next)] };
  const loop = { branches: [next] };
  loop.branches.push(compileNode(node.item, loop));
  return loop;
}

function addState(states, state) {
  if (states.has(state)) return;
  states.add(state);
  for (const branch of state.branches ?? []) addState(states, branch);
}

function matches(start, accepting, text) {
  let states = new Set();
  addState(states, start);
  for (const character of text) {
    const following = new Set();
    for (const state of states) if (state.character === character) addState(following, state.next);
    states = following;
  }
  return states.has(accepting);
}

export function run(n) {
  resetRandom();
  const accepting = {};
  const starts = ["(a|b)*abb(a|b)*", "(ab|ba|aa|bb)*", "a*b*(a|b)*a(a|b)(a|b)"].map((source) => compileNode(parsePattern(source), accepting));
  let matchCount = 0;
  for (let i = 0; i < 40 * n; i++) {
    const text = Array.from({ length: 20 + randomInt(20) }, () => "ab"[randomInt(2)]).join("");
    matchCount += starts.filter((start) => matches(start, accepting, text)).length;
  }
  return matchCount;
}
