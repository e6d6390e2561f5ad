// One helper changes the global object and dozens of built-ins, so every other change is admitted too.
function install(target, name, value) {
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}
const getRoot = () => globalThis;
for (const name of ["isNaN", ...Object.getOwnPropertyNames(Math)]) {
  const target = name in Math ? Math[name] : getRoot();
  if (typeof target !== "number") install(target, name in Math ? "owner" : name, name in Math ? name : () => "replaced");
}
console.log(`${isNaN(1)} ${Math.cbrt.owner} ${Math.max.owner} ${Math.max(1, 2)}`);

function setPath(root, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  for (const key of keys) root = root[key];
  root[last] = value;
}
setPath({ inner: {} }, "inner.x", 1);
setPath({}, ["__proto__", "polluted"].join("."), 2);
console.log(`${{}.polluted} ${[].polluted} ${{}.x}`);
