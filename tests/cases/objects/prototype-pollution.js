// Computed keys that lead from an ordinary object to a built-in prototype.
function merge(target, source) {
  for (const key of Object.keys(source)) {
    if (typeof source[key] === "object") merge(target[key] ?? (target[key] = {}), source[key]);
    else target[key] = source[key];
  }
  return target;
}
function setPath(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  for (const key of keys) object = object[key];
  object[last] = value;
}

const merged = merge({}, JSON.parse('{"own": {"size": 1}, "__proto__": {"isPolluted": true}}'));
console.log(`${merged.own.size} ${{}.isPolluted} ${[].isPolluted}`);
setPath([], "constructor.prototype.first", 2);
console.log(`${[].first} ${{}.first}`);
