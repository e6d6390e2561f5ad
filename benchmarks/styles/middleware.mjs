// Composed middleware: closures that wrap closures, over a context that gains properties.
const compose = (steps) => (context) => {
  const dispatch = (i) => (i < steps.length ? steps[i](context, () => dispatch(i + 1)) : context);
  return dispatch(0);
};
const app = compose([
  (c, next) => {
    c.user = c.id % 5 ? { name: "u", role: c.id % 2 } : null;
    return next();
  },
  (c, next) => {
    if (!c.user) {
      c.status = 401;
      return c;
    }
    return next();
  },
  (c, next) => {
    c.headers = { type: "json" };
    const result = next();
    c.headers.size = c.body.length;
    return result;
  },
  (c, next) => {
    c.body = c.user.role ? "admin" : "guest user";
    c.status = 200;
    return next();
  },
]);
export function run(n) {
  let total = 0;
  for (let id = 0; id < n; id++) {
    const c = app({ id });
    total += c.status + (c.headers?.size ?? 0);
  }
  return total;
}
