// Validation that throws and catches subclasses of Error.
class ValidationError extends Error {
  constructor(field, rule) {
    super(`${field} fails ${rule}`);
    this.field = field;
  }
}
const rules = { required: (v) => v != null, positive: (v) => v > 0, short: (v) => String(v).length < 6 };
const schema = { id: ["required", "positive"], name: ["required", "short"], age: ["positive"] };
function validate(record) {
  for (const [field, names] of Object.entries(schema))
    for (const name of names) if (!rules[name](record[field])) throw new ValidationError(field, name);
}
export function run(n) {
  let total = 0;
  for (let i = 0; i < n; i++) {
    try {
      validate({ id: i % 9, name: "n" + (i % 30000), age: 30 });
      total++;
    } catch (e) {
      if (e instanceof ValidationError) total += e.field.length;
    }
  }
  return total;
}
