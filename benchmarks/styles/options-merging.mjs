// Defaults merged into options with Object.assign and for-in.
const defaults = { width: 80, indent: 2, quote: '"', trailing: false, sort: true, depth: 4 };
function extend(target, source) {
  for (const key in source) if (Object.prototype.hasOwnProperty.call(source, key)) target[key] = source[key];
  return target;
}
const measure = (given) => {
  const options = Object.assign({}, defaults, given);
  return options.width + options.indent + (options.trailing ? 1 : 0);
};
export function run(n) {
  const given = [{ width: 100 }, { indent: 4, trailing: true }, {}, { quote: "'", extra: 1 }];
  let total = 0;
  for (let i = 0; i < n; i++) total += measure(given[i & 3]) + extend({ depth: 1 }, given[i & 3]).depth;
  return total;
}
