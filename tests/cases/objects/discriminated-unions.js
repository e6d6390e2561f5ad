// A test of a tag property narrows the object to the classes that can pass it.
const Kind = { Leaf: 0, Pair: 1 };
function evaluate(node) {
  switch (node.type) {
    case "number": return node.value;
    case "sum":
    case "total": return evaluate(node.left) + evaluate(node.right);
    default: return node.type === undefined ? `untyped ${node.value}` : `other ${node.type} ${node.value}`;
    case "negation": return -evaluate(node.operand);
  }
}
const renamed = { type: "number", value: 1, operand: { type: "number", value: 5 } };
const nodes = [
  { type: "sum", left: { type: "number", value: 2 }, right: { type: "total", left: renamed, right: renamed } },
  { get type() { return "number"; }, value: 7 },
  Object.create(renamed),
  { type: ["num", "ber"].join(""), value: 8 },
  { value: 9 },
  { type: "", value: 10 },
  "text",
];
console.log(nodes.map(evaluate).join());
renamed.type = "negation";
console.log(nodes.map(evaluate).join());

function count(tree) {
  if (tree.kind !== Kind.Pair) return tree.kind === Kind.Leaf ? tree.weight : 100;
  return count(tree.first) + count(tree.second);
}
console.log(count({ kind: 1, first: { kind: 0, weight: 3 }, second: { kind: 1, first: { kind: NaN }, second: { kind: -0, weight: 4 } } }));

function describe(shape) {
  if ("circle" === shape.name) shape.name = "disc";
  return shape.name === "disc" ? shape.radius : shape.side;
}
console.log(describe({ name: "circle", radius: 1 }) + " " + describe({ name: "square", side: 2 }));
const isEmpty = (text) => !text && text === "";
console.log(isEmpty("ab".slice(2)) + " " + isEmpty(" ".trim()));
