// Keys are found by their bits, in tagged and in float storage, and strings by their characters.
const PROBES = [0, -0, 1, 0.5, NaN, 2 ** 53, 5e-324, undefined, null, true, "1", "", "\u0100k", "long key ".repeat(200), Math];

const floats = new Set([-0, 0.5, NaN, 2 ** 53, undefined]);
const strings = new Map([["", 0], ["\u0100k".slice(0, 1) + "k", 1], ["long key ".repeat(100) + "long key ".repeat(100), 2]]);
const mixed = new Set([0, NaN, null, "\u01001".slice(1), Math, 5e-324]);
for (const probe of PROBES) {
  const equalCount = PROBES.filter((other) => other === probe).length;
  console.log(`${floats.has(probe)} ${strings.get(probe)} ${mixed.has(probe)} ${equalCount} ${probe ? 1 : 0}`);
}
