// Digests of many conversions, over every exponent and around the halfway points between doubles.
let seed = 2024;
const random = (limit) => (seed = (seed * 16807) % 2147483647) % limit;
const double = new Float64Array(1);
const words = new Uint32Array(double.buffer);
const digests = {};

function record(name, text) {
  let digest = digests[name] ?? 0;
  for (let i = 0; i < text.length; i++) digest = (digest * 31 + text.charCodeAt(i)) | 0;
  digests[name] = digest;
}

function check(x) {
  record("shortest", x.toString());
  record("fixed", x.toFixed(random(8)) + x.toFixed(random(101)));
  record("precision", x.toPrecision(1 + random(21)) + x.toPrecision(1 + random(100)));
  record("exponential", x.toExponential() + x.toExponential(random(25)));
  record("radix", x.toString(2 + random(35)));
  record("read back", `${Number(x.toString()) === x}`);
  record("read rounded", parseFloat(x.toExponential(random(30))).toString());
}

for (let exponent = 0; exponent < 2047; exponent++) {
  words[1] = exponent << 20;
  words[0] = 0;
  check(double[0]);
  words[1] |= random(1 << 20);
  words[0] = random(1 << 30) * 4 + random(4);
  check(-double[0]);
  check(random(10000000) / [1, 8, 10, 100, 1000, 1e9][random(6)]);

  const halfway =
    (2 ** 52 + random(1 << 30)).toString() + [".5", ".49999999999999999999", ".50000000000000000001"][random(3)];
  record("read halfway", Number(halfway).toString());
  let digits = "";
  for (let count = 1 + random(70); count > 0; count--) digits += random(10);
  record("read long", Number(`${digits}e${random(700) - 390}`).toString());
  record("read integer", parseInt(digits, [10, 16, 32, 11 + random(26)][random(4)]).toString());
}
for (const name in digests) console.log(name, digests[name]);
