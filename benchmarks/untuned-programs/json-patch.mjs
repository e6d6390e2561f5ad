// Compares JSON documents, and applies the differences as a patch.
import { random, randomInt, resetRandom } from "../random.mjs";

const isContainer = (value) => typeof value === "object" && value !== null;

function listChanges(before, after, path = [], changes = []) {
  if (isContainer(before) && isContainer(after) && Array.isArray(before) === Array.isArray(after)) {
    for (const key of Object.keys(before)) if (!(key in after)) changes.push({ op: "remove", path: [...path, key] });
    for (const key of Object.keys(after)) listChanges(before[key], after[key], [...path, key], changes);
  } else if (before !== after) {
    changes.push({ op: before === undefined ? "add" : "replace", path, value: after });
  }
  return changes;
}

function applyChanges(document, changes) {
  for (const { op, path, value } of changes) {
    const parent = path.slice(0, -1).reduce((node, key) => node[key], document);
    if (op === "remove") delete parent[path.at(-1)];
    else parent[path.at(-1)] = value;
  }
  return document;
}

const generateUser = (id) => ({
  id,
  name: `user${randomInt(3)}`,
  isActive: random() < 0.8,
  scores: Array.from({ length: 4 }, () => randomInt(2)),
  address: random() < 0.9 ? { city: ["Oslo", "Lima"][randomInt(2)], ...(random() < 0.5 && { floor: randomInt(3) }) } : null,
});

export function run(n) {
  resetRandom();
  let total = 0;
  for (let round = 0; round < n; round++) {
    const [before, after] = [0, 1].map(() => ({ users: Array.from({ length: 60 }, (_, id) => generateUser(id)) }));
    const changes = listChanges(before, after);
    total += changes.length + listChanges(applyChanges(JSON.parse(JSON.stringify(before)), changes), after).length;
  }
  return total;
}
