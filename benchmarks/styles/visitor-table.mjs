// A tree walk that dispatches on a type name, through a table built from computed names.
const visitors = {};
const operators = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Min: Math.min,
  Max: Math.max,
  And: (a, b) => a & b,
  Xor: (a, b) => a ^ b,
};
for (const name of Object.keys(operators))
  visitors["visit" + name] = (node, scope) => operators[name](visit(node.left, scope), visit(node.right, scope)) | 0;
visitors.visitLiteral = (node) => node.value;
visitors.visitName = (node, scope) => scope[node.name];
const visit = (node, scope) => visitors["visit" + node.type](node, scope);
const names = Object.keys(operators);
const build = (depth, seed) =>
  depth === 0
    ? seed % 2
      ? { type: "Literal", value: seed % 97 }
      : { type: "Name", name: "xyz"[seed % 3] }
    : {
        type: names[seed % 6],
        left: build(depth - 1, (seed * 31 + 7) % 1009),
        right: build(depth - 1, (seed * 17 + 3) % 1013),
      };
export function run(n) {
  const tree = build(10, 1);
  let total = 0;
  for (let i = 0; i < n; i++) total += visit(tree, { x: i, y: 2, z: 3 });
  return total;
}
