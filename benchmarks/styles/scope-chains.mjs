// An interpreter whose scopes are objects linked by prototypes.
function evaluate(x, env) {
  if (typeof x === "string") return env[x];
  if (!Array.isArray(x)) return x;
  const [head, a, b, c] = x;
  if (head === "if") return evaluate(evaluate(a, env) ? b : c, env);
  if (head === "fn")
    return (...values) => {
      const inner = Object.create(env);
      a.forEach((name, i) => (inner[name] = values[i]));
      return evaluate(b, inner);
    };
  return evaluate(head, env)(...x.slice(1).map((y) => evaluate(y, env)));
}
export function run(n) {
  const env = { "+": (a, b) => a + b, "-": (a, b) => a - b, "<": (a, b) => a < b };
  env.sum = evaluate(["fn", ["k"], ["if", ["<", "k", 1], 0, ["+", "k", ["sum", ["-", "k", 1]]]]], env);
  let total = 0;
  for (let i = 0; i < n; i++) total += evaluate(["sum", i % 10], env);
  return total;
}
