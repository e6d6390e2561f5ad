const TEXTS = [
  " 1 ",
  "-0",
  "1.5e+2",
  "1E400",
  "true",
  "null",
  '""',
  '"a\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\ud83dβ"',
  "[]",
  "{ }",
  "[1, [2, {}], false]",
  '{"b":1,"2":2,"a":{"b":[]},"b":3,"1":0}',
  '{"__proto__":{"x":1}}',
  "",
  "01",
  "1.",
  ".5",
  "-",
  "+1",
  "1e",
  "0x1",
  "NaN",
  "tru",
  "nulll",
  "'a'",
  '"a',
  '"\\x"',
  '"\\u12"',
  '"\\',
  '"\n"',
  '"a\\n\n"',
  "[1,]",
  "[,1]",
  "[1 2]",
  "[",
  '{"a"}',
  '{"a":1,}',
  "{a:1}",
  '{"a":1',
  "1 2",
  "\xa01",
];
for (const text of TEXTS) {
  try {
    const value = JSON.parse(text);
    console.log(typeof value === "number" ? value : JSON.stringify(value));
  } catch (error) {
    console.log(error.name);
  }
}
console.log(JSON.parse(12), JSON.parse(null), JSON.parse('{"__proto__":{"x":1}}').x, String(JSON));

const visits = [];
const revived = JSON.parse('{"a":[1.0,2,"\\u0041"],"b":{"c":null,"drop":1},"d":4}', function (key, value, context) {
  visits.push(`${typeof key} ${key} ${context.source}`);
  if (key === "a") this.d = 5;
  return key === "drop" || value === 2 ? undefined : typeof value === "number" ? value * 10 : value;
});
console.log(visits.join(), JSON.stringify(revived), 1 in revived.a);
console.log(
  JSON.stringify(
    JSON.parse("[1,2]", function (key) {
      return key === "" ? this[key] : Object.freeze(this).length + 5;
    }),
  ),
);
